/* Loading objects with ORC. Each has a library to itself, so that its names, which are the same in
 * every process, clash with no other's, and clearing the library unmaps it. */
#include "jit/llvm/backend.h"
#include "jit/llvm/guard.h"
#include "jit/llvm/machine.h"
#include "jit/runtime/helpers.h"
#include "jit/support/error.h"
#include "jit/support/fork.h"
#include "jit/support/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { UNLINKS_PER_SWEEP = 64 };

/* Linking so many bytes takes no more room than compiling one operation does. */
enum { OBJECT_BYTES_PER_OPERATION = 256 };

/* The C API cannot destroy a library, so cleared ones are used again. */
struct linked_object {
    LLVMOrcJITDylibRef library;
    linked_object *next_idle;
};

/* Linking takes a tenth of a millisecond, so one lock costs little. With it, ORC does all its work
 * on the calling thread. */
static struct {
    pthread_mutex_t lock;
    LLVMOrcLLJITRef jit;
    linked_object *idle;
    size_t libraries, unlinks;

    /* Of the link in progress. */
    const external *externals;
    size_t external_count;
    jibe_error *error;
    void (*entry)(void);
} linker = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void keep_error(void *context, LLVMErrorRef failure) {
    (void)context;
    jibe_error *error = error_from_llvm(failure, JIBE_ERROR_INTERNAL, "cannot load compiled code");
    if (linker.error) {
        jibe_error_free(error);
    } else {
        linker.error = error;
    }
}

static const void *address_of(const char *name) {
    for (size_t i = 0; i < linker.external_count; i++) {
        if (strcmp(linker.externals[i].name, name) == 0) {
            return linker.externals[i].address;
        }
    }
    return helpers_find(name);
}

static LLVMErrorRef define_wanted(LLVMOrcDefinitionGeneratorRef generator, void *context,
                                  LLVMOrcLookupStateRef *state, LLVMOrcLookupKind kind,
                                  LLVMOrcJITDylibRef library, LLVMOrcJITDylibLookupFlags flags,
                                  LLVMOrcCLookupSet wanted, size_t count) {
    (void)generator, (void)context, (void)state, (void)kind, (void)flags;
    for (size_t i = 0; i < count; i++) {
        const void *address = address_of(LLVMOrcSymbolStringPoolEntryStr(wanted[i].Name));
        if (!address) {
            continue; /* ORC reports it */
        }
        LLVMOrcRetainSymbolStringPoolEntry(wanted[i].Name);
        LLVMOrcCSymbolMapPair pair = {wanted[i].Name,
                                      {(uintptr_t)address, {LLVMJITSymbolGenericFlagsExported, 0}}};
        LLVMOrcMaterializationUnitRef definition = LLVMOrcAbsoluteSymbols(&pair, 1);
        LLVMErrorRef failure = LLVMOrcJITDylibDefine(library, definition);
        if (failure) {
            LLVMOrcDisposeMaterializationUnit(definition);
            return failure;
        }
    }
    return NULL;
}

static LLVMOrcExecutionSessionRef session(void) {
    return LLVMOrcLLJITGetExecutionSession(linker.jit);
}

static jibe_error *support_debugger(void) {
    return error_from_llvm(LLVMOrcLLJITEnableDebugSupport(linker.jit), JIBE_ERROR_INTERNAL,
                           "JIBE_DEBUG is set, but LLVM cannot support a debugger");
}

static jibe_error *take_library(linked_object **taken) {
    if (!linker.jit) {
        TRY(error_from_llvm(LLVMOrcCreateLLJIT(&linker.jit, NULL), JIBE_ERROR_INTERNAL,
                            "cannot start LLVM's JIT"));
        LLVMOrcExecutionSessionSetErrorReporter(session(), keep_error, NULL);
        TRY(backend_wanted_tools().debugger ? support_debugger() : NULL);
    }
    if (linker.idle) {
        *taken = linker.idle;
        linker.idle = linker.idle->next_idle;
        return NULL;
    }
    *taken = memory_zeroed(sizeof **taken);
    if (!*taken) {
        return error_out_of_memory();
    }
    char name[sizeof "jibe." + 20];
    (void)snprintf(name, sizeof name, "jibe.%zu", linker.libraries++);
    (*taken)->library = LLVMOrcExecutionSessionCreateBareJITDylib(session(), name);
    LLVMOrcJITDylibAddGenerator(
        (*taken)->library, LLVMOrcCreateCustomCAPIDefinitionGenerator(define_wanted, NULL, NULL));
    return NULL;
}

static void return_library(linked_object *linked) {
    LLVMErrorRef failure = LLVMOrcJITDylibClear(linked->library);
    if (failure) {
        LLVMConsumeError(failure);
    }
    linked->next_idle = linker.idle;
    linker.idle = linked;
    if (++linker.unlinks % UNLINKS_PER_SWEEP == 0) {
        LLVMOrcSymbolStringPoolClearDeadEntries(
            LLVMOrcExecutionSessionGetSymbolStringPool(session()));
    }
}

static void keep_entry(LLVMErrorRef failure, LLVMOrcCSymbolMapPairs found, size_t count,
                       void *context) {
    if (failure) {
        keep_error(context, failure);
    } else if (count == 1) {
        memcpy((void *)&linker.entry, &found[0].Sym.Address, sizeof linker.entry);
    }
}

static void load(const linked_object *linked, const text *object) {
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object->bytes, object->length, "jibe");
    keep_error(NULL, LLVMOrcLLJITAddObjectFile(linker.jit, linked->library, buffer));
    if (linker.error) {
        return;
    }
    LLVMOrcCJITDylibSearchOrderElement order = {linked->library,
                                                LLVMOrcJITDylibLookupFlagsMatchAllSymbols};
    /* The look-up takes over the reference to the name. */
    LLVMOrcCLookupSetElement wanted = {LLVMOrcExecutionSessionIntern(session(), ENTRY_NAME),
                                       LLVMOrcSymbolLookupFlagsRequiredSymbol};
    LLVMOrcExecutionSessionLookup(session(), LLVMOrcLookupKindStatic, &order, 1, &wanted, 1,
                                  keep_entry, NULL);
}

typedef struct linking {
    const text *object;
    const external *externals;
    size_t external_count;
    linked_object *linked;
    void (*entry)(void);
} linking;

static jibe_error *link_object(void *context) {
    linking *work = context;
    (void)pthread_mutex_lock(&linker.lock);
    jibe_error *error = take_library(&work->linked);
    if (!error) {
        linker.externals = work->externals;
        linker.external_count = work->external_count;
        load(work->linked, work->object);
        work->entry = linker.entry;
        error = linker.error;
        linker.error = NULL;
        if (error) {
            return_library(work->linked);
        }
    }
    (void)pthread_mutex_unlock(&linker.lock);
    return error;
}

jibe_error *backend_link(const text *object, const external *externals, size_t external_count,
                         linked_object **linked, void (**entry)(void)) {
    linking work = {.object = object, .externals = externals, .external_count = external_count};
    TRY(backend_start());
    TRY(llvm_run(link_object, &work, object->length / OBJECT_BYTES_PER_OPERATION));
    *linked = work.linked;
    *entry = work.entry;
    return NULL;
}

void backend_unlink(linked_object *linked) {
    if (!linked) {
        return;
    }
    /* A tool cannot be told that an address now holds other code. */
    backend_tools tools = backend_wanted_tools();
    if (tools.debugger || tools.perf) {
        memory_free(linked);
        return;
    }
    fork_safe_lock(&linker.lock);
    return_library(linked);
    fork_safe_unlock(&linker.lock);
}

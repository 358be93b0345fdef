/* Loading objects with ORC. Each has a library to itself, so that its names, which are the same in
 * every process, clash with no other's, and clearing the library unmaps it. */
#include "jit/llvm/link.h"

#include "jit/ir/typed.h"
#include "jit/llvm/guard.h"
#include "jit/llvm/target_machine.h"
#include "jit/llvm/tools.h"
#include "jit/runtime/helpers/helpers.h"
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
typedef struct linked_object {
    LLVMOrcJITDylibRef library;
    struct linked_object *next_idle;
} linked_object;

/* Linking takes a tenth of a millisecond, so one lock costs little. With it, ORC does all its work
 * on the calling thread. */
static struct {
    pthread_mutex_t lock;
    LLVMOrcLLJITRef jit;
    linked_object *idle;
    size_t libraries, unlinks;

    /* Of the link in progress. */
    external_list externals;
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
    for (size_t i = 0; i < linker.externals.count; i++) {
        if (strcmp(linker.externals.items[i].name, name) == 0) {
            return linker.externals.items[i].address;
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
        TRY(tools_wanted().debugger ? support_debugger() : NULL);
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
    const load_request *request;
    loaded_object *loaded;
} linking;

static jibe_error *link_into_library(void *context) {
    linking *work = context;
    linked_object *linked;
    (void)pthread_mutex_lock(&linker.lock);
    jibe_error *error = take_library(&linked);
    if (!error) {
        linker.externals = work->request->externals;
        load(linked, work->request->object);
        error = linker.error;
        linker.error = NULL;
        if (error) {
            return_library(linked);
        } else {
            *work->loaded = (loaded_object){linker.entry, linked};
        }
    }
    (void)pthread_mutex_unlock(&linker.lock);
    return error;
}

jibe_error *link_object(const load_request *request, loaded_object *loaded) {
    return llvm_run(link_into_library, &(linking){request, loaded},
                    request->object->length / OBJECT_BYTES_PER_OPERATION);
}

void unlink_object(void *handle) {
    linked_object *linked = handle;
    /* A tool cannot be told that an address now holds other code. */
    tools wanted = tools_wanted();
    if (wanted.debugger || wanted.perf) {
        memory_free(linked);
        return;
    }
    fork_safe_lock(&linker.lock);
    return_library(linked);
    fork_safe_unlock(&linker.lock);
}

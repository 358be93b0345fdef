#include "jit/llvm/machine.h"

#include "jit/llvm/backend.h"
#include "jit/llvm/guard.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { MAX_IDLE_MACHINES = 8 };

static struct {
    pthread_mutex_t lock;
    machine *idle;
    atomic_bool is_started;
    char *triple, *cpu, *features;
    char version[sizeof "LLVM .." + 30];
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void start(void) {
    llvm->register_architectures();
    shared.triple = LLVMGetDefaultTargetTriple();
    shared.cpu = LLVMGetHostCPUName();
    shared.features = LLVMGetHostCPUFeatures();
    unsigned major, minor, patch;
    LLVMGetVersion(&major, &minor, &patch);
    (void)snprintf(shared.version, sizeof shared.version, "LLVM %u.%u.%u", major, minor, patch);
}

static jibe_error *start_once(void *unused) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)unused;
    (void)pthread_once(&once, start);
    shared.is_started = true;
    return NULL;
}

jibe_error *backend_start(void) {
    return shared.is_started ? NULL : llvm_run(start_once, NULL, 0);
}

const char *backend_version(void) {
    jibe_error_free(backend_start());
    return shared.version;
}

const char *backend_host_cpu(void) {
    jibe_error_free(backend_start());
    return shared.cpu ? shared.cpu : "";
}

const char *backend_host_features(void) {
    jibe_error_free(backend_start());
    return shared.features ? shared.features : "";
}

jibe_error *error_from_llvm(LLVMErrorRef failure, jibe_error_kind kind, const char *doing) {
    if (!failure) {
        return NULL;
    }
    char *message = LLVMGetErrorMessage(failure);
    bool is_out_of_memory = strcmp(message, strerror(ENOMEM)) == 0; /* or out of mappings */
    jibe_error *error =
        jibe_error_new(is_out_of_memory ? JIBE_ERROR_MEMORY : kind, "%s: %s", doing, message);
    LLVMDisposeErrorMessage(message);
    return error;
}

static machine *take_idle(const char *key) {
    (void)pthread_mutex_lock(&shared.lock);
    machine **link = &shared.idle;
    while (*link && strcmp((*link)->key, key) != 0) {
        link = &(*link)->next;
    }
    machine *found = *link;
    if (found) {
        *link = found->next;
    }
    (void)pthread_mutex_unlock(&shared.lock);
    return found;
}

jibe_error *machine_take(const char *cpu, const char *features, machine **taken) {
    text spelled = {0};
    char *key;
    text_printf(&spelled, "%s %s", cpu, features);
    TRY(text_finish(&spelled, &key));
    *taken = take_idle(key);
    if (*taken) {
        memory_free(key);
        return NULL;
    }
    *taken = memory_zeroed(sizeof **taken);
    if (!*taken) {
        memory_free(key);
        return error_out_of_memory();
    }
    (*taken)->key = key;
    LLVMTargetRef target = NULL;
    (void)LLVMGetTargetFromTriple(shared.triple, &target,
                                  NULL); /* the native one is always there */
    (*taken)->handle =
        LLVMCreateTargetMachine(target, shared.triple, cpu, features, LLVMCodeGenLevelDefault,
                                LLVMRelocPIC, LLVMCodeModelSmall);
    return NULL;
}

void machine_return(machine *taken) {
    (void)pthread_mutex_lock(&shared.lock);
    taken->next = shared.idle;
    shared.idle = taken;
    machine **link = &shared.idle;
    for (int kept = 0; *link && kept < MAX_IDLE_MACHINES; kept++) {
        link = &(*link)->next;
    }
    machine *oldest = *link;
    *link = NULL;
    (void)pthread_mutex_unlock(&shared.lock);
    if (oldest) {
        LLVMDisposeTargetMachine(oldest->handle);
        memory_free(oldest->key);
        memory_free(oldest);
    }
}

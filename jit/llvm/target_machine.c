#include "jit/llvm/target_machine.h"

#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

enum { MAX_IDLE_MACHINES = 8 };

static struct {
    pthread_mutex_t lock;
    target_machine *idle;
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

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

static target_machine *take_idle(const char *key) {
    (void)pthread_mutex_lock(&shared.lock);
    target_machine **link = &shared.idle;
    while (*link && strcmp((*link)->key, key) != 0) {
        link = &(*link)->next;
    }
    target_machine *found = *link;
    if (found) {
        *link = found->next;
    }
    (void)pthread_mutex_unlock(&shared.lock);
    return found;
}

jibe_error *target_machine_take(const codegen_options *options, LLVMCodeGenOptLevel level,
                                target_machine **taken) {
    LLVMTargetRef architecture;
    if (LLVMGetTargetFromTriple(options->triple, &architecture, NULL)) {
        return jibe_error_new(JIBE_ERROR_TARGET, "this build of Jibe cannot make code for %s",
                              options->triple);
    }
    text spelled = {0};
    char *key;
    text_printf(&spelled, "%d %s %s %s", (int)level, options->triple, options->cpu,
                options->features);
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
    (*taken)->handle =
        LLVMCreateTargetMachine(architecture, options->triple, options->cpu, options->features,
                                level, LLVMRelocPIC, LLVMCodeModelSmall);
    return NULL;
}

void target_machine_return(target_machine *taken) {
    (void)pthread_mutex_lock(&shared.lock);
    taken->next = shared.idle;
    shared.idle = taken;
    target_machine **link = &shared.idle;
    for (int kept = 0; *link && kept < MAX_IDLE_MACHINES; kept++) {
        link = &(*link)->next;
    }
    target_machine *oldest = *link;
    *link = NULL;
    (void)pthread_mutex_unlock(&shared.lock);
    if (oldest) {
        LLVMDisposeTargetMachine(oldest->handle);
        memory_free(oldest->key);
        memory_free(oldest);
    }
}

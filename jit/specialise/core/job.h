/* What the specialiser is asked for, and what it gives. */
#ifndef JIT_SPECIALISE_CORE_JOB_H
#define JIT_SPECIALISE_CORE_JOB_H

#include "jit/ir/host.h"
#include "jit/ir/typed.h"

typedef struct specialisation {
    program code;
    const type *result;
    uint64_t pinned_arguments;
    struct {
        const char **items; /* what each call resolved to, when asked to explain */
        size_t count;
    } notes;
} specialisation;

typedef struct specialise_job {
    const compile_request *request;
    bool explain;

    /* Compiles and runs `source` in place of the request's call, for a module's constant. */
    jibe_error *(*compute)(const struct specialise_job *job, jibe_value *result);
    const unit *source;
    const binding *constant;
} specialise_job;

#endif

/* What the specialiser is asked for, and what it gives. */
#ifndef JIT_SPECIALISE_CORE_JOB_H
#define JIT_SPECIALISE_CORE_JOB_H

#include "jit/ir/host.h"
#include "jit/specialise/core/callable.h"

/* An argument, or an item of one, with the type that the code needs it to have. */
typedef struct given_container {
    const struct value *object;
    const struct stored_type *type;
} given_container;

typedef struct specialisation {
    program code;
    const type *result;
    uint64_t pinned_arguments, pinned_strings; /* see pin_set */
    bool compares_strings;                     /* an argument with a constant; see assumed.c */
    bool depends_on_strings;                   /* and such a comparison decided a number's type */
    bool has_unsized_argument;                 /* whose length run_is_brief does not see */
    size_t inlined_calls;    /* of users' kernels. They take time even if they leave no code. */
    bool may_write_anywhere; /* through a native overload or a callee */
    bool changes_containers; /* any at all, here or in a callee */
    bool returns_containers;
    struct {
        given_container *items;
        size_t count;
    } containers;
    struct {
        const char **items; /* what each call resolved to, when asked to explain */
        size_t count;
    } notes;
} specialisation;

typedef struct specialise_job {
    const compile_request *request;
    bool explain;
    call_graph *graph;

    /* Makes machine code for the callables that wait for it, and frees the IR of all but `spared`.
     */
    jibe_error *(*flush)(const struct specialise_job *job, const callable_work *spared);

    /* Compiles and runs `source` in place of the request's call, for a module's constant. */
    jibe_error *(*compute)(const struct specialise_job *job, jibe_value *result);
    const unit *source;
    const binding *constant;
} specialise_job;

/* Whether arrays have shapes and no elements. A module's constants are real even then. */
static inline bool job_is_fake(const specialise_job *job) {
    return job->request->form == ENTRY_SHAPES_ONLY && !job->constant;
}

#endif

/* The compiler's front door: one call, for one set of argument types, to machine code.
 *
 * Any number of threads may compile, run and free at once. */
#ifndef JIT_COMPILE_H
#define JIT_COMPILE_H

#include "jit/ir/backend.h"
#include "jit/runtime/containers/sharing.h"
#include "jit/runtime/values/state.h"

/* Trusts that `args` have the types it was compiled for. Writes `result` only on success, and only
 * after its last read of `args`. */
typedef jibe_error *(*boxed_entry)(run_state *state, const jibe_value *args, jibe_value *result);

/* Loaded machine code. It refers to no unit, but does to the natives and arrays it was given. */
typedef struct compiled {
    machine_code loaded; /* cast its entry as the request's form says */
    const type *result;
    pin_set pins;
    bool meets_containers; /* in its arguments or its result, so it runs under containers_enter */
    container_uses containers;
    int64_t brief_extent; /* see run_is_brief */
    arena memory;
} compiled;

enum { COMPILE_MAX_ARGUMENTS = 64 };

jibe_error *compile(const compile_request *request, compiled **code);

/* Unmaps the code. No thread may still be running it. */
void compiled_free(compiled *code);
void compiled_callable_free(struct callable *freed);

/* An object file that is not loaded. A zeroed one is empty. */
typedef struct compiled_object {
    text bytes;
    const type *result;
    const struct program *typed; /* for its externals and arrays */
    arena memory;
} compiled_object;

/* Free the object whether or not this succeeds. The host need not be able to run the target. */
jibe_error *compile_object(const compile_request *request, compiled_object *object);
void compiled_object_free(compiled_object *object);

typedef enum compile_stage {
    STAGE_RESULT_TYPE,
    STAGE_TYPED,
    STAGE_EXPLAIN,
    STAGE_PASSES,
    STAGE_LLVM,
    STAGE_ASSEMBLY,
} compile_stage;

/* Compiles as far as `stage` and appends it as text. Nothing is loaded, so the host need not be
 * able to run the target. */
jibe_error *compile_show(const compile_request *request, compile_stage stage, text *out);

#endif

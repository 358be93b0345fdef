/* Running compiled code: the last step of a call. */
#ifndef SRC_DISPATCH_RUN_H
#define SRC_DISPATCH_RUN_H

#include "src/registry/table.h"

/* Runs a call, whose arguments have been checked, on the code for them, compiling it if need be.
 * Sets `overtaken`, and runs nothing, if another thread has just registered a host function for the
 * call. */
jibe_error *run_kernel(const jibe_context *context, const jibe_invocation *call, bool shapes_only,
                       jibe_value *result, bool *overtaken);

/* Runs code between the context's blocking hooks, which it must have. */
jibe_error *run_blocking(const jibe_context *context, boxed_entry entry, run_state *state,
                         const jibe_value *args, jibe_value *result);

#endif

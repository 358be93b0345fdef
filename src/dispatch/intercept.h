/* The steps of dispatch that come before a kernel: modes, wrapped arrays, fakes and host functions.
 */
#ifndef SRC_DISPATCH_INTERCEPT_H
#define SRC_DISPATCH_INTERCEPT_H

#include <jibe/mode.h>

/* Hands a call to the context's active mode. Nothing in the call need have been checked. */
jibe_error *intercept_mode(const jibe_context *context, jibe_op *op, const jibe_value *args,
                           size_t count, const char *const *keywords, jibe_value *result);

/* Dispatches a call that no mode is left to see. */
jibe_error *intercept_call(const jibe_context *context, jibe_op *op, const jibe_value *args,
                           size_t count, const char *const *keywords, jibe_value *result);

/* Checks all that a caller passes but the result, and drops keywords that name nothing. */
jibe_error *intercept_check(jibe_invocation *call);

#endif

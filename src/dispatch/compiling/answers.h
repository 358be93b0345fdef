/* A session's answers to the compiler's questions about names and callees. */
#ifndef SRC_DISPATCH_COMPILING_ANSWERS_H
#define SRC_DISPATCH_COMPILING_ANSWERS_H

#include "src/dispatch/compiling/session.h"

compile_host answers_host(session *asking);

/* The steps that opening a session takes for the root call too. */

jibe_error *answers_use_ops_in(session *user, const jibe_value *value);

/* Replaces the operator with the one that the session's retarget, if it has one, gives. */
jibe_error *answers_retarget(session *asking, jibe_op **op);
jibe_error *answers_check_fixed(const session *asking, const kernel *called);

/* NULL for a native. Needs the lock, and throws on the session's memory. */
const kernel *answers_root_kernel(session *asking);

#endif

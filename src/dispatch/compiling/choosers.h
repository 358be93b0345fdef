/* Asking an operator's choosers what a call runs. */
#ifndef SRC_DISPATCH_COMPILING_CHOOSERS_H
#define SRC_DISPATCH_COMPILING_CHOOSERS_H

#include "src/dispatch/compiling/session.h"

/* Needs the lock. */
bool choosers_exist(const jibe_op *op, const jibe_target *target);

/* Puts what they choose, if anything, in the place of the call's operator, and says why in `found`.
 * Or else `found` asks for constants. They run without the lock. */
jibe_error *choosers_ask(session *asking, arena *memory, call_query *call, callee *found);

#endif

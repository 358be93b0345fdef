/* Python callables as the library's handlers. None of these needs the GIL. */
#ifndef PYTHON_HANDLER_H
#define PYTHON_HANDLER_H

#include "core.h"

/* `function(*args, **kwargs)`: a host function or a fake. */
jibe_error *call_function(void *function, const jibe_invocation *call, jibe_value *result);

/* `mode.dispatch(op, args, kwargs)` */
jibe_error *call_mode(void *mode, const jibe_invocation *call, jibe_value *result);

/* `cls.__jibe_dispatch__(op, args, kwargs)`, for the class of the wrapped array. */
jibe_error *call_wrapped_class(void *unused, const jibe_invocation *call, jibe_value *result);

/* `rule(mode_or_class, op, args, kwargs)` */
jibe_error *call_rule(void *rule, const jibe_invocation *call, jibe_value *result);

/* `mode.enter_nested(op, args, kwargs, (file, line, function))`, then `mode.leave_nested()`. */
jibe_error *call_enter_nested(void *mode, const jibe_invocation *call, const jibe_frame *where);
void call_leave_nested(void *mode);

#endif

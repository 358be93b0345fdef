/* Jibe compiles numeric kernels at run time, and dispatches calls to them by operator, argument
 * types and target. This header includes the whole API.
 *
 * These hold in every header, unless a comment there says otherwise:
 *
 * - A function borrows what it is passed until it returns, and keeps no pointer to it.
 * - It writes its outputs through its last parameters. After an error they must not be read, and
 *   only the error needs freeing.
 * - A `jibe_context *` may be NULL, for the calling thread's.
 * - "Safe across threads" means that any threads may call the functions at once, on the same
 *   handles too. A handle must still not be used once it has been freed or released.
 * - A callback returns, on the thread that it started on: it does not throw or `longjmp` past Jibe.
 *   Jibe takes over an error that it returns. */
#ifndef JIBE_JIBE_H
#define JIBE_JIBE_H

#include <jibe/ahead_of_time.h>
#include <jibe/array.h>
#include <jibe/builder.h>
#include <jibe/cache.h>
#include <jibe/cancel.h>
#include <jibe/container.h>
#include <jibe/context.h>
#include <jibe/dlpack.h>
#include <jibe/error.h>
#include <jibe/formula.h>
#include <jibe/function.h>
#include <jibe/inspect.h>
#include <jibe/kind.h>
#include <jibe/mode.h>
#include <jibe/module.h>
#include <jibe/op.h>
#include <jibe/operators.h>
#include <jibe/plugin.h>
#include <jibe/print.h>
#include <jibe/registry.h>
#include <jibe/scope.h>
#include <jibe/target.h>
#include <jibe/threads.h>
#include <jibe/value.h>

#endif

/* Jibe compiles numeric kernels at run time, and dispatches calls to them by operator, argument
 * types and target. This header includes the whole API. */
#ifndef JIBE_JIBE_H
#define JIBE_JIBE_H

#include <jibe/ahead_of_time.h>
#include <jibe/array.h>
#include <jibe/builder.h>
#include <jibe/cache.h>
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
#include <jibe/registry.h>
#include <jibe/scope.h>
#include <jibe/target.h>
#include <jibe/threads.h>
#include <jibe/value.h>

#endif

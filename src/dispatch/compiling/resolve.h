/* Overload resolution. */
#ifndef SRC_DISPATCH_COMPILING_RESOLVE_H
#define SRC_DISPATCH_COMPILING_RESOLVE_H

#include "src/registry/overload.h"

typedef struct resolution {
    overload *chosen; /* NULL only for an `only_if_overloaded` call */
    const char *reason;
} resolution;

/* Needs the lock, and throws on `memory`. With `avoid_natives`, a native wins only if no kernel
 * accepts the call. */
resolution resolve_call(arena *memory, const call_query *call, const jibe_target *target,
                        bool avoid_natives);

/* Writes `f64[::1], axis=int`. */
void resolve_print_arguments(text *out, const call_query *call);

/* Whether an overload asks for a string by its content. Needs the lock. */
bool resolve_reads_strings(const jibe_op *op);

#endif

/* A program may pass ever new values for as long as it runs, and all its parts share the standard
 * operators, so such code is a cache, whose oldest goes first. Ever new types for one kernel are a
 * mistake, which an error shows better than a compile on every call would. */
#include "src/dispatch/compiling/quota.h"

#include "jit/runtime/values/value.h"
#include "jit/support/error.h"

#include <utlist.h>

entry_role quota_role(const jibe_invocation *call, const code *made) {
    if (pins_anything(made->compiled->pins) || call->op->standard) {
        return ENTRY_DROPPABLE;
    }
    for (size_t i = 0; i < call->count; i++) {
        if (value_holds_kind(&call->args[i], JIBE_OP)) {
            return ENTRY_UNCOUNTED;
        }
    }
    return ENTRY_KEPT;
}

jibe_error *quota_make_room(jibe_op *op) {
    while (op->counted_entries >= JIBE_MAX_SPECIALISATIONS) {
        const table_entry *oldest;
        DL_SEARCH_SCALAR(op->entries, oldest, role, ENTRY_DROPPABLE);
        if (!oldest) {
            return jibe_error_new(JIBE_ERROR_TYPING,
                                  "'%s' is already compiled for %d sets of argument types, which "
                                  "is the limit; pass arrays, not tuples of ever new lengths",
                                  op->name, JIBE_MAX_SPECIALISATIONS);
        }
        code_make_stale(oldest->code);
    }
    return NULL;
}

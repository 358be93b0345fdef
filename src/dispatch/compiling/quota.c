/* A program may pass ever new values for as long as it runs, and all its parts share the standard
 * operators, so such code is a cache, whose oldest goes first. Ever new types for one kernel are a
 * mistake, which an error shows better than a compile on every call would. */
#include "src/dispatch/compiling/quota.h"

#include "jit/support/error.h"

#include <utlist.h>

static bool has_kind(const jibe_value *values, size_t count, jibe_kind kind) {
    for (const jibe_value *each = values; count--; each++) {
        if (each->kind == kind ||
            (each->kind == JIBE_TUPLE && has_kind(each->as.tuple.items, each->count, kind))) {
            return true;
        }
    }
    return false;
}

entry_role quota_role(const jibe_invocation *call, const code *made) {
    if (made->compiled->pinned_arguments || call->op->standard ||
        has_kind(call->args, call->count, JIBE_STRING)) {
        return ENTRY_DROPPABLE;
    }
    return has_kind(call->args, call->count, JIBE_OP) ? ENTRY_UNCOUNTED : ENTRY_KEPT;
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

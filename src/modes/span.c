#include "src/modes/span.h"

#include "jit/support/error.h"
#include "jit/support/memory.h"

static _Thread_local span *open_spans;

static span **link_to_innermost(const void *owner) {
    span **link = &open_spans;
    while (*link && (*link)->owner != owner) {
        link = &(*link)->outer;
    }
    return link;
}

span *span_innermost(const void *owner) {
    return *link_to_innermost(owner);
}

jibe_error *span_open(const void *owner, span **opened) {
    *opened = memory_allocate(sizeof **opened);
    if (!*opened) {
        return error_out_of_memory();
    }
    const span *enclosing = span_innermost(owner);
    **opened =
        (span){.owner = owner, .depth = enclosing ? enclosing->depth + 1 : 0, .outer = open_spans};
    open_spans = *opened;
    return NULL;
}

void span_close(const void *owner) {
    span **link = link_to_innermost(owner), *closed = *link;
    if (closed) {
        *link = closed->outer;
        memory_free(closed);
    }
}

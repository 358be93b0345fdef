/* The calls that trace and profile modes have open on this thread. */
#ifndef SRC_MODES_SPAN_H
#define SRC_MODES_SPAN_H

#include <jibe/error.h>

#include <stdint.h>

typedef struct span {
    const void *owner; /* the mode */
    int depth;         /* among the owner's spans */
    struct span *outer;

    /* For the profile. */
    struct profile_row *row;
    int64_t start, in_callees;
} span;

jibe_error *span_open(const void *owner, span **opened);

/* The owner's innermost span, or NULL. */
span *span_innermost(const void *owner);
void span_close(const void *owner);

#endif

/* Stopping a running kernel, from a signal handler or another thread.
 *
 * A thread watches at most one token. Whatever it runs then looks at that token in each loop that
 * may last longer than one pass over an array, and in each recursive call. A kernel that stops
 * frees its memory and gives JIBE_ERROR_CANCELLED; what it has stored in its arguments stays. */
#ifndef JIBE_CANCEL_H
#define JIBE_CANCEL_H

#include <jibe/error.h>

JIBE_BEGIN_DECLS

/* A zeroed token is ready, and none needs freeing. Threads may share one that has no `decide`. */
typedef struct jibe_cancel {
    /* With NULL here, a request stops every kernel until it is withdrawn. Otherwise a request only
     * makes a watching thread call this, which lets its kernel go on by returning NULL, or stops it
     * with the cause and payload of an error. It may call kernels itself. */
    jibe_error *(*decide)(void *context);
    void *context;

    int is_requested; /* private */
} jibe_cancel;

/* Makes the calling thread watch `token`, or nothing for NULL, and returns what it watched before.
 * The token must last for as long as it is watched. */
JIBE_API jibe_cancel *jibe_cancel_watch(jibe_cancel *token);

/* Both are safe on any thread and in a signal handler, and do nothing for NULL. */
JIBE_API void jibe_cancel_request(jibe_cancel *token);
JIBE_API void jibe_cancel_withdraw(jibe_cancel *token);

JIBE_END_DECLS

#endif

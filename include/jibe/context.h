/* Contexts: the stacks of scopes and modes that a call obeys.
 *
 * Each thread has one, which a NULL `context` argument names. Goroutines, fibres and asyncio tasks
 * keep their own. Calls only read a context; entering and leaving a scope write it. */
#ifndef JIBE_CONTEXT_H
#define JIBE_CONTEXT_H

#include <jibe/export.h>

#include <stdbool.h>

JIBE_BEGIN_DECLS

/* For a host with a global lock. A call runs `begin` before it compiles, waits for another thread
 * or runs code that may take long, and afterwards hands what `begin` returned to `end`. Handlers,
 * rules, fakes and host functions run outside such a stretch; other callbacks may run inside. */
typedef struct jibe_blocking {
    void *(*begin)(void);
    void (*end)(void *token);
} jibe_blocking;

/* A zeroed context is empty and ready, and none needs freeing. Assignment derives one context from
 * another: the copy borrows the retarget, the modes and their jibe_mode_scope structs, and goes on
 * using them after the original has left them. A context may be dropped with scopes still open. */
typedef struct jibe_context {
    const jibe_blocking *blocking; /* the host's to set; may be NULL */

    /* Private. */
    struct jibe_retarget *retarget;
    const struct jibe_mode_scope *mode, *observer;
    const struct jibe_scope *last_scope;
    const struct jibe_mode_scope *last_mode_scope;
    bool unwrapped, shapes_only;

    /* The host's to set, if it is done with a returned container before its arguments end. The
     * container may then hold views of borrowed arrays, where it would have held copies. */
    bool borrows_in_results;
} jibe_context;

/* The calling thread's context, which no other thread may use. */
JIBE_API jibe_context *jibe_thread_context(void);

JIBE_END_DECLS

#endif

/* The current target. */
#ifndef SRC_RETARGET_SCOPE_H
#define SRC_RETARGET_SCOPE_H

#include "src/core/thread.h"

/* NULL until it is first needed. */
extern _Atomic(jibe_target *) process_default_target;

/* The target of a call outside any scope, or NULL if none has been needed yet. */
static inline jibe_target *scope_peek_default(void) {
    jibe_target *own = atomic_load_explicit(&this_thread.default_target, memory_order_acquire);
    return own ? own : atomic_load_explicit(&process_default_target, memory_order_acquire);
}

jibe_error *scope_current_target(const jibe_context *context, jibe_target **target);

/* What a scope of either kind records: only a thread's own context ties it to the thread. */
static inline const void *scope_owning_thread(const jibe_context *context) {
    return context == &this_thread.context ? &this_thread : NULL;
}

/* Whether a scope with these fields is open, on a context that this thread may touch. */
static inline bool scope_is_ours(const jibe_context *context, const void *thread) {
    return context && (!thread || thread == &this_thread);
}

/* Says why a scope that is not ours, or not the innermost, cannot be left. */
jibe_error *scope_refuse_exit(const jibe_context *context, const void *thread);

#endif

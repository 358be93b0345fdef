/* How compiled code and the pool answer a request to stop. */
#ifndef JIT_RUNTIME_THREADS_CANCEL_H
#define JIT_RUNTIME_THREADS_CANCEL_H

#include <jibe/cancel.h>

#include <stdatomic.h>
#include <stdbool.h>

/* The token that this thread watches, or one that is never requested. */
jibe_cancel *jibe_rt_watched(void);

/* For code that has found the token requested: the error to stop with, or NULL to go on. */
jibe_error *jibe_rt_poll(jibe_cancel *token);

static inline bool cancel_is_requested(const jibe_cancel *token) {
    return __atomic_load_n(&token->is_requested, __ATOMIC_RELAXED);
}

/* Only the thread that made a call may ask `decide`. Those that help it with a loop watch its token
 * but follow its verdict, which is set once the answer has been to stop. NULLs end the help. */
void cancel_follow(jibe_cancel *token, const atomic_bool *verdict);

#endif

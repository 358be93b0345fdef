#include "jit/runtime/threads/cancel.h"

#include "jit/support/error.h"

static _Thread_local jibe_cancel *watched;
static _Thread_local const atomic_bool *followed;

jibe_cancel *jibe_cancel_watch(jibe_cancel *token) {
    jibe_cancel *earlier = watched;
    watched = token;
    return earlier;
}

/* The field is a plain int, so that the header serves C++ too. */
static void set_requested(jibe_cancel *token, int is_requested) {
    if (token) {
        __atomic_store_n(&token->is_requested, is_requested, __ATOMIC_SEQ_CST);
    }
}

void jibe_cancel_request(jibe_cancel *token) {
    set_requested(token, true);
}

void jibe_cancel_withdraw(jibe_cancel *token) {
    set_requested(token, false);
}

jibe_cancel *jibe_rt_watched(void) {
    static jibe_cancel never;
    return watched ? watched : &never;
}

void cancel_follow(jibe_cancel *token, const atomic_bool *verdict) {
    watched = token;
    followed = verdict;
}

jibe_error *jibe_rt_poll(jibe_cancel *token) {
    if (!token->decide || (followed && atomic_load(followed))) {
        return jibe_error_new(JIBE_ERROR_CANCELLED, "the kernel was cancelled");
    }
    if (followed) {
        return NULL;
    }
    jibe_cancel_withdraw(token); /* first, so that a request made meanwhile is not lost */
    return error_change_kind(token->decide(token->context), JIBE_ERROR_CANCELLED);
}

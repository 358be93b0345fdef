#include "jit/runtime/blas_turns.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int taken, most;
static bool is_closed;

/* A signal's handler may fork or exit in the middle of a turn, which it must not wait for. */
static _Thread_local volatile bool has_turn;

int blas_turn_begin(void) {
    has_turn = true;
    (void)pthread_mutex_lock(&lock);
    while (is_closed || taken == most) {
        (void)pthread_cond_wait(&changed, &lock);
    }
    int count = ++taken;
    (void)pthread_mutex_unlock(&lock);
    return count;
}

void blas_turn_end(void) {
    (void)pthread_mutex_lock(&lock);
    taken--;
    (void)(is_closed ? pthread_cond_broadcast : pthread_cond_signal)(&changed);
    (void)pthread_mutex_unlock(&lock);
    has_turn = false;
}

/* At exit, this runs after the host's own handlers and before the later-loaded OpenBLAS's. */
__attribute__((destructor)) static void close_turns(void) {
    if (has_turn) {
        return;
    }
    (void)pthread_mutex_lock(&lock);
    while (is_closed) {
        (void)pthread_cond_wait(&changed, &lock);
    }
    is_closed = true;
    while (taken) {
        (void)pthread_cond_wait(&changed, &lock);
    }
    (void)pthread_mutex_unlock(&lock);
}

static void reopen_in_parent(void) {
    if (!has_turn) {
        (void)pthread_mutex_lock(&lock);
        is_closed = false;
        (void)pthread_cond_broadcast(&changed);
        (void)pthread_mutex_unlock(&lock);
    }
}

static void reopen_in_child(void) {
    (void)pthread_mutex_init(&lock, NULL);
    (void)pthread_cond_init(&changed, NULL);
    taken = has_turn;
    is_closed = false;
}

bool blas_turns_start(int most_at_once, bool fork_waits) {
    most = most_at_once;
    return pthread_atfork(fork_waits ? close_turns : NULL, fork_waits ? reopen_in_parent : NULL,
                          reopen_in_child) == 0;
}

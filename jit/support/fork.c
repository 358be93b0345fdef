#include "jit/support/fork.h"

#include "jit/support/gate.h"

#include <limits.h>

static gate work = GATE_INITIALIZER;
static _Thread_local int depth;

void fork_put_off(void) {
    if (depth++ == 0) {
        gate_enter(&work, INT_MAX);
    }
}

void fork_allow(void) {
    if (--depth == 0) {
        gate_leave(&work);
    }
}

static void close_gate(void) {
    gate_close(&work, depth > 0);
}

static void open_gate(void) {
    gate_open(&work);
}

static void open_gate_in_child(void) {
    gate_open_in_child(&work, depth > 0);
}

/* The first handlers to be registered are the last to prepare. */
__attribute__((constructor(101))) static void watch_forks(void) {
    (void)pthread_atfork(close_gate, open_gate, open_gate_in_child);
}

void fork_safe_lock(pthread_mutex_t *mutex) {
    fork_put_off();
    (void)pthread_mutex_lock(mutex);
}

void fork_safe_unlock(pthread_mutex_t *mutex) {
    (void)pthread_mutex_unlock(mutex);
    fork_allow();
}

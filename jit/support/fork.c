#include "jit/support/fork.h"

/* A read-write lock would do, but glibc's cannot be released in the child. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int workers, forks;
} gate = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, 0};

static _Thread_local int depth;

void fork_put_off(void) {
    if (depth++ == 0) {
        (void)pthread_mutex_lock(&gate.lock);
        while (gate.forks) {
            (void)pthread_cond_wait(&gate.changed, &gate.lock);
        }
        gate.workers++;
        (void)pthread_mutex_unlock(&gate.lock);
    }
}

void fork_allow(void) {
    if (--depth == 0) {
        (void)pthread_mutex_lock(&gate.lock);
        if (--gate.workers == 0) {
            (void)pthread_cond_broadcast(&gate.changed);
        }
        (void)pthread_mutex_unlock(&gate.lock);
    }
}

/* A signal handler may fork or exit in the middle of its own thread's work. */
static void close_gate(void) {
    (void)pthread_mutex_lock(&gate.lock);
    gate.forks++;
    while (gate.workers && !depth) {
        (void)pthread_cond_wait(&gate.changed, &gate.lock);
    }
}

static void open_gate(void) {
    gate.forks--;
    (void)pthread_cond_broadcast(&gate.changed);
    (void)pthread_mutex_unlock(&gate.lock);
}

static void open_gate_in_child(void) {
    gate.workers = depth > 0;
    gate.forks = 1;
    (void)pthread_cond_init(&gate.changed, NULL);
    open_gate();
}

/* The first handlers to be registered are the last to prepare. */
__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(close_gate, open_gate, open_gate_in_child);
}

void fork_wait_for_work(void) {
    close_gate();
    open_gate();
}

void fork_safe_lock(pthread_mutex_t *mutex) {
    fork_put_off();
    (void)pthread_mutex_lock(mutex);
}

void fork_safe_unlock(pthread_mutex_t *mutex) {
    (void)pthread_mutex_unlock(mutex);
    fork_allow();
}

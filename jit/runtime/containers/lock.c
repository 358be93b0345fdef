/* glibc's own readers-writer lock neither nests nor survives a fork. */
#include "jit/runtime/containers/lock.h"

#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t released = PTHREAD_COND_INITIALIZER;
static int readers, waiting_writers;
static atomic_bool has_writer; /* a forked child reads it without the mutex */
static unsigned generation;
static _Atomic(const jibe_blocking *) blocking;

static _Thread_local struct {
    int depth, uses;
    bool is_writer;
} own;

/* Readers give way to a writer that waits, or a stream of them would starve it. */
static bool take_if_free(bool to_change) {
    bool is_free = !has_writer && !(to_change ? readers : waiting_writers);
    if (is_free) {
        has_writer = to_change;
        readers += !to_change;
    }
    return is_free;
}

/* The holder may need the host's lock, so no thread waits with that. */
static void wait_for_turn(bool to_change) {
    const jibe_blocking *hooks = blocking;
    void *token = hooks ? hooks->begin() : NULL;
    (void)pthread_mutex_lock(&mutex);
    waiting_writers += to_change;
    while (!take_if_free(to_change)) {
        (void)pthread_cond_wait(&released, &mutex);
    }
    waiting_writers -= to_change;
    (void)pthread_mutex_unlock(&mutex);
    own.is_writer = to_change;
    own.depth = 1;
    if (hooks) {
        hooks->end(token);
    }
}

jibe_error *jibe_containers_lock(bool to_change) {
    if (own.depth) {
        if (to_change && (!own.is_writer || own.uses)) {
            return jibe_error_new(JIBE_ERROR_RUNTIME,
                                  "no container can be changed while this thread is reading one, "
                                  "as it is in a callback of a call that takes one");
        }
        own.depth++;
        return NULL;
    }
    (void)pthread_mutex_lock(&mutex);
    own.depth = take_if_free(to_change);
    own.is_writer = to_change;
    (void)pthread_mutex_unlock(&mutex);
    if (!own.depth) {
        wait_for_turn(to_change);
    }
    return NULL;
}

void jibe_containers_unlock(void) {
    bool is_last = own.depth == 1;
    own.depth -= own.depth > 0;
    if (!is_last) {
        return;
    }
    (void)pthread_mutex_lock(&mutex);
    has_writer = false;
    readers -= !own.is_writer;
    (void)pthread_cond_broadcast(&released);
    (void)pthread_mutex_unlock(&mutex);
}

void jibe_containers_set_blocking(const jibe_blocking *hooks) {
    blocking = hooks;
}

void containers_begin_use(void) {
    own.uses++;
}

void containers_end_use(void) {
    own.uses--;
}

unsigned containers_generation(void) {
    return generation;
}

/* A fork does not wait for a kernel, which may run for hours. The child has only this thread. */
static void reset_in_child(void) {
    generation += has_writer && !own.depth;
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    released = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    has_writer = own.depth && own.is_writer;
    readers = own.depth && !own.is_writer;
    waiting_writers = 0;
}

__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(NULL, NULL, reset_in_child);
}

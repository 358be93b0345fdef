#include "src/core/thread.h"

#include "jit/support/error.h"
#include "src/core/counter.h"

#include <pthread.h>
#include <utlist.h>

_Thread_local thread_state this_thread __attribute__((tls_model("initial-exec")));
thread_state *all_threads;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wakeup = PTHREAD_COND_INITIALIZER;
static pthread_key_t exit_key;
static bool hooks_installed;

static void dismiss(thread_state *thread) {
    DL_DELETE(all_threads, thread);
    counters_hand_in(thread);
    thread->enrolled = false;
    atomic_store(&thread->epoch, 0);
}

static void on_thread_exit(void *thread) {
    registry_lock();
    dismiss(thread);
    registry_unlock();
}

/* The other threads do not exist in a forked child, and nothing may wait for them there. */
static void on_fork_child(void) {
    thread_state *thread, *following;
    DL_FOREACH_SAFE(all_threads, thread, following) {
        if (thread != &this_thread) {
            dismiss(thread);
        }
    }
    pthread_cond_init(&wakeup, NULL);
    registry_unlock();
}

__attribute__((constructor)) static void install_hooks(void) {
    hooks_installed = pthread_key_create(&exit_key, on_thread_exit) == 0 &&
                      pthread_atfork(registry_lock, registry_unlock, on_fork_child) == 0;
}

jibe_error *thread_enrol(void) {
    if (this_thread.enrolled) {
        return NULL;
    }
    jibe_error *error = NULL;
    registry_lock();
    if (hooks_installed && pthread_setspecific(exit_key, &this_thread) == 0) {
        DL_APPEND(all_threads, &this_thread);
        this_thread.enrolled = true;
    } else {
        error = error_out_of_memory();
    }
    registry_unlock();
    return error;
}

void registry_lock(void) {
    if (this_thread.lock_depth++ == 0) {
        pthread_mutex_lock(&mutex);
    }
}

void registry_unlock(void) {
    if (--this_thread.lock_depth == 0) {
        pthread_mutex_unlock(&mutex);
    }
}

jibe_error *registry_try(arena *memory, void (*work)(void *context), void *context) {
    registry_lock();
    jibe_error *error = arena_try(memory, work, context);
    registry_unlock();
    return error;
}

void registry_wait(void) {
    pthread_cond_wait(&wakeup, &mutex); // NOLINT(bugprone-spuriously-wake-up-functions)
}

void registry_wake(void) {
    pthread_cond_broadcast(&wakeup);
}

jibe_context *jibe_thread_context(void) {
    return &this_thread.context;
}

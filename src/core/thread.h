/* What each thread holds, and the one lock that guards every change to the dispatcher.
 *
 * The lock is held briefly, and never while compiling or running a kernel. It is recursive, because
 * a plugin's start and an import resolver run under it. No other callback does, so a host that has
 * a lock of its own cannot deadlock with this one. */
#ifndef SRC_CORE_THREAD_H
#define SRC_CORE_THREAD_H

#include "jit/support/arena.h"

#include <jibe/scope.h>

#include <stdatomic.h>

typedef struct thread_state {
    _Atomic uint64_t epoch; /* this and the next are its slot; see reclaim.h */
    _Atomic(struct shared *) kept;
    _Atomic(jibe_target *) default_target;
    _Atomic uint64_t *counts; /* see counter.h */
    size_t count_capacity;
    jibe_context context;
    int lock_depth, callback_depth, session_depth;
    const struct compile_claim *claim; /* what it is compiling, for others to wait on */
    uint64_t serial; /* 0 until needed; tells it from an earlier thread at the same address */
    bool enrolled;
    struct thread_state *prev, *next;
} thread_state;

/* Initial-exec, so that the warm path reaches it with no call. */
extern _Thread_local thread_state this_thread __attribute__((tls_model("initial-exec")));

/* The enrolled threads. Read it with the lock held. */
extern thread_state *all_threads;

/* Puts the calling thread in that list until it exits. */
jibe_error *thread_enrol(void);

void registry_lock(void);
void registry_unlock(void);

/* arena_try, with the lock held. */
jibe_error *registry_try(arena *memory, void (*work)(void *context), void *context);

/* Sleeps, with the lock released, until registry_wake. The lock must be held exactly once. */
void registry_wait(void);
void registry_wake(void);

static inline jibe_context *context_or_thread(const jibe_context *context) {
    return context ? (jibe_context *)context : &this_thread.context;
}

#endif

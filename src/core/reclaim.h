/* Freeing without waiting.
 *
 * A thread reads without the lock only inside a critical section, which it announces by writing the
 * current epoch to its own slot. What is unlinked is retired under the epoch of that moment, and is
 * released once every slot shows a later one. Readers use no fence: the collector forces one on all
 * of them with membarrier. */
#ifndef SRC_CORE_RECLAIM_H
#define SRC_CORE_RECLAIM_H

#include "src/core/thread.h"

/* The first member of anything that is counted or retired. */
typedef struct shared {
    atomic_size_t references;
    void (*destroy)(struct shared *object); /* runs without the lock, and may take it */
    struct shared *next_retired;
    uint64_t retired_in;
} shared;

/* Starts with one reference. */
void shared_init(shared *object, void (*destroy)(shared *object));
void shared_retain(shared *object);

/* May run a host's release callback, so the lock must not be held if it can be the last. */
void shared_release(shared *object);

/* Releases one reference once the critical sections now open have ended. An object is retired at
 * most once, with the lock held, after it is unlinked. jibe_collect does the releasing. */
void shared_retire(shared *object);

/* A slot outside any critical section holds one of these. At EPOCH_SLOW the thread has yet to
 * enrol, or the system lacks membarrier, and critical_section_try_enter fails. */
#define EPOCH_IDLE UINT64_MAX
#define EPOCH_SLOW UINT64_C(0)

extern _Atomic uint64_t current_epoch;

/* Critical sections nest. `outer` is for critical_section_leave. */
static inline bool critical_section_try_enter(uint64_t *outer) {
    *outer = atomic_load_explicit(&this_thread.epoch, memory_order_relaxed);
    uint64_t now = atomic_load_explicit(&current_epoch, memory_order_acquire);
    atomic_store_explicit(&this_thread.epoch, *outer < now ? *outer : now, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    return *outer != EPOCH_SLOW;
}

jibe_error *critical_section_enter(uint64_t *outer);

static inline void critical_section_leave(uint64_t outer) {
    atomic_store_explicit(&this_thread.epoch, outer, memory_order_release);
}

/* Trades the open critical section for a claim on one object, so that a kernel that runs for hours
 * holds up nothing but its own code. A thread has room for one claim; a nested call keeps its
 * critical section. Returns what critical_section_leave_narrowed needs. */
static inline shared *critical_section_narrow(shared *kept, uint64_t outer) {
    shared *earlier = atomic_load_explicit(&this_thread.kept, memory_order_relaxed);
    if (__builtin_expect(!earlier, 1)) {
        atomic_store_explicit(&this_thread.kept, kept, memory_order_release);
        critical_section_leave(outer);
    }
    return earlier;
}

static inline void critical_section_leave_narrowed(shared *earlier, uint64_t outer) {
    if (__builtin_expect(!earlier, 1)) {
        atomic_store_explicit(&this_thread.kept, NULL, memory_order_release);
    } else {
        critical_section_leave(outer);
    }
}

#endif

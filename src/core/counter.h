/* Counters that each thread keeps apart and a reader sums, so that counting shares no memory.
 * All but the two inline functions need the registry lock. */
#ifndef SRC_CORE_COUNTER_H
#define SRC_CORE_COUNTER_H

#include "src/core/thread.h"

typedef size_t counter;

jibe_error *counter_new(counter *made);

/* No thread may still be counting. */
void counter_free(counter freed);
uint64_t counter_sum(counter summed);

/* Makes room for the counter in the calling thread. */
jibe_error *counter_prepare(counter prepared);

/* Keeps the counts of a thread that is gone. */
void counters_hand_in(thread_state *thread);

static inline bool counter_is_prepared(counter wanted) {
    return wanted < this_thread.count_capacity;
}

static inline void counter_increment(counter prepared) {
    _Atomic uint64_t *count = &this_thread.counts[prepared];
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

#endif

#include "src/core/counter.h"

#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <string.h>
#include <utlist.h>

/* A cache line of counts. A thread's array has that much to spare at each end. */
enum { LINE = 8 };

static struct slot {
    uint64_t from_exited_threads;
    counter next_free;
} *slots;
static size_t slot_count;
static counter first_free; /* slot_count when none is */

jibe_error *counter_new(counter *made) {
    if (first_free == slot_count) {
        size_t count = slot_count ? 2 * slot_count : LINE;
        struct slot *grown = memory_resize(slots, count * sizeof *grown);
        if (!grown) {
            return error_out_of_memory();
        }
        for (slots = grown; slot_count < count; slot_count++) {
            slots[slot_count] = (struct slot){.next_free = slot_count + 1};
        }
    }
    *made = first_free;
    first_free = slots[first_free].next_free;
    return NULL;
}

void counter_free(counter freed) {
    thread_state *thread;
    DL_FOREACH(all_threads, thread) {
        if (freed < thread->count_capacity) {
            atomic_store_explicit(&thread->counts[freed], 0, memory_order_relaxed);
        }
    }
    slots[freed] = (struct slot){.next_free = first_free};
    first_free = freed;
}

uint64_t counter_sum(counter summed) {
    uint64_t sum = slots[summed].from_exited_threads;
    thread_state *thread;
    DL_FOREACH(all_threads, thread) {
        if (summed < thread->count_capacity) {
            sum += atomic_load_explicit(&thread->counts[summed], memory_order_relaxed);
        }
    }
    return sum;
}

void counters_hand_in(thread_state *thread) {
    for (size_t i = 0; i < thread->count_capacity; i++) {
        slots[i].from_exited_threads += atomic_load(&thread->counts[i]);
    }
    if (thread->counts) {
        memory_free((void *)(thread->counts - LINE));
    }
    thread->counts = NULL;
    thread->count_capacity = 0;
}

jibe_error *counter_prepare(counter prepared) {
    if (counter_is_prepared(prepared)) {
        return NULL;
    }
    TRY(thread_enrol());
    _Atomic uint64_t *counts = memory_zeroed((LINE + slot_count + LINE) * sizeof *counts);
    if (!counts) {
        return error_out_of_memory();
    }
    counters_hand_in(&this_thread);
    this_thread.counts = counts + LINE;
    this_thread.count_capacity = slot_count;
    return NULL;
}

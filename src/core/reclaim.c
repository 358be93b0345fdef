#include "src/core/reclaim.h"

#include "jit/support/error.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utlist.h>

_Alignas(64) _Atomic uint64_t current_epoch = 1;

/* Oldest first. */
static shared *retired, **retired_end = &retired;

void shared_init(shared *object, void (*destroy)(shared *object)) {
    atomic_init(&object->references, 1);
    object->destroy = destroy;
}

void shared_retain(shared *object) {
    atomic_fetch_add_explicit(&object->references, 1, memory_order_relaxed);
}

void shared_release(shared *object) {
    if (atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) == 1) {
        object->destroy(object);
    }
}

void shared_retire(shared *object) {
    object->retired_in = atomic_fetch_add(&current_epoch, 1);
    object->next_retired = NULL;
    *retired_end = object;
    retired_end = &object->next_retired;
}

static long membarrier(int command) {
    return syscall(SYS_membarrier, command, 0, 0);
}

static bool have_membarrier(void) {
    static atomic_int answer; /* 0 until asked */
    if (!answer) {
        long commands = membarrier(MEMBARRIER_CMD_QUERY);
        answer = commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED) ? 1 : -1;
    }
    return answer > 0;
}

jibe_error *critical_section_enter(uint64_t *outer) {
    if (critical_section_try_enter(outer)) {
        return NULL;
    }
    TRY(thread_enrol());
    *outer = have_membarrier() ? EPOCH_IDLE : EPOCH_SLOW;
    atomic_exchange(&this_thread.epoch, atomic_load(&current_epoch));
    return NULL;
}

/* Makes every thread's slot visible. Registering can take milliseconds in a process that has
 * threads, so it is put off until two of them use Jibe. */
static bool fence_readers(void) {
    bool alone = !all_threads || (all_threads == &this_thread && !this_thread.next);
    if (alone || !have_membarrier() || membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED) == 0) {
        return true;
    }
    return errno == EPERM && membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) == 0 &&
           membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED) == 0;
}

static uint64_t oldest_reader_epoch(void) {
    uint64_t oldest = EPOCH_IDLE;
    thread_state *thread;
    DL_FOREACH(all_threads, thread) {
        uint64_t epoch = atomic_load(&thread->epoch);
        if (epoch != EPOCH_SLOW && epoch < oldest) {
            oldest = epoch;
        }
    }
    return oldest;
}

/* Ask after oldest_reader_epoch: a thread makes its claim before it leaves its critical section. */
static bool is_kept(const shared *object) {
    thread_state *thread = all_threads;
    while (thread && atomic_load(&thread->kept) != object) {
        thread = thread->next;
    }
    return thread != NULL;
}

static shared *take_unseen(void) {
    /* The first look at the slots only saves the system call. */
    if (!retired || retired->retired_in >= oldest_reader_epoch() || !fence_readers()) {
        return NULL;
    }
    const uint64_t oldest = oldest_reader_epoch();
    shared *taken = NULL, **taken_end = &taken, **link = &retired;
    while (*link && (*link)->retired_in < oldest) {
        shared *object = *link;
        if (is_kept(object)) {
            link = &object->next_retired;
        } else {
            *link = object->next_retired;
            *taken_end = object;
            taken_end = &object->next_retired;
        }
    }
    *taken_end = NULL;
    if (!*link) {
        retired_end = link;
    }
    return taken;
}

static bool release_unseen(void) {
    registry_lock();
    shared *object = take_unseen();
    registry_unlock();
    bool found = object != NULL;
    while (object) {
        shared *following = object->next_retired;
        shared_release(object);
        object = following;
    }
    return found;
}

/* Freeing code can retire the operators that it mentioned, hence the second round. */
void jibe_collect(void) {
    if (!this_thread.lock_depth && release_unseen()) {
        release_unseen();
    }
}

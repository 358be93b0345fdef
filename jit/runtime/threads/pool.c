/* The caller announces its work, does it, and then waits only for the workers that joined in. So a
 * worker that is slow to wake, or that gets no CPU on a busy machine, holds nobody up. */
#include "jit/runtime/threads/pool.h"

#include "jit/runtime/threads/affinity.h"
#include "jit/runtime/threads/thread.h"
#include "jit/support/clock.h"

#include <jibe/threads.h>

#include <fenv.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CACHE_LINE = 64,

    /* In nanoseconds. A waiting thread keeps its CPU at first, then offers it to any other thread
     * between looks, and at last sleeps. */
    YIELD_AFTER = 20000,
    SLEEP_AFTER = 10000000,
    MOVE_AFTER = 10000000,    /* between tries to get off the caller's CPU */
    RETRY_AFTER = 1000000000, /* when not one worker could start */
};

/* A number that threads can wait on. */
typedef struct counter {
    atomic_uint value, sleepers;
} counter;

/* What the caller tells the workers. */
static struct {
    _Alignas(CACHE_LINE) counter news; /* goes up whenever they should look at the rest */
    _Atomic(pool_work *) work;         /* NULL once it is too late to join */
    femode_t float_mode;
    atomic_int workers; /* one with a higher number must end */
    atomic_int caller_cpu;
    atomic_bool should_rest;

    _Alignas(CACHE_LINE) counter helping; /* how many may be using `work` */
} shared;

/* Whoever holds `is_taken` has the other fields, and may write to `shared`. */
static struct {
    atomic_bool is_taken;
    int size; /* that was last asked for */
    int64_t retry_at;
    pthread_t threads[JIBE_MAX_THREADS];
} pool;

static void relax_cpu(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static bool changes_soon(counter *watched, unsigned seen) {
    enum { LOOKS = 16 };
    for (int64_t start = clock_nanoseconds(), waited = 0;
         waited < SLEEP_AFTER && !atomic_load(&shared.should_rest);
         waited = clock_nanoseconds() - start) {
        for (int look = 0; look < LOOKS; look++) {
            if (atomic_load(&watched->value) != seen) {
                return true;
            }
            relax_cpu();
        }
        if (waited > YIELD_AFTER) {
            (void)sched_yield();
        }
    }
    return false;
}

static void wait_for_change(counter *watched, unsigned seen) {
    if (!changes_soon(watched, seen)) {
        atomic_fetch_add(&watched->sleepers, 1);
        while (atomic_load(&watched->value) == seen) {
            (void)syscall(SYS_futex, &watched->value, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
        }
        atomic_fetch_sub(&watched->sleepers, 1);
    }
}

static void change(counter *changed, int by) {
    atomic_fetch_add(&changed->value, (unsigned)by);
    if (atomic_load(&changed->sleepers)) {
        (void)syscall(SYS_futex, &changed->value, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
    }
}

/* Linux often wakes a thread on its waker's CPU, and can be slow to part the two. */
static void avoid_caller(int64_t *may_move_at) {
    if (sched_getcpu() == atomic_load_explicit(&shared.caller_cpu, memory_order_relaxed) &&
        clock_nanoseconds() > *may_move_at) {
        affinity_leave_current_cpu();
        *may_move_at = clock_nanoseconds() + MOVE_AFTER;
    }
}

static void *run_worker(void *own_thread) {
    int number = (int)((pthread_t *)own_thread - pool.threads) + 1;
    for (int64_t may_move_at = 0;;) {
        unsigned seen = atomic_load(&shared.news.value);
        if (number > atomic_load(&shared.workers)) {
            return NULL;
        }
        change(&shared.helping, 1); /* first, so that the caller cannot leave unseen */
        pool_work *work = atomic_load(&shared.work);
        if (work) {
            (void)fesetmode(&shared.float_mode);
            work->help(work, number);
        }
        change(&shared.helping, -1);
        wait_for_change(&shared.news, seen);
        avoid_caller(&may_move_at);
    }
}

static void end_workers(int kept, int running) {
    atomic_store(&shared.workers, kept);
    change(&shared.news, 1);
    for (int i = kept; i < running; i++) {
        (void)pthread_join(pool.threads[i], NULL);
    }
}

static void start_workers(int wanted, int running) {
    affinity allowed = affinity_of_process(); /* or they would inherit a pinned caller's one CPU */
    int started = running;
    atomic_store(&shared.workers, wanted);
    while (started < wanted &&
           thread_start(&pool.threads[started], 0, run_worker, &pool.threads[started]) == 0) {
        (void)pthread_setname_np(pool.threads[started], "jibe-worker");
        affinity_apply(&allowed, pool.threads[started++]);
    }
    if (started < wanted) {
        /* The process is at a limit on threads or memory, so half goes back for its other needs. */
        end_workers((running + started + 1) / 2, started);
        pool.retry_at = clock_nanoseconds() + RETRY_AFTER;
    }
}

/* Tells whether there are any workers. */
static bool resize(int size) {
    int running = atomic_load(&shared.workers);
    if (size - 1 < running) {
        end_workers(size - 1, running);
    } else if (size != pool.size || (!running && clock_nanoseconds() > pool.retry_at)) {
        start_workers(size - 1, running);
    }
    pool.size = size;
    return atomic_load(&shared.workers) > 0;
}

bool pool_run(pool_work *work, int size) {
    if (atomic_exchange(&pool.is_taken, true)) {
        return false;
    }
    bool has_workers = resize(size);
    if (has_workers) {
        (void)fegetmode(&shared.float_mode);
        atomic_store_explicit(&shared.caller_cpu, sched_getcpu(), memory_order_relaxed);
        atomic_store_explicit(&shared.should_rest, false, memory_order_relaxed);
        atomic_store_explicit(&shared.work, work, memory_order_release);
        change(&shared.news, 1);
        work->lead(work);
        atomic_store(&shared.work, NULL);
        for (unsigned helping; (helping = atomic_load(&shared.helping.value));) {
            wait_for_change(&shared.helping, helping);
        }
    }
    atomic_store(&pool.is_taken, false);
    return has_workers;
}

void pool_rest(void) {
    if (!atomic_load(&shared.should_rest) && !atomic_exchange(&pool.is_taken, true)) {
        atomic_store(&shared.should_rest, true);
        atomic_store(&pool.is_taken, false);
    }
}

/* A child has none of the parent's threads. */
static void forget_workers(void) {
    atomic_store(&shared.work, NULL);
    atomic_store(&shared.workers, 0);
    atomic_store(&shared.news.sleepers, 0);
    atomic_store(&shared.helping.value, 0);
    atomic_store(&shared.helping.sleepers, 0);
    pool.size = 0;
    atomic_store(&pool.is_taken, false);
}

__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(NULL, NULL, forget_workers);
}

#include "jit/runtime/pool.h"

#include "jit/support/fork.h"

#include "jit/support/clock.h"

#include <jibe/threads.h>

#include <dlfcn.h>
#include <pthread.h>
#include <pthreadpool.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Whoever holds `is_taken` has the pool and its fields. */
static struct {
    atomic_bool is_taken;
    atomic_int chosen_size, default_size;
    pthreadpool_t threads;
    int size;
    bool is_spinning;
    int let_downs; /* in a row; for this and the next, see note_delay */
    int64_t unused_until;
    pthreadpool_t (*create)(size_t size);
    void (*destroy)(pthreadpool_t threads);
    void (*run)(pthreadpool_t threads, pthreadpool_task_1d_t task, void *context, size_t items,
                uint32_t flags);
} pool;

long pool_allowed_cpus(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

/* A container may allow less CPU time than it shows CPUs. */
static long quota_cpus(void) {
    char line[64] = "";
    FILE *limits = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (limits) {
        (void)!fgets(line, sizeof line, limits);
        (void)fclose(limits);
    }
    char *rest;
    long quota = strtol(line, &rest, 10), period = strtol(rest, NULL, 10);
    return quota > 0 && period > 0 ? (quota + period - 1) / period : JIBE_MAX_THREADS;
}

static int default_size(void) {
    const char *setting = getenv("JIBE_NUM_THREADS");
    char *end = NULL;
    long size = setting ? strtol(setting, &end, 10) : 0;
    if (size >= 1 && size <= JIBE_MAX_THREADS && *end == '\0') {
        return (int)size;
    }
    if (setting && *setting) {
        (void)fprintf(stderr, "jibe: warning: JIBE_NUM_THREADS is not a number from 1 to %d\n",
                      JIBE_MAX_THREADS);
    }
    long cpus = pool_allowed_cpus();
    long quota = quota_cpus();
    return (int)(cpus < quota ? cpus : quota);
}

int jibe_get_num_threads(void) {
    int size = atomic_load_explicit(&pool.chosen_size, memory_order_relaxed);
    size = size ? size : atomic_load_explicit(&pool.default_size, memory_order_relaxed);
    if (!size) {
        size = default_size();
        atomic_store(&pool.default_size, size);
    }
    return size;
}

jibe_error *jibe_set_num_threads(int count) {
    if (count < 0 || count > JIBE_MAX_THREADS) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the number of threads is from 1 to %d, not %d",
                              JIBE_MAX_THREADS, count);
    }
    atomic_store(&pool.chosen_size, count);
    return NULL;
}

/* A child has none of the parent's threads, so their pool is abandoned. */
static void after_fork(void) {
    pool.threads = NULL;
    pool.size = 0;
    pool.is_spinning = false;
    atomic_store(&pool.is_taken, false);
}

__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(NULL, NULL, after_fork);
}

/* Opened by name, so that code built ahead of time runs without it, and so that PyTorch's own copy
 * of these symbols is never mixed in. */
static void open_library(void) {
    fork_put_off();
    void *library = dlopen("libpthreadpool.so.0", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library) {
        *(void **)&pool.destroy = dlsym(library, "pthreadpool_destroy");
        *(void **)&pool.run = dlsym(library, "pthreadpool_parallelize_1d");
        *(void **)&pool.create = dlsym(library, "pthreadpool_create");
    }
    fork_allow();
}

static bool take_pool(int size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, open_library);
    if (!pool.create || atomic_exchange(&pool.is_taken, true)) {
        return false;
    }
    if (pool.size == size && pool.unused_until && clock_nanoseconds() < pool.unused_until) {
        atomic_store(&pool.is_taken, false);
        return false;
    }
    if (pool.size != size) {
        pool.destroy(pool.threads);
        pool.threads = pool.create((size_t)size); /* with NULL, its work runs on this thread */
        pool.size = size;
    }
    return true;
}

static void do_nothing(void *context, size_t index) {
    (void)context, (void)index;
}

void pool_rest(void) {
    if (!atomic_exchange(&pool.is_taken, true)) {
        if (pool.is_spinning) {
            pool.run(pool.threads, do_nothing, NULL, (size_t)pool.size,
                     PTHREADPOOL_FLAG_YIELD_WORKERS);
        }
        pool.is_spinning = false;
        atomic_store(&pool.is_taken, false);
    }
}

/* A loop ends only when every thread has reported, and on a busy machine one may not get a CPU for
 * milliseconds. If the caller did nearly everything and then waited long, it works alone for a
 * while. */
static void note_delay(int64_t started, int64_t caller_done, bool caller_did_most) {
    enum { PATIENCE = 3, LONG_WAIT = 300000, REST_FACTOR = 50, LONGEST_REST = 200000000 };
    int64_t now = clock_nanoseconds(), waited = now - caller_done;
    bool was_let_down = caller_did_most && waited > LONG_WAIT && waited > caller_done - started;
    int64_t rest = REST_FACTOR * waited < LONGEST_REST ? REST_FACTOR * waited : LONGEST_REST;
    /* Once is no sign: a thread that has just woken often shares the caller's CPU at first. */
    pool.let_downs = was_let_down ? pool.let_downs % PATIENCE + 1 : 0;
    pool.unused_until = pool.let_downs == PATIENCE ? now + rest : 0;
}

typedef struct meeting {
    pool_crew *crew;
    pthread_t caller;
    atomic_bool has_caller;
} meeting;

/* Each thread starts on the item of its own number, and then takes what others have not reached.
 * Helpers keep to one item until the caller has its own, so that it always gets to lead. */
static void take_seat(void *context, size_t seat) {
    meeting *held = context;
    if (!pthread_equal(pthread_self(), held->caller)) {
        held->crew->help(held->crew, (int)seat);
        while (!atomic_load_explicit(&held->has_caller, memory_order_relaxed)) {
            (void)sched_yield();
        }
    } else if (!atomic_load_explicit(&held->has_caller, memory_order_relaxed)) {
        atomic_store_explicit(&held->has_caller, true, memory_order_relaxed);
        held->crew->lead(held->crew);
    }
}

bool pool_run(pool_crew *crew, int size) {
    if (!take_pool(size)) {
        return false;
    }
    int64_t started = clock_nanoseconds();
    pool.run(pool.threads, take_seat, &(meeting){crew, pthread_self(), false}, (size_t)size, 0);
    note_delay(started, crew->lead_done, crew->lead_did_most);
    pool.is_spinning = true;
    atomic_store(&pool.is_taken, false);
    return true;
}

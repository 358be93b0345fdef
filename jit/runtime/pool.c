#include "jit/runtime/pool.h"

#include <jibe/threads.h>

#include <dlfcn.h>
#include <pthread.h>
#include <pthreadpool.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    BLOCK_WORK = POOL_LEAST_WORK / 4, /* a few microseconds, which hides the cost of starting one */
    ROUND_BLOCK = 64,                 /* a multiple of every number of lanes, and of a cache line */
};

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
    cpu_set_t allowed;
    long cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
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

/* Opened by name, so that code built ahead of time runs without it, and so that PyTorch's own copy
 * of these symbols is never mixed in. */
static void open_library(void) {
    void *library = dlopen("libpthreadpool.so.0", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library && pthread_atfork(NULL, NULL, after_fork) == 0) {
        *(void **)&pool.destroy = dlsym(library, "pthreadpool_destroy");
        *(void **)&pool.run = dlsym(library, "pthreadpool_parallelize_1d");
        *(void **)&pool.create = dlsym(library, "pthreadpool_create");
    }
}

static int64_t nanoseconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static bool take_pool(int size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, open_library);
    if (!pool.create || atomic_exchange(&pool.is_taken, true)) {
        return false;
    }
    if (pool.size == size && pool.unused_until && nanoseconds() < pool.unused_until) {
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

typedef struct job {
    pool_task task;
    const int64_t *captures;
    int64_t *partials;
    int64_t count, block_size, blocks, blocks_per_item;
    _Atomic int64_t first_failure;
    pthread_t caller;
    int64_t caller_items, caller_done; /* how many it ran, and when it finished the last */
    jibe_error *errors[POOL_MAX_BLOCKS];
} job;

static void run_item(void *context, size_t item) {
    job *work = context;
    int64_t first = (int64_t)item * work->blocks_per_item;
    for (int64_t block = first; block < first + work->blocks_per_item; block++) {
        int64_t failure = atomic_load_explicit(&work->first_failure, memory_order_relaxed);
        if (block >= failure) {
            return;
        }
        int64_t start = block * work->block_size, left = work->count - start;
        jibe_error *error = work->task(
            work->captures, start, start + (left < work->block_size ? left : work->block_size),
            work->partials ? work->partials + 1 + block * POOL_MAX_PARTIALS : NULL);
        if (error) {
            work->errors[block] = error;
            while (block < failure &&
                   !atomic_compare_exchange_weak(&work->first_failure, &failure, block)) {
            }
        }
    }
}

static void run_shared_item(void *context, size_t item) {
    job *work = context;
    run_item(work, item);
    if (pthread_equal(pthread_self(), work->caller)) {
        work->caller_items++;
        work->caller_done = nanoseconds();
    }
}

/* A loop ends only when every thread has reported, and on a busy machine one may not get a CPU for
 * milliseconds. If the caller did nearly everything and then waited long, it works alone for a
 * while. */
static void note_delay(const job *work, int64_t items, int64_t started) {
    enum { PATIENCE = 3, LONG_WAIT = 300000, REST_FACTOR = 50, LONGEST_REST = 200000000 };
    int64_t now = nanoseconds(), waited = now - work->caller_done;
    bool was_let_down = 4 * work->caller_items >= 3 * items && waited > LONG_WAIT &&
                        waited > work->caller_done - started;
    int64_t rest = REST_FACTOR * waited < LONGEST_REST ? REST_FACTOR * waited : LONGEST_REST;
    /* Once is no sign: a thread that has just woken often shares the caller's CPU at first. */
    pool.let_downs = was_let_down ? pool.let_downs % PATIENCE + 1 : 0;
    pool.unused_until = pool.let_downs == PATIENCE ? now + rest : 0;
}

static int64_t divide_up(int64_t number, int64_t by) {
    return (number - 1) / by + 1;
}

static jibe_error *run_job(job *work, int64_t thread_limit) {
    int size = thread_limit != 1 ? jibe_get_num_threads() : 1;
    if (size > 1 && take_pool(size)) {
        work->blocks_per_item =
            thread_limit && thread_limit < size ? divide_up(work->blocks, thread_limit) : 1;
        int64_t items = divide_up(work->blocks, work->blocks_per_item), started = nanoseconds();
        work->caller = pthread_self();
        pool.run(pool.threads, run_shared_item, work, (size_t)items, 0);
        note_delay(work, items, started);
        pool.is_spinning = true;
        atomic_store(&pool.is_taken, false);
    } else if (work->partials) {
        work->blocks_per_item = work->blocks;
        run_item(work, 0);
    } else {
        return work->task(work->captures, 0, work->count, NULL);
    }
    int64_t failure = atomic_load(&work->first_failure);
    for (int64_t block = failure + 1; block < work->blocks; block++) {
        jibe_error_free(work->errors[block]);
    }
    return failure < work->blocks ? work->errors[failure] : NULL;
}

jibe_error *jibe_rt_run_blocks(pool_task task, const int64_t *captures, int64_t count, double work,
                               int64_t thread_limit, int64_t *partials, int64_t lanes) {
    if (count < 2 || work < POOL_LEAST_WORK) {
        if (partials) {
            partials[0] = 1;
        }
        return task(captures, 0, count, partials ? partials + 1 : NULL);
    }
    int64_t blocks =
        work < POOL_MAX_BLOCKS * BLOCK_WORK ? (int64_t)(work / BLOCK_WORK) : POOL_MAX_BLOCKS;
    int64_t size = divide_up(count, blocks);
    int64_t unit = size >= 4 * ROUND_BLOCK ? ROUND_BLOCK : lanes;
    size = divide_up(size, unit) * unit;
    blocks = divide_up(count, size);
    if (partials) {
        partials[0] = blocks;
    }
    job whole = {.task = task,
                 .captures = captures,
                 .partials = partials,
                 .count = count,
                 .block_size = size,
                 .blocks = blocks,
                 .first_failure = blocks};
    return run_job(&whole, thread_limit);
}

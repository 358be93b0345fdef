#include "jit/runtime/threads/blocks.h"

#include "jit/runtime/threads/cancel.h"
#include "jit/runtime/threads/pool.h"
#include "jit/support/clock.h"

#include <jibe/threads.h>

#include <semaphore.h>
#include <time.h>

enum {
    BLOCK_WORK = POOL_LEAST_WORK / 4, /* a few microseconds, which hides the cost of starting one */
    ROUND_BLOCK = 64,                 /* a multiple of every number of lanes, and of a cache line */
    CACHE_LINE = 64,
};

/* The blocks that a thread starts on. It is the same in each call, so its data stays in its cache.
 */
typedef struct share {
    _Alignas(CACHE_LINE) _Atomic int64_t next;
    int64_t stop;
} share;

typedef struct job {
    pool_work shared;
    pool_task task;
    const int64_t *captures;
    int64_t *partials;
    int64_t count, block_size, blocks;
    share *shares;
    int threads;
    _Atomic int64_t first_failure;
    jibe_error *errors[POOL_MAX_BLOCKS];

    jibe_cancel *token;
    jibe_error *cancellation; /* the caller's, which may carry what `decide` gave */
    atomic_bool is_cancelled;
    _Atomic int64_t unfinished;
    sem_t finished;
} job;

static void note_failure(job *work, int64_t block, jibe_error *error) {
    work->errors[block] = error;
    int64_t failure = atomic_load(&work->first_failure);
    while (block < failure &&
           !atomic_compare_exchange_weak(&work->first_failure, &failure, block)) {
    }
}

static void run_block(job *work, int64_t block, bool is_caller) {
    if (block >= atomic_load_explicit(&work->first_failure, memory_order_relaxed) ||
        atomic_load_explicit(&work->is_cancelled, memory_order_relaxed)) {
        return;
    }
    int64_t start = block * work->block_size, left = work->count - start;
    jibe_error *error = work->task(
        work->captures, start, start + (left < work->block_size ? left : work->block_size),
        work->partials ? work->partials + 1 + block * POOL_MAX_PARTIALS : NULL);
    if (error && is_caller && jibe_error_get_kind(error) == JIBE_ERROR_CANCELLED) {
        work->cancellation = error;
        atomic_store(&work->is_cancelled, true);
    } else if (error) {
        note_failure(work, block, error);
    }
}

/* Runs the thread's own share and then what is left of the others'. */
static void run_shares(job *work, int thread) {
    int64_t taken = 0;
    for (int step = 0; step < work->threads; step++) {
        share *from = &work->shares[(thread + step) % work->threads];
        for (int64_t block; (block = atomic_fetch_add(&from->next, 1)) < from->stop; taken++) {
            run_block(work, block, thread == 0);
        }
    }
    if (taken && work->token->decide && atomic_fetch_sub(&work->unfinished, taken) == taken) {
        (void)sem_post(&work->finished);
    }
}

static _Thread_local int thread_number;

int64_t jibe_rt_thread_number(void) {
    return thread_number;
}

int64_t jibe_rt_thread_count(void) {
    return jibe_get_num_threads();
}

int64_t jibe_rt_set_thread_count(int64_t count) {
    return count >= 1 && count <= JIBE_MAX_THREADS && !jibe_set_num_threads((int)count);
}

static void help(pool_work *shared, int thread) {
    job *work = (job *)shared;
    thread_number = thread;
    if (thread < work->threads) {
        cancel_follow(work->token, &work->is_cancelled);
        run_shares(work, thread);
        cancel_follow(NULL, NULL);
    }
}

/* Helpers cannot ask `decide`, so the caller stays to answer for them until they finish. */
static void wait_and_decide(job *work) {
    enum { SPIN = 1000000, NAP = 10000000, SECOND = 1000000000 };
    int64_t start = clock_nanoseconds();
    while (atomic_load(&work->unfinished)) {
        if (work->cancellation) {
            jibe_cancel_request(work->token); /* so that the helpers look at the verdict */
        } else if (cancel_is_requested(work->token)) {
            work->cancellation = jibe_rt_poll(work->token);
            atomic_store(&work->is_cancelled, work->cancellation != NULL);
            continue;
        }
        int64_t now = clock_nanoseconds();
        if (now - start > SPIN) {
            const struct timespec until = {(now + NAP) / SECOND, (now + NAP) % SECOND};
            (void)sem_clockwait(&work->finished, CLOCK_MONOTONIC, &until);
        }
    }
    if (work->cancellation) {
        jibe_cancel_withdraw(work->token);
    }
}

static void lead(pool_work *shared) {
    job *work = (job *)shared;
    run_shares(work, 0);
    if (work->token->decide) {
        wait_and_decide(work);
    }
}

static bool run_on_pool(job *work, int size, int64_t thread_limit) {
    share shares[POOL_MAX_BLOCKS];
    int64_t threads = thread_limit && thread_limit < size ? thread_limit : size;
    threads = threads < work->blocks ? threads : work->blocks;
    for (int64_t thread = 0; thread < threads; thread++) {
        atomic_init(&shares[thread].next, thread * work->blocks / threads);
        shares[thread].stop = (thread + 1) * work->blocks / threads;
    }
    work->shared = (pool_work){.lead = lead, .help = help};
    work->shares = shares;
    work->threads = (int)threads;
    work->token = jibe_rt_watched();
    atomic_init(&work->unfinished, work->blocks);
    (void)sem_init(&work->finished, false, 0);
    bool has_run = pool_run(&work->shared, size);
    (void)sem_destroy(&work->finished);
    work->shares = NULL;
    return has_run;
}

static jibe_error *run_job(job *work, int64_t thread_limit) {
    int size = thread_limit != 1 ? jibe_get_num_threads() : 1;
    if (size == 1 || !run_on_pool(work, size, thread_limit)) {
        if (!work->partials) {
            return work->task(work->captures, 0, work->count, NULL);
        }
        for (int64_t block = 0; block < work->blocks; block++) {
            run_block(work, block, true);
        }
    }
    jibe_error *chosen = work->cancellation;
    for (int64_t block = atomic_load(&work->first_failure); block < work->blocks; block++) {
        if (chosen) {
            jibe_error_free(work->errors[block]);
        } else {
            chosen = work->errors[block];
        }
    }
    return chosen;
}

static int64_t divide_up(int64_t number, int64_t by) {
    return (number - 1) / by + 1;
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

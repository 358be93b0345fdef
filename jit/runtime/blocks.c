#include "jit/runtime/blocks.h"

#include "jit/runtime/cancel.h"
#include "jit/runtime/pool.h"
#include "jit/support/clock.h"

#include <jibe/threads.h>

#include <semaphore.h>
#include <time.h>

enum {
    BLOCK_WORK = POOL_LEAST_WORK / 4, /* a few microseconds, which hides the cost of starting one */
    ROUND_BLOCK = 64,                 /* a multiple of every number of lanes, and of a cache line */
    CACHE_LINE = 64,
};

/* The blocks that a seat starts on. It is the same in each call, so its data stays in its cache. */
typedef struct share {
    _Alignas(CACHE_LINE) _Atomic int64_t next;
    int64_t stop;
} share;

typedef struct job {
    pool_crew crew;
    pool_task task;
    const int64_t *captures;
    int64_t *partials;
    int64_t count, block_size, blocks;
    share *shares;
    int seats;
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

/* Runs the seat's own share and then what is left of the others'. Returns how many blocks. */
static int64_t run_shares(job *work, int seat) {
    int64_t taken = 0;
    for (int turn = 0; turn < work->seats; turn++) {
        share *from = &work->shares[(seat + turn) % work->seats];
        for (int64_t block; (block = atomic_fetch_add(&from->next, 1)) < from->stop; taken++) {
            run_block(work, block, seat == 0);
        }
    }
    if (taken && work->token->decide && atomic_fetch_sub(&work->unfinished, taken) == taken) {
        (void)sem_post(&work->finished);
    }
    return taken;
}

static void help(pool_crew *crew, int seat) {
    job *work = (job *)crew;
    if (seat > 0 && seat < work->seats) {
        cancel_follow(work->token, &work->is_cancelled);
        run_shares(work, seat);
        cancel_follow(NULL, NULL);
    }
}

/* Helpers cannot ask `decide`, so the caller stays to answer for them until they finish. */
static void wait_and_decide(job *work) {
    enum { SPIN = 1000000, NAP = 10000000, SECOND = 1000000000 };
    while (atomic_load(&work->unfinished)) {
        if (work->cancellation) {
            jibe_cancel_request(work->token); /* so that the helpers look at the verdict */
        } else if (cancel_is_requested(work->token)) {
            work->cancellation = jibe_rt_poll(work->token);
            atomic_store(&work->is_cancelled, work->cancellation != NULL);
            continue;
        }
        int64_t now = clock_nanoseconds();
        if (now - work->crew.lead_done > SPIN) {
            const struct timespec until = {(now + NAP) / SECOND, (now + NAP) % SECOND};
            (void)sem_clockwait(&work->finished, CLOCK_MONOTONIC, &until);
        }
    }
    if (work->cancellation) {
        jibe_cancel_withdraw(work->token);
    }
}

static void lead(pool_crew *crew) {
    job *work = (job *)crew;
    crew->lead_did_most = 4 * run_shares(work, 0) >= 3 * work->blocks;
    crew->lead_done = clock_nanoseconds();
    if (work->token->decide) {
        wait_and_decide(work);
    }
}

static bool run_on_pool(job *work, int size, int64_t thread_limit) {
    share shares[POOL_MAX_BLOCKS];
    int64_t seats = thread_limit && thread_limit < size ? thread_limit : size;
    seats = seats < work->blocks ? seats : work->blocks;
    for (int64_t seat = 0; seat < seats; seat++) {
        atomic_init(&shares[seat].next, seat * work->blocks / seats);
        shares[seat].stop = (seat + 1) * work->blocks / seats;
    }
    work->crew = (pool_crew){.lead = lead, .help = help};
    work->shares = shares;
    work->seats = (int)seats;
    work->token = jibe_rt_watched();
    atomic_init(&work->unfinished, work->blocks);
    (void)sem_init(&work->finished, false, 0);
    bool has_run = pool_run(&work->crew, size);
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

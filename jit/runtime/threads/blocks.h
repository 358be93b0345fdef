/* Running a loop's iterations on threads.
 *
 * The iterations are cut into blocks by their number and cost alone, and each block has its own
 * partial results. So a reduction gives the same bits whatever the number of threads. */
#ifndef JIT_RUNTIME_THREADS_BLOCKS_H
#define JIT_RUNTIME_THREADS_BLOCKS_H

#include <jibe/error.h>

#include <stdint.h>

enum { POOL_MAX_BLOCKS = 128, POOL_MAX_PARTIALS = 8 };

/* With less work than this, waking the threads would cost more than they save. */
enum { POOL_LEAST_WORK = 80000 };

/* Runs the iterations from `start` up to `stop`. */
typedef jibe_error *(*pool_task)(const int64_t *captures, int64_t start, int64_t stop,
                                 int64_t *partials);

/* `work` is the cost of all `count` iterations, in simple operations. `partials` is NULL, or has
 * room for the number of blocks and then POOL_MAX_PARTIALS words for each. `thread_limit` is 0 for
 * none. Blocks hold whole chunks of `lanes`. Of several errors, the earliest block's is returned.
 */
jibe_error *jibe_rt_run_blocks(pool_task task, const int64_t *captures, int64_t count, double work,
                               int64_t thread_limit, int64_t *partials, int64_t lanes);

/* For kernels. The thread that started a loop has the number 0, as has any thread outside one. */
int64_t jibe_rt_thread_number(void);
int64_t jibe_rt_thread_count(void);

/* Tells whether the count is one that jibe_set_num_threads takes. */
int64_t jibe_rt_set_thread_count(int64_t count);

#endif

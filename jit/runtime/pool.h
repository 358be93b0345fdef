/* The process's one set of worker threads. */
#ifndef JIT_RUNTIME_POOL_H
#define JIT_RUNTIME_POOL_H

#include <stdbool.h>
#include <stdint.h>

/* Work that threads share out among themselves. `lead` runs once, on the caller, and must be able
 * to do all of it. `help` runs on other threads, at most once for each seat from 1 on. */
typedef struct pool_crew {
    void (*lead)(struct pool_crew *crew);
    void (*help)(struct pool_crew *crew, int seat);

    /* For `lead` to set: when it ran out of work, by clock_nanoseconds, and whether it had done
     * nearly all. */
    int64_t lead_done;
    bool lead_did_most;
} pool_crew;

/* `size` counts the caller. False, with nothing run, if the threads are busy or not to be had. */
bool pool_run(pool_crew *crew, int size);

/* Puts the threads to sleep. They spin for a while after each loop, which would slow another pool.
 */
void pool_rest(void);

/* How many CPUs the calling thread may run on. */
long pool_allowed_cpus(void);

#endif

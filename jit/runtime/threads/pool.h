/* The process's one set of worker threads. */
#ifndef JIT_RUNTIME_THREADS_POOL_H
#define JIT_RUNTIME_THREADS_POOL_H

#include <stdbool.h>

/* Work that threads share out among themselves. `lead` runs once, on the caller, and must be able
 * to do all of it. `help` runs whenever a worker arrives before `lead` has returned. It gets the
 * worker's number, from 1 on, and runs in the caller's floating-point mode. */
typedef struct pool_work {
    void (*lead)(struct pool_work *work);
    void (*help)(struct pool_work *work, int worker);
} pool_work;

/* `size` counts the caller. False, with nothing run, if the workers are busy or none can start. */
bool pool_run(pool_work *work, int size);

/* Puts the workers to sleep. They spin for a while after each loop, which would slow another pool.
 */
void pool_rest(void);

#endif

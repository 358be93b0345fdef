/* The threads that run `prange` loops and large array operations.
 *
 * They start when a kernel first needs them. A loop that is inside another, or that starts while
 * another thread's loop has them, runs on its own thread, with the same result. Both functions
 * are safe across threads. */
#ifndef JIBE_THREADS_H
#define JIBE_THREADS_H

#include <jibe/error.h>

JIBE_BEGIN_DECLS

#define JIBE_MAX_THREADS 1024

/* Sets how many threads a loop may use, the caller's included, for the whole process. 0 restores
 * the default: `JIBE_NUM_THREADS`, or else the number of CPUs that the process may use. */
JIBE_API jibe_error *jibe_set_num_threads(int count);
JIBE_API int jibe_get_num_threads(void);

JIBE_END_DECLS

#endif

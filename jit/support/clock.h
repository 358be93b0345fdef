/* The time, for measuring how long something takes. */
#ifndef JIT_SUPPORT_CLOCK_H
#define JIT_SUPPORT_CLOCK_H

#include <stdint.h>
#include <time.h>

/* By CLOCK_MONOTONIC. */
static inline int64_t clock_nanoseconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

#endif

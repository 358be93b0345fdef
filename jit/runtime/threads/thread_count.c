/* How many threads a loop may use. */
#include "jit/runtime/threads/affinity.h"
#include "jit/runtime/threads/cgroup.h"

#include <jibe/threads.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_int chosen_count, default_count;

static int find_default(void) {
    const char *setting = getenv("JIBE_NUM_THREADS");
    char *end = NULL;
    long count = setting ? strtol(setting, &end, 10) : 0;
    if (count >= 1 && count <= JIBE_MAX_THREADS && *end == '\0') {
        return (int)count;
    }
    if (setting && *setting) {
        (void)fprintf(stderr, "jibe: warning: JIBE_NUM_THREADS is not a number from 1 to %d\n",
                      JIBE_MAX_THREADS);
    }
    affinity allowed = affinity_of_process();
    long cpus = affinity_count(&allowed), quota = cgroup_cpu_quota("");
    count = cpus < quota ? cpus : quota;
    return count < JIBE_MAX_THREADS ? (int)count : JIBE_MAX_THREADS;
}

int jibe_get_num_threads(void) {
    int count = atomic_load_explicit(&chosen_count, memory_order_relaxed);
    count = count ? count : atomic_load_explicit(&default_count, memory_order_relaxed);
    if (!count) {
        count = find_default();
        atomic_store(&default_count, count);
    }
    return count;
}

jibe_error *jibe_set_num_threads(int count) {
    if (count < 0 || count > JIBE_MAX_THREADS) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the number of threads is from 1 to %d, not %d",
                              JIBE_MAX_THREADS, count);
    }
    atomic_store(&chosen_count, count);
    return NULL;
}

/* A forked child is often given CPUs of its own before it starts work. */
static void forget_default(void) {
    atomic_store(&default_count, 0);
}

__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(NULL, NULL, forget_default);
}

/* Which CPUs a thread, or the process, may run on. */
#ifndef JIT_RUNTIME_THREADS_AFFINITY_H
#define JIT_RUNTIME_THREADS_AFFINITY_H

#include <pthread.h>
#include <sched.h>

/* As many as Linux can have. */
enum { AFFINITY_MAX_CPUS = 8192 };

typedef struct affinity {
    cpu_set_t cpus[AFFINITY_MAX_CPUS / CPU_SETSIZE];
} affinity;

affinity affinity_of_caller(void);

/* What `taskset` or the like gave the process, though OpenMP may have pinned its threads since. */
affinity affinity_of_process(void);

/* The one CPU that the caller is on. */
affinity affinity_of_current_cpu(void);

/* At least 1. */
int affinity_count(const affinity *counted);

/* If the system refuses, the thread stays where it may run now. */
void affinity_apply(const affinity *applied, pthread_t thread);

/* Moves the caller to another of its CPUs, if it has one. It remains free to come back. */
void affinity_leave_current_cpu(void);

#endif

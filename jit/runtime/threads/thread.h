/* Starting a thread of Jibe's own. */
#ifndef JIT_RUNTIME_THREADS_THREAD_H
#define JIT_RUNTIME_THREADS_THREAD_H

#include <pthread.h>
#include <stddef.h>

/* `stack_bytes` is 0 for the usual size. Gives 0, or the errno value for why it cannot start. */
int thread_start(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *context);

#endif

#include "jit/runtime/threads/thread.h"

#include "jit/support/memory.h"

#include <signal.h>

/* The host's handlers stay on the host's threads. A fault is left open, since one that is blocked
 * ends the process without running its handler. */
static void block_signals(sigset_t *outer) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    (void)sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        (void)sigdelset(&blocked, faults[i]);
    }
    (void)pthread_sigmask(SIG_SETMASK, &blocked, outer);
}

int thread_start(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *context) {
    pthread_attr_t attributes;
    sigset_t outer;
    block_signals(&outer);
    (void)pthread_attr_init(&attributes);
    if (stack_bytes) {
        (void)pthread_attr_setstacksize(&attributes, stack_bytes);
    }
    int failure = pthread_create(thread, &attributes, run, context);
    (void)pthread_attr_destroy(&attributes);
    (void)pthread_sigmask(SIG_SETMASK, &outer, NULL);
    return failure;
}

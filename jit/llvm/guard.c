#include "jit/llvm/guard.h"

#include "jit/llvm/library.h"
#include "jit/runtime/helpers.h"
#include "jit/support/error.h"
#include "jit/support/fork.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each is several times the most that was measured. */
enum {
    LEAST_STACK = 512 << 10,
    STACK_PER_OPERATION = 512,
    LEAST_HEAP = 16 << 20,
    HEAP_PER_OPERATION = 4 << 10,
};

/* What malloc must map to give a thread, other than the first, any more room. */
enum { THREAD_HEAP = 128 << 20 };

jibe_error *llvm_enter(void) {
    fork_put_off();
    jibe_error *error = llvm_library_check();
    if (error) {
        fork_allow();
    }
    return error;
}

void llvm_leave(void) {
    fork_allow();
}

/* Fails under a limit on address space, data, commitment or the number of mappings. */
static jibe_error *check_room(size_t bytes) {
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED) {
        return jibe_error_new(JIBE_ERROR_MEMORY,
                              "compiling needs %zu MiB of address space, which cannot be had",
                              bytes >> 20);
    }
    (void)munmap(room, bytes);
    return NULL;
}

typedef struct errand {
    jibe_error *(*work)(void *context);
    void *context;
} errand;

static void *run_errand(void *context) {
    const errand *given = context;
    return given->work(given->context);
}

static jibe_error *run_on_new_stack(errand *given, size_t bytes) {
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all, outer;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &outer); /* the host's handlers stay on its threads */
    (void)pthread_attr_init(&attributes);
    (void)pthread_attr_setstacksize(&attributes, bytes);
    int failure = pthread_create(&thread, &attributes, run_errand, given);
    (void)pthread_attr_destroy(&attributes);
    (void)pthread_sigmask(SIG_SETMASK, &outer, NULL);
    if (failure) {
        return jibe_error_new(JIBE_ERROR_MEMORY,
                              "this stack is too small to compile on, and no thread can start: %s",
                              strerror(failure));
    }
    void *error = NULL;
    (void)pthread_join(thread, &error);
    return error;
}

jibe_error *llvm_run(jibe_error *(*work)(void *context), void *context, size_t operations) {
    static atomic_size_t promised; /* to all the work in progress */
    TRY(llvm_enter());
    size_t stack = LEAST_STACK + STACK_PER_OPERATION * operations;
    size_t bytes = stack + LEAST_HEAP + HEAP_PER_OPERATION * operations;
    bool stays = (uintptr_t)__builtin_frame_address(0) >= jibe_rt_stack_floor() + stack;
    size_t needed = (promised += bytes) + (stays && gettid() == getpid() ? 0 : THREAD_HEAP);
    jibe_error *error = check_room(needed);
    if (!error) {
        error = stays ? work(context) : run_on_new_stack(&(errand){work, context}, stack);
    }
    promised -= bytes;
    llvm_leave();
    return error;
}

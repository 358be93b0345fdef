#include "jit/llvm/guard.h"

#include "jit/llvm/provider/api.h"
#include "jit/runtime/helpers/room.h"
#include "jit/support/error.h"
#include "jit/support/fork.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* Together these come to about twice the most that was measured. */
enum {
    LEAST_STACK = 512 << 10,
    STACK_PER_OPERATION = 512,
    LEAST_HEAP = 16 << 20,
    HEAP_PER_OPERATION = 4 << 10,

    PROVIDER_BYTES =
        96 << 20, /* its file, the libraries that it needs, and its constructors' heap */

    /* Making machine code takes more, but for one function at a time. */
    LARGEST_FUNCTION = 16 << 10,
    HEAP_PER_FUNCTION_OPERATION = 16 << 10,
};

/* What malloc must map to give a thread, other than the first, any more room. */
enum { THREAD_HEAP = 128 << 20 };

static jibe_error *check_room(size_t bytes) {
    return room_in_address_space(bytes)
               ? NULL
               : jibe_error_new(JIBE_ERROR_MEMORY,
                                "compiling needs %zu MiB of address space, which cannot be had",
                                bytes >> 20);
}

static size_t thread_heap(void) {
    return gettid() == getpid() ? 0 : THREAD_HEAP;
}

static jibe_error *open_provider(void) {
    TRY(check_room(PROVIDER_BYTES + thread_heap()));
    return provider_open();
}

static jibe_error *run_with_room(room_work work, void *context, size_t operations) {
    static atomic_size_t promised; /* to all the work in progress */
    TRY(llvm ? NULL : open_provider());
    size_t stack = LEAST_STACK + STACK_PER_OPERATION * operations;
    size_t in_one_function = operations < LARGEST_FUNCTION ? operations : LARGEST_FUNCTION;
    size_t bytes = stack + LEAST_HEAP + HEAP_PER_OPERATION * operations +
                   HEAP_PER_FUNCTION_OPERATION * in_one_function;
    bool stays = room_on_stack(stack);
    size_t needed = (promised += bytes) + (stays ? thread_heap() : THREAD_HEAP);
    jibe_error *error = check_room(needed);
    if (!error) {
        error = stays ? work(context) : room_run_on_new_stack(stack, work, context);
    }
    promised -= bytes;
    return error;
}

jibe_error *llvm_run(jibe_error *(*work)(void *context), void *context, size_t operations) {
    fork_put_off();
    jibe_error *error = run_with_room(work, context, operations);
    fork_allow();
    return error;
}

typedef struct escape {
    jmp_buf to;
    jibe_error *volatile error;
} escape;

static _Thread_local escape *open_escape;

/* LLVM ends the process once this returns. */
static void on_fatal_error(const char *reason) {
    if (open_escape) {
        open_escape->error =
            jibe_error_new(JIBE_ERROR_TYPING, "LLVM rejects an overload's text: %s", reason);
        longjmp(open_escape->to, 1);
    }
    (void)fprintf(stderr, "LLVM ERROR: %s\n", reason);
}

static void install_handler(void) {
    LLVMInstallFatalErrorHandler(on_fatal_error);
}

jibe_error *llvm_survive(jibe_error *(*work)(void *context), void *context, bool *is_abandoned) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, install_handler);
    escape own = {.error = NULL};
    if (setjmp(own.to)) {
        *is_abandoned = true;
    } else {
        open_escape = &own;
        own.error = work(context);
    }
    open_escape = NULL;
    return own.error;
}

/* How deep recursion may go, in kernels and in the compiler. */
#include "jit/runtime/helpers/helpers.h"

#include <pthread.h>

enum {
    RESERVE_BYTES = 48 << 10, /* for the last frame, the helpers that it calls, and signals */
    MOST_BYTES = 64 << 20,    /* an unlimited stack would otherwise take all memory */
    FOREIGN_BYTES = 32 << 10, /* on a fibre's stack, whose size is unknown */
};

/* The low end of the thread's stack, or 0 if `here` is on another. */
static uintptr_t stack_base(uintptr_t here) {
    static _Thread_local struct {
        void *base;
        size_t size;
    } stack;
    pthread_attr_t attributes;
    if (!stack.size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &stack.base, &stack.size);
        (void)pthread_attr_destroy(&attributes);
    }
    uintptr_t base = (uintptr_t)stack.base;
    return here >= base && here - base <= stack.size ? base : 0;
}

uintptr_t jibe_rt_stack_floor(void) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0), base = stack_base(here);
    if (!base) {
        return here - FOREIGN_BYTES;
    }
    return here - base > MOST_BYTES ? here - MOST_BYTES + RESERVE_BYTES : base + RESERVE_BYTES;
}

jibe_error *jibe_rt_check_stack(uint64_t bytes) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0), base = stack_base(here);
    if (!base || here - base >= RESERVE_BYTES + bytes) {
        return NULL;
    }
    return jibe_error_new(JIBE_ERROR_RECURSION,
                          "the kernel needs %u KiB of stack, which this thread has not got left",
                          (unsigned)((RESERVE_BYTES + bytes) >> 10));
}

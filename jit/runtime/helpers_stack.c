/* How deep recursion may go, in kernels and in the compiler. */
#include "jit/runtime/helpers.h"

#include <pthread.h>

enum {
    RESERVE_BYTES = 48 << 10, /* for the last frame, the helpers that it calls, and signals */
    MOST_BYTES = 64 << 20,    /* an unlimited stack would otherwise take all memory */
    FOREIGN_BYTES = 32 << 10, /* on a fibre's stack, whose size is unknown */
};

uintptr_t jibe_rt_stack_floor(void) {
    static _Thread_local struct {
        void *base;
        size_t size;
    } stack;
    pthread_attr_t attributes;
    if (!stack.size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &stack.base, &stack.size);
        (void)pthread_attr_destroy(&attributes);
    }
    uintptr_t here = (uintptr_t)__builtin_frame_address(0), base = (uintptr_t)stack.base;
    if (here < base || here - base > stack.size) {
        return here - FOREIGN_BYTES;
    }
    return here - base > MOST_BYTES ? here - MOST_BYTES + RESERVE_BYTES : base + RESERVE_BYTES;
}

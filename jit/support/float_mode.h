/* A thread's floating-point mode: how it rounds, whether it flushes subnormals, and what traps. */
#ifndef JIT_SUPPORT_FLOAT_MODE_H
#define JIT_SUPPORT_FLOAT_MODE_H

#include <fenv.h>

/* For work whose results outlive the call, such as compiling. Gives the mode to put back with
 * fesetmode. */
static inline femode_t float_mode_use_default(void) {
    femode_t outer;
    (void)fegetmode(&outer);
    (void)fesetmode(FE_DFL_MODE);
    return outer;
}

#endif

#ifndef JIT_PASSES_LOOPS_ROTATE_H
#define JIT_PASSES_LOOPS_ROTATE_H

#include "jit/ir/typed.h"

/* Puts a `for` under a test that it has an iteration, and leaves the cursor just before it. */
void rotate_loop(program *code, inst *loop);

#endif

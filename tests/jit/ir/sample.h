/* Typed IR that a test writes by hand. */
#ifndef TESTS_JIT_IR_SAMPLE_H
#define TESTS_JIT_IR_SAMPLE_H

#include "jit/ir/typed.h"
#include "tests/harness.h"

/* A program whose entry is `jibe_error *f(int64_t number, int64_t *words)`. */
typedef struct sample {
    arena memory;
    program code;
    inst *number, *words;
    site failure; /* a ValueError, "too large" */
    int row;
} sample;

/* Calls `work` with the cursor in the empty entry, and returns what it throws. */
jibe_error *with_sample(void (*work)(sample *made), int row);

inst *sample_word(sample *made, inst *position); /* its address */
void sample_fail_if(sample *made, inst *condition);

#endif

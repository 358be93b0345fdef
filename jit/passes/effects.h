/* What each function does besides giving its result, with all that it calls. So a pass can judge a
 * call that is not inlined as it would the callee's body. */
#ifndef JIT_PASSES_EFFECTS_H
#define JIT_PASSES_EFFECTS_H

#include "jit/ir/typed.h"

/* Array elements that may be read, or written too. */
typedef struct memory_effect {
    inst *pointer;      /* NULL if they may be anywhere */
    const region *view; /* all of this view, which starts at `pointer`; NULL for one element */
    bool writes;
} memory_effect;

typedef struct effect_list {
    memory_effect *items;
    size_t count;
} effect_list;

typedef struct function_summary {
    effect_list memory; /* on its parameters and on globals, but not on its own arrays */
    bool allocates;
    bool raises; /* other than by running out of stack */
} function_summary;

typedef struct program_effects program_effects;

/* The summaries are computed when one is first needed, so most compiles pay nothing. */
program_effects *effects_begin(program *code);

/* Of the function at `position` in the program, which is not the entry. */
const function_summary *effects_summary(program_effects *effects, size_t position);

/* Those of one instruction in `loop`, on the arrays that exist before the loop starts. */
effect_list effects_of(program_effects *effects, const inst *placed, const inst *loop);

#endif

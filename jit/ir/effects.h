/* Which array elements code reads and writes. A call that is not inlined carries its callee's
 * summary, so a pass can judge it as it would the callee's body. */
#ifndef JIT_IR_EFFECTS_H
#define JIT_IR_EFFECTS_H

#include "jit/ir/typed.h"

typedef struct program_effects program_effects;

/* The program is indexed when that is first needed, so most compiles pay nothing. */
program_effects *effects_begin(program *code);

/* Of the program's entry. */
function_summary effects_summarise(program *code);

/* Those of one instruction in `loop`, on the arrays that exist before the loop starts. */
effect_list effects_of(program_effects *effects, const inst *placed, const inst *loop);

#endif

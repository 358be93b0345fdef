/* What a loop may leave out when its plan's guard holds. */
#ifndef JIT_PASSES_LOOPS_VERSION_H
#define JIT_PASSES_LOOPS_VERSION_H

#include "jit/ir/clone.h"
#include "jit/passes/planning/plan.h"

/* Replaces each `wrap` that the plan skips by its index. */
substitution substitution_under_guard(program *code, const inst *loop, const loop_plan *plan);

/* Takes those, and the hoisted checks, out of the loop itself. */
void drop_hoisted(program *code, const loop_plans *plans, const inst *loop);

#endif

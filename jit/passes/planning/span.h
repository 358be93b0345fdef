/* Bounds on an integer in each iteration of a loop, as lines in the loop's induction variable i. */
#ifndef JIT_PASSES_PLANNING_SPAN_H
#define JIT_PASSES_PLANNING_SPAN_H

#include "jit/passes/planning/analysis.h"

/* The line `offset + step * i`, which is a bound if the condition `holds`. All three are
 * invariant. Where no bound is known, `holds` is false. */
typedef struct bound {
    inst *step, *offset, *holds;
} bound;

typedef struct span {
    bound low, high; /* both inclusive */
} span;

span span_of(analysis *loop, inst *subject);

/* From 0 to `count` - 1, where that is not empty. */
span span_below(analysis *loop, inst *count);

span span_add(analysis *loop, span first, span second);
span span_scale(analysis *loop, span scaled, inst *factor);

/* Whether the value is just `offset + step * i`. */
bool span_is_exact(span tested);

/* The least or greatest value of the line in any iteration: `toward` is OP_MINIMUM or OP_MAXIMUM.
 */
inst *bound_extreme(analysis *loop, bound line, opcode toward);

/* `left - right`, as a constant if it is one. */
inst *index_difference(program *code, inst *left, inst *right);

#endif

/* Vectors in the typed IR. The ordinary operations take them as they take scalars, and broadcast a
 * scalar that meets a vector. A *mask* is a vector of Booleans. */
#ifndef JIT_IR_LANES_H
#define JIT_IR_LANES_H

#include "jit/ir/typed.h"

/* An operand that has enough lanes is given back as it is. A shorter vector is repeated. */
inst *ir_broadcast(program *code, inst *operand, int lanes);
inst *ir_lane_numbers(program *code, int lanes);

/* The mask of the first `count` lanes. `is_fewer` promises that it is less than `lanes`. */
inst *ir_first_lanes(program *code, inst *count, int lanes, bool is_fewer);

/* From two operands of `lanes` each to one of twice as many, and back. */
inst *ir_interleave(program *code, inst *even, inst *odd, int lanes);
inst *ir_alternate(program *code, inst *vector, int first);

inst *ir_extract(program *code, inst *vector, inst *lane);
inst *ir_reduce(program *code, opcode op, inst *vector);
inst *ir_any(program *code, inst *mask);
inst *ir_find_lane(program *code, inst *mask, bool last); /* at least one must be set */

#endif

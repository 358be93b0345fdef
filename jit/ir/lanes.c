/* Making the pure instructions that move values between lanes. An operand may have folded to a
 * scalar, which stands for that value in every lane. */
#include "jit/ir/lanes.h"

inst *ir_broadcast(program *code, inst *operand, int lanes) {
    if (operand->lanes >= lanes) {
        return operand;
    }
    inst_key key = {.op = OP_BROADCAST, .type = operand->type, .operands = {operand}};
    key = ir_is_constant(operand) ? operand->key : key;
    key.lanes = (uint16_t)lanes;
    inst *made = ir_share(code, key);
    range_narrow(made, operand->low, operand->high);
    return made;
}

inst *ir_lane_numbers(program *code, int lanes) {
    return ir_share(code,
                    (inst_key){.op = OP_LANE_NUMBERS, .type = JIBE_I64, .lanes = (uint16_t)lanes});
}

inst *ir_first_lanes(program *code, inst *count, int lanes, bool is_fewer) {
    return ir_share(
        code,
        (inst_key){
            OP_FIRST_LANES, JIBE_BOOL, (uint16_t)lanes, is_fewer ? INST_EXACT : 0, 0, {count}});
}

inst *ir_interleave(program *code, inst *even, inst *odd, int lanes) {
    return ir_share(code,
                    (inst_key){OP_INTERLEAVE,
                               even->type,
                               (uint16_t)(2 * lanes),
                               0,
                               0,
                               {ir_broadcast(code, even, lanes), ir_broadcast(code, odd, lanes)}});
}

inst *ir_alternate(program *code, inst *vector, int first) {
    return ir_share(code,
                    (inst_key){OP_ALTERNATE, vector->type, vector->lanes / 2, 0, first, {vector}});
}

inst *ir_extract(program *code, inst *vector, inst *lane) {
    return ir_share(code, (inst_key){OP_EXTRACT, vector->type, 0, 0, 0, {vector, lane}});
}

inst *ir_reduce(program *code, opcode op, inst *vector) {
    return ir_share(code, (inst_key){OP_REDUCE, vector->type, 0, 0, op, {vector}});
}

inst *ir_any(program *code, inst *mask) {
    if (ir_is_constant(mask)) {
        return ir_bool(code, mask->integer);
    }
    return mask->lanes ? ir_share(code, (inst_key){OP_ANY, JIBE_BOOL, 0, 0, 0, {mask}}) : mask;
}

inst *ir_find_lane(program *code, inst *mask, bool last) {
    return ir_share(code, (inst_key){OP_FIND_LANE, JIBE_I64, 0, 0, last, {mask}});
}

/* Whether two pointers, or two arrays, can reach the same memory. */
#include "jit/ir/typed.h"

inst *ir_root(inst *pointer) {
    while (pointer->op == OP_OFFSET || pointer->op == OP_SUBSCRIPT) {
        pointer = pointer->args[0];
    }
    return pointer;
}

bool ir_may_alias(const inst *root, const inst *other_root) {
    const unsigned known = INST_FRESH | INST_ARGUMENT;
    return root == other_root || !(root->flags & known) || !(other_root->flags & known) ||
           !((root->flags | other_root->flags) & INST_FRESH);
}

/* The address of the lowest byte, or the one past the highest. */
static inst *region_end(program *code, region measured, opcode toward) {
    inst *offset = ir_index(code, toward == OP_MAXIMUM ? measured.item_bytes : 0);
    for (int axis = 0; axis < measured.rank; axis++) {
        inst *last =
            ir_with(code, OP_MAXIMUM, ir_with(code, OP_SUBTRACT, measured.shape[axis], 1), 0);
        inst *span = ir_binary(code, OP_MULTIPLY, last, measured.strides[axis]);
        offset = ir_binary(code, OP_ADD, offset, ir_with(code, toward, span, 0));
    }
    return ir_binary(code, OP_OFFSET, measured.data, offset);
}

inst *regions_meet(program *code, region first, region second) {
    return ir_binary(code, OP_AND,
                     ir_binary(code, OP_LESS, region_end(code, first, OP_MINIMUM),
                               region_end(code, second, OP_MAXIMUM)),
                     ir_binary(code, OP_LESS, region_end(code, second, OP_MINIMUM),
                               region_end(code, first, OP_MAXIMUM)));
}

/* Each axis must step over all that those with smaller strides cover. */
inst *region_overlaps_itself(program *code, region tested) {
    inst *steps[JIBE_MAX_RANK], *found = ir_bool(code, false);
    for (int axis = 0; axis < tested.rank; axis++) {
        inst *stride = tested.strides[axis];
        steps[axis] = ir_binary(code, OP_MAXIMUM, stride, ir_negate(code, stride));
    }
    for (int axis = 0; axis < tested.rank; axis++) {
        inst *covered = ir_index(code, tested.item_bytes);
        for (int other = 0; other < tested.rank; other++) {
            inst *is_inner =
                ir_binary(code, other > axis ? OP_LESS_EQUAL : OP_LESS, steps[other], steps[axis]);
            inst *span = ir_binary(code, OP_MULTIPLY, steps[other],
                                   ir_with(code, OP_SUBTRACT, tested.shape[other], 1));
            covered = ir_binary(code, OP_ADD, covered,
                                ir_select(code, is_inner, span, ir_index(code, 0)));
        }
        inst *moves = ir_binary(code, OP_LESS, ir_index(code, 1), tested.shape[axis]);
        inst *falls_short = ir_binary(code, OP_LESS, steps[axis], covered);
        found = ir_binary(code, OP_OR, found, ir_binary(code, OP_AND, moves, falls_short));
    }
    return found;
}

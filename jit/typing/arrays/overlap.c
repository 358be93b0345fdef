/* Whether writing to one array could change what another reads. */
#include "jit/typing/arrays/arrays.h"

/* False only if no two elements share a byte: each axis steps over all that those with smaller
 * strides cover. Slices and transposes of a contiguous array pass. */
static inst *overlaps_itself(typer *self, const array *tested) {
    program *code = self->code;
    inst *steps[JIBE_MAX_RANK], *found = ir_bool(code, false);
    for (int axis = 0; axis < tested->rank; axis++) {
        inst *stride = tested->strides[axis];
        steps[axis] = ir_binary(code, OP_MAXIMUM, stride, ir_negate(code, stride));
    }
    for (int axis = 0; axis < tested->rank; axis++) {
        inst *covered = ir_index(code, dtype_bytes(tested->dtype));
        for (int other = 0; other < tested->rank; other++) {
            inst *is_inner =
                ir_binary(code, other > axis ? OP_LESS_EQUAL : OP_LESS, steps[other], steps[axis]);
            inst *span = ir_binary(code, OP_MULTIPLY, steps[other],
                                   ir_with(code, OP_SUBTRACT, tested->shape[other], 1));
            covered = ir_binary(code, OP_ADD, covered,
                                ir_select(code, is_inner, span, ir_index(code, 0)));
        }
        inst *moves = ir_binary(code, OP_LESS, ir_index(code, 1), tested->shape[axis]);
        inst *falls_short = ir_binary(code, OP_LESS, steps[axis], covered);
        found = ir_binary(code, OP_OR, found, ir_binary(code, OP_AND, moves, falls_short));
    }
    return found;
}

/* Reading each element just before it is written does no harm, as in `a += 1`. */
static inst *is_same_view(typer *self, const array *target, const array *leaf) {
    program *code = self->code;
    if (dtype_bytes(target->dtype) != dtype_bytes(leaf->dtype)) {
        return ir_bool(code, false);
    }
    inst *same = target->data == leaf->data ? ir_bool(code, true)
                                            : ir_binary(code, OP_EQUAL, target->data, leaf->data);
    for (int axis = 0; axis < target->rank; axis++) {
        inst *agrees = ir_binary(code, OP_EQUAL, target->strides[axis], leaf->strides[axis]);
        same = ir_binary(
            code, OP_AND, same,
            ir_binary(code, OP_OR, agrees, ir_with(code, OP_EQUAL, target->shape[axis], 1)));
    }
    return target->may_self_overlap
               ? ir_binary(code, OP_AND, same, ir_not(code, overlaps_itself(self, target)))
               : same;
}

inst *array_overlaps(typer *self, const array *target, const array *source, bool in_step) {
    program *code = self->code;
    array_list leaves = {0};
    array_leaves(self, source, &leaves);
    inst *found = ir_bool(code, false);
    for (size_t i = 0; i < leaves.count; i++) {
        const array *leaf = leaves.items[i];
        if (ir_may_alias(ir_root(target->data), ir_root(leaf->data))) {
            inst *meets = regions_meet(code, array_region(target), array_region(leaf));
            if (in_step) {
                meets =
                    ir_binary(code, OP_AND, meets, ir_not(code, is_same_view(self, target, leaf)));
            }
            found = ir_binary(code, OP_OR, found, meets);
        }
    }
    return found;
}

/* Whether writing to one array could change what another reads. */
#include "jit/specialise/arrays/arrays.h"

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
               ? ir_binary(code, OP_AND, same,
                           ir_not(code, region_overlaps_itself(code, array_region(target))))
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

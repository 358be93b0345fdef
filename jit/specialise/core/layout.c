/* What follows from an array's shape and strides alone. */
#include "jit/specialise/core/core.h"

/* Sizes are bounded, so their product never wraps. */
inst *array_size(typer *self, const array *measured) {
    inst *size = ir_index(self->code, 1);
    for (int axis = measured->rank - 1; axis >= 0; axis--) {
        size = ir_flagged(self->code, OP_MULTIPLY, size, measured->shape[axis], INST_EXACT);
    }
    return size;
}

void array_set_strides(typer *self, array *laid_out, layout order) {
    inst *elements = ir_index(self->code, 1);
    for (int i = 0; i < laid_out->rank; i++) {
        int axis = order == LAYOUT_F ? i : laid_out->rank - 1 - i;
        laid_out->strides[axis] =
            ir_with(self->code, OP_MULTIPLY, elements, dtype_bytes(laid_out->dtype));
        elements = ir_binary(self->code, OP_MULTIPLY, elements, laid_out->shape[axis]);
    }
}

/* Pure instructions are shared, so strides that were computed alike are the same instructions. */
static bool has_layout(typer *self, const array *tested, layout order) {
    array expected = *tested;
    array_set_strides(self, &expected, order);
    for (int axis = 0; axis < tested->rank; axis++) {
        if (expected.strides[axis] != tested->strides[axis] && !ir_is(tested->shape[axis], 1)) {
            return false;
        }
    }
    return true;
}

layout array_layout(typer *self, const array *tested) {
    if (tested->source) {
        return LAYOUT_ANY;
    }
    for (int axis = 0; axis < tested->rank; axis++) {
        if (!tested->shape[axis] || !tested->strides[axis]) {
            return tested->layout;
        }
    }
    if (has_layout(self, tested, LAYOUT_C)) {
        return LAYOUT_C;
    }
    return has_layout(self, tested, LAYOUT_F) ? LAYOUT_F : LAYOUT_ANY;
}

inst *array_is_contiguous(typer *self, const array *stored, layout order) {
    program *code = self->code;
    array expected = *stored;
    array_set_strides(self, &expected, order);
    inst *agrees = ir_bool(code, true);
    for (int axis = 0; axis < stored->rank; axis++) {
        inst *same = ir_binary(code, OP_EQUAL, stored->strides[axis], expected.strides[axis]);
        inst *is_short = ir_with(code, OP_EQUAL, stored->shape[axis], 1);
        agrees = ir_binary(code, OP_AND, agrees, ir_binary(code, OP_OR, same, is_short));
    }
    return ir_binary(code, OP_OR, agrees, ir_with(code, OP_EQUAL, array_size(self, stored), 0));
}

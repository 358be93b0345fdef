/* The loop nest that stores a whole array, in the best order for the memory that it touches. */
#include "jit/specialise/arrays/arrays.h"

static bool steps_by_one(const array *leaf, int axis) {
    const inst *stride = leaf->strides[axis];
    return !ir_is(stride, 0) &&
           range_within(stride, -dtype_bytes(leaf->dtype), dtype_bytes(leaf->dtype));
}

layout array_best_order(const array_list *leaves) {
    bool any_fortran = false;
    for (size_t i = 0; i < leaves->count; i++) {
        const array *leaf = leaves->items[i];
        if (leaf->rank < 2 || ir_is(leaf->strides[0], 0) ||
            ir_is(leaf->strides[leaf->rank - 1], 0)) {
            continue;
        }
        if (steps_by_one(leaf, leaf->rank - 1)) {
            return LAYOUT_C;
        }
        any_fortran |= steps_by_one(leaf, 0);
    }
    return any_fortran ? LAYOUT_F : LAYOUT_C;
}

/* Whether the elements of every leaf follow on from one row to the next. */
static inst *forms_one_row(typer *self, const array *shaped, const array_list *leaves) {
    program *code = self->code;
    inst *is_one_row = ir_bool(code, !leaves->uses_indices);
    for (size_t i = 0; i < leaves->count; i++) {
        const array *leaf = leaves->items[i];
        for (int axis = 1; axis < shaped->rank; axis++) {
            inst *row = ir_binary(code, OP_MULTIPLY, leaf->strides[axis], shaped->shape[axis]);
            bool is_stretched = ir_is(leaf->strides[axis - 1], 0) != ir_is(leaf->strides[axis], 0);
            is_one_row =
                ir_binary(code, OP_AND, is_one_row,
                          is_stretched ? ir_bool(code, false)
                                       : ir_binary(code, OP_EQUAL, leaf->strides[axis - 1], row));
        }
    }
    return is_one_row;
}

void array_loop_shape(typer *self, const array *shaped, const array_list *leaves, inst **counts) {
    program *code = self->code;
    inst *is_one_row = forms_one_row(self, shaped, leaves);
    for (int axis = 0; axis < shaped->rank; axis++) {
        inst *joined = axis == shaped->rank - 1 ? array_size(self, shaped) : ir_index(code, 1);
        counts[axis] = ir_select(code, is_one_row, joined, shaped->shape[axis]);
    }
}

/* Threads share out the outermost loop, so a row that is joined only at run time is cut into
 * pieces. */
enum { PIECE_LENGTH = 4096 };

void array_fill(typer *self, const array *to, const value *from, bool in_any_order) {
    program *code = self->code;
    const array *source = from->array;
    if (array_best_order(&(array_list){.items = &to, .count = 1}) == LAYOUT_F) {
        to = array_transpose(self, to);
        source = source ? array_transpose(self, source) : NULL;
    }
    array_list leaves = {0};
    array_leaves(self, to, &leaves);
    if (source) {
        array_leaves(self, source, &leaves);
    }
    inst *counts[JIBE_MAX_RANK] = {0}, *index[JIBE_MAX_RANK] = {0}, *outer = self->loop;
    array_loop_shape(self, to, &leaves, counts);
    inst *is_one_row = forms_one_row(self, to, &leaves), *zero = ir_index(code, 0), *skipped = zero;
    bool has_pieces = to->rank > 1 && !ir_is_constant(is_one_row);
    if (has_pieces) {
        inst *pieces = range_length(code, zero, array_size(self, to), ir_index(code, PIECE_LENGTH));
        counts[0] = ir_select(code, is_one_row, pieces, to->shape[0]);
    }
    cursor after = code->cursor;
    unsigned flags = in_any_order ? INST_INDEPENDENT | INST_MAP : 0;
    for (int axis = 0; axis < to->rank; axis++) {
        if (has_pieces && axis == to->rank - 1) {
            skipped = ir_select(code, is_one_row,
                                ir_with(code, OP_MULTIPLY, index[0], PIECE_LENGTH), zero);
            inst *left = ir_binary(code, OP_SUBTRACT, counts[axis], skipped);
            counts[axis] =
                ir_select(code, is_one_row, ir_with(code, OP_MINIMUM, left, PIECE_LENGTH), left);
            index[0] = ir_select(code, is_one_row, zero, index[0]);
        }
        if (ir_is(counts[axis], 1)) {
            index[axis] = ir_index(code, 0);
            continue;
        }
        self->loop = index[axis] = ir_emit(code, OP_FOR, JIBE_I64, counts[axis]);
        index[axis]->flags = INST_LIBRARY | flags;
        flags &= ~(unsigned)INST_MAP;
        index[axis]->site = site_here(self, JIBE_ERROR_INTERNAL, NULL);
        range_narrow(index[axis], 0, JIBE_MAX_EXTENT);
        code->cursor = (cursor){&index[axis]->body, NULL};
    }
    if (has_pieces) {
        index[to->rank - 1] = ir_binary(code, OP_ADD, index[to->rank - 1], skipped);
    }
    array_store(self, to, index, source ? array_element(self, source, index) : from);
    code->cursor = after;
    self->loop = outer;
}

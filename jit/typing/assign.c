/* Storing whole arrays: the loop nests, and NumPy's answer when source and target overlap. */
#include "jit/typing/typer.h"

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

/* Reading each element just before it is written does no harm, as in `a += 1`. */
static inst *is_same_view(typer *self, const array *target, const array *leaf) {
    program *code = self->code;
    if (dtype_bytes(target->dtype) != dtype_bytes(leaf->dtype)) {
        return ir_bool(code, false);
    }
    bool may_repeat = array_layout(self, target) == LAYOUT_ANY; /* through a stride of 0 */
    inst *same = target->data == leaf->data ? ir_bool(code, true)
                                            : ir_binary(code, OP_EQUAL, target->data, leaf->data);
    for (int axis = 0; axis < target->rank; axis++) {
        inst *stride = target->strides[axis];
        inst *agrees = ir_binary(code, OP_EQUAL, stride, leaf->strides[axis]);
        if (may_repeat) {
            agrees = ir_binary(code, OP_AND, agrees, ir_convert(code, stride, JIBE_BOOL));
        }
        same = ir_binary(
            code, OP_AND, same,
            ir_binary(code, OP_OR, agrees, ir_with(code, OP_EQUAL, target->shape[axis], 1)));
    }
    return same;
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

static const value **pick_destination(typer *self, bool overlapping, void *context) {
    const array *to = context;
    if (overlapping) {
        to = array_allocate(self, to->dtype, to->rank, to->shape,
                            array_best_order(&(array_list){.items = &to, .count = 1}), false);
    }
    const value *destination = value_array(self, to);
    return value_compound(self, VALUE_TUPLE, 1, &destination)->items;
}

const array *array_stretch(typer *self, const array *source, int rank, inst *const *shape) {
    program *code = self->code;
    for (int axis = 0; axis < source->rank; axis++) {
        int target = axis + rank - source->rank;
        inst *own = source->shape[axis], *wanted = target < 0 ? ir_index(code, 1) : shape[target];
        inst *fits = ir_binary(code, OP_OR, ir_binary(code, OP_EQUAL, own, wanted),
                               ir_with(code, OP_EQUAL, own, 1));
        if (!ir_is(fits, 1)) {
            fail_with(self, ir_not(code, fits), JIBE_ERROR_VALUE,
                      arena_format(self->memory,
                                   "could not broadcast " SITE_INT " elements into " SITE_INT
                                   " along axis %d",
                                   axis - source->rank),
                      2, (inst *[]){own, wanted});
        }
    }
    return array_broadcast(self, source, rank, shape);
}

void array_assign(typer *self, const array *to, const value *from) {
    program *code = self->code;
    array_check_writable(self, to);
    if (from->kind == VALUE_TUPLE || from->kind == VALUE_RANGE) {
        from = call_standard(self, "array", ARGUMENTS(from, value_dtype(self, to->dtype)));
    }
    if (from->kind == VALUE_ARRAY && from->array->rank == 0) {
        from = array_element(self, array_fused(self, from->array), NULL);
    }
    if (from->kind != VALUE_ARRAY) {
        array_fill(self, to, convert(self, from, to->dtype, CONVERT_STORE), true);
        note_write(self, to->data);
        return;
    }
    const array *source = array_stretch(self, array_fused(self, from->array), to->rank, to->shape);

    /* The loops exist once, and write to a temporary only when there is need. */
    inst *overlapping = array_overlaps(self, to, source, true);
    const array *destination = branch(self, overlapping, 1, pick_destination, (void *)to)[0]->array;
    if (destination->data->op == OP_GET && destination->data != to->data) {
        destination->data->stands_for = to->data;
    }
    array_fill(self, destination, value_array(self, source), true);
    if (!ir_is(overlapping, 0)) {
        cursor after = code->cursor;
        code->cursor = (cursor){&ir_emit(code, OP_IF, TYPE_VOID, overlapping)->body, NULL};
        ir_call(code, TYPE_VOID, "jibe_rt_copy", 2,
                (inst *[]){box_array(self, to), box_array(self, destination)})
            ->flags = INST_ELEMENT;
        code->cursor = after;
    }
    note_write(self, to->data);
}

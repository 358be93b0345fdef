/* Indexing and slicing of arrays, tuples and ranges. */
#include "jit/specialise/evaluation/evaluation.h"

#include <string.h>

#include <inttypes.h>

inst *checked_position(typer *self, inst *index, inst *size, const char *message) {
    inst *position =
        ir_flagged(self->code, OP_WRAP, index, size, is_in_try(self) ? 0 : INST_CHECKED);
    fail_with(self, ir_binary(self->code, OP_OUTSIDE, position, size), JIBE_ERROR_INDEX, message, 2,
              (inst *[]){index, size});
    return position;
}

static inst *axis_position(typer *self, const value *index, const array *indexed, int axis) {
    inst *given = value_index(self, index, "an index"), *size = indexed->shape[axis];
    if (self->activation->unchecked_bounds) {
        for (inst *outer = self->code->cursor.block->owner; outer && !self->activation->is_library;
             outer = outer->parent->owner) {
            outer->flags |= outer->op == OP_FOR ? INST_UNCHECKED : 0;
        }
        /* The library's unchecked code never counts from the end with a computed index. */
        return self->activation->is_library && given->high >= 0
                   ? given
                   : ir_binary(self->code, OP_WRAP, given, size);
    }
    return checked_position(self, given, size,
                            arena_format(self->memory,
                                         "index " SITE_INT " is out of bounds for axis %d with "
                                         "size " SITE_INT,
                                         axis));
}

/* Python brings a number in a slice into the range of an index, however large it is. */
static inst *slice_number(typer *self, const value *number, const char *role) {
    program *code = self->code;
    if (number->big) {
        return ir_index(code, mp_isneg(number->big) ? INT64_MIN : INT64_MAX);
    }
    if (number->kind == VALUE_SCALAR && number->dtype == JIBE_U64) {
        return ir_convert(code, ir_with(code, OP_MINIMUM, number->real, INT64_MAX), JIBE_I64);
    }
    return value_index(self, number, role);
}

/* A bound of a slice counted from the start, or `absent` for None. Nothing computed from it can
 * overflow, as far-off bounds are first brought in. */
static inst *slice_bound(typer *self, const value *bound, inst *size, inst *absent, inst *least,
                         inst *most) {
    program *code = self->code;
    if (bound->kind == VALUE_NONE) {
        return absent;
    }
    if (bound->kind == VALUE_MAYBE_NONE) {
        return bound->count
                   ? ir_select(code, bound->real,
                               slice_bound(self, bound->items[0], size, absent, least, most),
                               absent)
                   : absent;
    }
    inst *given = slice_number(self, bound, "a bound of a slice");
    given = ir_with(code, OP_MAXIMUM, ir_with(code, OP_MINIMUM, given, 2 * JIBE_MAX_EXTENT),
                    -2 * JIBE_MAX_EXTENT);
    inst *position = ir_binary(code, OP_WRAP, given, size);
    position = least && given->low < 0 ? ir_binary(code, OP_MAXIMUM, position, least) : position;
    return most && given->high >= 0 ? ir_binary(code, OP_MINIMUM, position, most) : position;
}

/* Each bound is clamped only on the side where it matters, so that `a[1:-1]` and `a[2:]` come to
 * the very same length. */
pick slice_pick(typer *self, const value *slice, inst *size, inst **length) {
    program *code = self->code;
    const value *from = slice->items[0], *to = slice->items[1], *by = slice->items[2];
    inst *step =
        by->kind == VALUE_NONE ? ir_index(code, 1) : slice_number(self, by, "a slice's step");
    fail_if(self, ir_with(code, OP_EQUAL, step, 0), JIBE_ERROR_VALUE, "slice step cannot be zero");
    inst *zero = ir_index(code, 0), *before = ir_index(code, -1);
    inst *last = ir_with(code, OP_SUBTRACT, size, 1), *descends = ir_with(code, OP_LESS, step, 0);
    inst *start = ir_select(code, descends, slice_bound(self, from, size, last, NULL, last),
                            slice_bound(self, from, size, zero, zero, NULL));
    inst *stop = ir_select(code, descends, slice_bound(self, to, size, before, before, NULL),
                           slice_bound(self, to, size, size, NULL, size));
    bool is_whole = ir_is(start, 0) && stop == size && ir_is(step, 1);
    *length = is_whole ? size : range_length(code, start, stop, step);
    return (pick){start, step, NO_AXIS};
}

static value_list index_items(const value *const *index) {
    bool is_several = (*index)->kind == VALUE_TUPLE && !(*index)->is_list;
    return is_several ? (value_list){(*index)->items, (*index)->count}
                      : (value_list){(const value **)index, 1};
}

bool subscript_copies(const value *index) {
    value_list items = index_items(&index);
    for (size_t i = 0; i < items.count; i++) {
        const value *item = items.items[i];
        if (item->kind == VALUE_TUPLE || item->kind == VALUE_RANGE || item->kind == VALUE_BUFFER ||
            is_object_of(item, "list") || (item->kind == VALUE_ARRAY && item->array->rank > 0)) {
            return true;
        }
    }
    return false;
}

static int add_axis(typer *self, array *selection, inst *length) {
    if (selection->rank == JIBE_MAX_RANK) {
        refuse(self, "an array has at most %d dimensions", JIBE_MAX_RANK);
    }
    selection->shape[selection->rank] = length;
    return selection->rank++;
}

static void keep_axis(typer *self, array *selection, const array *base, int axis) {
    selection->picks[axis] = (pick){ir_index(self->code, 0), ir_index(self->code, 1),
                                    add_axis(self, selection, base->shape[axis])};
}

/* Works out the view that an index of integers, slices, None and `...` selects, and tells whether
 * it is a single element. */
static bool select_view(typer *self, const array *base, const value *index, array *selection) {
    value_list items = index_items(&index);
    size_t indexed = 0, ellipses = 0;
    for (size_t i = 0; i < items.count; i++) {
        ellipses += items.items[i]->kind == VALUE_ELLIPSIS;
        indexed += items.items[i]->kind != VALUE_ELLIPSIS && items.items[i]->kind != VALUE_NONE;
    }
    if (indexed > (size_t)base->rank || ellipses > 1) {
        refuse(self, "too many indices: the array has %d dimensions, and %zu are indexed",
               base->rank, indexed + ellipses);
    }
    int axis = 0;
    for (size_t i = 0; i < items.count; i++) {
        const value *item = items.items[i];
        if (item->kind == VALUE_NONE) {
            add_axis(self, selection, ir_index(self->code, 1));
        } else if (item->kind == VALUE_ELLIPSIS) {
            for (size_t skipped = indexed; skipped < (size_t)base->rank; skipped++) {
                keep_axis(self, selection, base, axis++);
            }
        } else if (item->kind == VALUE_SLICE) {
            inst *length;
            selection->picks[axis] = slice_pick(self, item, base->shape[axis], &length);
            selection->picks[axis++].axis = add_axis(self, selection, length);
        } else if ((item->kind == VALUE_SCALAR || item->kind == VALUE_ARRAY) &&
                   kind_sort(item->dtype) == SORT_BOOL) {
            refuse(self, "NumPy takes a Boolean index for a mask, not for 0 or 1; write int(...)");
        } else {
            selection->picks[axis] = (pick){axis_position(self, item, base, axis), NULL, NO_AXIS};
            axis++;
        }
    }
    while (axis < base->rank) {
        keep_axis(self, selection, base, axis++);
    }
    return selection->rank == 0 && ellipses == 0;
}

static const value *slice_range(typer *self, const value *range, const value *slice) {
    inst *length = NULL;
    pick chosen = slice_pick(self, slice, iteration_length(self, range), &length);
    const value *offset = value_scalar(self, JIBE_PY_INT, chosen.start);
    const value *start = apply_binary(self, JIBE_ADD, range->items[0],
                                      apply_binary(self, JIBE_MULTIPLY, offset, range->items[2]));
    const value *step = apply_binary(self, JIBE_MULTIPLY, range->items[2],
                                     value_scalar(self, JIBE_PY_INT, chosen.step));
    const value *span =
        apply_binary(self, JIBE_MULTIPLY, step, value_scalar(self, JIBE_PY_INT, length));
    return make_range(self, ARGUMENTS(start, apply_binary(self, JIBE_ADD, start, span), step), 0);
}

static const value *read_sequence(typer *self, const value *base, const value *index) {
    inst *length = iteration_exact_length(self, base);
    if (index->kind == VALUE_SLICE && base->kind == VALUE_RANGE) {
        fail_past_handlers(self, ir_with(self->code, OP_OUTSIDE, length, JIBE_MAX_EXTENT + 1),
                           JIBE_ERROR_OVERFLOW, "this range is too long to slice in a kernel", 0,
                           NULL);
        return slice_range(self, base, index);
    }
    if (index->kind == VALUE_SLICE && base->is_list && !value_is_constant(index) &&
        list_abstract(self, base)->kind != VALUE_CONFLICT) {
        return subscript_read(self, list_in_memory(self, base), index);
    }
    if (index->kind == VALUE_SLICE && base->kind == VALUE_TUPLE) {
        pick chosen =
            slice_pick(self, require_constant(self, index, "a slice of a tuple"), length, &length);
        const value **items = ARENA_ARRAY(self->memory, const value *, (size_t)length->integer + 1);
        for (int64_t i = 0; i < length->integer; i++) {
            items[i] = base->items[chosen.start->integer + i * chosen.step->integer];
        }
        return sequence_like(self, base, "slice", (size_t)length->integer, items);
    }
    inst *position = checked_position(self, value_index(self, index, "an index"), length,
                                      "index " SITE_INT " is out of range for " SITE_INT " items");
    if (ir_is(ir_binary(self->code, OP_OUTSIDE, position, length), 1)) {
        dead_end(self);
    }
    return iteration_item(self, base, position);
}

static const value *index_tuple(typer *self, const value *index) {
    value_list items = index_items(&index);
    return value_compound(self, VALUE_TUPLE, items.count, items.items);
}

/* What indexes the array itself at `a.flat[index]`. */
static const value *unflattened(typer *self, const value *flat, const value *index) {
    inst *position = checked_position(self, value_index(self, index, "an index of `flat`"),
                                      iteration_length(self, flat),
                                      "index " SITE_INT " is out of bounds for size " SITE_INT);
    return iteration_item(self, flat->items[0], position);
}

const value *subscript_read(typer *self, const value *base, const value *index) {
    if (base->kind == VALUE_DTYPE && rules_of(self)->helper_prefix) {
        return value_text(self, VALUE_STRING, "an array type"); /* for a typed list to infer */
    }
    if (base->kind == VALUE_FLAT) {
        return subscript_read(self, base->items[1], unflattened(self, base, index));
    }
    if (base->kind == VALUE_TUPLE || base->kind == VALUE_RANGE) {
        return read_sequence(self, base, index);
    }
    if (base->kind == VALUE_BUFFER) {
        return buffer_read(self, base, index);
    }
    if (base->kind == VALUE_LIBRARY && is_listed("numpy.mgrid numpy.ogrid", base->text)) {
        bool is_open = strcmp(base->text, "numpy.ogrid") == 0;
        return call_standard(self, is_open ? "_read_ogrid" : "_read_mgrid", ARGUMENTS(index));
    }
    if (base->kind != VALUE_ARRAY) {
        const value *item = call_special(self, base, "getitem", ARGUMENTS(index));
        if (!item) {
            refuse(self, "%s cannot be indexed", value_describe(self, base));
        }
        return item;
    }
    index = as_numpy_operand(self, objects_as_arrays(self, index));
    if (subscript_copies(index)) {
        return call_standard(self, "_read_indexed", ARGUMENTS(base, index_tuple(self, index)));
    }
    array selection = {0};
    bool is_element = select_view(self, base->array, index, &selection);
    return array_select(self, base->array, &selection, is_element);
}

void subscript_write(typer *self, const value *base, const value *index, const value *stored) {
    if (base->kind == VALUE_FLAT) {
        subscript_write(self, base->items[1], unflattened(self, base, index), stored);
        return;
    }
    if (base->kind == VALUE_BUFFER) {
        buffer_write(self, base, index, value_present(self, stored));
        return;
    }
    if (call_special(self, list_in_memory(self, base), "setitem", ARGUMENTS(index, stored))) {
        return;
    }
    if (base->kind != VALUE_ARRAY) {
        refuse(self, "%s does not support item assignment", value_describe(self, base));
    }
    index = as_numpy_operand(self, objects_as_arrays(self, index));
    stored = objects_as_arrays(self, value_present(self, stored));
    stored = stored->kind == VALUE_SCALAR ? stored : as_numpy_operand(self, stored);
    const array *target = array_stored(self, base->array);
    array_check_writable(self, target);
    if (subscript_copies(index)) {
        call_standard(self, "_write_indexed",
                      ARGUMENTS(value_array(self, target), index_tuple(self, index), stored));
        return;
    }
    array selection = {0};
    if (select_view(self, target, index, &selection) && stored->kind == VALUE_ARRAY &&
        stored->array->rank > 0) {
        refuse(self, "cannot store %s in one element", value_describe(self, stored));
    }
    array_assign(self, array_view(self, target, &selection), stored);
}

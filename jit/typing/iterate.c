/* Things to loop over. Each has a length and gives its item at any position, so every `for` is a
 * counted loop. */
#include "jit/typing/typer.h"

enum { MAX_SPREAD_ITEMS = 1 << 16 };

/* How many steps of `stride`, which is positive, start in [low, high). */
static inst *steps_between(program *code, inst *low, inst *high, inst *stride) {
    inst *distance = ir_binary(code, OP_SUBTRACT, high, low);
    if (ir_is(ir_binary(code, OP_SUBTRACT_OVERFLOWS, high, low), 0)) {
        distance = ir_with(code, OP_MAXIMUM, distance, 0);
    } else {
        distance = ir_select(code, ir_binary(code, OP_LESS, low, high),
                             ir_convert(code, distance, JIBE_U64), ir_integer(code, JIBE_U64, 0));
    }
    inst *steps = distance;
    if (!ir_is(stride, 1)) {
        stride = ir_convert(code, stride, JIBE_U64);
        distance = ir_convert(code, distance, JIBE_U64);
        inst *has_rest =
            ir_convert(code, ir_binary(code, OP_REMAINDER, distance, stride), JIBE_BOOL);
        steps = ir_binary(code, OP_ADD, ir_binary(code, OP_DIVIDE, distance, stride),
                          ir_convert(code, has_rest, JIBE_U64));
    }
    return ir_convert(code, ir_with(code, OP_MINIMUM, steps, INT64_MAX), JIBE_I64);
}

inst *range_length(program *code, inst *start, inst *stop, inst *step) {
    inst *descends = ir_with(code, OP_LESS, step, 0);
    return steps_between(code, ir_select(code, descends, stop, start),
                         ir_select(code, descends, start, stop),
                         ir_select(code, descends, ir_negate(code, step), step));
}

const value *make_range(typer *self, const arguments *args, unsigned loop_flags) {
    program *code = self->code;
    inst *bounds[4] = {ir_index(code, 0), NULL, ir_index(code, 1)};
    for (size_t i = 0; i < args->count; i++) {
        bounds[args->count == 1 ? 1 : i] =
            value_index(self, args->items[i], "an argument of range");
    }
    fail_if(self, ir_with(code, OP_EQUAL, bounds[2], 0), JIBE_ERROR_VALUE,
            "the step of a range must not be zero");
    bounds[3] = range_length(code, bounds[0], bounds[1], bounds[2]);
    value range = *value_sizes(self, 4, bounds);
    range.kind = VALUE_RANGE;
    range.flags = loop_flags;
    return value_new(self, range);
}

static size_t inner_count(const value *iterated) {
    if (iterated->kind == VALUE_ZIP) {
        return iterated->count;
    }
    return iterated->kind == VALUE_ENUMERATE || iterated->kind == VALUE_REVERSED;
}

typedef struct iterator_use {
    const inst *made_in; /* the innermost loop */
    bool is_spent;
} iterator_use;

const value *make_iterator(typer *self, value_kind kind, size_t count, const value *const *items) {
    value made = *value_compound(self, kind, count, items);
    made.use = ARENA_NEW(self->memory, iterator_use);
    made.use->made_in = self->loop;
    return value_new(self, made);
}

const value *make_flat(typer *self, const array *walked) {
    walked = array_stored(self, walked);
    const value *shape = value_sizes(self, walked->rank, walked->shape);
    const value *items[] = {value_compound(self, VALUE_INDICES, shape->count, shape->items),
                            value_array(self, walked)};
    return make_iterator(self, VALUE_FLAT, 2, items);
}

/* Python would go on from where the last use stopped, and a counted loop cannot. */
static const value *spend(typer *self, const value *iterator) {
    if (iterator->use->is_spent || iterator->use->made_in != self->loop) {
        refuse(self, "this %s may have been used up already; make it where it is looped over",
               value_describe(self, iterator));
    }
    iterator->use->is_spent = true;
    value spent = *iterator;
    spent.use = NULL;
    return value_new(self, spent);
}

const value *iteration_prepare(typer *self, const value *iterated) {
    iterated = value_present(self, iterated);
    if (iterated->use) {
        return spend(self, iterated);
    }
    if (iterated->kind == VALUE_ARRAY && iterated->array->rank > 0) {
        return iterated->array->fused ? iterated
                                      : value_array(self, array_stored(self, iterated->array));
    }
    if (iterated->kind != VALUE_TUPLE &&
        (iterated->kind < VALUE_RANGE || iterated->kind > VALUE_REVERSED)) {
        refuse(self, "cannot iterate over %s", value_describe(self, iterated));
    }
    return iterated;
}

bool iteration_unrolls(const value *iterated) {
    for (size_t i = 0; i < inner_count(iterated); i++) {
        if (iteration_unrolls(iterated->items[i])) {
            return true;
        }
    }
    return iterated->kind == VALUE_TUPLE || (iterated->kind == VALUE_ZIP && iterated->count == 0);
}

inst *iteration_length(typer *self, const value *iterated) {
    switch (iterated->kind) {
    case VALUE_ARRAY: return iterated->array->shape[0];
    case VALUE_TUPLE: return ir_index(self->code, (int64_t)iterated->count);
    case VALUE_RANGE: return iterated->items[3]->real;
    case VALUE_FLAT: return array_size(self, iterated->items[1]->array);
    case VALUE_INDICES: {
        const value *product = value_int(self, 1);
        for (size_t i = 0; i < iterated->count; i++) {
            product = scalar_binary(self, JIBE_MULTIPLY, product, iterated->items[i], false);
        }
        return value_index(self, product, "a length");
    }
    default: break;
    }
    inst *length = ir_index(self->code, inner_count(iterated) ? INT64_MAX : 0);
    for (size_t i = 0; i < inner_count(iterated); i++) {
        length =
            ir_binary(self->code, OP_MINIMUM, length, iteration_length(self, iterated->items[i]));
    }
    return length;
}

static const value *range_item(typer *self, const value *range, inst *position) {
    program *code = self->code;
    inst *start = range->items[0]->real, *stop = range->items[1]->real,
         *step = range->items[2]->real;
    inst *item = ir_binary(code, OP_ADD, ir_binary(code, OP_MULTIPLY, position, step), start);
    /* An item computed from a loop's own counter belongs to that loop alone. */
    if (position->op == OP_FOR && step->low > 0 && stop->high > INT64_MIN) {
        range_narrow(item, start->low, stop->high - 1);
    } else if (position->op == OP_FOR && step->high < 0 && stop->low < INT64_MAX) {
        range_narrow(item, stop->low + 1, start->high);
    }
    return value_scalar(self, JIBE_PY_INT, item);
}

static const value *indices_item(typer *self, const value *shape, inst *position) {
    const value *index = value_compound(self, VALUE_TUPLE, shape->count, shape->items);
    for (size_t axis = shape->count; axis-- > 0;) {
        inst *size = shape->items[axis]->real;
        index->items[axis] =
            value_scalar(self, JIBE_PY_INT,
                         axis ? ir_binary(self->code, OP_REMAINDER, position, size) : position);
        position = ir_binary(self->code, OP_DIVIDE, position, size);
    }
    return index;
}

const value *iteration_item(typer *self, const value *iterated, inst *position) {
    program *code = self->code;
    switch (iterated->kind) {
    case VALUE_ARRAY: return array_row(self, iterated->array, position);
    case VALUE_TUPLE: return tuple_item(self, iterated, position);
    case VALUE_RANGE: return range_item(self, iterated, position);
    case VALUE_INDICES: return indices_item(self, iterated, position);
    case VALUE_FLAT:
        return subscript_read(self, iterated->items[1],
                              indices_item(self, iterated->items[0], position));
    case VALUE_REVERSED: {
        inst *last = ir_with(code, OP_SUBTRACT, iteration_length(self, iterated), 1);
        return iteration_item(self, iterated->items[0],
                              ir_binary(code, OP_SUBTRACT, last, position));
    }
    case VALUE_ENUMERATE: {
        const value *pair[] = {scalar_binary(self, JIBE_ADD,
                                             value_scalar(self, JIBE_PY_INT, position),
                                             iterated->items[1], false),
                               iteration_item(self, iterated->items[0], position)};
        return value_compound(self, VALUE_TUPLE, 2, pair);
    }
    default: {
        const value *zipped = value_compound(self, VALUE_TUPLE, iterated->count, iterated->items);
        for (size_t i = 0; i < iterated->count; i++) {
            zipped->items[i] = iteration_item(self, iterated->items[i], position);
        }
        return zipped;
    }
    }
}

value_list iteration_items(typer *self, const value *iterated) {
    iterated = iteration_prepare(self, iterated);
    if (iterated->kind == VALUE_TUPLE) {
        return (value_list){iterated->items, iterated->count};
    }
    const value *length = value_scalar(self, JIBE_PY_INT, iteration_length(self, iterated));
    int64_t count = require_constant(self, length, "the length of a tuple")->real->integer;
    if (count > MAX_SPREAD_ITEMS) {
        refuse(self, "a tuple has at most %d items; use an array", MAX_SPREAD_ITEMS);
    }
    value_list items = {0};
    for (int64_t i = 0; i < count; i++) {
        ARENA_PUSH(self->memory, items, iteration_item(self, iterated, ir_index(self->code, i)));
    }
    return items;
}

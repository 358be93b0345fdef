/* Things to loop over. But for a generator, each has a length and gives its item at any position,
 * so a `for` over it is a counted loop. */
#include "jit/specialise/core/encoding.h"
#include "jit/specialise/evaluation/functions.h"

enum { MAX_SPREAD_ITEMS = 1 << 16 };

const value *make_range(typer *self, const arguments *args, unsigned loop_flags) {
    program *code = self->code;
    inst *bounds[4] = {ir_index(code, 0), NULL, ir_index(code, 1)};
    for (size_t i = 0; i < args->count; i++) {
        const value *bound = value_present(self, args->items[i]);
        if (bound->kind == VALUE_SCALAR && kind_sort(bound->dtype) == SORT_FLOAT &&
            rules_of(self)->wraps_conversions) {
            bound = convert(self, bound, JIBE_I64, CONVERT_UNSAFE);
        }
        bounds[args->count == 1 ? 1 : i] = value_index(self, bound, "an argument of range");
    }
    fail_if(self, ir_with(code, OP_EQUAL, bounds[2], 0), JIBE_ERROR_VALUE,
            "the step of a range must not be zero");
    bounds[3] = range_length(code, bounds[0], bounds[1], bounds[2]);
    value range = *value_sizes(self, 4, bounds);
    range.kind = VALUE_RANGE;
    range.flags = loop_flags;
    bool is_unsigned = rules_of(self)->widens_integers;
    for (size_t i = 0; i < args->count; i++) {
        is_unsigned &= kind_is_unsigned(args->items[i]->dtype);
    }
    range.dtype = is_unsigned ? JIBE_U64 : range.dtype; /* Numba counts in the bounds' sort */
    return value_new(self, range);
}

static size_t inner_count(const value *iterated) {
    if (iterated->kind == VALUE_ZIP) {
        return iterated->count;
    }
    return iterated->kind == VALUE_ENUMERATE || iterated->kind == VALUE_REVERSED;
}

iterator_use *iterator_use_new(typer *self, container_type *state) {
    iterator_use *use = ARENA_NEW(self->memory, iterator_use);
    *use = (iterator_use){self->loop, .state = container_type_use(self, state)};
    return use;
}

const value *make_iterator(typer *self, value_kind kind, size_t count, const value *const *items) {
    value made = *value_compound(self, kind, count, items);
    made.use = iterator_use_new(self, container_type_here(self, "iterator", 0));
    return value_new(self, made);
}

const value *make_flat(typer *self, const array *walked) {
    walked = array_stored(self, walked);
    const value *shape = value_sizes(self, walked->rank, walked->shape);
    const value *items[] = {value_compound(self, VALUE_INDICES, shape->count, shape->items),
                            value_array(self, walked)};
    return make_iterator(self, VALUE_FLAT, 2, items);
}

const value *iterator_as_inferred(typer *self, const value *made) {
    if (!made->use || !container_type_root(made->use->state)->is_in_memory || is_generator(made)) {
        return made;
    }
    value plain = *made;
    plain.use = NULL;
    const value *wrapped = call_standard(self, "_iterate", ARGUMENTS(value_new(self, plain)));
    require_state(self, wrapped);
    return wrapped;
}

/* Python goes on from where the last use stopped, which takes an iterator with a state. */
static const value *spend(typer *self, const value *iterator) {
    if (iterator->use->is_spent || iterator->use->made_in != self->loop) {
        require_state(self, iterator);
        if (!inference_is_stale(self)) {
            refuse(self, "this %s may have been used up already; make it where it is looped over",
                   is_generator(iterator) ? "generator" : value_describe(self, iterator));
        }
    }
    iterator->use->is_spent = true;
    value spent = *iterator;
    spent.use = NULL;
    return value_new(self, spent);
}

bool is_streamed(const value *iterated) {
    const value *present =
        iterated->kind == VALUE_MAYBE_NONE && iterated->count ? iterated->items[0] : iterated;
    return value_class(present) && !is_encoded(present);
}

const value *iteration_prepare(typer *self, const value *iterated) {
    iterated = value_present(self, iterated);
    if (iterated->use) {
        return spend(self, iterated);
    }
    if (is_object_of(iterated, "encoded") && value_type(self, iterated)->rank > 0) {
        /* A zip of its plain rows, with the spelling that makes each an object again. */
        const value *rows = iteration_prepare(self, encoded_content(iterated));
        value zipped = *value_compound(self, VALUE_ZIP, 1, &rows);
        zipped.text = iterated->items[0]->text;
        return value_new(self, zipped);
    }
    const value *source = call_special(self, iterated, "iter", NULL);
    if (source && has_special(self, source, "next")) {
        source = call_standard(self, "_iterate_by_next", ARGUMENTS(source));
    }
    if (source) {
        check_limits(self);
        return iteration_prepare(self, source);
    }
    if (iterated->kind == VALUE_ARRAY && iterated->array->rank > 0) {
        return iterated->array->fused ? iterated
                                      : value_array(self, array_stored(self, iterated->array));
    }
    if (iterated->kind != VALUE_TUPLE &&
        (iterated->kind < VALUE_BUFFER || iterated->kind > VALUE_REVERSED)) {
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

bool iteration_can_roll(typer *self, const value *iterated) {
    bool can = iterated->kind != VALUE_TUPLE || table_is_uniform(self, iterated);
    for (size_t i = 0; i < inner_count(iterated); i++) {
        can &= iteration_can_roll(self, iterated->items[i]);
    }
    return can;
}

inst *iteration_length(typer *self, const value *iterated) {
    switch (iterated->kind) {
    case VALUE_ARRAY: return iterated->array->shape[0];
    case VALUE_BUFFER: return iteration_length(self, iterated->items[0]);
    case VALUE_TUPLE: return ir_index(self->code, (int64_t)iterated->count);
    case VALUE_RANGE: return iterated->items[3]->real;
    case VALUE_FLAT: return array_size(self, iterated->items[1]->array);
    case VALUE_OBJECT: refuse(self, "the length of a generator is not known; make a list of it");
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

inst *iteration_exact_length(typer *self, const value *iterated) {
    program *code = self->code;
    inst *length = iteration_length(self, iterated);
    if (iterated->kind == VALUE_RANGE) {
        inst *start = iterated->items[0]->real, *stop = iterated->items[1]->real;
        inst *is_wide =
            ir_binary(code, OP_SUBTRACT_OVERFLOWS, ir_binary(code, OP_MAXIMUM, start, stop),
                      ir_binary(code, OP_MINIMUM, start, stop));
        fail_if(self, ir_binary(code, OP_AND, is_wide, ir_with(code, OP_EQUAL, length, INT64_MAX)),
                JIBE_ERROR_OVERFLOW, "the length of this range does not fit an int");
    }
    return length;
}

static const value *array_row(typer *self, const array *base, inst *position) {
    array row = {.rank = base->rank - 1, .picks = {{position, NULL, NO_AXIS}}};
    for (int axis = 0; axis < row.rank; axis++) {
        row.shape[axis] = base->shape[axis + 1];
        row.picks[axis + 1] = (pick){ir_index(self->code, 0), ir_index(self->code, 1), axis};
    }
    return array_select(self, base, &row, row.rank == 0);
}

static const value *tuple_item(typer *self, const value *tuple, inst *position) {
    if (ir_is_constant(position)) {
        return tuple->items[position->integer];
    }
    if (tuple->count == 0) {
        dead_end(self);
    }
    const value *listed = tuple->count >= LEAST_TABLE_ITEMS || self->is_rolling
                              ? table_item(self, tuple, position)
                              : NULL;
    if (listed) {
        return listed;
    }
    const value *abstract = abstract_of_all(self, tuple->count, tuple->items, UINT32_MAX);
    /* Functions may give different types, so each gets its own code unless a loop picks among them.
     */
    bool varies = self->loop && !ir_predates(position, self->loop);
    if (abstract->kind == VALUE_CONFLICT || (is_choice(abstract) && !varies)) {
        const value *constant = require_constant(self, value_scalar(self, JIBE_PY_INT, position),
                                                 "an index into a tuple of mixed types");
        return tuple_item(self, tuple, constant->real);
    }
    const value *item = tuple->items[0];
    for (size_t i = 1; i < tuple->count; i++) {
        item = choose(self, ir_with(self->code, OP_EQUAL, position, (int64_t)i), tuple->items[i],
                      item);
    }
    return item;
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

static const value *flat_item(typer *self, const value *flat, inst *position) {
    const value *indices = indices_item(self, flat->items[0], position);
    inst *index[JIBE_MAX_RANK] = {0};
    for (size_t axis = 0; axis < indices->count; axis++) {
        index[axis] = indices->items[axis]->real;
    }
    return array_load(self, flat->items[1]->array, index);
}

const value *iteration_item(typer *self, const value *iterated, inst *position) {
    program *code = self->code;
    switch (iterated->kind) {
    case VALUE_ARRAY: return array_row(self, iterated->array, position);
    case VALUE_BUFFER:
        return buffer_item(self, iterated, iteration_item(self, iterated->items[0], position));
    case VALUE_TUPLE: return tuple_item(self, iterated, position);
    case VALUE_RANGE: {
        const value *item = range_item(self, iterated, position);
        return iterated->dtype == JIBE_U64 ? convert(self, item, JIBE_U64, CONVERT_UNSAFE) : item;
    }
    case VALUE_INDICES: return indices_item(self, iterated, position);
    case VALUE_FLAT: return flat_item(self, iterated, position);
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
        return iterated->text ? value_encoded(self, element_parse(self->memory, iterated->text),
                                              zipped->items[0])
                              : zipped;
    }
    }
}

value_list iteration_items(typer *self, const value *iterated) {
    if (is_streamed(iterated)) {
        iterated = call_standard(self, SPREADING_HELPER, ARGUMENTS(iterated));
    }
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

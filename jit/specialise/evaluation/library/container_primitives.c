/* The primitives that the library's lists, dicts and sets are made of. None checks a position. */
#include "jit/specialise/evaluation/functions.h"

static const value *holder_of(typer *self, const value *given) {
    if (given->kind != VALUE_CONTAINER) {
        refuse(self, "expected a container, not %s", value_describe(self, given));
    }
    return given;
}

static const value *holder_to_change(typer *self, const arguments *args) {
    container_will_change(self, holder_of(self, args->items[0]));
    return args->items[0];
}

static inst *index_at(typer *self, const arguments *args, size_t position) {
    return value_index(self, args->items[position], "a position");
}

/* An optional constant, 0 by default. */
static size_t number_at(typer *self, const arguments *args, size_t position) {
    return position < args->count
               ? (size_t)require_constant(self, args->items[position], "a column")->real->integer
               : 0;
}

static const value *container(typer *self, const arguments *args) {
    container_type *held = container_type_here(self, "container", number_at(self, args, 0));
    container_type_require_memory(self, held);
    return container_new(self, held, (int64_t)number_at(self, args, 1));
}

static const value *declare_column(typer *self, const arguments *args) {
    container_type *held = holder_of(self, args->items[0])->held;
    size_t which = number_at(self, args, 1);
    container_type_learn(self, held, which, args->items[2]);
    container_type_root(held)->columns[which].is_declared = true;
    return &value_none;
}

/* Only a column that does not widen can change the value of what is stored. */
static const value *narrowed_item(typer *self, const arguments *args) {
    const value *holder = holder_of(self, args->items[0]), *item = args->items[1];
    const container_type *held = container_type_root(holder->held);
    if (!held->columns[0].is_declared &&
        !(held->is_given && rules_of_user(self)->wraps_conversions)) {
        return &value_none;
    }
    const value *stored = container_as_stored(self, holder, 0, item);
    return value_type(self, stored) == value_type(self, item) ? &value_none : stored;
}

static const value *in_memory(typer *self, const arguments *args) {
    return list_in_memory(self, value_present(self, args->items[0]));
}

static const value *holds_items(typer *self, const arguments *args) {
    return value_bool(self, container_type_await(self, holder_of(self, args->items[0])->held));
}

static const value *item_count(typer *self, const arguments *args) {
    return value_scalar(self, JIBE_PY_INT, container_length(self, holder_of(self, args->items[0])));
}

static const value *counter(typer *self, const arguments *args) {
    return value_scalar(
        self, JIBE_PY_INT,
        container_counter(self, holder_of(self, args->items[0]), number_at(self, args, 1)));
}

static const value *set_counter(typer *self, const arguments *args) {
    container_set_counter(self, holder_to_change(self, args), number_at(self, args, 1),
                          index_at(self, args, 2));
    return &value_none;
}

static const value *load_item(typer *self, const arguments *args) {
    return container_load(self, holder_of(self, args->items[0]), index_at(self, args, 1),
                          number_at(self, args, 2));
}

static const value *sample_item(typer *self, const arguments *args) {
    return container_sample(self, holder_of(self, args->items[0]), number_at(self, args, 1));
}

static const value *is_table(typer *self, const arguments *args) {
    const value *tuple = args->items[0];
    return value_bool(self, tuple->count >= LEAST_TABLE_ITEMS && table_is_uniform(self, tuple));
}

static const value *store_item(typer *self, const arguments *args) {
    container_store(self, holder_to_change(self, args), index_at(self, args, 1),
                    number_at(self, args, 3), args->items[2]);
    return &value_none;
}

static const value *append_item(typer *self, const arguments *args) {
    container_append(self, holder_to_change(self, args), args->items + 1);
    return &value_none;
}

static const value *pop_item(typer *self, const arguments *args) {
    return container_pop(self, holder_to_change(self, args));
}

static const value *swap_items(typer *self, const arguments *args) {
    container_swap(self, holder_to_change(self, args), index_at(self, args, 1),
                   index_at(self, args, 2));
    return &value_none;
}

static const value *call_with_numbers(typer *self, const char *name, const arguments *args) {
    inst *operands[HELPER_MAX_PARAMETERS] = {0};
    for (size_t i = 1; i < args->count; i++) {
        const value *given = args->items[i];
        operands[i - 1] = given->held    ? given->real
                          : given->array ? array_stored(self, given->array)->data
                                         : index_at(self, args, i);
    }
    container_call(self, name, holder_to_change(self, args), args->count - 1, operands);
    return &value_none;
}

static const value *reserve_items(typer *self, const arguments *args) {
    return call_with_numbers(self, "reserve", args);
}

static const value *splice_items(typer *self, const arguments *args) {
    return call_with_numbers(self, "splice", args);
}

static const value *permute_items(typer *self, const arguments *args) {
    return call_with_numbers(self, "permute", args);
}

static const value *copy_items(typer *self, const arguments *args) {
    bool is_alike = container_can_take_items(self, holder_to_change(self, args),
                                             holder_of(self, args->items[1]));
    if (is_alike) {
        call_with_numbers(self, "extend", args);
    }
    return value_bool(self, is_alike);
}

static const value *slice_items(typer *self, const arguments *args) {
    inst *count;
    pick chosen = slice_pick(self, args->items[0], index_at(self, args, 1), &count);
    return value_sizes(self, 3, (inst *[]){chosen.start, chosen.step, count});
}

static const value *item_position(typer *self, const arguments *args) {
    inst *position = checked_position(self, value_index(self, args->items[0], "an index"),
                                      index_at(self, args, 1), args->items[2]->text);
    return value_scalar(self, JIBE_PY_INT, position);
}

static const value *is_iterator(typer *self, const arguments *args) {
    const value *given = value_present(self, args->items[0]);
    return value_bool(self, given->use || is_generator(given));
}

#define PRIMITIVE(name, least, most) {"jibe.primitives." #name, least, most, name}

const builtin container_primitives[] = {
    PRIMITIVE(append_item, 2, -1),
    PRIMITIVE(container, 1, 2),
    PRIMITIVE(copy_items, 5, 5),
    PRIMITIVE(counter, 2, 2),
    PRIMITIVE(declare_column, 3, 3),
    PRIMITIVE(holds_items, 1, 1),
    PRIMITIVE(in_memory, 1, 1),
    PRIMITIVE(is_table, 1, 1),
    PRIMITIVE(item_count, 1, 1),
    PRIMITIVE(item_position, 3, 3),
    PRIMITIVE(load_item, 2, 3),
    PRIMITIVE(narrowed_item, 2, 2),
    PRIMITIVE(permute_items, 2, 2),
    PRIMITIVE(pop_item, 1, 1),
    PRIMITIVE(reserve_items, 2, 2),
    PRIMITIVE(sample_item, 1, 2),
    PRIMITIVE(set_counter, 3, 3),
    PRIMITIVE(slice_items, 2, 2),
    PRIMITIVE(splice_items, 4, 4),
    PRIMITIVE(store_item, 3, 4),
    PRIMITIVE(swap_items, 3, 3),
    {"jibe.primitives.resume", 1, 1, generator_resume},
    {"jibe.primitives.is_iterator", 1, 1, is_iterator},
    {NULL, 0, 0, NULL},
};

/* Lists that are still tuples to the compiler, because nothing is known to change them. */
#include "jit/specialise/evaluation/functions.h"

/* `list(range(n))` for a larger constant is a loop, and not so many values. */
enum { MOST_SPREAD_ITEMS = 64 };

/* So too `["a"] * n`, since the library unrolls each of its loops over a tuple. */
enum { MOST_REPEATED_ITEMS = 1024 };

const value *sequence_like(typer *self, const value *model, const char *role, size_t count,
                           const value *const *items) {
    return model->is_list ? list_new(self, role, count, items)
                          : value_compound(self, VALUE_TUPLE, count, items);
}

bool has_fixed_length(typer *self, const value *iterated) {
    return !is_streamed(iterated) &&
           ((iterated->kind != VALUE_RANGE && !(iterated->array && iterated->array->rank > 0)) ||
            ir_is_constant(iteration_length(self, iterated)));
}

static bool has_few_items(typer *self, const value *iterated) {
    bool is_counted = (iterated->kind >= VALUE_RANGE && iterated->kind <= VALUE_REVERSED) ||
                      (iterated->array && iterated->array->rank > 0);
    inst *length = is_counted ? iteration_length(self, iterated) : NULL;
    return iterated->kind == VALUE_TUPLE ||
           (length && ir_is_constant(length) &&
            (length->integer <= MOST_SPREAD_ITEMS || !self->activation->kernel));
}

/* From the first starred item whose length is not known, the list is built as the code runs. */
const value *list_display(typer *self, const expr *node) {
    value_list items = {0};
    const value *built = NULL;
    for (size_t i = 0; i < node->items.count; i++) {
        const expr *each = node->items.items[i];
        bool is_starred = each->kind == EXPR_STARRED;
        const value *item = is_starred ? evaluate(self, each->left) : evaluate_optional(self, each);
        self->activation->origin.where = node->where;
        if (!built && is_starred && !has_few_items(self, item)) {
            const value *first = value_compound(self, VALUE_TUPLE, items.count, items.items);
            built = call_standard(self, "_list__new__", ARGUMENTS(first));
        }
        if (built) {
            call_standard(self, is_starred ? "_list__extend" : "_list__append",
                          ARGUMENTS(built, item));
            continue;
        }
        value_list spread = is_starred ? iteration_items(self, item) : (value_list){&item, 1};
        for (size_t k = 0; k < spread.count; k++) {
            ARENA_PUSH(self->memory, items, spread.items[k]);
        }
    }
    return built ? built : list_new(self, "display", items.count, items.items);
}

const value *list_from(typer *self, const arguments *args) {
    const value *iterated = args->count ? value_present(self, args->items[0]) : NULL;
    if (iterated && !has_few_items(self, iterated)) {
        return call_standard(self, "_list__new__", ARGUMENTS(iterated));
    }
    value_list items = iterated ? iteration_items(self, iterated) : (value_list){0};
    return list_new(self, "list", items.count, items.items);
}

const value *list_repeat(typer *self, const value *list, const value *times) {
    int64_t most = self->activation->kernel && !is_fake_call(self) && list->count
                       ? MOST_REPEATED_ITEMS / (int64_t)list->count
                       : MAX_TUPLE_ITEMS / (int64_t)(list->count + 1);
    bool is_short = value_is_constant(times) && !times->big && times->real->integer <= most;
    bool is_in_memory =
        self->activation->kernel && container_type_here(self, "repeat", 1)->is_in_memory;
    return is_short && !is_in_memory ? NULL
                                     : call_standard(self, "_list__mul__", ARGUMENTS(list, times));
}

const value *sequence_attribute(typer *self, const value *sequence, const char *name) {
    if (is_listed("count index", name)) {
        value method = *value_compound(self, VALUE_METHOD, 1, &sequence);
        method.text = arena_format(self->memory, "_tuple__%s", name);
        return value_new(self, method);
    }
    if (!sequence->is_list || !find_standard(self, arena_format(self->memory, "_list__%s", name))) {
        return NULL;
    }
    return object_attribute(self, list_in_memory(self, sequence), name);
}

const value *with_each_item(typer *self, const value *given,
                            const value *(*change)(typer *self, const value *item)) {
    bool has_items = given->kind == VALUE_TUPLE || given->kind == VALUE_MAYBE_NONE;
    value changed = *given;
    for (size_t i = 0; has_items && i < given->count; i++) {
        const value *item = change(self, given->items[i]);
        if (item != given->items[i]) {
            changed.items = changed.items == given->items
                                ? values_copy(self, given->count, given->items)
                                : changed.items;
            changed.items[i] = item;
        }
    }
    return changed.items == given->items ? given : value_new(self, changed);
}

/* A list is a tuple to the compiler until something needs it in memory. */
#include "jit/specialise/merging/merging.h"

const value *list_build(typer *self, container_type *held, const value *list) {
    enum { MOST_INLINE_ITEMS = 16 };
    const value *holder =
        container_new(self, held, list->count <= MOST_INLINE_ITEMS ? (int64_t)list->count : 0);
    if (list->count && !container_fill_from_table(self, holder, list)) {
        for (size_t i = 0; i < list->count; i++) {
            container_append(self, holder, &list->items[i]);
        }
    }
    return value_list_object(self, holder);
}

const value *list_in_memory(typer *self, const value *list) {
    if (!list->is_list) {
        return list;
    }
    const value *abstract = list_abstract(self, list);
    if (abstract->kind == VALUE_CONFLICT) {
        refuse(self, "%s", abstract->text);
    }
    return list_build(self, abstract->items[0]->held, list);
}

const value *lists_as_inferred(typer *self, const value *given) {
    if (given->is_list && given->held && container_type_root(given->held)->is_in_memory) {
        return list_in_memory(self, given);
    }
    value changed = *given;
    changed.items = given->items ? values_copy(self, given->count, given->items) : NULL;
    for (size_t i = 0; given->items && i < given->count; i++) {
        changed.items[i] = lists_as_inferred(self, given->items[i]);
    }
    return value_new(self, changed);
}

const value *list_new(typer *self, const char *role, size_t count, const value *const *items) {
    value made = *value_compound(self, VALUE_TUPLE, count, items);
    made.is_list = true;
    if (!self->activation->kernel) {
        return value_new(self, made); /* a module's constant, which never changes */
    }
    made.held = container_type_here(self, role, 1);
    if (made.held->is_in_memory) {
        return list_in_memory(self, value_new(self, made));
    }
    container_type_use(self, made.held);
    return value_new(self, made);
}

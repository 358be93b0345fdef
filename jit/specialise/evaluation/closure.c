/* Lambdas and nested functions are compile-time values, and every call that one takes part in is
 * inlined. So it reads and writes its definer's variables where they are, which gives Python's late
 * binding. Those that it may assign are *cells*: whatever can reach the function merges them along
 * with its own variables, at its branches, loops and returns. */
#include "jit/specialise/evaluation/evaluation.h"

/* With a `definer`, only a function that was defined there counts. */
static const value *find_function(size_t count, const value *const *values,
                                  const activation *definer) {
    for (size_t i = 0; values && i < count; i++) {
        const value *found = values[i];
        if (found->kind != VALUE_FUNCTION || (definer && found->definer != definer)) {
            found = find_function(found->count, found->items, definer);
        }
        if (found) {
            return found;
        }
    }
    return NULL;
}

bool holds_function(size_t count, const value *const *values) {
    return find_function(count, values, NULL) != NULL;
}

void closure_enter(typer *self, activation *entered) {
    const kernel *called = entered->kernel;
    if (entered->definer && entered->definer->has_returned) {
        refuse(self,
               "`%s` is called after `%s`, which defines it, has returned; define it in the "
               "function that calls it",
               called->name, entered->definer->kernel->name);
    }
    cell_list outer = entered->caller->cells;
    if (outer.count > 0 &&
        (entered->definer || holds_function(called->parameters.count, entered->parameters))) {
        for (size_t i = 0; i < outer.count; i++) {
            ARENA_PUSH(self->memory, entered->cells, outer.items[i]);
        }
        entered->inherited_cells = outer.count;
    }
    for (size_t i = 0; i < called->sharing.count; i++) {
        if (called->sharing.items[i].is_rebound) {
            ARENA_PUSH(self->memory, entered->cells, &entered->locals[i]);
        }
    }
}

const value **closure_returning(typer *self, const value *result) {
    const activation *current = self->activation;
    const value **values = ARENA_ARRAY(self->memory, const value *, 1 + current->inherited_cells);
    values[0] = result;
    for (size_t i = 0; i < current->inherited_cells; i++) {
        values[1 + i] = *current->cells.items[i];
    }
    return values;
}

const value *closure_leave(typer *self, const value **returned, bool is_entry) {
    activation *current = self->activation;
    const value *escaping = find_function(1, returned, is_entry ? NULL : current);
    if (escaping) {
        refuse(self, "%s cannot be returned; call it here, or pass it to the kernel that needs it",
               value_describe(self, escaping));
    }
    for (size_t i = 0; i < current->inherited_cells; i++) {
        *current->cells.items[i] = returned[1 + i];
    }
    current->has_returned = true;
    return returned[0];
}

/* The variables that a statement assigns, as they go to and from its merges. */
#include "jit/specialise/evaluation/evaluation.h"

const value **save_locals(typer *self, const assigned_list *assigned) {
    const value **values = ARENA_ARRAY(self->memory, const value *, assigned->count + 1);
    for (size_t i = 0; i < assigned->count; i++) {
        values[i] = self->activation->locals[assigned->items[i].local];
    }
    return values;
}

void restore_locals(typer *self, const assigned_list *assigned, const value **values) {
    for (size_t i = 0; i < assigned->count; i++) {
        self->activation->locals[assigned->items[i].local] = values[i];
    }
}

const value **live_locals(typer *self, const assigned_list *assigned, bool to_head) {
    const value **values = save_locals(self, assigned);
    for (size_t i = 0; i < assigned->count; i++) {
        if (!(to_head ? assigned->items[i].live_at_head : assigned->items[i].live_after)) {
            values[i] = &value_unbound;
        }
    }
    return values;
}

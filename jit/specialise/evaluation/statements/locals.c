/* The variables that a statement assigns, as they go to and from its merges. */
#include "jit/specialise/evaluation/functions.h"

const activation *local_owner(const activation *user, int *local) {
    while (user->kernel->sharing.items[*local].outer != NOT_LOCAL) {
        const value *brought = user->locals[*local];
        if (user->definer) {
            *local = user->kernel->sharing.items[*local].outer;
            user = user->definer;
        } else if (brought->definer && brought->flags == REFERS_TO_LOCAL) {
            *local = (int)brought->before;
            user = brought->definer;
        } else {
            break;
        }
    }
    return user;
}

const value **local_place(const activation *user, int local) {
    size_t own = user->kernel->locals.count;
    if ((size_t)local >= own) {
        return user->cells.items[(size_t)local - own];
    }
    const activation *owner = local_owner(user, &local);
    return &owner->locals[local];
}

typedef struct listed_place {
    const value **place;
    UT_hash_handle hh;
} listed_place;

typedef struct listing {
    typer *self;
    assigned_list assigned;
    listed_place *places;
} listing;

/* A cell may be one of the function's own locals too. */
static void list_once(listing *list, assigned_local added) {
    const value **place = local_place(list->self->activation, added.local);
    listed_place *known;
    HASH_FIND_PTR(list->places, (const void *)&place, known);
    if (!known) {
        arena *table_memory = list->self->memory;
        known = ARENA_NEW(table_memory, listed_place);
        known->place = place;
        HASH_ADD_KEYPTR(hh, list->places, (const void *)&known->place, sizeof place, known);
        ARENA_PUSH(table_memory, list->assigned, added);
    }
}

static void list_name(void *list, const expr *name) {
    if (name->local != NOT_LOCAL) {
        list_once(list, (assigned_local){name->local, true, true});
    }
}

static bool calls_may_assign(const activation *current) {
    return current->cells.count > current->yield_cells;
}

static void list_cells(listing *list, bool yields) {
    const activation *current = list->self->activation;
    for (size_t i = yields ? 0 : current->yield_cells; i < current->cells.count; i++) {
        list_once(list, (assigned_local){(int)(current->kernel->locals.count + i), true, true});
    }
}

bool may_assign(const typer *self, const expr *node) {
    return node && (node->assigns || (node->calls && calls_may_assign(self->activation)));
}

assigned_list assigned_by(typer *self, const expr *node) {
    listing list = {.self = self};
    if (may_assign(self, node)) {
        expr_visit_assigned(node, list_name, &list);
        list_cells(&list, false);
    }
    return list.assigned;
}

static bool block_calls(stmt_list statements);

/* It leaves out the iterable of a `for`, which is evaluated before the loop. */
static bool calls_inside(const stmt *statement) {
    bool found = (statement->value && statement->value->calls && statement->kind != STMT_FOR) ||
                 (statement->message && statement->message->calls);
    for (size_t i = 0; i < statement->targets.count; i++) {
        const expr *target = statement->targets.items[i];
        /* What is unpacked may be a generator. */
        found |= target->calls || (target->items.count > 0 && statement->value &&
                                   statement->value->kind != EXPR_TUPLE);
    }
    return found || block_calls(statement->body) || block_calls(statement->otherwise);
}

static bool block_calls(stmt_list statements) {
    for (size_t i = 0; i < statements.count; i++) {
        const stmt *each = statements.items[i];
        if (each->kind == STMT_FOR || (each->value && each->value->calls) || calls_inside(each)) {
            return true;
        }
    }
    return false;
}

/* Each is made once, because a loop's settled types are remembered by its statement. */
typedef struct widened_statement {
    const stmt *original;
    stmt copy;
    UT_hash_handle hh;
} widened_statement;

const stmt *with_cells(typer *self, const stmt *statement) {
    return statement->first_yield || (calls_may_assign(self->activation) && calls_inside(statement))
               ? with_all_cells(self, statement)
               : statement;
}

const stmt *with_all_cells(typer *self, const stmt *statement) {
    activation *current = self->activation;
    widened_statement *known;
    HASH_FIND_PTR(current->widened, (const void *)&statement, known);
    if (!known) {
        listing list = {.self = self};
        for (size_t i = 0; i < statement->assigned.count; i++) {
            list_once(&list, statement->assigned.items[i]);
        }
        const assigned_list *loaded = &current->kernel->whole.assigned; /* by a resumed `yield` */
        for (size_t i = 0; statement->first_yield && is_resuming(self) && i < loaded->count; i++) {
            list_once(&list, loaded->items[i]);
        }
        list_cells(&list, statement->first_yield);
        known = ARENA_NEW(self->memory, widened_statement);
        *known = (widened_statement){.original = statement, .copy = *statement};
        known->copy.assigned = list.assigned;
        arena *table_memory = self->memory;
        HASH_ADD_PTR(current->widened, original, known);
    }
    return &known->copy;
}

const value **save_locals(typer *self, const assigned_list *assigned) {
    const value **values = ARENA_ARRAY(self->memory, const value *, assigned->count + 1);
    for (size_t i = 0; i < assigned->count; i++) {
        values[i] = *local_place(self->activation, assigned->items[i].local);
    }
    return values;
}

void restore_locals(typer *self, const assigned_list *assigned, const value **values) {
    for (size_t i = 0; i < assigned->count; i++) {
        *local_place(self->activation, assigned->items[i].local) = values[i];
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

/* Lambdas and nested functions are compile-time values. While its definer is running, every call
 * that one takes part in is inlined. So it reads and writes the definer's variables where they are,
 * which gives Python's late binding. Those that it may assign are *cells*: whatever can reach the
 * function merges them along with its own variables, at its branches, loops and returns.
 *
 * One that outlives its definer, or goes into a recursive call, is *detached*: it has no definer,
 * and the values of the variables that it uses follow its defaults among its items. */
#include "jit/specialise/evaluation/functions.h"

/* ---- Boxes, whose counter tells whether the variable is bound ---- */

static bool is_box(const value *tested) {
    return is_object_of(tested, "box");
}

const value *container_of_one(typer *self, container_type *held) {
    const value *made = container_new(self, held, 1);
    inst *zero = ir_index(self->code, 0);
    container_call(self, "splice", made, 3, (inst *[]){zero, zero, ir_index(self->code, 1)});
    return made;
}

const value *local_value(typer *self, int local) {
    const value *found = *local_place(self->activation, local);
    if (!is_box(found)) {
        return found;
    }
    const value *box = found->items[0];
    if (!container_type_await(self, box->held)) {
        return &value_unbound;
    }
    const value *content = container_load(self, box, ir_index(self->code, 0), 0);
    value maybe = *value_compound(self, VALUE_MAYBE_UNBOUND, 1, &content);
    maybe.real = ir_convert(self->code, container_counter(self, box, 0), JIBE_BOOL);
    return value_new(self, maybe);
}

void local_assign(typer *self, int local, const value *assigned) {
    const value **place = local_place(self->activation, local);
    if (!is_box(*place)) {
        *place = assigned;
        return;
    }
    const value *box = (*place)->items[0];
    bool binds = assigned->kind != VALUE_UNBOUND;
    container_will_change(self, box);
    if (binds) {
        container_store(self, box, ir_index(self->code, 0), 0, assigned);
    }
    container_set_counter(self, box, 0, ir_index(self->code, binds));
}

static void add_rebound(typer *self, activation *entered, size_t local) {
    const kernel *called = entered->kernel;
    if (!entered->boxes) {
        entered->boxes = ARENA_ARRAY(self->memory, container_type *, called->locals.count);
    }
    const char *role =
        arena_format(self->memory, "%s of %s", called->locals.items[local], called->name);
    container_type *held = entered->boxes[local] =
        container_type_use(self, container_type_here(self, role, 1));
    if (held->is_in_memory) {
        const value *box = container_of_one(self, held);
        entered->locals[local] =
            value_object(self, "box", &(arguments){&box, 1, (const char *[]){"content"}});
    } else {
        ARENA_PUSH(self->memory, entered->cells, &entered->locals[local]);
    }
}

/* ---- Detaching ---- */

bool holds_attached(size_t count, const value *const *values, const activation *definer) {
    for (size_t i = 0; values && i < count; i++) {
        const value *each = values[i];
        if ((each->definer && (!definer || each->definer == definer)) ||
            holds_attached(each->count, each->items, definer)) {
            return true;
        }
    }
    return false;
}

bool holds_function(size_t count, const value *const *values) {
    for (size_t i = 0; values && i < count; i++) {
        if (values[i]->kind == VALUE_FUNCTION ||
            holds_function(values[i]->count, values[i]->items)) {
            return true;
        }
    }
    return false;
}

static void require_definer(typer *self, const value *function) {
    if (function->definer && function->definer->has_returned) {
        refuse(self,
               "`%s` is used after `%s`, which defines it, has ended; return it, or define it in "
               "the function that calls it",
               function->function->name, function->definer->kernel->name);
    }
}

/* The functions that are being detached, from the inside out. */
typedef struct detaching {
    const value *function;
    const struct detaching *outer;
} detaching;

static const value *detach(typer *self, const value *given, const activation *definer,
                           const detaching *chain);

static const value *capture(typer *self, const value *function, int local,
                            const activation *definer, const detaching *chain) {
    const activation *owner = local_owner(function->definer, &local);
    if (definer && owner != definer) {
        return value_new(self, (value){.kind = VALUE_FUNCTION,
                                       .function = function->function,
                                       .flags = REFERS_TO_LOCAL,
                                       .definer = owner,
                                       .before = (size_t)local});
    }
    if (owner->kernel->sharing.items[local].is_rebound && !is_box(owner->locals[local])) {
        container_type_require_memory(self, owner->boxes[local]);
        refuse(self, "%s cannot take `%s` along, as that is `nonlocal`; keep it in a list",
               value_describe(self, function), owner->kernel->locals.items[local]);
    }
    return detach(self, owner->locals[local], definer, chain);
}

static const value *detach(typer *self, const value *given, const activation *definer,
                           const detaching *chain) {
    if (!holds_attached(1, &given, definer)) {
        return given;
    }
    check_limits(self);
    if (given->definer && given->flags == REFERS_TO_LOCAL) {
        require_definer(self, given);
        return capture(self, given, (int)given->before, definer, chain);
    }
    for (const detaching *each = chain; given->definer && each; each = each->outer) {
        if (each->function->function == given->function &&
            each->function->definer == given->definer) {
            return value_new(
                self,
                (value){.kind = VALUE_FUNCTION, .function = given->function, .flags = REFERS_BACK});
        }
    }
    value made = *given;
    value_list items = {0};
    for (size_t i = 0; i < given->count; i++) {
        ARENA_PUSH(self->memory, items, detach(self, given->items[i], definer, chain));
    }
    if (given->definer && (!definer || given->definer == definer)) {
        require_definer(self, given);
        const kernel *body = given->function;
        for (size_t i = 0; i < body->sharing.count; i++) {
            int outer = body->sharing.items[i].outer;
            if (outer != NOT_LOCAL) {
                ARENA_PUSH(self->memory, items,
                           capture(self, given, outer, definer, &(detaching){given, chain}));
            }
        }
        made.definer = NULL;
    }
    made.items = items.items;
    made.count = items.count;
    return value_new(self, made);
}

const value *closure_detach(typer *self, const value *given, const activation *definer) {
    return detach(self, given, definer, NULL);
}

/* A part of a detached function, with the whole in the place of each reference back to it. */
static const value *with_whole(typer *self, const value *part, const value *whole) {
    if (part->function == whole->function) {
        return part->flags == REFERS_BACK ? whole : part;
    }
    if (!holds_function(part->count, part->items)) {
        return part;
    }
    value made = *part;
    made.items = ARENA_ARRAY(self->memory, const value *, part->count);
    for (size_t i = 0; i < part->count; i++) {
        made.items[i] = with_whole(self, part->items[i], whole);
    }
    return value_new(self, made);
}

static void take_captured(typer *self, activation *entered, const value *function) {
    const kernel *called = entered->kernel;
    size_t next = function->count;
    for (size_t i = called->sharing.count; i-- > 0;) {
        if (called->sharing.items[i].outer != NOT_LOCAL) {
            entered->locals[i] = with_whole(self, function->items[--next], function);
            require_definer(self, entered->locals[i]->flags ? entered->locals[i] : &value_none);
        }
    }
}

/* ---- Calls ---- */

typedef struct chosen_call {
    const value *choice;
    const arguments *args;
    size_t option;
    assigned_list cells;
    const value **before;
} chosen_call;

static const value **call_option(typer *self, bool is_chosen, void *context) {
    chosen_call call = *(const chosen_call *)context;
    const value *options = call.choice->items[1];
    restore_locals(self, &call.cells, call.before);
    call.option += !is_chosen;
    if (!is_chosen && call.option + 1 < options->count) {
        inst *is_next =
            ir_with(self->code, OP_EQUAL, call.choice->items[0]->real, (int64_t)call.option);
        return branch(self, is_next, call.cells.count + 1, call_option, &call);
    }
    const value *result = call_value(self, options->items[call.option], call.args);
    const value **values = save_locals(self, &call.cells);
    values[call.cells.count] = result;
    return values;
}

const value *call_choice(typer *self, const value *choice, const arguments *args) {
    chosen_call call = {choice, args, .cells = assigned_by(self, &(expr){.calls = true})};
    call.before = save_locals(self, &call.cells);
    const value **values = branch(self, ir_with(self->code, OP_EQUAL, choice->items[0]->real, 0),
                                  call.cells.count + 1, call_option, &call);
    if (!values) {
        dead_end(self);
    }
    restore_locals(self, &call.cells, values);
    return merged(self, values[call.cells.count], "the result of this call");
}

static void add_cells(typer *self, activation *entered, cell_list added, size_t first) {
    for (size_t i = first; i < added.count; i++) {
        ARENA_PUSH(self->memory, entered->cells, added.items[i]);
    }
}

/* Only code that merges a variable may call a function that assigns it. */
static void require_cells(typer *self, const activation *entered) {
    const kernel *called = entered->kernel;
    for (size_t i = 0; called->enclosing && i < called->sharing.count; i++) {
        int local = (int)i;
        const activation *owner = local_owner(entered, &local);
        bool is_merged =
            !owner->kernel->sharing.items[local].is_rebound || is_box(owner->locals[local]);
        for (size_t k = entered->yield_cells; k < entered->cells.count; k++) {
            is_merged |= entered->cells.items[k] == &owner->locals[local];
        }
        if (!is_merged) {
            container_type_require_memory(self, owner->boxes[local]);
            refuse(self,
                   "`%s` cannot be called from here, as `%s` is `nonlocal`; pass the function as "
                   "an argument, or keep the variable in a list",
                   called->name, called->locals.items[i]);
        }
    }
}

void closure_enter(typer *self, activation *entered) {
    const kernel *called = entered->kernel;
    if (called->enclosing) {
        const value *function = entered->parameters[called->parameters.count];
        require_definer(self, function);
        entered->definer = function->definer;
        if (!function->definer) {
            take_captured(self, entered, function);
        }
    }
    if (entered->consumer) {
        add_cells(self, entered, entered->consumer->places, 0);
        entered->yield_cells = entered->cells.count;
    }
    const activation *caller = entered->caller;
    if (caller->cells.count > caller->yield_cells &&
        holds_attached(parameter_count(called), entered->parameters, NULL)) {
        add_cells(self, entered, caller->cells, caller->yield_cells);
    }
    entered->inherited_cells = entered->cells.count;
    for (size_t i = 0; i < called->sharing.count; i++) {
        if (called->sharing.items[i].is_rebound) {
            add_rebound(self, entered, i);
        }
    }
    require_cells(self, entered);
}

const value **closure_returning(typer *self, const value *result) {
    const activation *current = self->activation;
    const value **values = ARENA_ARRAY(self->memory, const value *, 1 + current->inherited_cells);
    values[0] = current->consumer ? &value_none : closure_detach(self, result, current);
    for (size_t i = 0; i < current->inherited_cells; i++) {
        values[1 + i] = *current->cells.items[i];
    }
    return values;
}

const value *closure_leave(typer *self, const value **returned, bool is_entry) {
    activation *current = self->activation;
    if (is_entry && holds_function(1, returned)) { /* So the caller inlines this function. */
        refuse(self, "a recursive function cannot return a function or a generator");
    }
    for (size_t i = 0; i < current->inherited_cells; i++) {
        *current->cells.items[i] = returned[1 + i];
    }
    current->has_returned = true;
    return returned[0];
}

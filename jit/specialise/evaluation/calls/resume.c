/* Generators that are suspended at a `yield` and resumed later, as `next` needs.
 *
 * Such a one has a state: a container with a column for each `yield`, for the variables that are
 * live there, and a counter for the number of the `yield` that it stopped at. Resuming inlines the
 * whole body. Until control comes to that `yield`, the *target*, guards skip statements and steer
 * each `if` and loop; then the variables are loaded, and the target is 0.
 *
 * A `yield` can be the target only if some attempt has reached it, so dead code stays untyped. The
 * target, and a cursor for each `for` that yields, are the generator's first cells. */
#include "jit/specialise/evaluation/functions.h"

enum { FINISHED = -1 };

static const value **target_place(const typer *self) {
    return self->activation->cells.items[0];
}

static const value **cursor_place(const typer *self, int loop) {
    return self->activation->cells.items[1 + loop];
}

static inst *target_within(typer *self, int last) {
    return ir_with(self->code, OP_LESS_EQUAL, (*target_place(self))->real, last);
}

static void reach_target(typer *self) {
    *target_place(self) = value_int(self, 0);
}

/* The last `yield` among the statements that may be the target, or 0. */
static int last_target(typer *self, stmt *const *statements, size_t count) {
    const container_type *state = container_type_use(self, self->activation->consumer->state->held);
    for (size_t i = count; i-- > 0;) {
        for (int number = statements[i]->last_yield; number && number >= statements[i]->first_yield;
             number--) {
            if (state->columns[number - 1].form) {
                return number;
            }
        }
    }
    return 0;
}

/* ---- Guards ---- */

/* It gives a Boolean, or NULL if control does not come out. */
typedef inst *(*guarded_arm)(typer *self, bool taken, const void *context);

typedef struct guard {
    guarded_arm arm;
    const void *context;
    const assigned_list *variables;
    const value **before;
} guard;

static const value **run_guarded_arm(typer *self, bool taken, void *context) {
    const guard *run = context;
    restore_locals(self, run->variables, run->before);
    inst *outcome = run->arm(self, taken, run->context);
    if (!outcome) {
        return NULL;
    }
    const value **values = save_locals(self, run->variables);
    values[run->variables->count] = value_scalar(self, JIBE_PY_BOOL, outcome);
    return values;
}

/* A branch that merges every variable of the generator. */
static inst *run_guard(typer *self, inst *condition, guarded_arm arm, const void *context) {
    guard run = {arm, context,
                 .variables = &with_all_cells(self, &self->activation->kernel->whole)->assigned};
    run.before = save_locals(self, run.variables);
    const value **after = branch(self, condition, run.variables->count + 1, run_guarded_arm, &run);
    if (!after) {
        dead_end(self);
    }
    restore_locals(self, run.variables, after);
    return after[run.variables->count]->real;
}

static inst *run_unless_skipped(typer *self, bool runs, const void *context) {
    stmt *statement = (stmt *)context;
    if (runs && !last_target(self, &statement, 1)) {
        reach_target(self);
    }
    if (runs && !run_statement(self, statement)) {
        return NULL;
    }
    if (runs) {
        reach_target(self);
    }
    return ir_bool(self->code, true);
}

void run_resuming(typer *self, const stmt_list *statements) {
    int last = last_target(self, statements->items, statements->count);
    for (size_t i = 0; i < statements->count; i++) {
        const stmt *each = statements->items[i];
        if (each->kind == STMT_TRY &&
            last_target(self, each->otherwise.items, each->otherwise.count)) {
            refuse(self, "a generator that is resumed cannot `yield` in the `except` or the `else` "
                         "of a `try`; yield after the `try`");
        }
        bool may_skip = last > each->last_yield;
        if (may_skip) {
            run_guard(self, target_within(self, each->last_yield), run_unless_skipped, each);
        } else if (!run_unless_skipped(self, true, each)) {
            dead_end(self);
        }
        last = may_skip ? last : 0;
    }
}

/* ---- `for`, whose cursor is a position and what is iterated, or a resumable generator ---- */

/* A parameter that is never assigned need not be kept, so it may be what no container can hold. */
static bool iterates_parameter(const typer *self, const stmt *loop) {
    const activation *current = self->activation;
    const assigned_list *assigned = &current->kernel->whole.assigned;
    int local = loop->value->local;
    bool found = local != NOT_LOCAL && (size_t)local < current->kernel->parameters.count &&
                 !current->kernel->sharing.items[local].is_rebound;
    for (size_t i = 0; found && i < assigned->count; i++) {
        found = assigned->items[i].local != local;
    }
    return found && (is_generator(current->locals[local]) || !is_streamed(current->locals[local]));
}

/* A generator with a state, or what has its items by position. */
static const value *resumable_source(typer *self, const value *iterated) {
    if (is_streamed(iterated) && !is_generator(iterated)) {
        iterated = call_standard(self, "builtins::iter", ARGUMENTS(iterated));
    }
    if (has_special(self, iterated, "next")) {
        iterated = call_standard(self, "_iterate_by_next", ARGUMENTS(iterated));
    }
    if (!is_generator(iterated)) {
        return iteration_prepare(self, iterated);
    }
    if (iterated->use) {
        require_state(self, iterated);
        refuse(self, "this generator cannot be resumed here; make a list of it");
    }
    return iterated;
}

static void set_cursor(typer *self, const stmt *loop, const value *source, inst *position) {
    const value *parts[] = {value_scalar(self, JIBE_PY_INT, position), source};
    *cursor_place(self, loop->yielding_loop) =
        value_compound(self, VALUE_TUPLE, iterates_parameter(self, loop) ? 1 : 2, parts);
}

static inst *begin_unless_skipped(typer *self, bool runs, const void *context) {
    const stmt *loop = context;
    if (runs) {
        const value *source = iterates_parameter(self, loop)
                                  ? NULL
                                  : resumable_source(self, evaluate(self, loop->value));
        set_cursor(self, loop, source, ir_index(self->code, 0));
    }
    return ir_bool(self->code, true);
}

static inst *is_running_on(typer *self, const stmt *statement) {
    return last_target(self, (stmt **)&statement, 1) ? target_within(self, 0)
                                                     : ir_bool(self->code, true);
}

void resuming_loop_begin(typer *self, const stmt *loop) {
    run_guard(self, is_running_on(self, loop), begin_unless_skipped, loop);
}

void resuming_loop_end(typer *self, const stmt *loop) {
    *cursor_place(self, loop->yielding_loop) = &value_unbound;
}

typedef struct advance {
    const stmt *loop;
    const value *source, *found;
    inst *position;
} advance;

static inst *take_if_there(typer *self, bool is_there, const void *context) {
    const advance *step = context;
    if (is_there) {
        const value *item = step->found ? value_present(self, step->found)->items[0]
                                        : iteration_item(self, step->source, step->position);
        set_cursor(self, step->loop, step->source, ir_with(self->code, OP_ADD, step->position, 1));
        assign(self, step->loop->targets.items[0], item);
    }
    return ir_bool(self->code, is_there);
}

static inst *advance_cursor(typer *self, const stmt *loop) {
    const value *kept =
        merged(self, *cursor_place(self, loop->yielding_loop), "what this iterates");
    if (kept->kind == VALUE_UNBOUND) {
        raise_here(self, JIBE_ERROR_INTERNAL, "a generator has lost its place");
    }
    kept = kept->kind == VALUE_MAYBE_UNBOUND ? kept->items[0] : kept;
    advance step = {loop, .position = kept->items[0]->real};
    step.source =
        kept->count == 2 ? kept->items[1] : resumable_source(self, evaluate(self, loop->value));
    if (!is_generator(step.source)) {
        inst *length = iteration_length(self, step.source);
        return run_guard(self, ir_binary(self->code, OP_LESS, step.position, length), take_if_there,
                         &step);
    }
    step.found = call_standard(self, "_generator_step", ARGUMENTS(step.source));
    return run_guard(self, value_truth(self, step.found), take_if_there, &step);
}

static inst *test_or_steer(typer *self, bool tests, const void *context) {
    const stmt *statement = context;
    if (tests) {
        reach_target(self);
        return statement->kind == STMT_FOR ? advance_cursor(self, statement)
                                           : evaluate_condition(self, statement->value);
    }
    int last = last_target(self, statement->body.items, statement->body.count);
    return last && last_target(self, statement->otherwise.items, statement->otherwise.count)
               ? target_within(self, last)
               : ir_bool(self->code, last != 0);
}

inst *resuming_test(typer *self, const stmt *statement) {
    return run_guard(self, is_running_on(self, statement), test_or_steer, statement);
}

/* ---- Suspending ---- */

/* A container holds nothing unbound, so a variable is kept as a tuple of its value, or None. */
static const value *kept_form(typer *self, const value *variable) {
    if (variable->kind == VALUE_UNBOUND) {
        return &value_none;
    }
    if (variable->kind != VALUE_MAYBE_UNBOUND) {
        merged(self, variable, "a variable that this generator keeps");
        return value_compound(self, VALUE_TUPLE, 1, &variable);
    }
    const value *inner = kept_form(self, variable->items[0]);
    value maybe = *value_compound(self, VALUE_MAYBE_NONE, 1, &inner);
    maybe.real = variable->real;
    return value_new(self, maybe);
}

static const value *restored_form(typer *self, const value *kept) {
    if (kept->kind == VALUE_TUPLE || kept->count == 0) {
        return kept->count ? kept->items[0] : &value_unbound;
    }
    value maybe = *value_compound(self, VALUE_MAYBE_UNBOUND, 1, kept->items[0]->items);
    maybe.real = kept->real;
    return value_new(self, maybe);
}

static cell_list kept_places(typer *self, const stmt *statement) {
    activation *current = self->activation;
    const kernel *generator = current->kernel;
    cell_list places = {0};
    for (size_t i = 0; i < statement->assigned.count; i++) {
        const assigned_local *each = &statement->assigned.items[i];
        if (each->live_after && generator->sharing.items[each->local].outer == NOT_LOCAL) {
            ARENA_PUSH(self->memory, places, &current->locals[each->local]);
        }
    }
    for (int i = 0; i < generator->yielding_loops; i++) {
        ARENA_PUSH(self->memory, places, cursor_place(self, i));
    }
    return places;
}

static inst *suspend_or_resume(typer *self, bool suspends, const void *context) {
    const stmt *statement = context;
    activation *current = self->activation;
    const value *state = current->consumer->state;
    cell_list places = kept_places(self, statement);
    size_t column = (size_t)statement->first_yield - 1;
    inst *first = ir_index(self->code, 0);
    if (!suspends) {
        const value *kept = container_load(self, state, first, column);
        for (size_t i = 0; i < places.count; i++) {
            *places.items[i] = restored_form(self, kept->items[i]);
        }
        return ir_bool(self->code, true);
    }
    const value *item = evaluate_optional(self, statement->value);
    current->origin.where = statement->where;
    const value **kept = ARENA_ARRAY(self->memory, const value *, places.count + 1);
    for (size_t i = 0; i < places.count; i++) {
        kept[i] = kept_form(self, *places.items[i]);
        if (holds_attached(1, &kept[i], NULL)) {
            refuse(self, "a generator that is resumed cannot keep a nested function or a generator "
                         "expression across a `yield`; write it out as a loop");
        }
    }
    container_store(self, state, first, column,
                    value_compound(self, VALUE_TUPLE, places.count, kept));
    container_set_counter(self, state, 0, ir_index(self->code, statement->first_yield));
    const value **returned = closure_returning(self, &value_none);
    returned[0] = value_compound(self, VALUE_TUPLE, 1, &item);
    join_point_enter(self, &current->returns, returned, true);
    return NULL;
}

bool run_suspension(typer *self, const stmt *statement) {
    run_guard(self, is_running_on(self, statement), suspend_or_resume, statement);
    return true;
}

const value *generator_resume(typer *self, const arguments *args) {
    const kernel *called = object_field(args->items[0], "code")->function;
    for (size_t i = 0; i < called->sharing.count; i++) {
        if (called->sharing.items[i].is_rebound) {
            refuse(self,
                   "the generator `%s` is resumed, so `%s` cannot be assigned by a function nested "
                   "in it; keep that in a list",
                   called->name, called->locals.items[i]);
        }
    }
    consumer taker = {.state = object_field(args->items[0], "state"), .is_users = true};
    const value **cells = ARENA_ARRAY(self->memory, const value *, called->yielding_loops + 1);
    for (int i = 0; i <= called->yielding_loops; i++) {
        cells[i] = &value_unbound;
        ARENA_PUSH(self->memory, taker.places, &cells[i]);
    }
    container_will_change(self, taker.state);
    cells[0] = value_scalar(self, JIBE_PY_INT, container_counter(self, taker.state, 0));
    container_set_counter(self, taker.state, 0, ir_index(self->code, FINISHED));
    return run_inline(self, called, object_field(args->items[0], "arguments")->items, NULL, false,
                      &taker);
}

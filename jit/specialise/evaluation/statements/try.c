/* `try` and a bare `raise`. Each clause is a join point, which the failures in the body jump to
 * with the variables as they then are; see core/catch.c. */
#include "jit/specialise/core/catch.h"
#include "jit/specialise/evaluation/functions.h"

/* What a bare `raise` needs: the failures that reach a clause, which one did, and its numbers. */
typedef struct handled_error {
    const except_clause *clause;
    const value *const *values;
} handled_error;

/* Python evaluates it only after a failure, which for a global makes no difference. */
static bool names_globals(const expr *node) {
    bool found = node->kind == EXPR_TUPLE || node->kind == EXPR_REFUSED ||
                 (node->kind == EXPR_NAME && node->local == NOT_LOCAL) ||
                 (node->kind == EXPR_ATTRIBUTE && names_globals(node->left));
    for (size_t i = 0; i < node->items.count; i++) {
        found &= names_globals(node->items.items[i]);
    }
    return found;
}

static void add_class(typer *self, except_clause *clause, const value *class) {
    const char *id = exception_id(self, class);
    if (is_listed("KeyboardInterrupt MemoryError", id)) {
        refuse(self, "a kernel cannot catch %s; catch it around the call of the kernel", id);
    }
    ARENA_PUSH(self->memory, clause->classes, id);
}

static bool holds_reraise(stmt_list statements) {
    bool found = false;
    for (size_t i = 0; i < statements.count; i++) {
        const stmt *each = statements.items[i];
        found |= each->kind == STMT_RERAISE || holds_reraise(each->body) ||
                 holds_reraise(each->otherwise);
    }
    return found;
}

static void read_clause(typer *self, except_clause *clause, const stmt *written) {
    clause->binds = written->targets.count > 0;
    clause->reraises = holds_reraise(written->body);
    if (!written->value) {
        ARENA_PUSH(self->memory, clause->classes, "BaseException");
        return;
    }
    self->activation->origin.where = written->value->where;
    if (!names_globals(written->value)) {
        refuse(self, "name the classes themselves here, as in `except (IndexError, ValueError):`");
    }
    const value *given = evaluate(self, written->value);
    bool is_tuple = given->kind == VALUE_TUPLE && !given->is_list;
    for (size_t i = 0; i < (is_tuple ? given->count : 1); i++) {
        add_class(self, clause, is_tuple ? given->items[i] : given);
    }
}

/* A construct that has been removed still names its parent, which no longer leads to it. */
static bool edge_is_live(const edge *path, const join_point *meeting) {
    const inst *placed = path->at.before;
    for (; placed && placed != meeting->construct; placed = placed->parent->owner) {
        if ((placed->previous ? placed->previous->next : placed->parent->first) != placed) {
            return false;
        }
    }
    return placed != NULL;
}

void drop_discarded(join_point *meeting, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < meeting->edges.count; i++) {
        if (edge_is_live(&meeting->edges.items[i], meeting)) {
            meeting->edges.items[kept++] = meeting->edges.items[i];
        }
    }
    meeting->edges.count = kept;
}

static void describe_failure(typer *self, const except_clause *clause, size_t which,
                             const value **values) {
    const failure *failed = &clause->failures.items[which];
    bool is_wanted = clause->binds || clause->reraises;
    values[ERROR_WHICH] = value_scalar(self, JIBE_I64, ir_index(self->code, (int64_t)which));
    values[ERROR_HELD] = failed->held && is_wanted ? failed->held : &value_unbound;
    values[ERROR_ARGS] = !is_wanted ? &value_unbound : failed->args ? failed->args : &value_none;
    for (size_t k = 0; k < SITE_MAX_NUMBERS; k++) {
        values[ERROR_NUMBERS + k] = value_scalar(
            self, JIBE_I64, k < failed->count ? failed->numbers[k] : ir_index(self->code, 0));
    }
}

/* Moves the cursor into a clause, with the variables as they were at the failure. Gives what tells
 * the error, or NULL if none arrives. */
static const value **enter_clause(typer *self, const stmt *statement, except_clause *clause) {
    size_t kept = 0, variables = statement->assigned.count;
    for (size_t i = 0; i < clause->failures.count; i++) {
        edge path = clause->entry.edges.items[i];
        if (edge_is_live(&path, &clause->entry)) {
            clause->entry.edges.items[kept] = path;
            clause->failures.items[kept] = clause->failures.items[i];
            describe_failure(self, clause, kept++, path.values + variables);
        }
    }
    clause->entry.edges.count = clause->failures.count = kept;
    const value **values = join_point_merge(self, &clause->entry, variables + ERROR_VALUES);
    if (!values) {
        return NULL;
    }
    restore_locals(self, &statement->assigned, values);
    return values + variables;
}

static bool run_handler(typer *self, stmt_list body, const handled_error *handled) {
    activation *current = self->activation;
    const handled_error *outer = current->handled;
    current->handled = handled;
    bool goes_on = run_statements(self, &body);
    current->handled = outer;
    return goes_on;
}

/* A tuple of arguments, or an instance of a class that has members. */
static bool tells_arguments(const value *args) {
    return args->kind == VALUE_TUPLE || args->kind == VALUE_OBJECT;
}

/* Its `given` is one of those, None if `args` is the cause alone, or `...` if that is not sure. */
static const value *exception_object(typer *self, const value *const *values) {
    const value *args = values[ERROR_ARGS];
    bool is_known = tells_arguments(args) || args->kind == VALUE_NONE;
    const value *fields[] = {values[ERROR_HELD], is_known ? args : &value_ellipsis};
    return value_object(self, "exception",
                        &(arguments){fields, 2, (const char *[]){"cause", "given"}});
}

static bool run_clause(typer *self, const stmt *statement, except_clause *clause,
                       const stmt *written) {
    const value **values = enter_clause(self, statement, clause);
    if (values && clause->binds) {
        assign(self, written->targets.items[0], exception_object(self, values));
    }
    bool goes_on = values && run_handler(self, written->body, &(handled_error){clause, values});
    if (goes_on && clause->binds) {
        local_assign(self, written->targets.items[0]->local, &value_unbound);
    }
    return goes_on;
}

static void enter_end(typer *self, const stmt *statement, bool arrives, join_point *end) {
    if (arrives) {
        join_point_enter(self, end, live_locals(self, &statement->assigned, false), true);
    }
    self->activation->origin.where = statement->where;
}

static bool merge_variables(typer *self, const stmt *statement, join_point *meeting) {
    const value **after = join_point_merge(self, meeting, statement->assigned.count);
    if (after) {
        restore_locals(self, &statement->assigned, after);
    }
    return after != NULL;
}

/* Opens a join point for each clause, and tells whether control comes to the body's end. */
static bool run_guarded(typer *self, const stmt *statement, except_clause *clauses, size_t count) {
    try_scope scope = {self->trying, self->activation, clauses, .clause_count = count};
    for (size_t i = 0; i < statement->assigned.count; i++) {
        const assigned_local *each = &statement->assigned.items[i];
        ARENA_PUSH(self->memory, scope.places,
                   each->live_at_head ? local_place(self->activation, each->local) : NULL);
    }
    for (size_t i = count; i-- > 0;) {
        clauses[i].entry = join_point_open(self);
    }
    inst *loop = self->loop;
    self->trying = &scope;
    bool goes_on = run_statements(self, &statement->body);
    self->trying = scope.outer;
    self->loop = loop;
    self->activation->origin.where = statement->where;
    return goes_on;
}

bool run_try(typer *self, const stmt *statement) {
    size_t count = try_clause_count(statement);
    except_clause *clauses = ARENA_ARRAY(self->memory, except_clause, count);
    for (size_t i = 0; i < count; i++) {
        read_clause(self, &clauses[i], statement->otherwise.items[i]);
    }
    join_point end = join_point_open(self);
    stmt_list otherwise = try_else(statement);
    bool goes_on = run_guarded(self, statement, clauses, count) && run_statements(self, &otherwise);
    enter_end(self, statement, goes_on, &end);
    for (size_t i = 0; i < count; i++) {
        goes_on = run_clause(self, statement, &clauses[i], statement->otherwise.items[i]);
        enter_end(self, statement, goes_on, &end);
    }
    return merge_variables(self, statement, &end);
}

static void raise_again(typer *self, const handled_error *handled) {
    inst **numbers = ARENA_ARRAY(self->memory, inst *, SITE_MAX_NUMBERS);
    for (size_t k = 0; k < SITE_MAX_NUMBERS; k++) {
        numbers[k] = handled->values[ERROR_NUMBERS + k]->real;
    }
    inst *which = handled->values[ERROR_WHICH]->real;
    const value *held = handled->values[ERROR_HELD], *args = handled->values[ERROR_ARGS];
    size_t count = handled->clause->failures.count;
    for (size_t i = 0; i < count; i++) {
        failure again = handled->clause->failures.items[i];
        again.numbers = numbers;
        again.held = !again.held ? NULL : held->array ? held : held->items[0];
        again.args = !again.args ? NULL : tells_arguments(args) ? args : &value_unbound;
        emit_failure(self, i + 1 < count ? ir_with(self->code, OP_EQUAL, which, (int64_t)i) : NULL,
                     again);
        check_limits(self);
    }
}

void run_reraise(typer *self) {
    if (!self->activation->handled) {
        refuse(self, "outside `except`, say what to raise, as in `raise ValueError(\"why\")`");
    }
    raise_again(self, self->activation->handled);
}

/* ---- `finally`, whose block is specialised once for each kind of way out ---- */

typedef struct finally_scope {
    assigned_list assigned; /* each is live on all the ways out, or on none */
    join_point returns;
} finally_scope;

void finally_enter(typer *self, const value *result) {
    finally_scope *scope = self->activation->finally;
    const value **values = live_locals(self, &scope->assigned, true);
    values[scope->assigned.count] = result;
    join_point_enter(self, &scope->returns, values, true);
}

/* Runs the last block for the jumps to a join point, and gives what they bring. NULL if control
 * does not come out. */
static const value **run_last_block(typer *self, const stmt *statement, join_point *way_out,
                                    size_t extra) {
    self->activation->origin.where = statement->where;
    drop_discarded(way_out, 0);
    const value **values = join_point_merge(self, way_out, statement->assigned.count + extra);
    if (values) {
        restore_locals(self, &statement->assigned, values);
    }
    return values && run_statements(self, &statement->otherwise) ? values : NULL;
}

static void return_merged(typer *self, void *result) {
    run_return(self, merged(self, result, "the result"));
}

bool run_finally(typer *self, const stmt *statement) {
    if (statement->first_yield) {
        refuse(self, "a `try` with `finally` cannot hold a `yield`; put the `try` around the loop "
                     "that takes the items");
    }
    activation *current = self->activation;
    finally_scope scope = {0}, *outer = current->finally;
    for (size_t i = 0; i < statement->assigned.count; i++) {
        assigned_local each = statement->assigned.items[i];
        each.live_after = each.live_at_head;
        ARENA_PUSH(self->memory, scope.assigned, each);
    }
    join_point end = join_point_open(self);
    scope.returns = join_point_open(self);
    join_point breaks = join_point_open(self), continues = join_point_open(self);
    except_clause any = {.reraises = true};
    ARENA_PUSH(self->memory, any.classes, "BaseException");
    const loop_exits *loop = current->loop;
    current->finally = &scope;
    current->loop = &(loop_exits){&scope.assigned, &breaks, &continues};
    bool goes_on = run_guarded(self, statement, &any, 1);
    current->loop = loop;
    current->finally = outer;
    enter_end(self, statement, goes_on && run_statements(self, &statement->otherwise), &end);

    handled_error handled = {&any, enter_clause(self, statement, &any)};
    if (handled.values && run_handler(self, statement->otherwise, &handled)) {
        raise_again(self, &handled);
    }
    if (run_last_block(self, statement, &continues, 0)) {
        join_point_enter(self, loop->continues, live_locals(self, loop->assigned, true), true);
    }
    if (run_last_block(self, statement, &breaks, 0)) {
        join_point_enter(self, loop->breaks, live_locals(self, loop->assigned, false), true);
    }
    const value **returned = run_last_block(self, statement, &scope.returns, 1);
    if (returned) {
        (void)reaches_end(self, return_merged, (void *)returned[statement->assigned.count]);
    }
    return merge_variables(self, statement, &end);
}

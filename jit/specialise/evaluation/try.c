/* `try` and a bare `raise`. Each clause is a join point, which the failures in the body jump to
 * with the variables as they then are; see core/catch.c. */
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
    exception_class named;
    if (!find_exception_class(class, &named)) {
        refuse(self, "`except` takes a built-in exception class or a tuple of them, not %s",
               value_describe(self, class));
    }
    if (named.own_name) {
        refuse(self, "`except` takes only built-in classes; catch the base class, %s", named.name);
    }
    if (is_listed("KeyboardInterrupt MemoryError", named.name)) {
        refuse(self, "a kernel cannot catch %s; catch it around the call of the kernel",
               named.name);
    }
    ARENA_PUSH(self->memory, clause->classes, named.name);
}

static void read_classes(typer *self, except_clause *clause, const stmt *written) {
    if (written->targets.count > 0) {
        self->activation->origin.where = written->where;
        refuse(self, "`except ... as` is not supported; a bare `raise` passes the error on");
    }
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
bool edge_is_live(const edge *path, const join_point *meeting) {
    const inst *placed = path->at.before;
    for (; placed && placed != meeting->construct; placed = placed->parent->owner) {
        if ((placed->previous ? placed->previous->next : placed->parent->first) != placed) {
            return false;
        }
    }
    return placed != NULL;
}

/* Drops the edges from passes over a loop that were thrown away, and completes the others. */
static void settle_edges(typer *self, except_clause *clause, size_t variables) {
    size_t kept = 0;
    for (size_t i = 0; i < clause->failures.count; i++) {
        edge path = clause->entry.edges.items[i];
        failure failed = clause->failures.items[i];
        if (!edge_is_live(&path, &clause->entry)) {
            continue;
        }
        path.values[variables] = value_scalar(self, JIBE_I64, ir_index(self->code, (int64_t)kept));
        for (size_t k = 0; k < SITE_MAX_NUMBERS; k++) {
            path.values[variables + 1 + k] = value_scalar(
                self, JIBE_I64, k < failed.count ? failed.numbers[k] : ir_index(self->code, 0));
        }
        clause->entry.edges.items[kept] = path;
        clause->failures.items[kept++] = failed;
    }
    clause->entry.edges.count = clause->failures.count = kept;
}

static void run_to_end(typer *self, const stmt *statement, stmt_list block, join_point *end) {
    if (run_statements(self, &block)) {
        join_point_enter(self, end, live_locals(self, &statement->assigned, false), true);
    }
    self->activation->origin.where = statement->where;
}

static void run_clause(typer *self, const stmt *statement, except_clause *clause, stmt_list body,
                       join_point *end) {
    size_t variables = statement->assigned.count;
    settle_edges(self, clause, variables);
    const value **values = join_point_merge(self, &clause->entry, variables + ERROR_VALUES);
    if (!values) {
        return;
    }
    restore_locals(self, &statement->assigned, values);
    activation *current = self->activation;
    const handled_error *outer = current->handled;
    current->handled = &(handled_error){clause, values + variables};
    run_to_end(self, statement, body, end);
    current->handled = outer;
}

bool run_try(typer *self, const stmt *statement) {
    const assigned_list *assigned = &statement->assigned;
    size_t count = try_clause_count(statement);
    try_scope scope = {self->trying, ARENA_ARRAY(self->memory, except_clause, count),
                       .clause_count = count};
    for (size_t i = 0; i < count; i++) {
        read_classes(self, &scope.clauses[i], statement->otherwise.items[i]);
    }
    for (size_t i = 0; i < assigned->count; i++) {
        const assigned_local *each = &assigned->items[i];
        ARENA_PUSH(self->memory, scope.places,
                   each->live_at_head ? local_place(self->activation, each->local) : NULL);
    }
    join_point end = join_point_open(self);
    for (size_t i = count; i-- > 0;) {
        scope.clauses[i].entry = join_point_open(self);
    }
    inst *loop = self->loop;
    self->trying = &scope;
    bool goes_on = run_statements(self, &statement->body);
    self->trying = scope.outer;
    self->loop = loop;
    self->activation->origin.where = statement->where;
    if (goes_on) {
        run_to_end(self, statement, try_else(statement), &end);
    }
    for (size_t i = 0; i < count; i++) {
        run_clause(self, statement, &scope.clauses[i], statement->otherwise.items[i]->body, &end);
    }
    const value **after = join_point_merge(self, &end, assigned->count);
    if (after) {
        restore_locals(self, assigned, after);
    }
    return after != NULL;
}

void run_reraise(typer *self) {
    const handled_error *handled = self->activation->handled;
    if (!handled) {
        refuse(self, "outside `except`, say what to raise, as in `raise ValueError(\"why\")`");
    }
    inst *numbers[SITE_MAX_NUMBERS], *which = handled->values[0]->real;
    for (size_t k = 0; k < SITE_MAX_NUMBERS; k++) {
        numbers[k] = handled->values[1 + k]->real;
    }
    size_t count = handled->clause->failures.count;
    for (size_t i = 0; i < count; i++) {
        failure again = handled->clause->failures.items[i];
        again.numbers = numbers;
        emit_failure(self, i + 1 < count ? ir_with(self->code, OP_EQUAL, which, (int64_t)i) : NULL,
                     again);
        check_limits(self);
    }
}

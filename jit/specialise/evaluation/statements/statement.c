/* Running statements, loops apart. */
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/evaluation/functions.h"
#include "jit/specialise/evaluation/library/tables.h"

static value_list unpack(typer *self, const value *packed, size_t wanted, bool has_star) {
    if (is_streamed(packed)) {
        packed = call_standard(self, "_unpack_items",
                               ARGUMENTS(packed, value_int(self, (int64_t)wanted)));
    }
    packed = iteration_prepare(self, packed);
    inst *length = iteration_length(self, packed);
    if (has_star || ir_is_constant(length)) {
        value_list items = iteration_items(self, packed);
        if (has_star ? items.count + 1 < wanted : items.count != wanted) {
            refuse(self, "cannot unpack %zu values into %zu targets", items.count, wanted);
        }
        return items;
    }
    fail_with(
        self, ir_not(self->code, ir_with(self->code, OP_EQUAL, length, (int64_t)wanted)),
        JIBE_ERROR_VALUE,
        arena_format(self->memory, "cannot unpack " SITE_INT " values into %zu targets", wanted), 1,
        &length);
    value_list items = {0};
    for (size_t i = 0; i < wanted; i++) {
        ARENA_PUSH(self->memory, items,
                   iteration_item(self, packed, ir_index(self->code, (int64_t)i)));
    }
    return items;
}

static void assign_each(typer *self, const expr_list *targets, const value *packed) {
    size_t star = 0;
    while (star < targets->count && targets->items[star]->kind != EXPR_STARRED) {
        star++;
    }
    bool has_star = star < targets->count;
    if (has_star && !has_fixed_length(self, packed)) {
        const value *split =
            call_standard(self, "_unpack_around_star",
                          ARGUMENTS(packed, value_int(self, (int64_t)star),
                                    value_int(self, (int64_t)(targets->count - star - 1))));
        for (size_t i = 0; i < targets->count; i++) {
            assign(self, i == star ? targets->items[i]->left : targets->items[i], split->items[i]);
        }
        return;
    }
    value_list items = unpack(self, packed, targets->count, has_star);
    const value **next = items.items;
    for (size_t i = 0; i < targets->count; i++) {
        const expr *target = targets->items[i];
        if (target->kind == EXPR_STARRED) {
            size_t count = items.count + 1 - targets->count;
            self->activation->origin.where = target->where;
            assign(self, target->left, list_new(self, "rest", count, next));
            next += count;
        } else {
            assign(self, target, *next++);
        }
    }
}

void assign(typer *self, const expr *target, const value *assigned) {
    activation *current = self->activation;
    current->origin.where = target->where;
    if (target->kind == EXPR_NAME) {
        int local = target->local;
        const activation *owner = local_owner(current, &local);
        const type **declared = owner->kernel->options.local_types;
        local_assign(self, target->local,
                     declared && declared[local] ? cast_declared(self, assigned, declared[local])
                                                 : assigned);
    } else if (target->kind == EXPR_SUBSCRIPT) {
        const value *base = evaluate(self, target->left),
                    *index = evaluate_index(self, base, target->right);
        current->origin.where = target->where;
        subscript_write(self, base, index, assigned);
    } else if (target->kind == EXPR_ATTRIBUTE) {
        const value *base = evaluate(self, target->left);
        current->origin.where = target->where;
        attribute_write(self, base, target->text, assigned);
    } else if (target->kind == EXPR_TUPLE || target->kind == EXPR_LIST) {
        assign_each(self, &target->items, assigned);
    } else {
        refuse(self, "%s",
               target->kind == EXPR_REFUSED ? target->text
                                            : "a kernel assigns to names, items and attributes");
    }
}

/* `d[key] += change` looks its key up once. */
static void augment_entry(typer *self, const stmt *statement, const value *dict, const value *key) {
    const value *found = call_special(self, dict, "entry", ARGUMENTS(key));
    const value *old = value_present(self, found->items[2]);
    const expr *right = statement->value;
    const value *change = evaluate(self, right);
    self->activation->origin.where = statement->where;
    const value *result = apply_in_place(self, statement->operation, old, change);
    bool is_undisturbed =
        (right->kind == EXPR_NAME || right->kind == EXPR_INT || right->kind == EXPR_FLOAT) &&
        old->kind == VALUE_SCALAR && change->kind == VALUE_SCALAR;
    if (old->kind != VALUE_ARRAY) {
        call_standard(self, "_update_entry",
                      ARGUMENTS(dict, key, result, found->items[0], found->items[1],
                                value_bool(self, is_undisturbed)));
    }
}

static void run_augment(typer *self, const stmt *statement) {
    const expr *target = statement->targets.items[0];
    bool is_element = target->kind == EXPR_SUBSCRIPT, is_attribute = target->kind == EXPR_ATTRIBUTE;
    const value *base = is_element || is_attribute ? evaluate(self, target->left) : NULL;
    const value *index = is_element ? evaluate_index(self, base, target->right) : NULL;
    self->activation->origin.where = target->where;
    if (is_element && is_dict(base) && !is_fixed_dict(base)) {
        augment_entry(self, statement, base, index);
        return;
    }
    const value *old =
        value_present(self, is_element     ? subscript_read(self, base, index)
                            : is_attribute ? attribute_value(self, base, target->text)
                                           : evaluate(self, target));
    const value *change = evaluate(self, statement->value);
    self->activation->origin.where = statement->where;
    const value *result = apply_in_place(self, statement->operation, old, change);
    if (is_attribute) {
        attribute_write(self, base, target->text, result);
    } else if (!is_element) {
        assign(self, target, result);
    } else if (old->kind != VALUE_ARRAY ||
               (base->kind != VALUE_OBJECT && subscript_copies(index))) {
        subscript_write(self, base, index, result);
    }
}

static void run_delete(typer *self, const expr *target) {
    if (target->kind == EXPR_NAME) {
        evaluate_optional(self, target);
        local_assign(self, target->local, &value_unbound);
        return;
    }
    const value *base = evaluate(self, target->left);
    const value *index = target->right ? evaluate_index(self, base, target->right) : NULL;
    self->activation->origin.where = target->where;
    if (!index) {
        refuse(self, "an attribute cannot be deleted in a kernel; assign None to it");
    }
    if (!call_special(self, list_in_memory(self, base), "delitem", ARGUMENTS(index))) {
        refuse(self, "cannot delete an item of %s", value_describe(self, base));
    }
}

typedef struct if_run {
    const stmt *statement;
    const value **before;
} if_run;

static const value **run_if_arm(typer *self, bool taken, void *context) {
    const if_run *run = context;
    const stmt *statement = run->statement;
    restore_locals(self, &statement->assigned, run->before);
    bool goes_on = run_statements(self, taken ? &statement->body : &statement->otherwise);
    self->activation->origin.where = statement->where;
    return goes_on ? live_locals(self, &statement->assigned, false) : NULL;
}

static bool run_if(typer *self, const stmt *statement) {
    inst *condition = statement->first_yield && is_resuming(self)
                          ? resuming_test(self, statement)
                          : evaluate_condition(self, statement->value);
    if_run run = {statement, save_locals(self, &statement->assigned)};
    const value **after = branch(self, condition, statement->assigned.count, run_if_arm, &run);
    if (after) {
        restore_locals(self, &statement->assigned, after);
    }
    return after != NULL;
}

void run_return(typer *self, const value *result) {
    activation *current = self->activation;
    if (current->finally) {
        finally_enter(self, result);
        return;
    }
    if (current->declared_result) {
        result = cast_declared(self, result, current->declared_result);
    }
    join_point_enter(self, &current->returns, closure_returning(self, result), true);
}

bool run_statement(typer *self, const stmt *statement) {
    const loop_exits *loop = self->activation->loop;
    self->activation->origin.where = statement->where;
    if (self->options->line_tables) {
        self->code->origin = &site_here(self, JIBE_ERROR_INTERNAL, NULL)->origin;
    }
    check_limits(self);
    switch (statement->kind) {
    case STMT_EXPRESSION: evaluate_optional(self, statement->value); return true;
    case STMT_ASSIGN: {
        const value *assigned = evaluate_optional(self, statement->value);
        for (size_t i = 0; i < statement->targets.count; i++) {
            assign(self, statement->targets.items[i], assigned);
        }
        return true;
    }
    case STMT_AUGMENT: run_augment(self, statement); return true;
    case STMT_IF: return run_if(self, with_cells(self, statement));
    case STMT_WHILE:
    case STMT_FOR: return run_loop(self, statement);
    case STMT_BREAK:
        join_point_enter(self, loop->breaks, live_locals(self, loop->assigned, false), true);
        return false;
    case STMT_CONTINUE:
        join_point_enter(self, loop->continues, live_locals(self, loop->assigned, true), true);
        return false;
    case STMT_RETURN: run_return(self, evaluate_optional(self, statement->value)); return false;
    case STMT_TRY: return run_try(self, with_cells(self, statement));
    case STMT_FINALLY: return run_finally(self, with_cells(self, statement));
    case STMT_DELETE: run_delete(self, statement->targets.items[0]); return true;
    case STMT_YIELD: return run_yield(self, statement);
    case STMT_RERAISE: run_reraise(self); return false;
    case STMT_ASSERT: return run_assert(self, statement);
    default: run_raise(self, statement); return false;
    }
}

static void run_each(typer *self, void *context) {
    const stmt_list *statements = context;
    if (is_resuming(self)) {
        run_resuming(self, statements);
        return;
    }
    for (size_t i = 0; i < statements->count; i++) {
        if (!run_statement(self, statements->items[i])) {
            dead_end(self);
        }
    }
}

bool run_statements(typer *self, const stmt_list *statements) {
    const origin *outer = self->code->origin;
    bool goes_on = reaches_end(self, run_each, (void *)statements);
    self->code->origin = outer;
    return goes_on;
}

/* Definite assignment for `__init__`. An attribute that it assigns before anything can read it
 * needs no flag to say that it has a value. The scan stops where the instance may escape. */
#include "jit/specialise/evaluation/classes/description.h"

#include <string.h>

typedef struct scan {
    typer *self;
    const user_class *class;
    const kernel *method;
} scan;

static bool is_instance(const expr *node) {
    return node->kind == EXPR_NAME && node->local == 0;
}

/* The column that `self.name` stands for, or -1. */
static int column_named(const scan *state, const expr *node) {
    if (node->kind != EXPR_ATTRIBUTE || !is_instance(node->left)) {
        return -1;
    }
    const member *found = class_find(state->self, state->class, state->class, node->text);
    return found && found->kind == MEMBER_PROPERTY ? -1 : class_attribute(state->class, node->text);
}

static bool may_call_super(const scan *state, const expr *call) {
    for (size_t i = 0; i < call->items.count; i++) {
        if (call->items.items[i]->kind != EXPR_STARRED) {
            return false;
        }
    }
    const expr *called = call->left;
    if (called->kind != EXPR_NAME || called->local != NOT_LOCAL) {
        return true;
    }
    const value *found = global_if_any(state->self, state->method->unit, called->text);
    return !found || (found->kind == VALUE_LIBRARY ? strcmp(found->text, "builtins.super") == 0
                                                   : found->kind == VALUE_METHOD);
}

/* Whether evaluating it does no more with the instance than read what has been assigned. */
static bool is_harmless(const scan *state, const expr *node, const bool *assigned) {
    if (!node) {
        return true;
    }
    int column = column_named(state, node);
    if (column >= 0) {
        return assigned[column];
    }
    /* `super()` finds the instance by itself, under whatever name it is called. */
    bool is_super = node->kind == EXPR_CALL && may_call_super(state, node);
    bool harmless = !is_instance(node) && !is_super &&
                    !(node->function && state->method->sharing.items[0].is_captured);
    for (size_t i = 0; harmless && i < node->items.count; i++) {
        harmless = is_harmless(state, node->items.items[i], assigned);
    }
    return harmless && is_harmless(state, node->left, assigned) &&
           is_harmless(state, node->right, assigned) &&
           is_harmless(state, node->condition, assigned);
}

static bool scan_target(const scan *state, const expr *target, bool *assigned) {
    int column = column_named(state, target);
    if (column >= 0) {
        assigned[column] = true;
        return true;
    }
    if (target->kind != EXPR_TUPLE && target->kind != EXPR_LIST) {
        return is_harmless(state, target, assigned);
    }
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < target->items.count; i++) {
        goes_on = scan_target(state, target->items.items[i], assigned);
    }
    return goes_on;
}

static bool *copy_of(const scan *state, const bool *assigned) {
    size_t count = state->class->attributes.count;
    return memcpy(ARENA_ARRAY(state->self->memory, bool, count + 1), assigned, count);
}

static bool scan_block(const scan *state, stmt_list block, bool *assigned);

static bool scan_statement(const scan *state, const stmt *statement, bool *assigned) {
    if (statement->kind == STMT_RETURN || !is_harmless(state, statement->value, assigned) ||
        !is_harmless(state, statement->message, assigned)) {
        return false;
    }
    for (size_t i = 0; i < statement->targets.count; i++) {
        const expr *target = statement->targets.items[i];
        if (statement->kind == STMT_ASSIGN ? !scan_target(state, target, assigned)
                                           : !is_harmless(state, target, assigned)) {
            return false;
        }
    }
    if (!statement->body.count && !statement->otherwise.count) {
        return true;
    }
    bool *first = copy_of(state, assigned), *second = copy_of(state, assigned);
    if (!scan_block(state, statement->body, first) ||
        !scan_block(state, statement->otherwise, second)) {
        return false;
    }
    for (size_t i = 0; statement->kind == STMT_IF && i < state->class->attributes.count; i++) {
        assigned[i] = first[i] && second[i];
    }
    return true;
}

static bool scan_block(const scan *state, stmt_list block, bool *assigned) {
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < block.count; i++) {
        goes_on = scan_statement(state, block.items[i], assigned);
    }
    return goes_on;
}

void find_surely_assigned(typer *self, const user_class *class, const kernel *method,
                          bool *assigned) {
    if (method->parameters.count && method->parameters.items[0].kind < JIBE_REST &&
        !method->yield_count && !method->options.vectorize) {
        (void)scan_block(&(scan){self, class, method}, method->body, assigned);
    }
}

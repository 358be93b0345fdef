/* Deciding which names are a kernel's locals: as in Python, those that it assigns anywhere. */
#include "jit/kernel/draft.h"
#include "jit/support/name_map.h"

#include <string.h>

typedef struct resolver {
    jibe_builder *builder;
    arena *scratch;
    kernel *resolved;
    name_map *indices; /* of int */
} resolver;

static void declare(resolver *scope, const char *name, location where) {
    if (name_map_find(scope->indices, name)) {
        return;
    }
    if (scope->resolved->locals.count == JIBE_MAX_LOCALS) {
        draft_fail(scope->builder, JIBE_ERROR_SYNTAX, where, "more than %d local variables",
                   JIBE_MAX_LOCALS);
    }
    int *index = ARENA_NEW(scope->scratch, int);
    *index = (int)scope->resolved->locals.count;
    name_map_add(scope->scratch, &scope->indices, name, index);
    ARENA_PUSH(scope->builder->memory, scope->resolved->locals, name);
}

static void declare_target(void *scope, const expr *name) {
    declare(scope, name->text, name->where);
}

static void visit_target(const expr *target, void (*visit)(void *, const expr *), void *context) {
    if (target->kind == EXPR_NAME) {
        visit(context, target);
    } else if (target->kind == EXPR_STARRED) {
        visit_target(target->left, visit, context);
    } else if (target->kind == EXPR_TUPLE || target->kind == EXPR_LIST) {
        for (size_t i = 0; i < target->items.count; i++) {
            visit_target(target->items.items[i], visit, context);
        }
    }
}

void draft_visit_assigned(const stmt *statement, void (*visit)(void *context, const expr *name),
                          void *context) {
    for (size_t i = 0; i < statement->targets.count; i++) {
        visit_target(statement->targets.items[i], visit, context);
    }
    for (size_t i = 0; i < statement->body.count; i++) {
        draft_visit_assigned(statement->body.items[i], visit, context);
    }
    for (size_t i = 0; i < statement->otherwise.count; i++) {
        draft_visit_assigned(statement->otherwise.items[i], visit, context);
    }
}

/* Gives a node that only this place in the tree points to, since a builder's client may use one
 * expression in many places, and a name's meaning depends on the place. */
static expr *unshared(resolver *scope, const expr *node) {
    if (!draft_of(node)->shared) {
        return &draft_of(node)->node;
    }
    arena *memory = scope->builder->memory;
    draft_expr *copy = ARENA_NEW(memory, draft_expr);
    *copy = *draft_of(node);
    if (node->items.count > 0) {
        const expr **items = ARENA_ARRAY(memory, const expr *, node->items.count);
        memcpy((void *)items, (const void *)node->items.items, node->items.count * sizeof(expr *));
        copy->node.items.items = items;
    }
    return &copy->node;
}

static void resolve_expr(resolver *scope, const expr **place, bool parent_shared) {
    if (!*place) {
        return;
    }
    draft_of(*place)->shared |= parent_shared;
    bool shared = draft_of(*place)->shared;
    expr *node = unshared(scope, *place);
    *place = node;
    if (node->kind == EXPR_NAME) {
        const int *index = name_map_find(scope->indices, node->text);
        node->local = index ? *index : NOT_LOCAL;
    }
    resolve_expr(scope, &node->left, shared);
    resolve_expr(scope, &node->right, shared);
    resolve_expr(scope, &node->condition, shared);
    for (size_t i = 0; i < node->items.count; i++) {
        resolve_expr(scope, &node->items.items[i], shared);
    }
}

static void resolve_block(resolver *scope, stmt_list block) {
    for (size_t i = 0; i < block.count; i++) {
        stmt *statement = block.items[i];
        for (size_t k = 0; k < statement->targets.count; k++) {
            resolve_expr(scope, &statement->targets.items[k], false);
        }
        resolve_expr(scope, &statement->value, false);
        resolve_expr(scope, &statement->message, false);
        resolve_block(scope, statement->body);
        resolve_block(scope, statement->otherwise);
    }
}

void draft_resolve_locals(jibe_builder *builder, arena *scratch, kernel *resolved) {
    resolver scope = {builder, scratch, resolved, NULL};
    for (size_t i = 0; i < resolved->parameters.count; i++) {
        declare(&scope, resolved->parameters.items[i].name, resolved->where);
    }
    draft_visit_assigned(&(stmt){.body = resolved->body}, declare_target, &scope);
    resolve_block(&scope, resolved->body);
}

/* Deciding which names are a kernel's locals: as in Python, those that it assigns anywhere.
 * A variable that a nested function takes from those around it is a local of each on the way. */
#include "jit/kernel/draft.h"
#include "jit/support/name_map.h"

#include <string.h>

typedef struct resolver {
    jibe_builder *builder;
    arena *scratch;
    kernel *resolved;
    name_map *indices; /* of int */
    struct resolver *enclosing;
} resolver;

static int declare(resolver *scope, const char *name, location where, int outer) {
    const int *known = name_map_find(scope->indices, name);
    if (known) {
        return *known;
    }
    if (scope->resolved->locals.count == JIBE_MAX_LOCALS) {
        draft_fail(scope->builder, JIBE_ERROR_SYNTAX, where, "more than %d local variables",
                   JIBE_MAX_LOCALS);
    }
    int *index = ARENA_NEW(scope->scratch, int);
    *index = (int)scope->resolved->locals.count;
    name_map_add(scope->scratch, &scope->indices, name, index);
    ARENA_PUSH(scope->builder->memory, scope->resolved->locals, name);
    ARENA_PUSH(scope->builder->memory, scope->resolved->sharing,
               (local_sharing){.outer = outer, .is_captured = outer != NOT_LOCAL});
    return *index;
}

/* The local that a name stands for, which this may capture from the functions around. */
static int look_up(resolver *scope, const expr *name) {
    const int *index = name_map_find(scope->indices, name->text);
    if (index) {
        return *index;
    }
    int outer = scope->enclosing ? look_up(scope->enclosing, name) : NOT_LOCAL;
    if (outer == NOT_LOCAL) {
        return NOT_LOCAL;
    }
    draft_use_nodes(scope->builder, 1);
    scope->enclosing->resolved->sharing.items[outer].is_captured = true;
    return declare(scope, name->text, name->where, outer);
}

/* False if no function around has such a variable. */
static bool declare_nonlocal(resolver *scope, const expr *name) {
    int local = look_up(scope, name);
    for (const resolver *owner = scope; owner && local != NOT_LOCAL; owner = owner->enclosing) {
        local_sharing *sharing = &owner->resolved->sharing.items[local];
        if (sharing->outer == NOT_LOCAL) {
            sharing->is_rebound = true;
            return true;
        }
        local = sharing->outer;
    }
    return false;
}

static void declare_target(void *scope, const expr *name) {
    declare(scope, name->text, name->where, NOT_LOCAL);
}

void expr_visit_assigned(const expr *node, void (*visit)(void *context, const expr *name),
                         void *context) {
    if (!node || !node->assigns) {
        return;
    }
    if (node->kind == EXPR_NAMED) {
        visit(context, node->left);
    }
    for (size_t i = 0; node->kind == EXPR_COMPREHENSION && i < node->function->nonlocals.count;
         i++) {
        visit(context, node->function->nonlocals.items[i]);
    }
    expr_visit_assigned(node->left, visit, context);
    expr_visit_assigned(node->right, visit, context);
    expr_visit_assigned(node->condition, visit, context);
    for (size_t i = 0; i < node->items.count; i++) {
        expr_visit_assigned(node->items.items[i], visit, context);
    }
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
        expr_visit_assigned(statement->targets.items[i], visit, context);
    }
    expr_visit_assigned(statement->value, visit, context);
    expr_visit_assigned(statement->message, visit, context);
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

static void resolve_function(resolver *scope, expr *node, bool shared);

static void resolve_expr(resolver *scope, const expr **place, bool parent_shared) {
    if (!*place) {
        return;
    }
    draft_of(*place)->shared |= parent_shared;
    bool shared = draft_of(*place)->shared;
    expr *node = unshared(scope, *place);
    *place = node;
    if (node->kind == EXPR_NAME) {
        node->local = look_up(scope, node);
    } else if (node->function) {
        resolve_function(scope, node, shared);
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

/* Returns a `nonlocal` name that no function around has, or NULL. */
static const expr *resolve_kernel(resolver *scope) {
    static _Atomic uint64_t functions_made;
    kernel *resolved = scope->resolved;
    resolved->serial = ++functions_made;
    resolved->enclosing = scope->enclosing ? scope->enclosing->resolved : NULL;
    for (size_t i = 0; i < resolved->parameters.count; i++) {
        declare(scope, resolved->parameters.items[i].name, resolved->where, NOT_LOCAL);
    }
    for (size_t i = 0; i < resolved->nonlocals.count; i++) {
        if (!declare_nonlocal(scope, resolved->nonlocals.items[i])) {
            return resolved->nonlocals.items[i];
        }
    }
    draft_visit_assigned(&(stmt){.body = resolved->body}, declare_target, scope);
    resolve_block(scope, resolved->body);
    return NULL;
}

static void share(const expr *node) {
    if (node) {
        draft_of(node)->shared = true;
    }
}

static expr_list shared_copy(arena *memory, expr_list original) {
    expr_list copy = {0};
    for (size_t i = 0; i < original.count; i++) {
        share(original.items[i]);
        ARENA_PUSH(memory, copy, original.items[i]);
    }
    return copy;
}

static stmt_list copy_block(arena *memory, stmt_list original) {
    stmt_list block = {0};
    for (size_t i = 0; i < original.count; i++) {
        stmt *copy = ARENA_NEW(memory, stmt);
        *copy = *original.items[i];
        share(copy->value);
        share(copy->message);
        copy->targets = shared_copy(memory, copy->targets);
        copy->body = copy_block(memory, copy->body);
        copy->otherwise = copy_block(memory, copy->otherwise);
        ARENA_PUSH(memory, block, copy);
    }
    return block;
}

static kernel *copy_function(arena *memory, const kernel *original) {
    kernel *copy = ARENA_NEW(memory, kernel);
    *copy = *original;
    copy->body = copy_block(memory, original->body);
    return copy;
}

static void resolve_function(resolver *scope, expr *node, bool shared) {
    jibe_builder *builder = scope->builder;
    kernel *nested =
        shared ? copy_function(builder->memory, node->function) : (kernel *)node->function;
    node->function = nested;
    ARENA_PUSH(builder->memory, builder->nested, nested);
    const expr *unknown = resolve_kernel(
        &(resolver){builder, scope->scratch, nested, .enclosing = scope->resolved ? scope : NULL});
    if (unknown) {
        nested->body = (stmt_list){0};
        nested->nonlocals.count = 0;
        *node =
            (expr){EXPR_REFUSED, unknown->where, .text = OUTER_NAME_REFUSAL, .local = NOT_LOCAL};
    }
}

void draft_resolve_top_level(jibe_builder *builder, arena *scratch, const expr **place) {
    if (*place && draft_of(*place)->holds_function) {
        resolve_expr(&(resolver){.builder = builder, .scratch = scratch}, place, false);
    }
}

void draft_resolve_locals(jibe_builder *builder, arena *scratch, kernel *resolved) {
    for (size_t i = 0; i < resolved->parameters.count; i++) {
        draft_resolve_top_level(builder, scratch, &resolved->parameters.items[i].default_value);
    }
    resolve_kernel(&(resolver){.builder = builder, .scratch = scratch, .resolved = resolved});
}

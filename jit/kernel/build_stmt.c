/* The builder's statements and blocks. */
#include "jit/kernel/draft.h"

static open_block *innermost(jibe_builder *builder) {
    draft_open_kernel(builder);
    return &builder->blocks[builder->depth];
}

static size_t size_of(const expr *node) {
    return node ? draft_of(node)->size : 0;
}

void draft_push_block(jibe_builder *builder, open_block opened) {
    if (builder->depth == JIBE_MAX_BLOCK_DEPTH) {
        draft_fail(
            builder, JIBE_ERROR_SYNTAX, builder->where,
            "blocks are more than %d deep, counting each `elif`; move some to another kernel",
            JIBE_MAX_BLOCK_DEPTH);
    }
    builder->blocks[++builder->depth] = opened;
}

static void note_yield(jibe_builder *builder, stmt *added) {
    kernel *generator = builder->open->made;
    int number = added->first_yield = added->last_yield = ++generator->yield_count;
    for (const open_block *around = innermost(builder); around->owner; around--) {
        stmt *owner = around->owner;
        if (!owner->first_yield) {
            owner->first_yield = number;
            owner->yielding_loop = owner->kind == STMT_FOR ? generator->yielding_loops++ : 0;
        }
        owner->last_yield = number;
    }
}

void draft_append(jibe_builder *builder, const stmt *wanted) {
    stmt_list *statements = innermost(builder)->statements;
    draft_verify_stmt(builder, wanted);
    if (wanted->kind == STMT_EXPRESSION &&
        (wanted->value->kind == EXPR_STRING || wanted->value->kind == EXPR_ELLIPSIS)) {
        return;
    }

    stmt *added = ARENA_NEW(builder->memory, stmt);
    *added = *wanted;
    added->where = builder->where;
    added->targets = (expr_list){0};
    size_t size = 1 + size_of(wanted->value) + size_of(wanted->message);
    for (size_t i = 0; i < wanted->targets.count; i++) {
        ARENA_PUSH(builder->memory, added->targets, wanted->targets.items[i]);
        size += size_of(wanted->targets.items[i]);
    }
    draft_use_nodes(builder, size);
    builder->open->made->node_count += size;
    ARENA_PUSH(builder->memory, *statements, added);
    if (added->kind == STMT_YIELD) {
        note_yield(builder, added);
    }
    bool is_loop = added->kind == STMT_WHILE || added->kind == STMT_FOR;
    if (is_loop || added->kind == STMT_IF || added->kind == STMT_TRY) {
        bool in_loop = is_loop || innermost(builder)->in_loop;
        draft_push_block(builder, (open_block){added, &added->body, in_loop, false});
    }
}

static void append(jibe_builder *builder, void *wanted) {
    draft_append(builder, wanted);
}

static void add_stmt(jibe_builder *builder, stmt wanted) {
    draft_run(builder, append, &wanted);
}

void jibe_build_expression(jibe_builder *builder, jibe_expr *value) {
    add_stmt(builder, (stmt){STMT_EXPRESSION, .value = value});
}

void jibe_build_assign(jibe_builder *builder, jibe_expr *target, jibe_expr *value) {
    jibe_build_assign_each(builder, &target, 1, value);
}

void jibe_build_assign_each(jibe_builder *builder, jibe_expr *const *targets, size_t count,
                            jibe_expr *value) {
    add_stmt(builder,
             (stmt){STMT_ASSIGN, .targets = {(const expr **)targets, count}, .value = value});
}

void jibe_build_augment(jibe_builder *builder, jibe_expr *target, jibe_operator operation,
                        jibe_expr *value) {
    add_stmt(builder, (stmt){STMT_AUGMENT, .operation = operation,
                             .targets = {(const expr *[]){target}, 1}, .value = value});
}

static void add_deletions(jibe_builder *builder, void *argument) {
    const expr *target = argument;
    if (!target || (target->kind != EXPR_TUPLE && target->kind != EXPR_LIST)) {
        draft_append(builder, &(stmt){STMT_DELETE, .targets = {&target, 1}});
        return;
    }
    draft_verify_value(builder, target);
    for (size_t i = 0; i < target->items.count; i++) {
        add_deletions(builder, (void *)target->items.items[i]);
    }
}

void jibe_build_delete(jibe_builder *builder, jibe_expr *target) {
    draft_run(builder, add_deletions, target);
}

void jibe_build_break(jibe_builder *builder) {
    add_stmt(builder, (stmt){.kind = STMT_BREAK});
}

void jibe_build_continue(jibe_builder *builder) {
    add_stmt(builder, (stmt){.kind = STMT_CONTINUE});
}

void jibe_build_return(jibe_builder *builder, jibe_expr *value) {
    add_stmt(builder, (stmt){STMT_RETURN, .value = value ? value : jibe_expr_none(builder)});
}

void jibe_build_yield(jibe_builder *builder, jibe_expr *value) {
    add_stmt(builder, (stmt){STMT_YIELD, .value = value ? value : jibe_expr_none(builder)});
}

void jibe_build_yield_from(jibe_builder *builder, jibe_expr *iterable) {
    jibe_expr *item = jibe_expr_name(builder, "_jibe_item");
    jibe_build_for(builder, item, iterable);
    jibe_build_yield(builder, item);
    jibe_build_end(builder);
}

void jibe_build_assert(jibe_builder *builder, jibe_expr *condition, jibe_expr *message) {
    add_stmt(builder, (stmt){STMT_ASSERT, .value = condition, .message = message});
}

void jibe_build_raise(jibe_builder *builder, jibe_expr *exception) {
    add_stmt(builder, (stmt){STMT_RAISE, .value = exception});
}

void jibe_build_reraise(jibe_builder *builder) {
    add_stmt(builder, (stmt){.kind = STMT_RERAISE});
}

void jibe_build_try(jibe_builder *builder) {
    add_stmt(builder, (stmt){.kind = STMT_TRY});
}

static void open_except(jibe_builder *builder, void *wanted) {
    open_block *block = innermost(builder);
    if (!block->owner || block->owner->kind != STMT_TRY ||
        block->statements == &block->owner->otherwise) {
        draft_misuse(builder, "`except` needs an open `try` that has no `else` yet");
    }
    stmt_list *clauses = block->statements = &block->owner->otherwise;
    if (clauses->count > 0 && !clauses->items[clauses->count - 1]->value) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, builder->where,
                   "an `except` with no class must be the last");
    }
    if (clauses->count == JIBE_MAX_BLOCK_DEPTH) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, builder->where, "more than %d `except` clauses",
                   JIBE_MAX_BLOCK_DEPTH);
    }
    draft_append(builder, wanted);
    block->statements = &clauses->items[clauses->count - 1]->body;
}

void jibe_build_except(jibe_builder *builder, jibe_expr *classes) {
    draft_run(builder, open_except, &(stmt){STMT_EXCEPT, .value = classes});
}

void jibe_build_except_as(jibe_builder *builder, jibe_expr *classes, const char *name) {
    const expr *target = jibe_expr_name(builder, name);
    draft_run(builder, open_except,
              &(stmt){STMT_EXCEPT, .targets = {&target, 1}, .value = classes});
}

static void open_finally(jibe_builder *builder, void *unused) {
    (void)unused;
    open_block *block = innermost(builder);
    stmt *owner = block->owner;
    if (!owner || owner->kind != STMT_TRY) {
        draft_misuse(builder, "`finally` needs an open `try` that has none yet");
    }
    if (owner->otherwise.count > 0) {
        stmt *inner = ARENA_NEW(builder->memory, stmt);
        *inner = *owner;
        owner->body = owner->otherwise = (stmt_list){0};
        ARENA_PUSH(builder->memory, owner->body, inner);
    }
    owner->kind = STMT_FINALLY;
    block->statements = &owner->otherwise;
}

void jibe_build_finally(jibe_builder *builder) {
    draft_run(builder, open_finally, NULL);
}

static void require_clause(jibe_builder *builder) {
    const stmt *owner = innermost(builder)->owner;
    if (owner && owner->kind == STMT_TRY && owner->otherwise.count == 0) {
        draft_misuse(builder, "a `try` needs an `except` or a `finally`");
    }
}

static void replace_block(jibe_builder *builder, void *refusal) {
    stmt *owner = innermost(builder)->owner;
    *owner = (stmt){STMT_EXPRESSION, owner->where, .value = refusal};
    builder->depth--;
}

void draft_refuse_block(jibe_builder *builder, jibe_expr *refusal) {
    draft_run(builder, replace_block, refusal);
}

void jibe_build_if(jibe_builder *builder, jibe_expr *condition) {
    add_stmt(builder, (stmt){STMT_IF, .value = condition});
}

void jibe_build_while(jibe_builder *builder, jibe_expr *condition) {
    add_stmt(builder, (stmt){STMT_WHILE, .value = condition});
}

void jibe_build_for(jibe_builder *builder, jibe_expr *target, jibe_expr *iterable) {
    add_stmt(builder,
             (stmt){STMT_FOR, .targets = {(const expr *[]){target}, 1}, .value = iterable});
}

static void open_else(jibe_builder *builder, void *unused) {
    (void)unused;
    open_block *block = innermost(builder);
    if (!block->owner || block->statements == &block->owner->otherwise) {
        draft_misuse(builder, "`else` needs an open `if` or loop that has none yet");
    }
    require_clause(builder);
    block->statements = &block->owner->otherwise;
    block->in_loop = builder->blocks[builder->depth - 1].in_loop;
}

static void open_elif(jibe_builder *builder, void *condition) {
    const stmt *owner = innermost(builder)->owner;
    if (!owner || owner->kind != STMT_IF) {
        draft_misuse(builder, "`elif` needs an open `if`");
    }
    open_else(builder, NULL);
    append(builder, &(stmt){STMT_IF, .value = condition});
    innermost(builder)->is_elif = true;
}

static void close_block(jibe_builder *builder, void *unused) {
    (void)unused;
    while (innermost(builder)->is_elif) {
        builder->depth--;
    }
    require_clause(builder);
    if (innermost(builder)->owner) {
        builder->depth--;
    } else if (builder->depth > 0) {
        draft_close_def(builder);
    } else {
        builder->open->made->declares_only = builder->open->made->body.count == 0;
        builder->open = NULL;
    }
}

void jibe_build_elif(jibe_builder *builder, jibe_expr *condition) {
    draft_run(builder, open_elif, condition);
}

void jibe_build_else(jibe_builder *builder) {
    draft_run(builder, open_else, NULL);
}

void jibe_build_end(jibe_builder *builder) {
    draft_run(builder, close_block, NULL);
}

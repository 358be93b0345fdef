/* The builder's lambdas and nested functions. Each is built like a kernel, in a block of the
 * function around it, and then becomes an expression. */
#include "jit/kernel/draft.h"

#include <string.h>

void draft_open_function(jibe_builder *builder, const char *name) {
    kernel *made = ARENA_NEW(builder->memory, kernel);
    *made = (kernel){.unit = builder->made, .name = name, .where = builder->where};
    draft_push_block(builder, (open_block){.statements = &made->body});
    draft_kernel *draft = ARENA_NEW(builder->memory, draft_kernel);
    *draft = (draft_kernel){.made = made, .enclosing = builder->open};
    builder->open = draft;
}

/* The parser's refusals of a whole function come as decorators. */
static const char *refusal_of(jibe_builder *builder, const draft_kernel *draft) {
    for (size_t i = 0; i < draft->decorators.count; i++) {
        if (draft->decorators.items[i]->kind == EXPR_REFUSED) {
            builder->where = draft->decorators.items[i]->where;
            return draft->decorators.items[i]->text;
        }
    }
    return draft->decorators.count || draft->options.count || draft->made->overload_of
               ? "a nested function takes no decorators, as it is compiled with the kernel around "
                 "it; leave them out, or move it to the top level"
               : NULL;
}

static jibe_expr *close_function(jibe_builder *builder) {
    const draft_kernel *draft = builder->open;
    builder->open = draft->enclosing;
    builder->depth--;
    builder->where = draft->made->where;
    const char *refusal = refusal_of(builder, draft);
    if (refusal) {
        return draft_add_expr(builder, &(expr){EXPR_REFUSED, .text = refusal});
    }
    expr_list defaults = {0};
    for (size_t i = 0; i < draft->made->parameters.count; i++) {
        if (draft->made->parameters.items[i].default_value) {
            ARENA_PUSH(builder->memory, defaults, draft->made->parameters.items[i].default_value);
        }
    }
    return draft_add_expr(builder,
                          &(expr){EXPR_FUNCTION, .function = draft->made, .items = defaults});
}

void draft_close_def(jibe_builder *builder) {
    location where = builder->where;
    const char *name = builder->open->made->name;
    const expr *closed = close_function(builder);
    const expr *target = draft_add_expr(builder, &(expr){EXPR_NAME, .text = name});
    draft_append(builder, &(stmt){STMT_ASSIGN, .targets = {&target, 1}, .value = closed});
    builder->where = where;
}

static void open_lambda(jibe_builder *builder, void *unused) {
    (void)unused;
    draft_open_function(builder, "<lambda>");
    builder->open->made->is_lambda = true;
}

void draft_begin_lambda(jibe_builder *builder) {
    draft_run(builder, open_lambda, NULL);
}

/* Takes the body, and leaves the lambda in its place. */
static void close_lambda(jibe_builder *builder, void *argument) {
    jibe_expr **place = (jibe_expr **)argument;
    draft_append(builder, &(stmt){STMT_RETURN, .value = *place});
    *place = close_function(builder);
}

jibe_expr *draft_end_lambda(jibe_builder *builder, jibe_expr *body) {
    return draft_run(builder, close_lambda, (void *)&body) ? body : NULL;
}

static void add_lambda_parameters(jibe_builder *builder, void *argument) {
    const expr_list *written = argument;
    if (written->count > 0 && !written->items) {
        draft_misuse(builder, "a list of expressions is NULL");
    }
    jibe_parameter_kind kind = JIBE_POSITIONAL_OR_KEYWORD;
    for (size_t i = 0; i < written->count && !builder->error; i++) {
        const expr *each = written->items[i];
        bool is_rest = each && each->kind == EXPR_STARRED;
        const expr *name = is_rest ? each->left : each;
        if (!name || (name->kind != EXPR_NAME && name->kind != EXPR_KEYWORD)) {
            draft_misuse(builder, "a lambda's parameter is a name, a keyword or a starred name");
        }
        jibe_build_parameter_with(builder, name->text, is_rest ? JIBE_REST : kind, NULL,
                                  (jibe_expr *)name->left);
        kind = is_rest ? JIBE_KEYWORD_ONLY : kind;
    }
    jibe_error *error = builder->error;
    if (error) {
        builder->error = NULL; /* draft_run puts it back */
        arena_throw(builder->memory, error);
    }
}

jibe_expr *jibe_expr_lambda(jibe_builder *builder, jibe_expr *const *parameters, size_t count,
                            jibe_expr *body) {
    draft_begin_lambda(builder);
    draft_run(builder, add_lambda_parameters, &(expr_list){(const expr **)parameters, count});
    return draft_end_lambda(builder, body);
}

static void add_nonlocal(jibe_builder *builder, void *written) {
    draft_kernel *open = draft_open_kernel(builder);
    if (!open->enclosing) {
        const expr *refusal =
            draft_add_expr(builder, &(expr){EXPR_REFUSED, .text = OUTER_NAME_REFUSAL});
        ARENA_PUSH(builder->memory, open->decorators, refusal);
        return;
    }
    const expr *name = draft_add_expr(builder, &(expr){EXPR_NAME, .text = written});
    for (size_t i = 0; i < open->made->parameters.count; i++) {
        if (strcmp(open->made->parameters.items[i].name, name->text) == 0) {
            draft_fail(builder, JIBE_ERROR_SYNTAX, name->where,
                       "'%s' is a parameter, so it cannot be `nonlocal`", name->text);
        }
    }
    ARENA_PUSH(builder->memory, open->made->nonlocals, name);
}

void jibe_build_nonlocal(jibe_builder *builder, const char *name) {
    draft_run(builder, add_nonlocal, (void *)name);
}

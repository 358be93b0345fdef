/* The builder's lambdas, comprehensions and nested functions. Each is built like a kernel, in a
 * block of the function around it, and then becomes an expression. */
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

typedef struct comprehension {
    jibe_comprehension_kind kind;
    const expr *element;
    const jibe_clause *clauses;
    size_t count;
    jibe_expr *made;
} comprehension;

static void bind_outward(void *context, const expr *name) {
    jibe_builder *builder = context;
    ARENA_PUSH(builder->memory, builder->open->made->nonlocals, name);
}

static void check_not_outward(void *context, const expr *name) {
    jibe_builder *builder = context;
    const expr_list *outward = &builder->open->made->nonlocals;
    draft_use_nodes(builder, outward->count);
    for (size_t i = 0; i < outward->count; i++) {
        if (strcmp(outward->items[i]->text, name->text) == 0) {
            draft_fail(builder, JIBE_ERROR_SYNTAX, outward->items[i]->where,
                       "`:=` cannot assign '%s', which this comprehension loops over", name->text);
        }
    }
}

/* It is a generator that takes its first iterable as an argument, so only that is evaluated
 * outside.
 */
static void add_comprehension(jibe_builder *builder, void *argument) {
    static const char *const names[] = {"<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>"};
    comprehension *wanted = argument;
    if ((unsigned)wanted->kind > JIBE_DICT_COMPREHENSION || wanted->count == 0 ||
        !wanted->clauses || !wanted->clauses[0].target) {
        draft_misuse(builder, "a comprehension needs a known kind, and a first clause that loops");
    }
    draft_open_function(builder, names[wanted->kind]);
    kernel *made = builder->open->made;
    made->is_comprehension = true;
    made->makes = wanted->kind;
    const expr *source = draft_add_expr(builder, &(expr){EXPR_NAME, .text = "_jibe_iterable"});
    ARENA_PUSH(builder->memory, made->parameters, (parameter){.name = source->text});
    int depth = builder->depth;
    for (size_t i = 0; i < wanted->count; i++) {
        const expr *target = wanted->clauses[i].target;
        const expr *value = i == 0 ? source : wanted->clauses[i].value;
        draft_append(builder, &(stmt){target ? STMT_FOR : STMT_IF,
                                      .targets = {&target, target != NULL}, .value = value});
        expr_visit_assigned(value, bind_outward, builder);
    }
    draft_append(builder, &(stmt){STMT_YIELD, .value = wanted->element});
    expr_visit_assigned(wanted->element, bind_outward, builder);
    if (wanted->kind == JIBE_DICT_COMPREHENSION) {
        draft_verify_pair(builder, wanted->element);
    }
    for (const stmt *each = made->body.items[0]; each->body.count; each = each->body.items[0]) {
        draft_visit_assigned(&(stmt){.targets = each->targets}, check_not_outward, builder);
    }
    builder->open = builder->open->enclosing;
    builder->depth = depth - 1;
    const expr *first = wanted->clauses[0].value;
    wanted->made = draft_add_expr(
        builder, &(expr){EXPR_COMPREHENSION, .function = made, .items = {&first, 1}});
}

jibe_expr *jibe_expr_comprehension(jibe_builder *builder, jibe_comprehension_kind kind,
                                   jibe_expr *element, const jibe_clause *clauses, size_t count) {
    comprehension wanted = {kind, element, clauses, count, NULL};
    draft_run(builder, add_comprehension, &wanted);
    return wanted.made;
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

/* The builder's expressions. Each public function describes a node, and add_expr makes it. */
#include "jit/kernel/draft.h"
#include "jit/kernel/grammar.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void grow_by(draft_expr *parent, const draft_expr *child) {
    parent->depth = child->depth >= parent->depth ? child->depth + 1 : parent->depth;
    parent->size = parent->size > JIBE_MAX_NODES ? parent->size : parent->size + child->size;
}

static void adopt(draft_expr *parent, const expr *child) {
    if (child) {
        const draft_expr *adopted = draft_of(child);
        grow_by(parent, adopted);
        parent->node.assigns |= child->assigns;
        parent->node.calls |= child->calls;
        parent->holds_function |= adopted->holds_function;
        parent->holds_slice |= parent->node.kind == EXPR_TUPLE && adopted->holds_slice;
    }
}

static void *copy_items(jibe_builder *builder, const void *items, size_t count, size_t size) {
    return count ? memcpy(arena_allocate(builder->memory, count, size), items, count * size) : NULL;
}

static const char *copy_text_of(jibe_builder *builder, const expr *wanted) {
    switch (wanted->kind) {
    case EXPR_NAME:
    case EXPR_ATTRIBUTE:
    case EXPR_KEYWORD: return draft_name(builder, wanted->text);
    case EXPR_INT:
    case EXPR_STRING:
    case EXPR_FIELD:
    case EXPR_REFUSED: return draft_text(builder, wanted->text);
    case EXPR_BYTES:
        if (wanted->length > JIBE_MAX_SOURCE_BYTES || (wanted->length > 0 && !wanted->text)) {
            draft_misuse(builder, "the bytes are NULL, or more than a source can hold");
        }
        return copy_items(builder, wanted->text, wanted->length, 1);
    default: return NULL;
    }
}

/* The body of a lambda or a comprehension counts as a part of its expression. */
static void grow_by_body(draft_expr *parent, stmt_list body) {
    for (; body.count > 0; body = body.items[0]->body) {
        const stmt *only = body.items[0];
        grow_by(parent, draft_of(only->value));
        if (only->targets.count > 0) {
            grow_by(parent, draft_of(only->targets.items[0]));
        }
    }
}

/* Whether it may run a function or a generator, which may assign `nonlocal` variables. */
static bool runs_code(const expr *node) {
    bool found =
        node->kind == EXPR_CALL || node->kind == EXPR_COMPREHENSION || node->kind == EXPR_STARRED;
    for (size_t i = 1; node->kind == EXPR_COMPARE && i < node->items.count; i++) {
        found |= node->comparisons[i - 1] >= JIBE_IN;
    }
    return found;
}

jibe_expr *draft_add_expr(jibe_builder *builder, const expr *wanted) {
    draft_count_nodes(builder, &builder->nodes_made, 1);
    draft_expr *added = ARENA_NEW(builder->memory, draft_expr);
    *added = (draft_expr){*wanted,
                          builder,
                          .size = 1,
                          .depth = 1,
                          .holds_slice = wanted->kind == EXPR_SLICE,
                          .holds_function = wanted->function != NULL};
    expr *node = &added->node;
    node->where = builder->where;
    node->local = NOT_LOCAL;
    node->assigns =
        node->kind == EXPR_NAMED ||
        (node->function && node->function->is_comprehension && node->function->nonlocals.count > 0);
    node->text = copy_text_of(builder, wanted);
    draft_verify_expr(builder, node);
    node->calls = runs_code(node);

    size_t count = node->items.count;
    node->items.items =
        (const expr **)copy_items(builder, (const void *)node->items.items, count, sizeof(expr *));
    if (node->kind == EXPR_COMPARE) {
        node->comparisons =
            copy_items(builder, node->comparisons, count - 1, sizeof(jibe_operator));
    }
    adopt(added, node->left);
    adopt(added, node->right);
    adopt(added, node->condition);
    for (size_t i = 0; i < count; i++) {
        adopt(added, node->items.items[i]);
    }
    if (node->function && (node->function->is_lambda || node->function->is_comprehension)) {
        grow_by_body(added, node->function->body);
    }
    if (added->depth > JIBE_MAX_EXPRESSION_DEPTH) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, node->where, TOO_DEEP_FORMAT,
                   JIBE_MAX_EXPRESSION_DEPTH);
    }
    draft_count_nodes(builder, &(size_t){0}, added->size);
    return node;
}

typedef struct expr_request {
    expr wanted;
    jibe_expr *made;
} expr_request;

static void add_requested(jibe_builder *builder, void *argument) {
    expr_request *request = argument;
    request->made = draft_add_expr(builder, &request->wanted);
}

static void add_dotted_name(jibe_builder *builder, void *argument) {
    expr_request *request = argument;
    char *rest = (char *)draft_path(builder, request->wanted.text);
    expr *made = draft_add_expr(builder, &(expr){EXPR_NAME, .text = strsep(&rest, ".")});
    while (rest) {
        expr attribute = {EXPR_ATTRIBUTE, .left = made, .text = strsep(&rest, ".")};
        made = draft_add_expr(builder, &attribute);
    }
    request->made = made;
}

static jibe_expr *add_expr(jibe_builder *builder, expr wanted) {
    expr_request request = {wanted, NULL};
    bool dotted = wanted.kind == EXPR_NAME && wanted.text && strchr(wanted.text, '.');
    draft_run(builder, dotted ? add_dotted_name : add_requested, &request);
    return request.made;
}

static expr_list list_of(jibe_expr *const *items, size_t count) {
    return (expr_list){(const expr **)items, count};
}

/* Literals carry no sign, as in source text. */
static jibe_expr *with_sign(jibe_builder *builder, bool negative, jibe_expr *magnitude) {
    return negative ? jibe_expr_unary(builder, JIBE_NEGATE, magnitude) : magnitude;
}

jibe_expr *jibe_expr_none(jibe_builder *builder) {
    return add_expr(builder, (expr){.kind = EXPR_NONE});
}

jibe_expr *jibe_expr_ellipsis(jibe_builder *builder) {
    return add_expr(builder, (expr){.kind = EXPR_ELLIPSIS});
}

jibe_expr *jibe_expr_bool(jibe_builder *builder, bool value) {
    return add_expr(builder, (expr){EXPR_BOOL, .number = value});
}

jibe_expr *jibe_expr_int(jibe_builder *builder, int64_t value) {
    char digits[sizeof "9223372036854775808"];
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    (void)snprintf(digits, sizeof digits, "%" PRIu64, magnitude);
    return with_sign(builder, value < 0, jibe_expr_digits(builder, digits, 10));
}

jibe_expr *jibe_expr_digits(jibe_builder *builder, const char *digits, int radix) {
    return add_expr(builder, (expr){EXPR_INT, .text = digits, .radix = radix});
}

jibe_expr *jibe_expr_float(jibe_builder *builder, double value) {
    return with_sign(builder, signbit(value),
                     add_expr(builder, (expr){EXPR_FLOAT, .number = fabs(value)}));
}

jibe_expr *jibe_expr_imaginary(jibe_builder *builder, double value) {
    return with_sign(builder, signbit(value),
                     add_expr(builder, (expr){EXPR_IMAGINARY, .number = fabs(value)}));
}

jibe_expr *jibe_expr_string(jibe_builder *builder, const char *utf8) {
    return add_expr(builder, (expr){EXPR_STRING, .text = utf8});
}

jibe_expr *jibe_expr_bytes(jibe_builder *builder, const void *bytes, size_t length) {
    return add_expr(builder, (expr){EXPR_BYTES, .text = bytes, .length = length});
}

jibe_expr *jibe_expr_joined(jibe_builder *builder, jibe_expr *const *pieces, size_t count) {
    return add_expr(builder, (expr){EXPR_JOINED, .items = list_of(pieces, count)});
}

jibe_expr *jibe_expr_field(jibe_builder *builder, jibe_expr *value, char conversion,
                           jibe_expr *format) {
    format = format ? format : jibe_expr_string(builder, "");
    return add_expr(builder, (expr){EXPR_FIELD, .left = value, .right = format,
                                    .text = (char[]){conversion, 0}});
}

jibe_expr *jibe_expr_name(jibe_builder *builder, const char *name) {
    return add_expr(builder, (expr){EXPR_NAME, .text = name});
}

jibe_expr *jibe_expr_attribute(jibe_builder *builder, jibe_expr *object, const char *name) {
    return add_expr(builder, (expr){EXPR_ATTRIBUTE, .left = object, .text = name});
}

jibe_expr *jibe_expr_subscript(jibe_builder *builder, jibe_expr *object, jibe_expr *index) {
    return add_expr(builder, (expr){EXPR_SUBSCRIPT, .left = object, .right = index});
}

jibe_expr *jibe_expr_slice(jibe_builder *builder, jibe_expr *start, jibe_expr *stop,
                           jibe_expr *step) {
    jibe_expr *parts[] = {start, stop, step};
    for (size_t i = 0; i < 3; i++) {
        parts[i] = parts[i] ? parts[i] : jibe_expr_none(builder);
    }
    return add_expr(builder, (expr){EXPR_SLICE, .items = list_of(parts, 3)});
}

jibe_expr *jibe_expr_tuple(jibe_builder *builder, jibe_expr *const *items, size_t count) {
    return add_expr(builder, (expr){EXPR_TUPLE, .items = list_of(items, count)});
}

jibe_expr *jibe_expr_list(jibe_builder *builder, jibe_expr *const *items, size_t count) {
    return add_expr(builder, (expr){EXPR_LIST, .items = list_of(items, count)});
}

jibe_expr *jibe_expr_set(jibe_builder *builder, jibe_expr *const *items, size_t count) {
    return add_expr(builder, (expr){EXPR_SET, .items = list_of(items, count)});
}

jibe_expr *jibe_expr_dict(jibe_builder *builder, jibe_expr *const *entries, size_t count) {
    return add_expr(builder, (expr){EXPR_DICT, .items = list_of(entries, count)});
}

jibe_expr *jibe_expr_call(jibe_builder *builder, jibe_expr *callee, jibe_expr *const *args,
                          size_t count) {
    return add_expr(builder, (expr){EXPR_CALL, .left = callee, .items = list_of(args, count)});
}

jibe_expr *jibe_expr_starred(jibe_builder *builder, jibe_expr *value) {
    return add_expr(builder, (expr){EXPR_STARRED, .left = value});
}

jibe_expr *jibe_expr_keyword(jibe_builder *builder, const char *name, jibe_expr *value) {
    return add_expr(builder, (expr){EXPR_KEYWORD, .left = value, .text = name});
}

jibe_expr *jibe_expr_unary(jibe_builder *builder, jibe_operator operation, jibe_expr *operand) {
    return add_expr(builder, (expr){EXPR_UNARY, .operation = operation, .left = operand});
}

jibe_expr *jibe_expr_binary(jibe_builder *builder, jibe_expr *left, jibe_operator operation,
                            jibe_expr *right) {
    if (grammar_is_comparison(operation)) {
        return jibe_expr_compare(builder, &operation, JIBE_EXPRS(left, right));
    }
    return add_expr(builder,
                    (expr){EXPR_BINARY, .operation = operation, .left = left, .right = right});
}

jibe_expr *jibe_expr_compare(jibe_builder *builder, const jibe_operator *comparisons,
                             jibe_expr *const *operands, size_t count) {
    return add_expr(builder, (expr){EXPR_COMPARE, .comparisons = comparisons,
                                    .items = list_of(operands, count)});
}

jibe_expr *jibe_expr_conditional(jibe_builder *builder, jibe_expr *condition, jibe_expr *then,
                                 jibe_expr *otherwise) {
    return add_expr(builder, (expr){EXPR_CONDITIONAL, .condition = condition, .left = then,
                                    .right = otherwise});
}

jibe_expr *jibe_expr_named(jibe_builder *builder, const char *name, jibe_expr *value) {
    jibe_expr *target = add_expr(builder, (expr){EXPR_NAME, .text = name});
    return add_expr(builder, (expr){EXPR_NAMED, .left = target, .right = value});
}

jibe_expr *jibe_expr_refused(jibe_builder *builder, const char *message) {
    return add_expr(builder, (expr){EXPR_REFUSED, .text = message});
}

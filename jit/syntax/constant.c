/* Top-level assignments, rewritten as constants that each bind one name. The helper
 * names that this needs start with `_jibe_`. */
#include "jit/syntax/reader.h"

static jibe_expr *imported(reader *in, const char *module, const char *member) {
    const char *name = arena_format(&in->memory, "_jibe_%s", member);
    jibe_build_import(in->builder, arena_format(&in->memory, "%s.%s", module, member), name);
    return jibe_expr_name(in->builder, name);
}

/* Names a value so that it is computed once. A later statement may reuse the name. */
static jibe_expr *held(reader *in, jibe_expr *value, int depth) {
    const char *name = arena_format(&in->memory, "_jibe_value%d", depth);
    jibe_build_constant(in->builder, name, value);
    return jibe_expr_name(in->builder, name);
}

static size_t find_starred(const expr *sequence) {
    size_t index = 0;
    while (index < sequence->items.count && sequence->items.items[index]->kind != EXPR_STARRED) {
        index++;
    }
    return index;
}

static bool is_sequence(const expr *node) {
    return node->kind == EXPR_TUPLE || node->kind == EXPR_LIST;
}

/* `value if len(value) == count else <refusal>`, unless the length is plain to see. */
static jibe_expr *checked_length(reader *in, const expr *targets, jibe_expr *value, int depth) {
    jibe_builder *builder = in->builder;
    size_t count = targets->items.count;
    bool starred = find_starred(targets) < count;
    if (is_sequence(value) && value->items.count == count && find_starred(value) == count) {
        return value;
    }
    value = held(in, value, depth);
    jibe_expr *length = jibe_expr_call(builder, imported(in, "builtins", "len"), JIBE_EXPRS(value));
    jibe_expr *fits = jibe_expr_binary(builder, length, starred ? JIBE_GREATER_EQUAL : JIBE_EQUAL,
                                       jibe_expr_int(builder, (int64_t)(count - starred)));
    const char *message = arena_format(&in->memory, "unpacking here needs a tuple of %s%zu items",
                                       starred ? "at least " : "", count - starred);
    return jibe_expr_conditional(builder, fits, value, jibe_expr_refused(builder, message));
}

static void define(reader *in, const expr *target, jibe_expr *value, int depth) {
    jibe_builder *builder = reader_builder_at(in, target->where);
    reader_checked(in, value);
    if (target->kind == EXPR_NAME) {
        jibe_build_constant(builder, target->text, value);
        return;
    }
    if (!is_sequence(target)) {
        lexer_fail(&in->source, target->where,
                   "the top level can assign only to names; build the value in a kernel, "
                   "and assign that kernel's result");
    }
    jibe_expr *whole = held(in, checked_length(in, target, value, depth), depth);
    int64_t count = (int64_t)target->items.count;
    int64_t starred = (int64_t)find_starred(target);
    for (int64_t i = 0; i < count; i++) {
        const expr *item = target->items.items[i];
        jibe_expr *index = jibe_expr_int(builder, i <= starred ? i : i - count);
        if (i == starred) {
            jibe_expr *stop = i + 1 < count ? jibe_expr_int(builder, i + 1 - count) : NULL;
            index = jibe_expr_slice(builder, index, stop, NULL);
            item = item->left;
        }
        define(in, item, jibe_expr_subscript(builder, whole, index), depth + 1);
    }
}

/* Python would change an array or a list in place, for all the names that it has. */
static jibe_expr *augmented(reader *in, jibe_expr *target, jibe_operator operation,
                            jibe_expr *change) {
    jibe_builder *builder = in->builder;
    jibe_expr *classes[] = {imported(in, "numpy", "ndarray"), NULL};
    classes[1] = imported(in, "builtins", "list");
    jibe_expr *is_mutable =
        jibe_expr_call(builder, imported(in, "builtins", "isinstance"),
                       JIBE_EXPRS(target, jibe_expr_tuple(builder, classes, 2)));
    jibe_expr *refusal = jibe_expr_refused(
        builder, "the top level cannot change an array or a list in place; write `a = a + b`");
    return jibe_expr_conditional(builder, is_mutable, refusal,
                                 jibe_expr_binary(builder, target, operation, change));
}

void define_constants(reader *in, const assignment *statement) {
    reader_builder_at(in, statement->where);
    jibe_expr *value = statement->value;
    if (!value) {
        return;
    }
    if (statement->augmented) {
        jibe_expr *target = statement->targets.items[0];
        if (is_sequence(target)) {
            lexer_fail(&in->source, target->where, "augmented assignment takes a single target");
        }
        value = augmented(in, target, statement->operation, value);
    }
    if (statement->targets.count > 1) {
        value = held(in, value, 0);
    }
    for (size_t i = 0; i < statement->targets.count; i++) {
        define(in, statement->targets.items[i], value, 1);
    }
}

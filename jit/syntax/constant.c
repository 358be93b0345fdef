/* Top-level assignments and classes, rewritten as constants that each bind one name. The helper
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

typedef struct tuple_class {
    item_list names, defaults;
    const char *refusal;
} tuple_class;

/* A method is left out, so that using it is an error. A special one is used without being named. */
static bool skip_method(reader *in, void *context) {
    tuple_class *read = context;
    if (!reader_at(in, "@") && !reader_at(in, "def")) {
        return false;
    }
    if (reader_take(in, "def") && strncmp(in->current.start, "__", 2) == 0 &&
        !token_spells(&in->current, "__repr__") && !token_spells(&in->current, "__str__")) {
        read->refusal = "a named tuple with special methods is not supported; write functions";
    }
    reader_skip_clause(in);
    return true;
}

/* field = name ":" expression ["=" expression] | "pass" | docstring */
static void read_field(reader *in, void *context) {
    tuple_class *read = context;
    if (reader_take(in, "pass")) {
        return;
    }
    bool is_field = in->current.kind == TOKEN_NAME && reader_next_is(in, ":");
    assignment field = read_assignment(in);
    if (!is_field) {
        return;
    }
    if (field.value) {
        ARENA_PUSH(&in->memory, read->defaults, field.value);
    } else if (read->defaults.count > 0) {
        lexer_fail(&in->source, field.where,
                   "a field without a default follows one with a default");
    }
    ARENA_PUSH(&in->memory, read->names,
               jibe_expr_string(in->builder, field.targets.items[0]->text));
}

/* bases = "(" name {"." name} ")". For any other list it gives NULL, somewhere on the way. */
static jibe_expr *take_single_base(reader *in) {
    jibe_expr *base = NULL;
    for (const char *before = "("; reader_take(in, before); before = ".") {
        if (in->current.kind != TOKEN_NAME) {
            return NULL;
        }
        jibe_builder *builder = reader_builder_at(in, in->current.where);
        const char *name = reader_name(in);
        base = reader_checked(in, base ? jibe_expr_attribute(builder, base, name)
                                       : jibe_expr_name(builder, name));
    }
    return base && reader_take(in, ")") ? base : NULL;
}

static bool at_filler(const reader *in) {
    return reader_at(in, "pass") || reader_at(in, "...") || in->current.kind == TOKEN_STRING;
}

/* These two pass over a class's body, and note if it holds more than `pass` and docstrings. */
static bool skip_member(reader *in, void *has_members) {
    if (at_filler(in)) {
        return false;
    }
    *(bool *)has_members = true;
    reader_skip_clause(in);
    return true;
}

static void skip_simple_member(reader *in, void *has_members) {
    for (; !reader_at_statement_end(in); reader_advance(in)) {
        *(bool *)has_members |= !at_filler(in);
    }
}

static jibe_expr *exception_class(reader *in, const char *name, jibe_expr *base) {
    return jibe_expr_call(in->builder, imported(in, "jibe", "exception_class"),
                          JIBE_EXPRS(jibe_expr_string(in->builder, name), base));
}

static jibe_expr *named_tuple(reader *in, const char *name, const tuple_class *read) {
    jibe_builder *builder = in->builder;
    jibe_expr *defaults = jibe_expr_tuple(builder, read->defaults.items, read->defaults.count);
    jibe_expr *args[] = {
        jibe_expr_string(builder, name),
        jibe_expr_tuple(builder, read->names.items, read->names.count),
        jibe_expr_keyword(builder, "defaults", defaults),
    };
    return jibe_expr_call(builder, imported(in, "collections", "namedtuple"), args,
                          read->defaults.count > 0 ? 3 : 2);
}

/* class = "class" name bases block */
void read_class(reader *in, bool decorated) {
    location where = in->current.where;
    reader_expect(in, "class");
    const char *name = reader_name(in);
    tuple_class read = {0};
    jibe_expr *base = decorated ? NULL : take_single_base(in);
    bool is_tuple = base && strcmp(base->text, "NamedTuple") == 0, has_members = !base;
    if (is_tuple) {
        read_block(in, &(statement_grammar){skip_method, read_field, &read});
    } else if (base) {
        read_block(in, &(statement_grammar){skip_member, skip_simple_member, &has_members});
    } else {
        reader_skip_clause(in);
    }
    const char *refusal = has_members ? CLASS_REFUSAL : read.refusal;
    jibe_builder *builder = reader_builder_at(in, where);
    jibe_build_constant(builder, name,
                        refusal    ? jibe_expr_refused(builder, refusal)
                        : is_tuple ? named_tuple(in, name, &read)
                                   : exception_class(in, name, base));
}

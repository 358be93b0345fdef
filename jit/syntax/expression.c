/* Expressions. Those that Python allows and kernels do not are read past and become refusals. */
#include "jit/kernel/draft.h"
#include "jit/kernel/grammar.h"
#include "jit/syntax/literal.h"
#include "jit/syntax/reader.h"

static void descend(reader *in) {
    if (++in->depth > JIBE_MAX_EXPRESSION_DEPTH) {
        lexer_fail(&in->source, in->current.where, TOO_DEEP_FORMAT, JIBE_MAX_EXPRESSION_DEPTH);
    }
}

static jibe_expr *ascend(reader *in, jibe_expr *made) {
    in->depth--;
    return reader_checked(in, made);
}

static void push_item(reader *in, item_list *list, jibe_expr *item) {
    ARENA_PUSH(&in->memory, *list, reader_checked(in, item));
}

static bool find_operator(const char *start, size_t length, jibe_operator first, jibe_operator last,
                          jibe_operator *found) {
    for (*found = first; *found <= last; (*found)++) {
        const char *spelling = grammar_spelling(*found);
        if (spelling[0] == start[0] && strncmp(spelling, start, length) == 0 && !spelling[length]) {
            return true;
        }
    }
    return false;
}

static bool at_operator(const reader *in, jibe_operator first, jibe_operator last,
                        jibe_operator *found) {
    return in->current.kind == TOKEN_SYMBOL &&
           find_operator(in->current.start, in->current.length, first, last, found);
}

static bool at_infix(const reader *in, jibe_operator *found) {
    *found = JIBE_NOT_IN;
    return reader_at(in, "not") || at_operator(in, JIBE_ADD, JIBE_IN, found);
}

bool read_augmentation(reader *in, jibe_operator *operation) {
    const token *symbol = &in->current;
    bool found =
        symbol->kind == TOKEN_SYMBOL && symbol->start[symbol->length - 1] == '=' &&
        find_operator(symbol->start, symbol->length - 1, JIBE_ADD, JIBE_BIT_XOR, operation);
    if (found) {
        reader_advance(in);
    }
    return found;
}

/* starred = "*" operation | `otherwise` */
static jibe_expr *read_starred_or(reader *in, jibe_expr *(*otherwise)(reader *)) {
    location where = in->current.where;
    if (!reader_take(in, "*")) {
        return otherwise(in);
    }
    jibe_expr *value = read_operation(in, PRECEDENCE_BIT_OR);
    return reader_checked(in, jibe_expr_starred(reader_builder_at(in, where), value));
}

static jibe_expr *read_element(reader *in) {
    return read_starred_or(in, read_named_expression);
}

/* argument = "*" expression | "**" expression | name "=" expression | named_expression */
static jibe_expr *read_argument(reader *in) {
    location where = in->current.where;
    if (reader_take(in, "*")) {
        jibe_expr *value = read_expression(in);
        return jibe_expr_starred(reader_builder_at(in, where), value);
    }
    if (reader_take(in, "**")) {
        read_expression(in);
        jibe_expr *refusal = reader_refusal(
            in, where, "`**` arguments are not supported; pass each keyword by name");
        return jibe_expr_starred(in->builder, refusal);
    }
    if (in->current.kind != TOKEN_NAME || !reader_next_is(in, "=")) {
        return read_named_expression(in);
    }
    const char *name = reader_name(in);
    reader_advance(in);
    jibe_expr *value = read_expression(in);
    return jibe_expr_keyword(reader_builder_at(in, where), name, value);
}

static jibe_expr *read_slice_part(reader *in) {
    bool left_out = reader_at(in, ":") || reader_at(in, ",") || reader_at(in, "]");
    return left_out ? NULL : read_expression(in);
}

/* index = element | [expression] ":" [expression] [":" [expression]] */
static jibe_expr *read_index(reader *in) {
    location where = in->current.where;
    jibe_expr *start = reader_at(in, ":") ? NULL : read_element(in);
    if (!reader_take(in, ":")) {
        return start;
    }
    jibe_expr *stop = read_slice_part(in);
    jibe_expr *step = reader_take(in, ":") ? read_slice_part(in) : NULL;
    return jibe_expr_slice(reader_builder_at(in, where), start, stop, step);
}

typedef struct clause_list {
    jibe_clause *items;
    size_t count;
} clause_list;

typedef struct enclosed {
    item_list list;
    bool has_comma;
    clause_list clauses; /* of a comprehension, whose element is the one item */
} enclosed;

/* clauses = {["async"] "for" targets "in" operation | "if" operation} */
static clause_list read_clauses(reader *in) {
    clause_list clauses = {0};
    descend(in);
    while (reader_at(in, "for") || reader_at(in, "async") || reader_at(in, "if")) {
        location where = in->current.where;
        bool is_async = reader_take(in, "async");
        jibe_clause read = {0};
        if (is_async || !reader_take(in, "if")) {
            reader_expect(in, "for");
            read.target = read_target_list(in);
            reader_expect(in, "in");
        }
        read.value = read_operation(in, PRECEDENCE_OR);
        if (is_async) {
            read.value = reader_refusal(in, where, "`async` is not supported; write a plain `for`");
        }
        ARENA_PUSH(&in->memory, clauses, read);
    }
    ascend(in, NULL);
    return clauses;
}

/* enclosed = [item {"," item} [","] | item clauses] closing */
static enclosed read_enclosed(reader *in, jibe_expr *(*read_item)(reader *), const char *closing) {
    enclosed read = {0};
    while (!reader_at(in, closing)) {
        push_item(in, &read.list, read_item(in));
        if (read.list.count == 1 && (reader_at(in, "for") || reader_at(in, "async"))) {
            read.clauses = read_clauses(in);
            break;
        }
        if (!reader_take(in, ",")) {
            break;
        }
        read.has_comma = true;
    }
    reader_expect(in, closing);
    return read;
}

static jibe_expr *comprehension_of(reader *in, location where, const enclosed *read,
                                   jibe_comprehension_kind kind) {
    return jibe_expr_comprehension(reader_builder_at(in, where), kind, read->list.items[0],
                                   read->clauses.items, read->clauses.count);
}

/* option = string [":" expression] */
static jibe_expr *read_option_entry(reader *in) {
    jibe_expr *key = read_expression(in);
    if (!reader_take(in, ":")) {
        return key;
    }
    if (key->kind != EXPR_STRING) {
        lexer_fail(&in->source, key->where, "a key in a decorator must be a string");
    }
    jibe_expr *value = read_expression(in);
    return jibe_expr_keyword(reader_builder_at(in, key->where), key->text, value);
}

/* In a decorator, `{"x": t}` stands for `dict(x=t)` and a set for a list. */
static jibe_expr *read_options(reader *in, location where) {
    item_list entries = read_enclosed(in, read_option_entry, "}").list;
    jibe_builder *builder = reader_builder_at(in, where);
    if (entries.count > 0 && entries.items[0]->kind != EXPR_KEYWORD) {
        return jibe_expr_list(builder, entries.items, entries.count);
    }
    return jibe_expr_call(builder, jibe_expr_name(builder, "dict"), entries.items, entries.count);
}

/* entry = "**" operation | element [":" expression]. A dict's comes back as a keyword around it, to
 * tell it from an item of a set. */
static jibe_expr *read_entry(reader *in) {
    location where = in->current.where;
    jibe_expr *entry;
    if (reader_take(in, "**")) {
        descend(in);
        entry = ascend(in, read_operation(in, PRECEDENCE_BIT_OR));
        entry = jibe_expr_starred(reader_builder_at(in, where), entry);
    } else {
        entry = read_element(in);
        if (!reader_take(in, ":")) {
            return entry;
        }
        jibe_expr *value = read_expression(in);
        entry = jibe_expr_tuple(reader_builder_at(in, where), JIBE_EXPRS(entry, value));
    }
    expr *marked = ARENA_NEW(&in->memory, expr);
    *marked = (expr){EXPR_KEYWORD, where, .left = reader_checked(in, entry)};
    return marked;
}

/* braces = "{" enclosed */
static jibe_expr *read_braces(reader *in, location where) {
    enclosed read = read_enclosed(in, read_entry, "}");
    bool is_dict = read.list.count == 0 || read.list.items[0]->kind == EXPR_KEYWORD;
    for (size_t i = 0; i < read.list.count; i++) {
        const expr *entry = read.list.items[i];
        if ((entry->kind == EXPR_KEYWORD) != is_dict) {
            lexer_fail(&in->source, entry->where, "the entries of a dict and a set are mixed here");
        }
        read.list.items[i] = (jibe_expr *)(is_dict ? entry->left : entry);
    }
    if (read.clauses.count > 0) {
        return comprehension_of(in, where, &read,
                                is_dict ? JIBE_DICT_COMPREHENSION : JIBE_SET_COMPREHENSION);
    }
    return (is_dict ? jibe_expr_dict : jibe_expr_set)(reader_builder_at(in, where), read.list.items,
                                                      read.list.count);
}

/* display = "(" enclosed | "[" enclosed */
static jibe_expr *read_display(reader *in, location where, bool is_list) {
    enclosed read = read_enclosed(in, read_element, is_list ? "]" : ")");
    if (read.clauses.count > 0) {
        return comprehension_of(in, where, &read,
                                is_list ? JIBE_LIST_COMPREHENSION : JIBE_GENERATOR_EXPRESSION);
    }
    if (!is_list && read.list.count == 1 && !read.has_comma) {
        if (read.list.items[0]->kind == EXPR_STARRED) {
            lexer_fail(&in->source, where, "a tuple of one starred item needs a comma");
        }
        read.list.items[0]->in_parentheses = true;
        return read.list.items[0];
    }
    return (is_list ? jibe_expr_list : jibe_expr_tuple)(reader_builder_at(in, where),
                                                        read.list.items, read.list.count);
}

/* atom = name | number | strings | "None" | "True" | "False" | "..." | display | braces */
static jibe_expr *read_atom(reader *in) {
    location where = in->current.where;
    jibe_builder *builder = reader_builder_at(in, where);
    if (in->current.kind == TOKEN_NAME) {
        return jibe_expr_name(builder, reader_name(in));
    }
    if (in->current.kind == TOKEN_NUMBER) {
        jibe_expr *number =
            literal_number(builder, &in->memory, in->current.start, in->current.length);
        reader_advance(in);
        return number;
    }
    if (in->current.kind == TOKEN_STRING) {
        return read_strings(in);
    }
    bool is_list = reader_take(in, "[");
    if (is_list || reader_take(in, "(")) {
        return read_display(in, where, is_list);
    }
    if (reader_take(in, "{")) {
        return (in->in_decorator ? read_options : read_braces)(in, where);
    }
    bool truth = reader_take(in, "True");
    if (truth || reader_take(in, "False")) {
        return jibe_expr_bool(builder, truth);
    }
    if (reader_take(in, "None")) {
        return jibe_expr_none(builder);
    }
    if (reader_take(in, "...")) {
        return jibe_expr_ellipsis(builder);
    }
    reader_unexpected(in, "an expression");
}

static jibe_expr *read_call(reader *in, location where, jibe_expr *callee) {
    enclosed read = read_enclosed(in, read_argument, ")");
    if (read.clauses.count > 0) {
        read.list.items[0] =
            comprehension_of(in, read.list.items[0]->where, &read, JIBE_GENERATOR_EXPRESSION);
    }
    return jibe_expr_call(reader_builder_at(in, where), callee, read.list.items, read.list.count);
}

static jibe_expr *read_subscript(reader *in, location where, jibe_expr *object) {
    enclosed read = read_enclosed(in, read_index, "]");
    if (read.list.count == 0 || read.clauses.count > 0) {
        lexer_fail(&in->source, where, "expected an index between the brackets");
    }
    jibe_expr *index = read.list.items[0];
    if (read.has_comma || index->kind == EXPR_STARRED) {
        index =
            jibe_expr_tuple(reader_builder_at(in, index->where), read.list.items, read.list.count);
    }
    return jibe_expr_subscript(reader_builder_at(in, where), object, index);
}

/* primary = atom {"." name | "(" arguments ")" | "[" indices "]"} */
static jibe_expr *read_primary(reader *in) {
    location where = in->current.where;
    jibe_expr *value = read_atom(in);
    for (;;) {
        reader_checked(in, value);
        if (reader_take(in, ".")) {
            value = jibe_expr_attribute(reader_builder_at(in, where), value, reader_name(in));
        } else if (reader_take(in, "(")) {
            value = read_call(in, where, value);
        } else if (reader_take(in, "[")) {
            value = read_subscript(in, where, value);
        } else {
            return value;
        }
    }
}

static jibe_expr *read_operand(reader *in, precedence least) {
    descend(in);
    return ascend(in, read_operation(in, least));
}

/* prefixed = ("not" | "-" | "+" | "~" | "await") operation | primary */
static jibe_expr *read_prefixed(reader *in, precedence least) {
    location where = in->current.where;
    jibe_operator operation;
    if (reader_take(in, "await")) {
        read_primary(in);
        return reader_refusal(in, where, "`await` is not supported; call the kernel directly");
    }
    if (!at_operator(in, JIBE_NEGATE, JIBE_NOT, &operation) ||
        grammar_precedence(operation) < least) {
        return read_primary(in);
    }
    reader_advance(in);
    jibe_expr *operand = read_operand(in, grammar_precedence(operation));
    return jibe_expr_unary(reader_builder_at(in, where), operation, operand);
}

/* comparison = first {("<" | "==" | ... | "is" ["not"] | ["not"] "in") operation} */
static jibe_expr *read_comparison(reader *in, jibe_expr *first) {
    location where = in->current.where;
    item_list operands = {0};
    struct {
        jibe_operator *items;
        size_t count;
    } comparisons = {0};
    push_item(in, &operands, first);
    jibe_operator operation;
    while (at_infix(in, &operation) && grammar_is_comparison(operation)) {
        reader_advance(in);
        if (operation == JIBE_NOT_IN) {
            reader_expect(in, "in");
        } else if (operation == JIBE_IS && reader_take(in, "not")) {
            operation = JIBE_IS_NOT;
        }
        ARENA_PUSH(&in->memory, comparisons, operation);
        push_item(in, &operands, read_operand(in, PRECEDENCE_BIT_OR));
    }
    return jibe_expr_compare(reader_builder_at(in, where), comparisons.items, operands.items,
                             operands.count);
}

/* operation = prefixed {infix operation}, with operators no looser than `least` */
jibe_expr *read_operation(reader *in, precedence least) {
    jibe_expr *left = reader_checked(in, read_prefixed(in, least));
    jibe_operator operation;
    while (at_infix(in, &operation) && grammar_precedence(operation) >= least) {
        if (grammar_is_comparison(operation)) {
            left = reader_checked(in, read_comparison(in, left));
            continue;
        }
        location where = in->current.where;
        reader_advance(in);
        jibe_expr *right = read_operand(
            in, operation == JIBE_POWER ? PRECEDENCE_SIGN : grammar_precedence(operation) + 1);
        left = reader_checked(
            in, jibe_expr_binary(reader_builder_at(in, where), left, operation, right));
    }
    return left;
}

/* lambda = "lambda" parameters expression */
static jibe_expr *read_lambda(reader *in, location where) {
    bool in_kernel = in->in_kernel;
    in->in_kernel = true;
    draft_begin_lambda(reader_builder_at(in, where));
    read_parameters(in, ":");
    jibe_expr *body = read_expression(in);
    in->in_kernel = in_kernel;
    return draft_end_lambda(reader_builder_at(in, body->where), body);
}

/* yield = "yield" ["from"] [expression_list] */
static jibe_expr *read_yield(reader *in, location where) {
    reader_skip_token(in);
    if (reader_take(in, "from") || (!reader_at_statement_end(in) && !reader_at(in, ")"))) {
        read_expression_list(in);
    }
    return reader_refusal(in, where, YIELD_REFUSAL);
}

/* expression = operation ["if" operation "else" expression] | lambda | yield */
jibe_expr *read_expression(reader *in) {
    descend(in);
    location where = in->current.where;
    if (reader_take(in, "lambda")) {
        return ascend(in, read_lambda(in, where));
    }
    if (reader_at(in, "yield")) {
        return ascend(in, read_yield(in, where));
    }
    jibe_expr *value = read_operation(in, PRECEDENCE_OR);
    where = in->current.where;
    if (reader_take(in, "if")) {
        jibe_expr *condition = read_operation(in, PRECEDENCE_OR);
        reader_expect(in, "else");
        jibe_expr *otherwise = read_expression(in);
        value = jibe_expr_conditional(reader_builder_at(in, where), condition, value, otherwise);
    }
    return ascend(in, value);
}

/* named_expression = [name ":="] expression */
jibe_expr *read_named_expression(reader *in) {
    jibe_expr *value = read_expression(in);
    if (value->kind != EXPR_NAME || value->in_parentheses || !reader_take(in, ":=")) {
        return value;
    }
    jibe_expr *assigned = read_expression(in);
    return reader_checked(
        in, jibe_expr_named(reader_builder_at(in, value->where), value->text, assigned));
}

static bool at_list_end(const reader *in) {
    return reader_at_statement_end(in) || reader_at(in, "=") || reader_at(in, ":") ||
           reader_at(in, "in") || reader_at(in, ")");
}

/* list = starred {"," starred} [","], which is a tuple if it has a comma */
static jibe_expr *read_list_of(reader *in, jibe_expr *(*read_item)(reader *)) {
    location where = in->current.where;
    jibe_expr *first = read_starred_or(in, read_item);
    if (!reader_at(in, ",")) {
        return first;
    }
    item_list list = {0};
    push_item(in, &list, first);
    while (reader_take(in, ",") && !at_list_end(in)) {
        push_item(in, &list, read_starred_or(in, read_item));
    }
    return reader_checked(in,
                          jibe_expr_tuple(reader_builder_at(in, where), list.items, list.count));
}

jibe_expr *read_expression_list(reader *in) {
    return read_list_of(in, read_expression);
}

jibe_expr *read_subject(reader *in) {
    return read_list_of(in, read_named_expression);
}

jibe_expr *read_target_list(reader *in) {
    descend(in);
    return ascend(in, read_list_of(in, read_primary));
}

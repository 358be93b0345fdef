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

/* In a message, f"a{n}b" stands for "a" + str(n) + "b". Other fields stay as they are written. */
static jibe_expr *join_fields(jibe_builder *builder, const string_content *content) {
    enum { MAX_FIELDS = 16 };
    jibe_expr *joined = NULL;
    char *piece = content->items;
    for (size_t i = 0; i < content->named_fields.count && i < MAX_FIELDS; i++) {
        char *field = content->items + content->named_fields.items[i];
        *field++ = '\0';
        jibe_expr *before = jibe_expr_string(builder, piece);
        jibe_expr *name = jibe_expr_name(builder, strsep(&field, "}"));
        jibe_expr *shown = jibe_expr_call(builder, jibe_expr_name(builder, "str"), &name, 1);
        joined = joined ? jibe_expr_binary(builder, joined, JIBE_ADD, before) : before;
        joined = jibe_expr_binary(builder, joined, JIBE_ADD, shown);
        piece = field;
    }
    jibe_expr *rest = jibe_expr_string(builder, piece);
    return joined ? jibe_expr_binary(builder, joined, JIBE_ADD, rest) : rest;
}

/* strings = string {string} */
static jibe_expr *read_strings(reader *in) {
    location where = in->current.where;
    string_content content = {0};
    for (; in->current.kind == TOKEN_STRING; reader_advance(in)) {
        literal_append_string(&in->memory, &content, in->current.start, in->current.length);
        if (content.problem) {
            lexer_fail(&in->source, in->current.where, "%s", content.problem);
        }
    }
    if (content.formatted && !in->in_message) {
        content.refusal = "an f-string may only be the message of `raise` or `assert`; "
                          "return the numbers and format them outside";
    }
    ARENA_PUSH(&in->memory, content, '\0');
    return content.refusal ? reader_refusal(in, where, content.refusal)
                           : join_fields(reader_builder_at(in, where), &content);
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

typedef struct enclosed {
    item_list list;
    bool has_comma;
    jibe_expr *refusal; /* it is a comprehension */
} enclosed;

/* enclosed = [item {"," item} [","] | item comprehension] closing */
static enclosed read_enclosed(reader *in, jibe_expr *(*read_item)(reader *), const char *closing) {
    enclosed read = {0};
    while (!reader_at(in, closing)) {
        push_item(in, &read.list, read_item(in));
        if (read.list.count == 1 && (reader_at(in, "for") || reader_at(in, "async"))) {
            read.refusal = reader_refusal(in, in->current.where,
                                          "comprehensions and generators are not supported; "
                                          "write a `for` loop, or an array expression");
            reader_skip_to_closing(in);
        }
        if (!reader_take(in, ",")) {
            break;
        }
        read.has_comma = true;
    }
    reader_expect(in, closing);
    return read;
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
static jibe_expr *read_braces(reader *in, location where) {
    if (!in->in_decorator) {
        reader_skip_to_closing(in);
        reader_expect(in, "}");
        return reader_refusal(in, where,
                              "dicts and sets are not supported; use an array or a named tuple");
    }
    item_list entries = read_enclosed(in, read_option_entry, "}").list;
    jibe_builder *builder = reader_builder_at(in, where);
    if (entries.count > 0 && entries.items[0]->kind != EXPR_KEYWORD) {
        return jibe_expr_list(builder, entries.items, entries.count);
    }
    return jibe_expr_call(builder, jibe_expr_name(builder, "dict"), entries.items, entries.count);
}

/* display = "(" enclosed | "[" enclosed */
static jibe_expr *read_display(reader *in, location where, bool is_list) {
    enclosed read = read_enclosed(in, read_element, is_list ? "]" : ")");
    if (read.refusal) {
        return read.refusal;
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
        return read_braces(in, where);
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
    return read.refusal ? read.refusal
                        : jibe_expr_call(reader_builder_at(in, where), callee, read.list.items,
                                         read.list.count);
}

static jibe_expr *read_subscript(reader *in, location where, jibe_expr *object) {
    enclosed read = read_enclosed(in, read_index, "]");
    if (read.list.count == 0 || read.refusal) {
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
    return reader_refusal(in, where, "`yield` is not supported");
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
    return read_list_of(in, read_primary);
}

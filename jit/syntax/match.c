/* `match`, rewritten as `if` and `elif` on a variable that holds the subject. A `match` inside a
 * case may use that variable again, since no other case is tried after one has run. */
#include "jit/syntax/reader.h"

#define SUBJECT "_jibe_subject"

/* `match` is a keyword only on a line that ends in a colon. */
static bool at_match_statement(const reader *in) {
    if (in->current.kind != TOKEN_NAME || !token_spells(&in->current, "match")) {
        return false;
    }
    lexer ahead = in->source;
    bool colon = false;
    token next;
    for (lexer_next(&ahead, &next); next.kind != TOKEN_NEWLINE; lexer_next(&ahead, &next)) {
        colon = token_spells(&next, ":");
    }
    return colon;
}

typedef struct case_pattern {
    jibe_expr *test;
    bool always_matches, captures;
} case_pattern;

static bool at_word(const reader *in, const char *word) {
    return in->current.kind == TOKEN_NAME && token_spells(&in->current, word);
}

/* `(name := subject, True)[1]` */
static jibe_expr *read_capture(reader *in) {
    jibe_builder *builder = reader_builder_at(in, in->current.where);
    jibe_expr *bound = jibe_expr_named(builder, reader_name(in), jibe_expr_name(builder, SUBJECT));
    jibe_expr *pair = jibe_expr_tuple(builder, JIBE_EXPRS(bound, jibe_expr_bool(builder, true)));
    return jibe_expr_subscript(builder, pair, jibe_expr_int(builder, 1));
}

/* A literal with its sign, a complex one, a dotted name, or a refusal. */
static bool is_value_pattern(const expr *node) {
    switch (node->kind) {
    case EXPR_INT:
    case EXPR_FLOAT:
    case EXPR_IMAGINARY:
    case EXPR_STRING:
    case EXPR_BYTES:
    case EXPR_JOINED:
    case EXPR_REFUSED: return true;
    case EXPR_UNARY: return node->operation == JIBE_NEGATE && is_value_pattern(node->left);
    case EXPR_BINARY:
        return (node->operation == JIBE_ADD || node->operation == JIBE_SUBTRACT) &&
               is_value_pattern(node->left) && node->right->kind == EXPR_IMAGINARY;
    case EXPR_ATTRIBUTE: return node->left->kind == EXPR_NAME || is_value_pattern(node->left);
    default: return false;
    }
}

static case_pattern read_pattern(reader *in);

/* closed = "_" | name | literal | dotted_name | "(" pattern ")" */
static case_pattern read_closed_pattern(reader *in) {
    location where = in->current.where;
    if (reader_take(in, "(")) {
        case_pattern inner = read_pattern(in);
        reader_expect(in, ")");
        return inner;
    }
    if (at_word(in, "_")) {
        reader_advance(in);
        return (case_pattern){jibe_expr_bool(reader_builder_at(in, where), true), true, false};
    }
    if (in->current.kind == TOKEN_NAME && !reader_next_is(in, ".")) {
        return (case_pattern){read_capture(in), true, true};
    }
    jibe_expr *wanted = read_operation(in, PRECEDENCE_SUM);
    bool is_singleton = wanted->kind == EXPR_NONE || wanted->kind == EXPR_BOOL;
    if (!is_singleton && !is_value_pattern(wanted)) {
        lexer_fail(&in->source, where, "a pattern is a literal, a dotted name, a name or `_`");
    }
    jibe_builder *builder = reader_builder_at(in, where);
    return (case_pattern){.test = jibe_expr_binary(builder, jibe_expr_name(builder, SUBJECT),
                                                   is_singleton ? JIBE_IS : JIBE_EQUAL, wanted)};
}

/* pattern = closed {"|" closed} ["as" name] */
static case_pattern read_pattern(reader *in) {
    case_pattern read = read_closed_pattern(in);
    for (location where = in->current.where; reader_take(in, "|"); where = in->current.where) {
        case_pattern other = read_closed_pattern(in);
        if (read.always_matches) {
            lexer_fail(&in->source, where, "the pattern before this `|` always matches");
        }
        read.test =
            read.captures || other.captures
                ? reader_refusal(in, where,
                                 "a name cannot be captured inside `|`; write `1 | 2 as name`")
                : jibe_expr_binary(in->builder, read.test, JIBE_OR, other.test);
        read.always_matches = other.always_matches;
    }
    if (reader_take(in, "as")) {
        jibe_expr *capture = read_capture(in);
        read.test = jibe_expr_binary(in->builder, read.test, JIBE_AND, capture);
        read.captures = true;
    }
    return read;
}

/* At `case`: the tokens in a pattern that takes a sequence, a mapping or an object apart, or 0. */
static size_t structured_pattern_length(const reader *in) {
    lexer ahead = in->source;
    token previous = {0}, next;
    size_t count = 0;
    int open = 0;
    bool found = false;
    for (lexer_next(&ahead, &next); next.kind != TOKEN_NEWLINE && next.kind != TOKEN_END;
         previous = next, lexer_next(&ahead, &next), count++) {
        if (next.kind != TOKEN_SYMBOL) {
            continue;
        }
        if (open == 0 && (token_spells(&next, ":") || token_spells(&next, "if"))) {
            break;
        }
        char symbol = next.start[0];
        open += (strchr("([{", symbol) != NULL) - (strchr(")]}", symbol) != NULL);
        found |= strchr("[{,*", symbol) || (symbol == '(' && previous.kind == TOKEN_NAME) ||
                 (symbol == ')' && token_spells(&previous, "("));
    }
    return found ? count : 0;
}

/* case = "case" pattern ["if" expression] block. Tells whether it always runs. */
static bool read_case(reader *in, void (*open)(jibe_builder *, jibe_expr *)) {
    location where = in->current.where;
    if (!at_word(in, "case")) {
        reader_unexpected(in, "'case'");
    }
    size_t skipped = structured_pattern_length(in);
    for (size_t i = 0; i <= skipped; i++) {
        reader_advance(in);
    }
    case_pattern read = {0};
    if (skipped > 0) {
        read.test =
            reader_refusal(in, where,
                           "a pattern cannot take a sequence, a mapping or an object apart; "
                           "write a guard, as in `case t if t == (0, 1):`");
    } else {
        read = read_pattern(in);
    }
    if (reader_take(in, "if")) {
        jibe_expr *guard = read_named_expression(in);
        read = (case_pattern){.test = jibe_expr_binary(in->builder, read.test, JIBE_AND, guard)};
    }
    open(reader_builder_at(in, where), read.test);
    read_body(in);
    return read.always_matches;
}

/* match = "match" list ":" NEWLINE INDENT case {case} DEDENT */
bool read_match(reader *in) {
    if (!at_match_statement(in)) {
        return false;
    }
    location where = in->current.where;
    reader_advance(in);
    jibe_expr *subject = read_subject(in);
    jibe_builder *builder = reader_builder_at(in, where);
    jibe_build_assign(builder, jibe_expr_name(builder, SUBJECT), subject);
    reader_expect(in, ":");
    reader_expect_kind(in, TOKEN_NEWLINE, "the end of the line");
    reader_expect_kind(in, TOKEN_INDENT, "an indented block");
    bool is_decided = read_case(in, jibe_build_if);
    while (in->current.kind != TOKEN_DEDENT) {
        if (is_decided) {
            lexer_fail(&in->source, in->current.where,
                       "the case before this one always matches, so it must come last");
        }
        is_decided = read_case(in, jibe_build_elif);
    }
    reader_advance(in);
    jibe_build_end(builder);
    return true;
}

#include "jit/syntax/reader.h"

#include "jit/kernel/draft.h"
#include "jit/support/error.h"

enum { MAX_QUOTED_TOKEN = 40 };

void reader_advance(reader *in) {
    lexer_next(&in->source, &in->current);
}

bool reader_next_is(const reader *in, const char *symbol) {
    lexer ahead = in->source;
    token next;
    lexer_next(&ahead, &next);
    return next.kind == TOKEN_SYMBOL && token_spells(&next, symbol);
}

bool reader_at_statement_end(const reader *in) {
    return in->current.kind == TOKEN_NEWLINE || in->current.kind == TOKEN_END || reader_at(in, ";");
}

void reader_unexpected(const reader *in, const char *wanted) {
    static const char *const descriptions[] = {
        [TOKEN_END] = "the end of the source",
        [TOKEN_NEWLINE] = "the end of the line",
        [TOKEN_INDENT] = "an unexpected indent",
        [TOKEN_DEDENT] = "the end of the block",
        [TOKEN_NAME] = "a name",
        [TOKEN_NUMBER] = "a number",
        [TOKEN_STRING] = "a string",
    };
    const token *found = &in->current;
    if (found->kind == TOKEN_SYMBOL ||
        (found->kind == TOKEN_NAME && found->length <= MAX_QUOTED_TOKEN)) {
        lexer_fail(&in->source, found->where, "expected %s, found '%.*s'", wanted,
                   (int)found->length, found->start);
    }
    lexer_fail(&in->source, found->where, "expected %s, found %s", wanted,
               descriptions[found->kind]);
}

void reader_expect(reader *in, const char *symbol) {
    if (!reader_take(in, symbol)) {
        reader_unexpected(in, arena_format(&in->memory, "'%s'", symbol));
    }
}

void reader_expect_kind(reader *in, token_kind kind, const char *wanted) {
    if (in->current.kind != kind) {
        reader_unexpected(in, wanted);
    }
    reader_advance(in);
}

const char *reader_name(reader *in) {
    const char *name = arena_copy_text(&in->memory, in->current.start, in->current.length);
    reader_expect_kind(in, TOKEN_NAME, "a name");
    return name;
}

jibe_builder *reader_builder_at(reader *in, location where) {
    jibe_builder_at(in->builder, where.line, where.column);
    return in->builder;
}

jibe_expr *reader_checked(reader *in, jibe_expr *made) {
    if (jibe_builder_error(in->builder)) {
        arena_throw(&in->memory, error_out_of_memory()); /* the builder's own error replaces it */
    }
    return made;
}

jibe_expr *reader_refusal(reader *in, location where, const char *message) {
    return reader_checked(in, jibe_expr_refused(reader_builder_at(in, where), message));
}

void reader_refuse_kernel(reader *in, location where, const char *message) {
    if (in->in_kernel) {
        jibe_build_decorator(in->builder, reader_refusal(in, where, message));
    }
}

void reader_skip_token(reader *in) {
    if (reader_at(in, "yield")) {
        reader_refuse_kernel(in, in->current.where, YIELD_REFUSAL);
    } else if (reader_at(in, "global") || reader_at(in, "nonlocal")) {
        reader_refuse_kernel(in, in->current.where, OUTER_NAME_REFUSAL);
    }
    reader_advance(in);
}

static int bracket_change(const reader *in) {
    if (in->current.kind != TOKEN_SYMBOL) {
        return 0;
    }
    char first = in->current.start[0];
    return (strchr("([{", first) != NULL) - (strchr(")]}", first) != NULL);
}

void reader_skip_to_closing(reader *in) {
    for (int open = 1 + bracket_change(in); open > 0; open += bracket_change(in)) {
        reader_skip_token(in);
    }
}

void reader_skip_clause(reader *in) {
    bool opens_block = false;
    while (in->current.kind != TOKEN_NEWLINE) {
        opens_block = reader_at(in, ":");
        reader_skip_token(in);
    }
    reader_advance(in);
    if (!opens_block) {
        return;
    }
    reader_expect_kind(in, TOKEN_INDENT, "an indented block");
    for (int open = 1; open > 0; reader_skip_token(in)) {
        open += (in->current.kind == TOKEN_INDENT) - (in->current.kind == TOKEN_DEDENT);
    }
}

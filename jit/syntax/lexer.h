/* Python's tokens, made one at a time. */
#ifndef JIT_SYNTAX_LEXER_H
#define JIT_SYNTAX_LEXER_H

#include "jit/kernel/kernel.h"

#include <jibe/builder.h>

#include <string.h>

typedef enum token_kind {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_INDENT,
    TOKEN_DEDENT,
    TOKEN_NAME,
    TOKEN_SYMBOL, /* a keyword or punctuation */
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its prefix and quotes */
} token_kind;

typedef struct token {
    token_kind kind;
    location where;
    const char *start;
    size_t length;
} token;

static inline bool token_spells(const token *tested, const char *spelling) {
    return tested->length == strlen(spelling) &&
           memcmp(tested->start, spelling, strlen(spelling)) == 0;
}

typedef struct indentation {
    int width;      /* with tab stops every 8 columns */
    int characters; /* the two must agree on what is deeper, or tabs and spaces are mixed */
} indentation;

typedef struct open_bracket {
    char symbol;
    location where;
} open_bracket;

enum { MAX_INDENTS = JIBE_MAX_BLOCK_DEPTH + 2, MAX_BRACKETS = JIBE_MAX_EXPRESSION_DEPTH };

/* A copy can read ahead to the end of the logical line and leave the original unharmed, provided
 * that it stops on closing a bracket that the original has open. */
typedef struct lexer {
    arena *memory;
    jibe_builder *builder;
    const char *next;
    const char *located; /* the last byte whose location was worked out */
    location where;      /* of that byte */
    bool at_line_start;
    bool one_expression; /* line ends mean nothing */
    int pending_dedents;
    int indent_count, bracket_count;
    indentation *indents;
    open_bracket *brackets;
} lexer;

/* Each function here throws a syntax error in `memory`. */
void lexer_start(lexer *started, arena *memory, jibe_builder *builder, const char *source,
                 size_t length, int first_line);
void lexer_next(lexer *source, token *read);

/* Of a byte that is no earlier than the start of the last token. */
location lexer_locate(lexer *source, const char *byte);
_Noreturn void lexer_fail(const lexer *source, location where, const char *format, ...)
    JIBE_PRINTF(3);

#endif

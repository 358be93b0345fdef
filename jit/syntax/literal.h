/* Python's number and string literals: where one ends, and what it holds. The text is terminated,
 * valid UTF-8, and its lines end in '\n'. */
#ifndef JIT_SYNTAX_LITERAL_H
#define JIT_SYNTAX_LITERAL_H

#include "jit/support/arena.h"

#include <jibe/builder.h>

/* Each measures the literal at `start`, or sets `problem`. */
size_t literal_number_length(const char *start, const char **problem);
size_t literal_string_length(const char *start, const char **problem);

/* Whether a quote follows the first `word_length` bytes, and those are a string's prefix. */
bool literal_starts_string(const char *start, size_t word_length);

jibe_expr *literal_number(jibe_builder *builder, arena *memory, const char *start, size_t length);

/* An f-string's `{expression!conversion:format}`. A character that a C string cannot hold is one
 * too, with no expression. */
typedef struct string_field {
    size_t position; /* among the bytes of the content around it */
    const char *expression;
    size_t length;
    uint32_t character;
    char conversion;
    struct string_content *format; /* or NULL */
} string_field;

/* Adjacent string literals, joined. A zeroed one is empty. */
typedef struct string_content {
    char *items;
    size_t count;
    struct {
        string_field *items;
        size_t count;
    } fields;
    bool has_text, has_bytes;
    const char *refusal; /* legal in Python, but not in a kernel */
    const char *problem; /* illegal */
} string_content;

void literal_append_string(arena *memory, string_content *content, const char *start,
                           size_t length);

unsigned literal_code_point(const char *start);

#endif

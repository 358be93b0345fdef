/* A string that compiled code is making. It lies at the start of a buffer that a slot owns, so no
 * path can leak it, and what it adds to that buffer counts towards the memory limit. */
#ifndef JIT_RUNTIME_TEXT_BUILDER_H
#define JIT_RUNTIME_TEXT_BUILDER_H

#include "jit/runtime/values/state.h"
#include "jit/runtime/values/string_view.h"

/* The first problem sticks: the text is then its message, and nothing more is added. Compiled code
 * raises it, so that a `try` can catch it. src/ops/builtins/text/building.py has these numbers. */
typedef enum text_problem {
    PROBLEM_NONE,
    PROBLEM_VALUE,
    PROBLEM_TYPE,
    PROBLEM_OVERFLOW,
    PROBLEM_INDEX,
    PROBLEM_KEY,
    PROBLEM_UNSUPPORTED,
    PROBLEM_MEMORY, /* with no message */
} text_problem;

enum { BUILDER_OWN_BYTES = 64 };

typedef struct string_builder {
    uint8_t *units;
    int64_t length, room; /* in characters; there is no room at all after a problem */
    int32_t shift, problem;
    jibe_buffer *owner;
    run_state *state;
    int64_t limit;                        /* 0 for none */
    uint8_t own_units[BUILDER_OWN_BYTES]; /* and the rest of the buffer */
} string_builder;

bool builder_grow(string_builder *out, int64_t extra, int shift);

/* Makes room for `extra` more characters that need `shift`. False after a problem. */
static inline bool builder_reserve(string_builder *out, int64_t extra, int shift) {
    return (extra <= out->room - out->length && shift <= out->shift) ||
           builder_grow(out, extra, shift);
}

static inline void builder_put(string_builder *out, uint32_t character) {
    if (builder_reserve(out, 1, shift_for(character))) {
        unit_write(out->units, out->shift, out->length++, character);
    }
}

void builder_put_string(string_builder *out, const string_view *string);
void builder_put_slice(string_builder *out, const string_view *string, int64_t start, int64_t stop);
void builder_put_ascii(string_builder *out, const char *letters, int64_t count);
void builder_puts(string_builder *out, const char *letters);
void builder_printf(string_builder *out, const char *format, ...) JIBE_PRINTF(2);

/* Puts `count` copies of a character at `position`, and moves up what was there. */
void builder_insert(string_builder *out, int64_t position, uint32_t character, int64_t count);

/* Keeps no more than the first `length` characters. */
void builder_truncate(string_builder *out, int64_t length);

/* The first takes the text so far as the message, and the second replaces it. */
void builder_fail(string_builder *out, text_problem problem);
void builder_failf(string_builder *out, text_problem problem, const char *format, ...)
    JIBE_PRINTF(3);

#endif

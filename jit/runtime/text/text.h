/* The work on strings that compiled code hands to C, with CPython's results. A function that gives
 * numbers writes them through its first parameter, and one that gives text adds it to a builder.
 * src/ops/builtins/text/ calls them. */
#ifndef JIT_RUNTIME_TEXT_TEXT_H
#define JIT_RUNTIME_TEXT_TEXT_H

#include "jit/runtime/helpers/helpers.h"
#include "jit/runtime/text/builder.h"
#include "jit/support/text.h"

typedef struct owned_string {
    string_view string;
    jibe_buffer *owner;
} owned_string;

/* A value to format. */
typedef struct text_operand {
    int64_t kind; /* a scalar's, JIBE_STRING for `str` and `bytes`, or JIBE_OBJECT */
    union {
        int64_t integer;
        struct {
            double real, imaginary;
        };
        struct {
            string_view text; /* an object's `str` */
            string_view repr, type_name;
        };
    };
} text_operand;

/* The name after `jibe_rt_text_`, and the parameters. None returns anything. */
// clang-format off
#define TEXT_HELPERS(X)                                                                              \
    X(put, string_builder *, const string_view *)                                                    \
    X(put_sum, string_builder *, const string_view *, const string_view *)                           \
    X(extend, int64_t *, const owned_string *, const string_view *)                                  \
    X(hash, int64_t *, const string_view *)                                                          \
    X(compare, int64_t *, const string_view *, const string_view *)                                  \
    X(find, int64_t *, const string_view *, const string_view *)                                     \
    X(find_last, int64_t *, const string_view *, const string_view *)                                \
    X(count, int64_t *, const string_view *, const string_view *)                                    \
    X(strip, int64_t *, const string_view *, const string_view *, int64_t)                           \
    X(next_word, int64_t *, const string_view *, int64_t)                                            \
    X(next_separator, int64_t *, const string_view *, const string_view *, int64_t)                  \
    X(last_word, int64_t *, const string_view *, int64_t)                                            \
    X(next_line, int64_t *, const string_view *, int64_t)                                            \
    X(test, int64_t *, const string_view *, int64_t)                                                 \
    X(put_cased, string_builder *, const string_view *, int64_t)                                     \
    X(put_character, string_builder *, int64_t)                                                      \
    X(put_spaced, string_builder *, const string_view *, int64_t)                                    \
    X(put_repeated, string_builder *, const string_view *, int64_t)                                  \
    X(put_replaced, string_builder *, const string_view *, const string_view *, const string_view *, \
      int64_t)                                                                                       \
    X(put_expanded, string_builder *, const string_view *, int64_t)                                  \
    X(put_encoded, string_builder *, const string_view *, int64_t, int64_t)                          \
    X(put_decoded, string_builder *, const string_view *, int64_t, int64_t)                          \
    X(put_hex, string_builder *, const string_view *)                                                \
    X(parse_int, int64_t *, const string_view *, int64_t)                                            \
    X(parse_float, int64_t *, const string_view *)                                                   \
    X(put_field, string_builder *, const text_operand *, int64_t, const string_view *)               \
    X(put_fields, string_builder *, const string_view *, const text_operand *, int64_t,              \
      const text_operand *, int64_t)                                                                 \
    X(put_percent, string_builder *, const string_view *, const text_operand *, int64_t, int64_t)    \
    X(put_array, string_builder *, const jibe_array *, int64_t)
// clang-format on

#define DECLARE_TEXT_HELPER(name, ...) void jibe_rt_text_##name(__VA_ARGS__);
TEXT_HELPERS(DECLARE_TEXT_HELPER)
#undef DECLARE_TEXT_HELPER

/* Stands in for jibe_rt_allocate, and leaves an empty builder at the start of the slot's buffer. */
jibe_error *jibe_rt_text_begin(run_state *state, buffer_slot *slot, int64_t bytes, int64_t zeroed,
                               int64_t limit, buffer_slot *slots, int64_t count);

/* Hands the text to the host. `state` is not used: passing it keeps a loop on one thread. */
jibe_error *jibe_rt_text_print(run_state *state, const string_view *string, int64_t flushes);

/* A surrogate gets three bytes, as with Python's "surrogatepass". */
void string_append_utf8(text *out, const string_view *string);

#endif

/* A growing string. Running out of memory is remembered and reported once, by text_finish. */
#ifndef JIT_SUPPORT_TEXT_H
#define JIT_SUPPORT_TEXT_H

#include <jibe/error.h>

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* A zeroed text is empty and ready. */
typedef struct text {
    char *bytes; /* terminated once anything is appended */
    size_t length, capacity;
    bool failed;
} text;

void text_append(text *out, const char *bytes, size_t length);
void text_puts(text *out, const char *string);
void text_printf(text *out, const char *format, ...) JIBE_PRINTF(2);
void text_vprintf(text *out, const char *format, va_list arguments);

/* Hands over the string, to be freed with memory_free, and empties `out`. */
jibe_error *text_finish(text *out, char **string);
void text_free(text *out);

/* text_number.c */

/* The shortest digits that read back the same, as Python's repr writes them, in any locale. */
void text_float(text *out, double number, bool is_float32);

/* A complex number, as Python's repr writes it. */
void text_complex(text *out, double real, double imaginary, bool is_float32);

/* text_escape.c */

/* Moves past one character of UTF-8. A stray byte becomes a surrogate, as in Python's file names.
 */
uint32_t text_take_character(const char **cursor);

/* Whether a C string in UTF-8 can hold the code point. If so, the second writes it, and gives the
 * end of its one to four bytes. */
bool text_can_hold(uint32_t character);
char *text_put_character(char *place, uint32_t character);

/* A code point as it stands between those quotes in a Python literal. */
void text_quoted_character(text *out, uint32_t character, char quote);

/* Moves past one character. False for a control character, one that breaks a line or changes its
 * direction, and a byte that is not UTF-8. The next three escape those as Python does. */
bool text_take_printable(const char **cursor);

/* A name or a path, on one line. */
void text_name(text *out, const char *name);

/* A message, which keeps its newlines and tabs. */
void text_lines(text *out, const char *lines);

/* A string as a Python literal. */
void text_quoted(text *out, const char *string);

/* The length of the literal that starts with the quote at `literal`, or 0 if it is not closed. */
size_t text_quoted_length(const char *literal);

/* Undoes text_quoted, into text_quoted_length bytes. False if an escape is unknown or gives NUL. */
bool text_unquote(const char *literal, char *string);

#endif

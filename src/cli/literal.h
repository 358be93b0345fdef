/* Python literals: numbers, None, strings, tuples, and lists, which become arrays.
 *
 * NumPy's name for an element type stands for that type, and converts when it is called, as in
 * `float32([1, 2])`. */
#ifndef SRC_CLI_LITERAL_H
#define SRC_CLI_LITERAL_H

#include <jibe/value.h>

/* Reads all of `spelling` into an owned value. */
jibe_error *literal_parse(const char *spelling, jibe_value *value);

/* Reads one literal into an owned value, and moves the cursor past it. */
jibe_error *literal_read(const char **cursor, jibe_value *value);

/* Skips white space, and then `token` if it comes next. */
bool literal_take(const char **cursor, const char *token);

/* The length of the identifier that starts `text`, or 0. */
size_t literal_name_length(const char *text);

#endif

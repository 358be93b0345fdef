/* Python's rules for names. */
#ifndef JIT_KERNEL_NAMES_H
#define JIT_KERNEL_NAMES_H

#include "jit/support/arena.h"

#include <stdbool.h>

/* The length of the longest prefix that is UTF-8 and holds no NUL. */
size_t utf8_prefix_length(const char *bytes, size_t length);

/* The length of the identifier that `start` begins with, or 0. */
size_t identifier_length(const char *start);

bool identifier_is_keyword(const char *start, size_t length);

/* The identifier in normal form KC, as Python compares them; NULL if it is not one. */
const char *identifier_normalize(arena *memory, const char *start, size_t length);

#endif

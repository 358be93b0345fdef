/* What the expressions in decorators and annotations stand for. They are read, never run: names
 * are followed through imports and constants until a literal or a library's name turns up. */
#ifndef JIT_KERNEL_MEANING_H
#define JIT_KERNEL_MEANING_H

#include "jit/kernel/draft.h"

/* An expression, and the position from which it sees the unit's bindings. */
typedef struct scoped_expr {
    const expr *node;
    jibe_builder *builder;
    size_t before;
} scoped_expr;

static inline scoped_expr scoped_part(scoped_expr whole, const expr *part) {
    return (scoped_expr){part, whole.builder, whole.before};
}

/* The binding that a name refers to, or NULL. */
const binding *meaning_binding(scoped_expr name);

/* The expression behind a constant's name, or else the same expression. */
scoped_expr meaning_follow(scoped_expr written);

typedef enum known_library {
    LIBRARY_UNKNOWN,
    LIBRARY_BUILTINS,
    LIBRARY_NUMPY,
    LIBRARY_JIBE, /* or Numba */
} known_library;

/* For a name or dotted name: the library that it comes from, and its last part there. */
known_library meaning_library(scoped_expr written, const char **member);

/* Writes a type or signature as a string would hold it, with no module names; NULL if the
 * expression is neither. The text is in the unit's arena, and counts towards JIBE_MAX_NODES. */
const char *meaning_spelling(scoped_expr written);

/* Unknown annotations accept anything, as they do in Python. */
pattern meaning_pattern(scoped_expr annotation);

/* numba_types.c: read Numba's spellings, in which `f8` is 8 bytes. False if the text is wrong. */
bool numba_read_type(jibe_builder *builder, const char *spelling, type *read);
bool numba_read_signature(jibe_builder *builder, const char *spelling, signature *read);

#endif

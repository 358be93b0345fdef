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

/* The rules that go with a name or dotted name of LIBRARY_JIBE or LIBRARY_BUILTINS. */
rule_set meaning_rules(scoped_expr written);

/* These two read Numba's dialect, and give NULL or false if the expression is something else. */
const type *meaning_type(scoped_expr written);
bool meaning_signature(scoped_expr written, signature *read);

/* Unknown annotations accept anything, as they do in Python. */
pattern meaning_pattern(scoped_expr annotation);

#endif

/* Facts about the kinds of value. */
#ifndef JIT_RUNTIME_VALUES_KIND_H
#define JIT_RUNTIME_VALUES_KIND_H

#include <jibe/kind.h>

#include <stdbool.h>

static inline bool kind_is_dtype(jibe_kind kind) {
    return (unsigned)kind < JIBE_DTYPE_COUNT;
}

static inline bool kind_is_weak(jibe_kind kind) {
    return kind >= JIBE_PY_BOOL && kind <= JIBE_PY_COMPLEX;
}

static inline bool kind_is_scalar(jibe_kind kind) {
    return kind_is_dtype(kind) || kind_is_weak(kind);
}

/* Whether a value of this kind has `count` items in `as.tuple`. */
static inline bool kind_has_items(jibe_kind kind) {
    return kind == JIBE_TUPLE || kind == JIBE_LIST;
}

/* jibe_dtype_size for a kind that is known to be an element type. */
static inline int dtype_bytes(jibe_dtype dtype) {
    static const unsigned char sizes[] = {
#define DTYPE_SIZE(kind, spelling, name, letter, size) [kind] = (size),
        JIBE_DTYPES(DTYPE_SIZE)
#undef DTYPE_SIZE
    };
    return sizes[dtype];
}

/* The element type that stores a Python scalar. Other kinds stay as they are. */
jibe_kind kind_strong(jibe_kind kind);

/* The Python scalar of the same sort: JIBE_PY_INT for every integer. Other kinds stay. */
jibe_kind kind_weak(jibe_kind kind);

/* NumPy's kind letter ('b', 'i', 'u', 'f' or 'c') of a scalar, and 0 for anything else. */
char kind_letter(jibe_kind kind);

/* "f64", "int", "None", "array" and so on, for a valid kind. */
const char *kind_spelling(jibe_kind kind);

#endif

/* What the compiler asks about scalar kinds. */
#ifndef JIT_TYPES_SCALAR_H
#define JIT_TYPES_SCALAR_H

#include "jit/runtime/values/kind.h"

/* In order of promotion. */
typedef enum number_sort { SORT_BOOL, SORT_INTEGER, SORT_FLOAT, SORT_COMPLEX } number_sort;

static inline bool kind_is_signed(jibe_kind kind) {
    return kind >= JIBE_I8 && kind <= JIBE_I64;
}

static inline bool kind_is_unsigned(jibe_kind kind) {
    return kind >= JIBE_U8 && kind <= JIBE_U64;
}

static inline bool kind_is_integer(jibe_kind kind) {
    return kind >= JIBE_I8 && kind <= JIBE_U64;
}

static inline bool kind_is_float(jibe_kind kind) {
    return kind == JIBE_F32 || kind == JIBE_F64;
}

static inline number_sort kind_sort(jibe_kind kind) {
    jibe_dtype dtype = kind_strong(kind);
    if (dtype >= JIBE_F32) {
        return dtype >= JIBE_C64 ? SORT_COMPLEX : SORT_FLOAT;
    }
    return dtype == JIBE_BOOL ? SORT_BOOL : SORT_INTEGER;
}

static inline jibe_kind kind_weak_of_sort(number_sort sort) {
    return (jibe_kind)(JIBE_PY_BOOL + sort);
}

/* The machine type of a scalar, or of each half of a complex one. */
static inline jibe_dtype kind_part(jibe_kind kind) {
    jibe_dtype dtype = kind_strong(kind);
    return dtype >= JIBE_C64 ? (jibe_dtype)(dtype - JIBE_C64 + JIBE_F32) : dtype;
}

static inline int kind_bits(jibe_kind kind) {
    return kind_is_scalar(kind) ? 8 * dtype_bytes(kind_strong(kind)) : 64;
}

#endif

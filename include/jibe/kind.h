/* The kinds of value. The first thirteen are also the element types of arrays. */
#ifndef JIBE_KIND_H
#define JIBE_KIND_H

#include <jibe/export.h>

#include <stddef.h>

JIBE_BEGIN_DECLS

/* Enumerator, Jibe's short name, NumPy's name, NumPy's kind letter, size in bytes. */
#define JIBE_DTYPES(X)                      \
    X(JIBE_BOOL, "b8", "bool", 'b', 1)      \
    X(JIBE_I8, "i8", "int8", 'i', 1)        \
    X(JIBE_I16, "i16", "int16", 'i', 2)     \
    X(JIBE_I32, "i32", "int32", 'i', 4)     \
    X(JIBE_I64, "i64", "int64", 'i', 8)     \
    X(JIBE_U8, "u8", "uint8", 'u', 1)       \
    X(JIBE_U16, "u16", "uint16", 'u', 2)    \
    X(JIBE_U32, "u32", "uint32", 'u', 4)    \
    X(JIBE_U64, "u64", "uint64", 'u', 8)    \
    X(JIBE_F32, "f32", "float32", 'f', 4)   \
    X(JIBE_F64, "f64", "float64", 'f', 8)   \
    X(JIBE_C64, "c64", "complex64", 'c', 8) \
    X(JIBE_C128, "c128", "complex128", 'c', 16)

typedef enum jibe_kind {
#define JIBE_DTYPE_ENUMERATOR(kind, spelling, name, letter, size) kind,
    JIBE_DTYPES(JIBE_DTYPE_ENUMERATOR)
#undef JIBE_DTYPE_ENUMERATOR

    /* Python's scalars, spelled `bool`, `int`, `float` and `complex`. They are weak, as in NumPy 2:
     * next to a NumPy scalar or array of their own sort they take its type. */
    JIBE_PY_BOOL,
    JIBE_PY_INT,
    JIBE_PY_FLOAT,
    JIBE_PY_COMPLEX,

    JIBE_NONE,
    JIBE_ARRAY,
    JIBE_TUPLE,
    JIBE_STRING,
    JIBE_DTYPE,
    JIBE_OP,
    JIBE_OBJECT,
    JIBE_LIST,      /* a module's constant, or a result; see jibe_list */
    JIBE_RECORD,    /* only in a type's spelling; no value has it */
    JIBE_TEXT,      /* a string as characters of one width; see jibe_text */
    JIBE_SLICE,     /* see jibe_slice */
    JIBE_CONTAINER, /* a list, dict, set or deque that can change; see container.h */
    JIBE_OPTIONAL,  /* only in a type's spelling: `int | None` */
    JIBE_ENCODED,   /* records, dates, durations or float16s; see jibe_encoded */
    JIBE_UNKNOWN,   /* only in a type's spelling: the items of `list[?]`, which is empty */
} jibe_kind;

/* An element type: one of JIBE_BOOL to JIBE_C128. */
typedef jibe_kind jibe_dtype;

enum { JIBE_DTYPE_COUNT = JIBE_C128 + 1 };

/* Bytes per element, or 0 for a kind that is no element type. */
JIBE_API size_t jibe_dtype_size(jibe_dtype dtype);

/* NumPy's name, such as "float64", or NULL for a kind that is no element type. It is static. */
JIBE_API const char *jibe_dtype_name(jibe_dtype dtype);

JIBE_END_DECLS

#endif

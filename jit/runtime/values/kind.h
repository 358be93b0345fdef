/* Facts about the kinds of value. A new kind is an enumerator of jibe_kind and a row in kind.c. */
#ifndef JIT_RUNTIME_VALUES_KIND_H
#define JIT_RUNTIME_VALUES_KIND_H

#include <jibe/value.h>

enum { KIND_COUNT = JIBE_UNKNOWN + 1 };

/* What tells a value's type from the others of its kind. Both its dispatch key and its descriptor
 * are made from this, so they cannot disagree. */
typedef struct value_traits {
    uint8_t dtype, rank;
    uint8_t flags; /* those of an array's that are part of its type */
    uint32_t count;
    const jibe_value *items; /* whose types are part of this one */
    const jibe_fields *fields;
    const char *string;
    jibe_op *op;
    const struct stored_type *contents; /* a container's own type */
} value_traits;

/* How much of a value a check has been through. */
typedef struct value_extent {
    int depth;
    size_t items;
} value_extent;

/* What stands between the opening and the closing of a type's spelling. */
typedef enum spelled_content {
    CONTENT_NONE,
    CONTENT_ITEMS,  /* int, f64 */
    CONTENT_FIELDS, /* x: f64, y: f32 */
    CONTENT_DTYPE,  /* f64 */
    CONTENT_STRING, /* 'text' */
    CONTENT_NAME,   /* std::exp */
    CONTENT_AXES,   /* :,::1 */
} spelled_content;

typedef struct kind_row {
    const char *name;       /* "f64", "array"; for a plain kind it is the whole spelling */
    const char *numpy_name; /* of an element type */
    char letter;            /* NumPy's, of a scalar: 'b', 'i', 'u', 'f' or 'c' */

    uint8_t size, alignment; /* of what a value holds in `as` */

    /* The printer and the reader of types both follow this. */
    struct {
        const char *opening;
        spelled_content content;
        const char *closing;
    } spelling;

    /* Refuses a malformed value. NULL for a plain kind, and for one that no value has. */
    jibe_error *(*check)(const jibe_value *value, value_extent *walked);

    /* `own` turns a borrowed value into an owned one in place, and after an error it owns nothing.
     * `release` undoes that. Both are NULL if copying the bytes is enough. */
    jibe_error *(*own)(jibe_value *value);
    void (*release)(jibe_value *value);

    /* NULL if the kind has one type. */
    value_traits (*traits)(const jibe_value *value);
} kind_row;

extern const kind_row kind_rows[KIND_COUNT];

/* A scalar or None: well formed whatever it holds, and it owns nothing. */
static inline bool kind_is_plain(jibe_kind kind) {
    return (unsigned)kind <= JIBE_NONE;
}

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
    return kind == JIBE_TUPLE || kind == JIBE_LIST || kind == JIBE_SLICE || kind == JIBE_ENCODED;
}

static inline bool kind_is_string(jibe_kind kind) {
    return kind == JIBE_STRING || kind == JIBE_TEXT;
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

/* Values: what calls take and give.
 *
 * Arguments are borrowed for the length of the call, so their tuples and strings may live anywhere.
 * A result belongs to the caller, who passes it to jibe_value_release; a scalar needs no release.
 * A callback that produces a result gives up an owned value, such as one from jibe_value_copy.
 *
 * Several threads may read one value at once, and any may release it. */
#ifndef JIBE_VALUE_H
#define JIBE_VALUE_H

#include <jibe/array.h>

#include <stdbool.h>

JIBE_BEGIN_DECLS

/* An operator; see op.h. */
typedef struct jibe_op jibe_op;

/* A list, dict, set or deque; see container.h. */
typedef struct jibe_container jibe_container;

/* A class of host objects. Jibe never looks inside an object, and counts references through these
 * two functions, either of which may be NULL and may run on any thread. The host owns a class, and
 * keeps it in place for as long as an object, a mode or a registration names it. */
typedef struct jibe_class {
    const char *name;
    const struct jibe_class *parent;
    void (*retain)(void *object);
    void (*release)(void *object);
} jibe_class;

/* What makes a tuple a named tuple. */
typedef struct jibe_fields {
    const char *class_name;
    const char *const *names; /* one for each item */
} jibe_fields;

typedef struct jibe_value {
    jibe_kind kind;
    uint32_t count; /* the items of a tuple, list or slice; the width of a text's characters */
    union {
        bool b; /* JIBE_BOOL, JIBE_PY_BOOL */
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64; /* JIBE_I64, JIBE_PY_INT */
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;     /* JIBE_F64, JIBE_PY_FLOAT */
        float c64[2];   /* real, then imaginary */
        double c128[2]; /* JIBE_C128, JIBE_PY_COMPLEX */
        jibe_array *array;
        struct {
            struct jibe_value *items;
            const jibe_fields *fields; /* NULL for a plain tuple */
        } tuple;
        const char *string; /* UTF-8 */
        struct {
            const void *characters;
            int64_t length;
        } text;
        jibe_container *container;
        jibe_dtype dtype;
        jibe_op *op;
        struct {
            void *pointer;
            const jibe_class *of_class;
        } object;
    } as;
} jibe_value;

/* A value of any kind with every other field zero. */
static inline jibe_value jibe_value_of_kind(jibe_kind kind) {
    jibe_value value;
    value.kind = kind;
    value.count = 0;
    value.as.c128[0] = value.as.c128[1] = 0;
    return value;
}

static inline jibe_value jibe_none(void) {
    return jibe_value_of_kind(JIBE_NONE);
}

/* These constructors borrow what they are given. `jibe_bool`, `jibe_int` and `jibe_float` make
 * Python's weak scalars; `jibe_i32`, `jibe_f64` and the like make NumPy's. */
#define JIBE_CONSTRUCTOR(name, value_kind, type, field)    \
    static inline jibe_value name(type content) {          \
        jibe_value value = jibe_value_of_kind(value_kind); \
        value.as.field = content;                          \
        return value;                                      \
    }
JIBE_CONSTRUCTOR(jibe_bool, JIBE_PY_BOOL, bool, b)
JIBE_CONSTRUCTOR(jibe_int, JIBE_PY_INT, int64_t, i64)
JIBE_CONSTRUCTOR(jibe_float, JIBE_PY_FLOAT, double, f64)
JIBE_CONSTRUCTOR(jibe_b8, JIBE_BOOL, bool, b)
JIBE_CONSTRUCTOR(jibe_i8, JIBE_I8, int8_t, i8)
JIBE_CONSTRUCTOR(jibe_i16, JIBE_I16, int16_t, i16)
JIBE_CONSTRUCTOR(jibe_i32, JIBE_I32, int32_t, i32)
JIBE_CONSTRUCTOR(jibe_i64, JIBE_I64, int64_t, i64)
JIBE_CONSTRUCTOR(jibe_u8, JIBE_U8, uint8_t, u8)
JIBE_CONSTRUCTOR(jibe_u16, JIBE_U16, uint16_t, u16)
JIBE_CONSTRUCTOR(jibe_u32, JIBE_U32, uint32_t, u32)
JIBE_CONSTRUCTOR(jibe_u64, JIBE_U64, uint64_t, u64)
JIBE_CONSTRUCTOR(jibe_f32, JIBE_F32, float, f32)
JIBE_CONSTRUCTOR(jibe_f64, JIBE_F64, double, f64)
JIBE_CONSTRUCTOR(jibe_array_value, JIBE_ARRAY, jibe_array *, array)
JIBE_CONSTRUCTOR(jibe_string, JIBE_STRING, const char *, string)
JIBE_CONSTRUCTOR(jibe_container_value, JIBE_CONTAINER, jibe_container *, container)
JIBE_CONSTRUCTOR(jibe_dtype_value, JIBE_DTYPE, jibe_dtype, dtype)
JIBE_CONSTRUCTOR(jibe_op_value, JIBE_OP, jibe_op *, op)
#undef JIBE_CONSTRUCTOR

static inline jibe_value jibe_complex(double real, double imaginary) {
    jibe_value value = jibe_value_of_kind(JIBE_PY_COMPLEX);
    value.as.c128[0] = real;
    value.as.c128[1] = imaginary;
    return value;
}

/* A string of `length` code points, each `width` bytes wide: 1, 2 or 4. To a kernel it is a `str`,
 * as a jibe_string is. Results, copies and callbacks' arguments have this kind only for a string
 * with a NUL or a surrogate, which a jibe_string cannot hold. */
static inline jibe_value jibe_text(const void *characters, int64_t length, uint32_t width) {
    jibe_value value = jibe_value_of_kind(JIBE_TEXT);
    value.count = width;
    value.as.text.characters = characters;
    value.as.text.length = length;
    return value;
}

static inline jibe_value jibe_tuple(jibe_value *items, uint32_t count) {
    jibe_value value = jibe_value_of_kind(JIBE_TUPLE);
    value.count = count;
    value.as.tuple.items = items;
    value.as.tuple.fields = NULL;
    return value;
}

/* A list whose length is part of its type, with its items in `as.tuple`. A kernel can read one as a
 * global, and returns one for a display that nothing changes, such as `[x, y]`. An argument has to
 * be a container instead. */
static inline jibe_value jibe_list(jibe_value *items, uint32_t count) {
    jibe_value value = jibe_tuple(items, count);
    value.kind = JIBE_LIST;
    return value;
}

/* Its start, stop and step are in `as.tuple`. Each is an integer or None. */
static inline jibe_value jibe_slice(jibe_value bounds[3]) {
    jibe_value value = jibe_tuple(bounds, 3);
    value.kind = JIBE_SLICE;
    return value;
}

/* A scalar, an array or a data type whose elements are no jibe_dtype. `element` is their spelling,
 * and `content` holds them in a plain type, or is None for the data type:
 *
 *     "f16"                                 the bits, as uint16
 *     "datetime64[s]", "timedelta64[ns]"    the ticks, as int64
 *     "{x: f64, id: i32}"                   an array of uint8, whose last axis is one C struct
 *
 * The two are kept in `parts`, which is `as.tuple.items` in any value of this kind. */
static inline jibe_value jibe_encoded(jibe_value parts[2], const char *element,
                                      jibe_value content) {
    jibe_value value = jibe_tuple(parts, 2);
    value.kind = JIBE_ENCODED;
    parts[0] = jibe_string(element);
    parts[1] = content;
    return value;
}

/* Gives an owned tuple for such a spelling: (name, size, alignment, fields). A record's name is "",
 * or "record" for NumPy's recarray. Each field is (name, type, shape, offset), where the type is a
 * data type or another spelling, and the shape is () unless the field is an array. */
JIBE_API jibe_error *jibe_element_describe(const char *element, jibe_value *description);

static inline jibe_value jibe_object(void *pointer, const jibe_class *of_class) {
    jibe_value value = jibe_value_of_kind(JIBE_OBJECT);
    value.as.object.pointer = pointer;
    value.as.object.of_class = of_class;
    return value;
}

/* Makes an owned value: tuples, strings and borrowed bytes are copied, and arrays, containers and
 * objects retained. An operator is not: it lasts as its handle does. */
JIBE_API jibe_error *jibe_value_copy(const jibe_value *value, jibe_value *copy);

/* Releases an owned value and leaves None in its place. NULL is allowed. */
JIBE_API void jibe_value_release(jibe_value *value);

/* Writes a value as a Python literal. Free the text with jibe_text_free. */
JIBE_API jibe_error *jibe_value_format(const jibe_value *value, char **text);

/* Writes a value's type, such as `int` or `f32[:,::1]`, as every function that takes a spelling
 * reads it. Free the text with jibe_text_free. */
JIBE_API jibe_error *jibe_value_format_type(const jibe_value *value, char **text);

/* Frees text that Jibe returned through a `char **`. NULL is allowed. */
JIBE_API void jibe_text_free(char *text);

JIBE_END_DECLS

#endif

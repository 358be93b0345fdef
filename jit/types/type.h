/* The types of arguments and results, and the patterns that overloads match them against. */
#ifndef JIT_TYPES_TYPE_H
#define JIT_TYPES_TYPE_H

#include "jit/support/arena.h"
#include "jit/support/text.h"

#include <jibe/value.h>

typedef enum layout { LAYOUT_ANY, LAYOUT_C, LAYOUT_F } layout;

/* Whose rules an array follows: NumPy's, or those of JIBE_ARRAY_MEMORYVIEW or JIBE_ARRAY_SEQUENCE.
 */
typedef enum array_class { CLASS_NDARRAY, CLASS_MEMORYVIEW, CLASS_SEQUENCE } array_class;

array_class array_class_of(const jibe_array *array);

/* A type's descriptor. It is immutable and there is one for each type, so types are equal when
 * their pointers are. It lasts at least as long as the arena that it was asked for with.
 *
 * Strings, data types and operators are constants, so their content is part of their type. Fields
 * that a kind does not use are zero. */
typedef struct type {
    jibe_kind kind;
    jibe_dtype dtype; /* JIBE_ARRAY: of the elements; JIBE_DTYPE: the content */

    /* JIBE_ARRAY */
    int rank;
    layout layout; /* LAYOUT_C for an array that is contiguous both ways */
    array_class class;
    bool readonly;
    const char *device;        /* NULL for the host */
    const struct type *record; /* the element type, when that is a record */

    /* The items of a tuple, or the fields of a record. */
    size_t count;
    const struct type *const *items;
    const jibe_fields *fields;

    /* A record's layout, in bytes. */
    const uint32_t *offsets;
    uint32_t size, alignment;

    const char *string; /* JIBE_STRING: the content; JIBE_OBJECT: the class's name; JIBE_OP: its */
    jibe_op *op;
} type;

typedef struct type_list {
    const type **items;
    size_t count;
} type_list;

/* A scalar's type, or None's. */
const type *type_plain(jibe_kind kind);

/* The descriptor with the content of `draft`, whose items and record must be descriptors. Names and
 * lists are copied. Given a descriptor, it makes that last as long as `memory` too. */
const type *type_intern(arena *memory, const type *draft);

/* Throws on a malformed value. A fake array has the type of the real one. */
const type *type_of_value(arena *memory, const jibe_value *value);

/* True when two tuples of `count` items have the same names, or none. */
bool fields_equal(const jibe_fields *left, const jibe_fields *right, size_t count);

/* Writes `int`, `f64`, `i32[:]`, `f32[:,::1]` (C order), `f32[::1,:]` (Fortran order), `f64[()]`
 * (rank 0), `const f64[:]` (read-only), `memoryview u8[:]`, `sequence u8[::1]`, `(int, f64)`,
 * `None`. */
void type_print(text *out, const type *printed);
const char *type_spelling(arena *memory, const type *spelled);

/* An array type, with `element` as the name of its element type. */
void type_print_array(text *out, const type *array, const char *element);

/* Reads comma-separated types as type_print writes them; NumPy's names (`float64[:]`) are allowed
 * too. Throws a value error that names what is wrong. */
type_list type_parse_list(arena *memory, const char *spelling);
const type *type_parse_one(arena *memory, const char *spelled);

/* What an annotation or a native signature accepts. */
typedef enum pattern_kind {
    PATTERN_ANY,
    PATTERN_NUMBER,    /* `bool`, `int`, `float`, `complex`: any scalar of that sort */
    PATTERN_ANY_ARRAY, /* `np.ndarray` */
    PATTERN_TYPE,      /* that type. LAYOUT_ANY takes every layout, a read-only array type takes
                          writable arrays too, and `i64`, `f64`, `c128` and `b8` take Python's. */
} pattern_kind;

typedef struct pattern {
    pattern_kind kind;
    const type *type;
} pattern;

/* The pattern for a spelled type: Python's scalar types give PATTERN_NUMBER. */
pattern pattern_of_type(const type *spelled);
bool pattern_accepts(const pattern *wanted, const type *given);

/* True when `wide` accepts everything that `narrow` does. */
bool pattern_within(const pattern *narrow, const pattern *wide);
void pattern_print(text *out, const pattern *printed);

#endif

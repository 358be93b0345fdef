/* The types of arguments and results, and the patterns that overloads match them against. */
#ifndef JIT_TYPES_TYPE_H
#define JIT_TYPES_TYPE_H

#include "jit/runtime/values/tuple.h"
#include "jit/support/arena.h"
#include "jit/support/text.h"

#include <jibe/value.h>

typedef enum layout { LAYOUT_ANY, LAYOUT_C, LAYOUT_F } layout;

static inline layout layout_of_flags(unsigned flags) {
    return flags & JIBE_ARRAY_C_CONTIGUOUS   ? LAYOUT_C
           : flags & JIBE_ARRAY_F_CONTIGUOUS ? LAYOUT_F
                                             : LAYOUT_ANY;
}

/* Whose rules an array follows: NumPy's, or those of JIBE_ARRAY_MEMORYVIEW and the flags after it.
 */
typedef enum array_class {
    CLASS_NDARRAY,
    CLASS_MEMORYVIEW,
    CLASS_SEQUENCE,
    CLASS_BYTES
} array_class;

array_class array_class_of(int rank, unsigned flags);

static inline bool class_accepts(array_class wanted, array_class given) {
    return wanted == CLASS_NDARRAY || wanted == given ||
           (wanted == CLASS_MEMORYVIEW && given == CLASS_BYTES);
}

/* A type's descriptor. It is immutable and there is one for each type, so types are equal when
 * their pointers are. It lasts at least as long as the arena that it was asked for with.
 *
 * Data types, operators and a JIBE_STRING are constants, so their content is part of their type.
 * Any other string is a JIBE_TEXT. Fields that a kind does not use are zero. */
typedef struct type {
    jibe_kind kind;
    jibe_dtype dtype; /* JIBE_ARRAY: the kind of its elements; JIBE_DTYPE: the content */

    /* JIBE_ARRAY */
    int rank;
    layout layout; /* LAYOUT_C for an array that is contiguous both ways */
    array_class class;
    bool readonly;
    const char *device;        /* NULL for the host */
    const struct type *record; /* the element type, when that is a record */

    /* The items of a tuple or a slice, the fields of a record, or what an optional holds. A
     * container has its items' type, after its keys' in a dict; the pattern `list` has neither. */
    size_t count;
    const struct type *const *items;
    const jibe_fields *fields;
    bool is_list; /* a tuple that Python sees as a list; no type has the kind JIBE_LIST */

    /* A record's layout, in bytes. */
    const uint32_t *offsets;
    uint32_t size, alignment;

    const char *string; /* a string's content, an operator's name, or that of the class of an object
                           or a container */
    jibe_op *op;        /* NULL in a pattern, which takes any operator of that name */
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

/* The same, with the content of each string that can be a constant. */
const type *type_of_constant(arena *memory, const jibe_value *value);

const type *type_bytes(arena *memory);

/* Whether the type or any of its items, however deep, is of this kind. */
bool type_holds_kind(const type *searched, jibe_kind kind);

/* True when two array types have the same element type, rank and device. */
bool type_same_elements(const type *left, const type *right);

/* In bytes, for a scalar or a record as an array holds it. */
uint32_t type_size(const type *sized);
uint32_t type_alignment(const type *aligned);

/* Lays fields out as C does a struct's. It starts as EMPTY_STRUCT. */
typedef struct struct_layout {
    uint64_t next, end; /* where the last field ends, and where the furthest does */
    uint32_t alignment;
} struct_layout;

#define EMPTY_STRUCT ((struct_layout){.alignment = 1})

uint64_t struct_next_offset(const struct_layout *placed, const type *field);
void struct_place(struct_layout *placed, const type *field, uint64_t offset);
uint64_t struct_size(const struct_layout *placed);

/* print.c: writes what type_read reads back, such as `int`, `const f32[:,::1]`, `(int, f64)`,
 * `Point(x=f64, y=f64)`, `{x: f64, y: f32}[:]` or `f64[:] on cuda`. */
void type_print(text *out, const type *printed);
const char *type_spelling(arena *memory, const type *spelled);

/* Whose names for scalars are meant. `i8` counts bits in Jibe's dialect and bytes in the others. */
typedef enum dialect { DIALECT_JIBE, DIALECT_NUMBA, DIALECT_NUMPY } dialect;

/* names.c: finds the scalar's kind, or None's, that `length` bytes of `name` stand for. */
bool kind_named(const char *name, size_t length, dialect spoken, jibe_kind *kind);

/* The length of the word that `start` begins with: letters, digits and `_`, and any of `others`. */
size_t word_length(const char *start, const char *others);

/* Beyond a word's, what the name of an operator, a class or a device may hold without quotes. */
#define PATH_CHARACTERS ":."

/* Whether `name()` would read as a signature's result and parameters, and not as a named tuple. */
bool is_result_name(const char *name, size_t length);

/* read.c. The caller sets the fields down to `context`, and leaves the rest zero. */
typedef struct type_reader {
    arena *memory;
    const char *spelling;
    dialect dialect; /* Numba's also has `Tuple`, `UniTuple` and `Array` */

    /* May throw. Without it, an operator's type has the name alone. */
    jibe_op *(*find_operator)(void *context, const char *name);
    void *context;

    const char *next;
    int depth;
    size_t items, repeated; /* the types read so far, and how many of them `UniTuple` added */
} type_reader;

typedef struct signature {
    type_list parameters;
    const type *result; /* NULL when inferred */
} signature;

/* Each reads the whole spelling, or throws a value error that names what is wrong. The items of a
 * list may be written `name=type` unless `keywords` is NULL; it gets NULL if none is. */
const type *type_read(type_reader *reader);
type_list type_read_list(type_reader *reader, const char ***keywords);
signature type_read_signature(type_reader *reader);

/* The first two, in Jibe's dialect. */
const type *type_parse_one(arena *memory, const char *spelling);
type_list type_parse_list(arena *memory, const char *spelling);

/* What an annotation or a native signature accepts. */
typedef enum pattern_kind {
    PATTERN_ANY,
    PATTERN_NUMBER,    /* `bool`, `int`, `float`, `complex`: any scalar of that sort */
    PATTERN_ANY_ARRAY, /* `np.ndarray` */
    PATTERN_TYPE,      /* that type. LAYOUT_ANY takes every layout, a read-only array type takes
                          writable arrays too, and `i64`, `f64`, `c128` and `b8` take Python's.
                          Devices and records must be the same. */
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

/* Whether the answer to pattern_accepts would take the content of a `str` in `given`. */
bool pattern_reads_string(const pattern *wanted, const type *given);
void pattern_print(text *out, const pattern *printed);

#endif

/* What an expression stands for while a kernel is being specialised: its type, whatever is known
 * of it at compile time, and the instructions that give the rest. Values are immutable. */
#ifndef JIT_SPECIALISE_CORE_VALUE_H
#define JIT_SPECIALISE_CORE_VALUE_H

#include "jit/ir/typed.h"
#include "jit/types/scalar.h"

#include <tommath.h>

typedef enum value_kind {
    VALUE_UNBOUND, /* `text` may name the type of a value that a loop has dropped; see loop.c */
    VALUE_NONE,
    VALUE_ELLIPSIS,
    VALUE_SCALAR,        /* dtype (weak or not), real, imaginary; or `big` alone */
    VALUE_ARRAY,         /* array */
    VALUE_TUPLE,         /* items, fields, is_list; a list has `held` unless it is a global */
    VALUE_STRING,        /* text */
    VALUE_DTYPE,         /* dtype */
    VALUE_OP,            /* op */
    VALUE_LIBRARY,       /* text: a dotted path such as "numpy.linalg" or "builtins.len" */
    VALUE_EXCEPTION,     /* a user's class: text; items: its built-in base, maybe its namespace */
    VALUE_NAMESPACE,     /* text: a dotted name that the host resolves from `unit` */
    VALUE_TUPLE_CLASS,   /* fields, count */
    VALUE_OBJECT,        /* an instance of the class `text`: items, named by fields; see object.c */
    VALUE_CONTAINER,     /* real: a runtime container; held */
    VALUE_METHOD,        /* text, bound to items[0] */
    VALUE_FUNCTION,      /* function, definer; items are its defaults */
    VALUE_SLICE,         /* items: start, stop, step */
    VALUE_BUFFER,        /* items[0], an array with the rules of the array_class in `flags` */
    VALUE_RANGE,         /* items: start, stop, step, length; flags for its loop */
    VALUE_ENUMERATE,     /* items: what is iterated, the first count */
    VALUE_ZIP,           /* items */
    VALUE_INDICES,       /* items: the shape that np.ndindex walks */
    VALUE_FLAT,          /* items: a VALUE_INDICES, and the array of that shape */
    VALUE_REVERSED,      /* items[0] */
    VALUE_MAYBE_UNBOUND, /* items[0] when `real` is true */
    VALUE_MAYBE_NONE,    /* likewise; it has no item while only None is known to arrive */
    VALUE_CONFLICT,      /* values that could not merge; text says why, if it is ever read */
} value_kind;

/* How a view indexes one axis of its base: `start + step * index[axis]`. */
typedef struct pick {
    inst *start, *step;
    int axis; /* NO_AXIS for `start` alone */
} pick;

enum { NO_AXIS = -1 };

/* An array is in memory, or is a view of a lazy element-wise computation (see fusion.c). */
typedef struct array {
    jibe_dtype dtype;
    int rank;
    inst *shape[JIBE_MAX_RANK];
    inst *readonly;

    inst *data, *owner, *strides[JIBE_MAX_RANK];
    bool may_self_overlap; /* its strides came from outside, and two elements may share bytes */

    struct lazy *source;
    pick picks[JIBE_MAX_RANK];
    bool fused;      /* indexing computes the element, with no need of memory */
    size_t consumer; /* when fused: which loop nest reads it */

    layout layout; /* in an abstract value: what the strides are, if they follow from the shape */
} array;

/* A number that is Python's on some paths and of a narrow NumPy type on the others, as
 * `a[i] if inside else 255` is. Arithmetic differs between the two; see variants.c. */
typedef struct variants {
    inst *is_python;
    const struct value *python, *numpy;
} variants;

/* What becomes of an iterator that has no state in memory, and so can be looped over only once. */
typedef struct iterator_use {
    const inst *made_in; /* the innermost loop */
    bool is_spent;
    struct container_type *state; /* needing this in memory makes the iterator a resumable one */
} iterator_use;

typedef struct value {
    value_kind kind;
    jibe_kind dtype;
    inst *real, *imaginary;
    const variants *variants;
    const mp_int *big; /* a Python int that does not fit 64 bits */
    int64_t low, high; /* in an abstract value: bounds on an integer */
    const array *array;
    const struct value *unrounded; /* of an operation on arrays; see widening.c */
    const struct value **items;
    size_t count;
    const jibe_fields *fields;
    bool is_list;
    struct container_type *held;
    unsigned flags;
    const char *text;
    jibe_op *op;
    const unit *unit;
    size_t before;
    const kernel *function;           /* a lambda or a nested `def` */
    const struct activation *definer; /* whose variables it uses; NULL at the top level */
    struct iterator_use *use;         /* NULL but for an iterator */
} value;

typedef struct value_list {
    const value **items;
    size_t count;
} value_list;

typedef struct arguments {
    const value **items;
    size_t count;
    const char *const *keywords; /* NULL, or a name or NULL for each */
} arguments;

#define ARGUMENTS(...)                            \
    (&(arguments){(const value *[]){__VA_ARGS__}, \
                  sizeof((const value *[]){__VA_ARGS__}) / sizeof(value *), NULL})

extern const value value_unbound, value_none, value_ellipsis;

#endif

#include "jit/runtime/values/kind.h"

#include "jit/runtime/containers/handle.h"
#include "jit/runtime/values/array.h"
#include "jit/runtime/values/encoded.h"
#include "jit/runtime/values/string.h"
#include "jit/runtime/values/tuple.h"
#include "jit/runtime/values/value.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <stdalign.h>
#include <string.h>

static jibe_error *check_array(const jibe_value *value, value_extent *walked) {
    (void)walked;
    const jibe_array *array = value->as.array;
    if (!array) {
        return value_malformed("a NULL array");
    }
    return array->type_code && kind_is_dtype(array->dtype) && array->rank >= 0 &&
                   array->rank <= JIBE_MAX_RANK
               ? NULL
               : value_malformed("an array that no jibe_array_ function made");
}

/* Bytes with no owner may be a constant of compiled code, which a result can outlive. */
static jibe_error *own_array(jibe_value *value) {
    const jibe_array *array = value->as.array;
    if (!(array->flags & JIBE_ARRAY_BYTES) || array->owner) {
        return jibe_array_retain(array, &value->as.array);
    }
    TRY(jibe_array_new(JIBE_U8, 1, array->shape, &value->as.array));
    if (array->shape[0]) {
        memcpy(value->as.array->data, array->data, (size_t)array->shape[0]);
    }
    value->as.array->flags |= JIBE_ARRAY_BYTES | JIBE_ARRAY_READONLY;
    array_describe(value->as.array);
    return NULL;
}

static void release_array(jibe_value *value) {
    jibe_array_release(value->as.array);
}

static jibe_error *check_string(const jibe_value *value, value_extent *walked) {
    (void)walked;
    return value->as.string ? NULL : value_malformed("a NULL string");
}

static jibe_error *own_string(jibe_value *value) {
    value->as.string = memory_copy_string(value->as.string);
    return value->as.string ? NULL : error_out_of_memory();
}

static void release_string(jibe_value *value) {
    memory_free((char *)value->as.string);
}

static jibe_error *check_dtype(const jibe_value *value, value_extent *walked) {
    (void)walked;
    return kind_is_dtype(value->as.dtype) ? NULL : value_malformed("an unknown data type");
}

static value_traits dtype_traits(const jibe_value *value) {
    return (value_traits){.dtype = (uint8_t)value->as.dtype};
}

static jibe_error *check_op(const jibe_value *value, value_extent *walked) {
    (void)walked;
    return value->as.op ? NULL : value_malformed("a NULL operator");
}

static value_traits op_traits(const jibe_value *value) {
    return (value_traits){.op = value->as.op};
}

static jibe_error *check_object(const jibe_value *value, value_extent *walked) {
    (void)walked;
    return value->as.object.of_class ? NULL : value_malformed("an object with no class");
}

static jibe_error *own_object(jibe_value *value) {
    if (value->as.object.of_class->retain) {
        value->as.object.of_class->retain(value->as.object.pointer);
    }
    return NULL;
}

static void release_object(jibe_value *value) {
    if (value->as.object.of_class && value->as.object.of_class->release) {
        value->as.object.of_class->release(value->as.object.pointer);
    }
}

static value_traits object_traits(const jibe_value *value) {
    const char *name = value->as.object.of_class->name;
    return (value_traits){.string = name ? name : "object"};
}

/* `i8` and `u8` mean 8 bytes to Numba and NumPy, so types of one byte go by NumPy's names. */
#define DTYPE_ROW(kind, short_name, long_name, kind_letter, bytes)                       \
    [kind] = {.name = (bytes) == 1 && (kind_letter) != 'b' ? (long_name) : (short_name), \
              .numpy_name = (long_name),                                                 \
              .letter = (kind_letter),                                                   \
              .size = (bytes),                                                           \
              .alignment = (kind_letter) == 'c' ? (bytes) / 2 : (bytes)},

#define HELD_IN(member)                                    \
    .size = sizeof(__typeof__((jibe_value){0}.as.member)), \
    .alignment = alignof(__typeof__((jibe_value){0}.as.member))

const kind_row kind_rows[KIND_COUNT] = {
    [JIBE_PY_BOOL] = {.name = "bool", .letter = 'b', HELD_IN(b)},
    [JIBE_PY_INT] = {.name = "int", .letter = 'i', HELD_IN(i64)},
    [JIBE_PY_FLOAT] = {.name = "float", .letter = 'f', HELD_IN(f64)},
    [JIBE_PY_COMPLEX] = {.name = "complex", .letter = 'c', HELD_IN(c128)},
    [JIBE_NONE] = {.name = "None", .alignment = 1},
    [JIBE_ARRAY] = {.name = "array",
                    HELD_IN(array),
                    .spelling = {"[", CONTENT_AXES, "]"},
                    .check = check_array,
                    .own = own_array,
                    .release = release_array,
                    .traits = array_traits},
    [JIBE_TUPLE] = {.name = "tuple",
                    HELD_IN(tuple),
                    .spelling = {"(", CONTENT_ITEMS, ")"},
                    .check = tuple_check,
                    .own = tuple_own,
                    .release = tuple_release,
                    .traits = tuple_traits},
    [JIBE_STRING] = {.name = "str",
                     HELD_IN(string),
                     .spelling = {"", CONTENT_STRING, ""},
                     .check = check_string,
                     .own = own_string,
                     .release = release_string},
    [JIBE_TEXT] = {.name = "str",
                   HELD_IN(text),
                   .spelling = {"str", CONTENT_NONE, ""},
                   .check = string_check_text,
                   .own = string_own_text,
                   .release = release_string},
    [JIBE_SLICE] = {.name = "slice",
                    HELD_IN(tuple),
                    .spelling = {"slice(", CONTENT_ITEMS, ")"},
                    .check = slice_check,
                    .own = tuple_own,
                    .release = tuple_release,
                    .traits = tuple_traits},
    [JIBE_CONTAINER] = {.name = "container",
                        HELD_IN(container),
                        .check = container_check,
                        .own = container_own,
                        .release = container_disown,
                        .traits = container_traits},
    [JIBE_ENCODED] = {.name = "encoded",
                      HELD_IN(tuple),
                      .check = encoded_check,
                      .own = tuple_own,
                      .release = tuple_release,
                      .traits = encoded_traits},
    [JIBE_OPTIONAL] = {.name = "optional"},
    [JIBE_UNKNOWN] = {.name = "?", .spelling = {"?", CONTENT_NONE, ""}},
    [JIBE_DTYPE] = {.name = "dtype",
                    HELD_IN(dtype),
                    .spelling = {"dtype(", CONTENT_DTYPE, ")"},
                    .check = check_dtype,
                    .traits = dtype_traits},
    [JIBE_OP] = {.name = "operator",
                 HELD_IN(op),
                 .spelling = {"<operator", CONTENT_NAME, ">"},
                 .check = check_op,
                 .traits = op_traits},
    [JIBE_OBJECT] = {.name = "object",
                     HELD_IN(object),
                     .spelling = {"<object", CONTENT_NAME, ">"},
                     .check = check_object,
                     .own = own_object,
                     .release = release_object,
                     .traits = object_traits},
    [JIBE_LIST] = {.name = "list",
                   HELD_IN(tuple),
                   .spelling = {"[", CONTENT_ITEMS, "]"},
                   .check = tuple_check,
                   .own = tuple_own,
                   .release = tuple_release,
                   .traits = tuple_traits},
    [JIBE_RECORD] = {.name = "record", .spelling = {"{", CONTENT_FIELDS, "}"}},
    JIBE_DTYPES(DTYPE_ROW)};

size_t jibe_dtype_size(jibe_dtype dtype) {
    return kind_is_dtype(dtype) ? (size_t)dtype_bytes(dtype) : 0;
}

const char *jibe_dtype_name(jibe_dtype dtype) {
    return kind_is_dtype(dtype) ? kind_rows[dtype].numpy_name : NULL;
}

jibe_kind kind_strong(jibe_kind kind) {
    switch (kind) {
    case JIBE_PY_BOOL: return JIBE_BOOL;
    case JIBE_PY_INT: return JIBE_I64;
    case JIBE_PY_FLOAT: return JIBE_F64;
    case JIBE_PY_COMPLEX: return JIBE_C128;
    default: return kind;
    }
}

jibe_kind kind_weak(jibe_kind kind) {
    switch (kind_letter(kind)) {
    case 'b': return JIBE_PY_BOOL;
    case 'i':
    case 'u': return JIBE_PY_INT;
    case 'f': return JIBE_PY_FLOAT;
    case 'c': return JIBE_PY_COMPLEX;
    default: return kind;
    }
}

char kind_letter(jibe_kind kind) {
    return kind_rows[kind].letter;
}

const char *kind_spelling(jibe_kind kind) {
    return kind_rows[kind].name;
}

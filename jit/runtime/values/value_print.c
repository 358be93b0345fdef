/* Values as Python literals. */
#include "jit/runtime/containers/handle.h"
#include "jit/runtime/values/kind.h"
#include "jit/runtime/values/string.h"
#include "jit/runtime/values/value.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <jibe/container.h>

#include <inttypes.h>
#include <string.h>

/* A broadcast array can have far more elements than any memory could hold as text. */
enum { MAX_PRINTED_ELEMENTS = 1 << 27 };

static void print_scalar(text *out, const jibe_value *scalar) {
    switch (kind_strong(scalar->kind)) {
    case JIBE_BOOL: text_puts(out, scalar->as.u8 ? "True" : "False"); break;
    case JIBE_I8: text_printf(out, "%" PRId8, scalar->as.i8); break;
    case JIBE_I16: text_printf(out, "%" PRId16, scalar->as.i16); break;
    case JIBE_I32: text_printf(out, "%" PRId32, scalar->as.i32); break;
    case JIBE_I64: text_printf(out, "%" PRId64, scalar->as.i64); break;
    case JIBE_U8: text_printf(out, "%" PRIu8, scalar->as.u8); break;
    case JIBE_U16: text_printf(out, "%" PRIu16, scalar->as.u16); break;
    case JIBE_U32: text_printf(out, "%" PRIu32, scalar->as.u32); break;
    case JIBE_U64: text_printf(out, "%" PRIu64, scalar->as.u64); break;
    case JIBE_F32: text_float(out, scalar->as.f32, true); break;
    case JIBE_F64: text_float(out, scalar->as.f64, false); break;
    case JIBE_C64: text_complex(out, scalar->as.c64[0], scalar->as.c64[1], true); break;
    default: text_complex(out, scalar->as.c128[0], scalar->as.c128[1], false); break;
    }
}

static void print_elements(text *out, const jibe_array *array, int axis, int64_t offset) {
    if (axis == array->rank) {
        jibe_value element = jibe_value_of_kind(array->dtype);
        memcpy(&element.as, (const char *)array->data + offset, jibe_dtype_size(array->dtype));
        print_scalar(out, &element);
        return;
    }
    text_puts(out, "[");
    for (int64_t i = 0; i < array->shape[axis] && !out->failed; i++) {
        text_puts(out, i ? ", " : "");
        print_elements(out, array, axis + 1, offset + i * array->strides[axis]);
    }
    text_puts(out, "]");
}

static void print_fake(text *out, const jibe_array *array) {
    text_printf(out, "<fake %s array of shape ", jibe_dtype_name(array->dtype));
    for (int axis = 0; axis < array->rank; axis++) {
        value_print_tuple_joint(out, NULL, (size_t)axis, (size_t)array->rank);
        text_printf(out, "%" PRId64, array->shape[axis]);
    }
    value_print_tuple_joint(out, NULL, (size_t)array->rank, (size_t)array->rank);
    text_puts(out, ">");
}

static jibe_error *print_array(text *out, const jibe_array *array) {
    if (array->flags & JIBE_ARRAY_FAKE) {
        print_fake(out, array);
        return NULL;
    }
    if (array->flags & JIBE_ARRAY_BYTES) {
        string_print_bytes(out, array);
        return NULL;
    }
    int64_t printed = 1; /* an empty list is printed too */
    for (int axis = 0; axis < array->rank && array->shape[axis]; axis++) {
        printed *= array->shape[axis];
    }
    if (printed > MAX_PRINTED_ELEMENTS) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "cannot write %" PRId64 " elements as text: the limit is %d", printed,
                              MAX_PRINTED_ELEMENTS);
    }
    print_elements(out, array, 0, 0);
    return NULL;
}

void value_print_tuple_joint(text *out, const jibe_fields *fields, size_t index, size_t count) {
    if (index == 0) {
        text_printf(out, "%s(", fields ? fields->class_name : "");
    }
    if (index == count) {
        text_puts(out, count == 1 && !fields ? ",)" : ")");
        return;
    }
    text_puts(out, index ? ", " : "");
    if (fields) {
        text_printf(out, "%s=", fields->names[index]);
    }
}

static jibe_error *print_fixed_dict(text *out, const jibe_value *dict) {
    text_puts(out, "{");
    for (uint32_t i = 0; i < dict->count; i++) {
        text_puts(out, i ? ", " : "");
        text_quoted(out, dict->as.tuple.fields->names[i]);
        text_puts(out, ": ");
        TRY(value_print(out, &dict->as.tuple.items[i]));
    }
    text_puts(out, "}");
    return NULL;
}

jibe_error *value_print(text *out, const jibe_value *value) {
    if (value->kind == JIBE_TUPLE && value->as.tuple.fields &&
        strcmp(value->as.tuple.fields->class_name, JIBE_FIXED_DICT) == 0) {
        return print_fixed_dict(out, value);
    }
    switch (value->kind) {
    case JIBE_ARRAY: return print_array(out, value->as.array);
    case JIBE_CONTAINER: return container_print(out, value->as.container);
    case JIBE_NONE: text_puts(out, "None"); break;
    case JIBE_STRING: text_quoted(out, value->as.string); break;
    case JIBE_TEXT: string_print_text(out, value); break;
    case JIBE_DTYPE: text_printf(out, "dtype('%s')", jibe_dtype_name(value->as.dtype)); break;
    case JIBE_OP: text_printf(out, "<operator %s>", value_operator_name(value->as.op)); break;
    case JIBE_OBJECT: {
        const char *class_name = value->as.object.of_class->name;
        text_printf(out, "<%s object>", class_name ? class_name : "host");
        break;
    }
    case JIBE_ENCODED:
    case JIBE_SLICE:
    case JIBE_TUPLE:
        text_puts(out, value->kind == JIBE_TUPLE ? "" : kind_spelling(value->kind));
        for (uint32_t i = 0; i < value->count; i++) {
            value_print_tuple_joint(out, value->as.tuple.fields, i, value->count);
            TRY(value_print(out, &value->as.tuple.items[i]));
        }
        value_print_tuple_joint(out, value->as.tuple.fields, value->count, value->count);
        break;
    case JIBE_LIST:
        text_puts(out, "[");
        for (uint32_t i = 0; i < value->count; i++) {
            text_puts(out, i ? ", " : "");
            TRY(value_print(out, &value->as.tuple.items[i]));
        }
        text_puts(out, "]");
        break;
    default: print_scalar(out, value); break;
    }
    return NULL;
}

jibe_error *jibe_value_format(const jibe_value *value, char **literal) {
    if (!literal) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the place for the text is NULL");
    }
    TRY(value_check(value));
    text out = {0};
    jibe_error *error = value_print(&out, value);
    if (error) {
        text_free(&out);
        return error;
    }
    return text_finish(&out, literal);
}

void jibe_text_free(char *text) {
    memory_free(text);
}

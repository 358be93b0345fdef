#include "jit/runtime/containers/scalars.h"

#include "jit/runtime/values/string.h"

wide_number number_widen(const jibe_value *scalar) {
    switch (kind_strong(scalar->kind)) {
    case JIBE_BOOL: return (wide_number){scalar->as.u8 != 0, 0};
    case JIBE_I8: return (wide_number){scalar->as.i8, 0};
    case JIBE_I16: return (wide_number){scalar->as.i16, 0};
    case JIBE_I32: return (wide_number){scalar->as.i32, 0};
    case JIBE_I64: return (wide_number){scalar->as.i64, 0};
    case JIBE_U8: return (wide_number){scalar->as.u8, 0};
    case JIBE_U16: return (wide_number){scalar->as.u16, 0};
    case JIBE_U32: return (wide_number){scalar->as.u32, 0};
    case JIBE_U64: return (wide_number){scalar->as.u64, 0};
    case JIBE_F32: return (wide_number){scalar->as.f32, 0};
    case JIBE_F64: return (wide_number){scalar->as.f64, 0};
    case JIBE_C64: return (wide_number){scalar->as.c64[0], scalar->as.c64[1]};
    default: return (wide_number){scalar->as.c128[0], scalar->as.c128[1]};
    }
}

jibe_error *number_convert(const jibe_value *given, jibe_kind kind, jibe_value *converted) {
    wide_number number = number_widen(given);
    *converted = jibe_value_of_kind(kind);
    if (kind == JIBE_F32 || kind == JIBE_C64) {
        converted->as.c64[0] = (float)number.real;
        converted->as.c64[1] = (float)number.imaginary;
    } else if (kind_weak(kind) >= JIBE_PY_FLOAT) {
        converted->as.c128[0] = (double)number.real;
        converted->as.c128[1] = (double)number.imaginary;
    } else { /* Little-endian, so the low bytes are the narrower number. */
        converted->as.u64 =
            number.real < 0 ? (uint64_t)(int64_t)number.real : (uint64_t)number.real;
    }
    if (kind_weak(given->kind) <= JIBE_PY_INT && number_widen(converted).real != number.real) {
        return jibe_error_new(JIBE_ERROR_OVERFLOW, "a container of %s cannot hold %.0Lf exactly",
                              kind_spelling(kind), number.real);
    }
    return NULL;
}

static bool strings_equal(const jibe_value *left, const jibe_value *right) {
    string_units first = string_measure(left), second = string_measure(right);
    int64_t length = first.bytes >> first.shift;
    if (length != second.bytes >> second.shift) {
        return false;
    }
    if (first.data && second.data && first.shift == second.shift) {
        return memcmp(first.data, second.data, (size_t)first.bytes) == 0;
    }
    const char *encoded[] = {left->as.string, right->as.string};
    bool same = true;
    for (int64_t i = 0; same && i < length; i++) {
        same = (first.data ? string_character(&first, i) : text_take_character(&encoded[0])) ==
               (second.data ? string_character(&second, i) : text_take_character(&encoded[1]));
    }
    return same;
}

const char *instance_class(const jibe_value *value) {
    const jibe_fields *fields = value->kind == JIBE_TUPLE ? value->as.tuple.fields : NULL;
    return fields && strchr(fields->class_name, ' ') ? fields->class_name : NULL;
}

bool keys_equal(const jibe_value *left, const jibe_value *right) {
    if (kind_is_scalar(left->kind) && kind_is_scalar(right->kind)) {
        wide_number first = number_widen(left), second = number_widen(right);
        return first.real == second.real && first.imaginary == second.imaginary;
    }
    if (kind_is_string(left->kind) && kind_is_string(right->kind)) {
        return strings_equal(left, right);
    }
    const char *classes[] = {instance_class(left), instance_class(right)};
    bool same =
        left->kind == right->kind && left->count == right->count &&
        (classes[0] && classes[1] ? strcmp(classes[0], classes[1]) == 0 : classes[0] == classes[1]);
    if (same && left->kind == JIBE_ARRAY) {
        const jibe_array *first = left->as.array, *second = right->as.array;
        return (first->flags & second->flags & JIBE_ARRAY_BYTES) &&
               first->shape[0] == second->shape[0] &&
               (!first->shape[0] ||
                memcmp(first->data, second->data, (size_t)first->shape[0]) == 0);
    }
    for (uint32_t i = 0; same && left->kind == JIBE_TUPLE && i < left->count; i++) {
        same = keys_equal(&left->as.tuple.items[i], &right->as.tuple.items[i]);
    }
    return same;
}

/* Attributes and methods of values. */
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/evaluation.h"

#include <string.h>

/* Methods of arrays that are the NumPy function of the same name. The others are the library's
 * helpers named `_method_...`. */
static const char function_methods[] =
    "all any argmax argmin argpartition argsort astype clip conj conjugate cumprod cumsum diagonal "
    "dot flatten "
    "max mean min nonzero prod ravel repeat round searchsorted squeeze std sum swapaxes take trace "
    "var";

static const char binary_ufuncs[] =
    "add arctan2 atan2 bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor "
    "copysign divide equal float_power floor_divide fmax fmin fmod gcd greater greater_equal "
    "heaviside hypot lcm ldexp left_shift less less_equal logaddexp logaddexp2 logical_and "
    "logical_or logical_xor maximum minimum mod multiply nextafter not_equal pow power remainder "
    "right_shift subtract true_divide";

bool is_binary_ufunc(const char *path) {
    const char *name = after_prefix(path, "numpy.");
    return name && is_listed(binary_ufuncs, name);
}

static bool is(const char *name, const char *expected) {
    return strcmp(name, expected) == 0;
}

static const value *complex_half(typer *self, const array *whole, bool imaginary) {
    array *half = array_copy(self, array_stored(self, whole));
    half->dtype = kind_part(whole->dtype);
    half->data =
        ir_with(self->code, OP_OFFSET, half->data, imaginary ? dtype_bytes(half->dtype) : 0);
    return value_array(self, half);
}

static const value *array_attribute(typer *self, const value *base, const char *name) {
    const array *content = base->array;
    if (is(name, "shape")) {
        return value_sizes(self, content->rank, content->shape);
    }
    if (is(name, "strides")) {
        return value_sizes(self, content->rank, array_stored(self, content)->strides);
    }
    if (is(name, "size") || is(name, "nbytes")) {
        int unit = is(name, "size") ? 1 : dtype_bytes(content->dtype);
        return value_scalar(self, JIBE_PY_INT,
                            ir_with(self->code, OP_MULTIPLY, array_size(self, content), unit));
    }
    if (is(name, "flat")) {
        return make_flat(self, content);
    }
    if (is(name, "flags")) {
        return call_standard(self, "_layout_flags", ARGUMENTS(base));
    }
    if (is(name, "ctypes")) {
        return call_standard(self, "_array_ctypes", ARGUMENTS(base));
    }
    if (is(name, "T")) {
        return value_array(self, array_transpose(self, content));
    }
    if (is(name, "real") || is(name, "imag")) {
        if (kind_sort(content->dtype) == SORT_COMPLEX) {
            return complex_half(self, content, is(name, "imag"));
        }
        return is(name, "real") ? base : call_standard(self, "_imaginary_zeros", ARGUMENTS(base));
    }
    return is(name, "ndim") ? value_int(self, content->rank) : NULL;
}

static const value *scalar_attribute(typer *self, const value *base, const char *name) {
    jibe_kind half = base->dtype == JIBE_PY_BOOL ? JIBE_PY_INT : base->dtype;
    if (base->imaginary) {
        half = kind_is_weak(half) ? JIBE_PY_FLOAT : kind_part(half);
    }
    if (is(name, "real")) {
        return base->big ? base : convert(self, base, half, CONVERT_UNSAFE);
    }
    if (is(name, "imag")) {
        return value_scalar(self, half,
                            base->imaginary ? base->imaginary
                                            : ir_number(self->code, kind_part(half), 0));
    }
    if (kind_is_weak(base->dtype)) {
        return NULL;
    }
    if (is(name, "ndim") || is(name, "size")) {
        return value_int(self, is(name, "size"));
    }
    return is(name, "shape") ? value_sizes(self, 0, NULL) : NULL;
}

static const value *dtype_attribute(typer *self, const value *base, const char *name) {
    if (is(name, "itemsize")) {
        return value_int(self, dtype_bytes(base->dtype));
    }
    if (is(name, base->kind == VALUE_DTYPE ? "type" : "dtype")) {
        return value_dtype(self, base->dtype);
    }
    if (base->kind == VALUE_DTYPE && is(name, "kind")) {
        return value_text(self, VALUE_STRING,
                          arena_format(self->memory, "%c", kind_letter(base->dtype)));
    }
    return base->kind == VALUE_DTYPE && is(name, "name")
               ? value_text(self, VALUE_STRING, jibe_dtype_name(base->dtype))
               : NULL;
}

static const value *named_item(const value *base, const char *const *names, size_t count,
                               const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (is(name, names[i])) {
            return base->items[i];
        }
    }
    return NULL;
}

static const value *bound_method(typer *self, const value *base, const char *name) {
    bool is_function = !kind_is_weak(base->dtype) && is_listed(function_methods, name);
    const char *standard = is_function ? name : arena_format(self->memory, "_method_%s", name);
    if (!find_standard(self, standard)) {
        return NULL;
    }
    value method = *value_compound(self, VALUE_METHOD, 1, &base);
    method.text = standard;
    return value_new(self, method);
}

static const value *ufunc_method(typer *self, const value *ufunc, const char *name) {
    if (!is_listed("accumulate at outer reduce", name)) {
        return NULL;
    }
    value method = *value_compound(self, VALUE_METHOD, 1, &ufunc);
    method.text = arena_format(self->memory, "_ufunc_%s", name);
    return value_new(self, method);
}

static const value *library_attribute(typer *self, const value *base, const char *name) {
    const value *method = is_binary_ufunc(base->text) ? ufunc_method(self, base, name) : NULL;
    if (method) {
        return method;
    }
    return library_value(self, arena_format(self->memory, "%s.%s", base->text, name));
}

static const value *find_attribute(typer *self, const value *base, const char *name) {
    static const char *const bounds[] = {"start", "stop", "step"};
    switch (base->kind) {
    case VALUE_LIBRARY: return library_attribute(self, base, name);
    case VALUE_NAMESPACE: return namespace_member(self, base, name);
    case VALUE_OP: return ufunc_method(self, base, name);
    case VALUE_STRING:
    case VALUE_OBJECT: return object_attribute(self, base, name);
    case VALUE_BUFFER: return buffer_attribute(self, base, name);
    case VALUE_DTYPE: return dtype_attribute(self, base, name);
    case VALUE_SLICE:
    case VALUE_RANGE: return named_item(base, bounds, 3, name);
    case VALUE_TUPLE: {
        if (base->fields && is(name, "_replace")) { /* its class, with its items as defaults */
            return value_new(self, (value){.kind = VALUE_TUPLE_CLASS,
                                           .items = base->items,
                                           .count = base->count,
                                           .fields = base->fields,
                                           .op = base->op});
        }
        const value *item =
            base->fields ? named_item(base, base->fields->names, base->count, name) : NULL;
        return item ? item : sequence_attribute(self, base, name);
    }
    case VALUE_ARRAY:
    case VALUE_SCALAR: {
        const value *found = base->kind == VALUE_ARRAY ? array_attribute(self, base, name)
                                                       : scalar_attribute(self, base, name);
        if (!found && !kind_is_weak(base->dtype)) {
            found = dtype_attribute(self, base, name);
        }
        return found ? found : bound_method(self, base, name);
    }
    default: return NULL;
    }
}

/* A host adds attributes and methods as the operators `attribute::NAME` and `method::NAME`. */
static const value *added_attribute(typer *self, const value *base, const char *name) {
    const value *found =
        try_overloaded(self, arena_format(self->memory, "attribute::%s", name), ARGUMENTS(base));
    value method = *value_compound(self, VALUE_METHOD, 1, &base);
    method.text = arena_format(self->memory, "method::%s", name);
    return found || !find_standard(self, method.text) ? found : value_new(self, method);
}

const value *attribute_if_any(typer *self, const value *base, const char *name) {
    const value *of_class = exception_attribute(self, base, name);
    if (of_class) {
        return of_class;
    }
    base = base->kind == VALUE_EXCEPTION && base->count == 2 ? base->items[1] : base;
    const value *found = has_user_class(base) ? user_attribute(self, base, name) : NULL;
    found = found ? found : find_attribute(self, base, name);
    if (!found && base->kind == VALUE_TUPLE && base->fields && !base->op) {
        found = foreign_tuple_attribute(self, base, name);
    }
    return found ? found : added_attribute(self, base, name);
}

const value *attribute_value(typer *self, const value *base, const char *name) {
    const value *found = attribute_if_any(self, base, name);
    if (!found) {
        refuse(self, "%s has no attribute `%s` in a kernel",
               base->is_list ? "a list" : value_describe(self, base), name);
    }
    return found;
}

void attribute_write(typer *self, const value *base, const char *name, const value *stored) {
    if (has_user_class(base)) {
        user_set_attribute(self, base, name, stored);
    } else if (!object_set_attribute(self, base, name, stored)) {
        refuse(self, "a kernel cannot assign to the attribute `%s` of %s", name,
               value_describe(self, base));
    }
}

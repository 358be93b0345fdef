/* Conversion of scalars, by NumPy 2's rules. */
#include "jit/ir/math.h"
#include "jit/specialise/scalars/scalars.h"

#include <math.h>

static inst *integer_outside(program *code, inst *number, jibe_dtype type) {
    int64_t low, high, own_low, own_high;
    range_of_type(type, &low, &high);
    range_of_type(number->type, &own_low, &own_high);
    inst *outside = ir_bool(code, false);
    low = type == JIBE_U64 ? 0 : low;
    if (kind_is_signed(number->type) && low > own_low) {
        outside = ir_with(code, OP_LESS, number, low);
    }
    if (type != JIBE_U64 && (high < own_high || number->type == JIBE_U64)) {
        inst *above = ir_binary(code, OP_LESS, ir_integer(code, number->type, high), number);
        outside = ir_binary(code, OP_OR, outside, above);
    }
    return outside;
}

/* True for NaN too. */
static inst *float_outside(program *code, inst *number, jibe_dtype type) {
    double end = ldexp(1, kind_bits(type) - kind_is_signed(type));
    double start = kind_is_signed(type) ? -end : 0;
    bool has_float_below =
        kind_is_unsigned(type) || kind_bits(type) < (number->type == JIBE_F32 ? 24 : 53);
    inst *from_start =
        has_float_below
            ? ir_binary(code, OP_LESS, ir_real(code, number->type, start - 1), number)
            : ir_binary(code, OP_LESS_EQUAL, ir_real(code, number->type, start), number);
    inst *before_end = ir_binary(code, OP_LESS, number, ir_real(code, number->type, end));
    return ir_not(code, ir_binary(code, OP_AND, from_start, before_end));
}

static inst *integer_inexact(program *code, inst *number, jibe_dtype type) {
    int64_t exact = type == JIBE_F32 ? INT64_C(1) << 24 : EXACT_IN_DOUBLE;
    if (range_within(number, -exact, exact)) {
        return ir_bool(code, false);
    }
    inst *rounded = ir_convert(code, number, type);
    inst *same = ir_binary(code, OP_EQUAL, ir_convert(code, rounded, number->type), number);
    return ir_binary(code, OP_OR, ir_not(code, same), float_outside(code, rounded, number->type));
}

/* With `is_limit`, CPython would keep the number as it is. */
static void fail_changing(typer *self, inst *changes, const char *format, inst *number,
                          jibe_dtype type, bool is_limit) {
    if (!ir_is(changes, 0)) {
        (is_limit ? fail_past_handlers : fail_with)(
            self, changes, JIBE_ERROR_OVERFLOW,
            arena_format(self->memory, format, number_mark(number->type), jibe_dtype_name(type)), 1,
            &number);
    }
}

static const char out_of_bounds[] = "%s is out of bounds for %s";

/* One quick test serves both errors, which are looked for only once it has failed. */
static inst *checked_truncate(typer *self, inst *number, jibe_kind kind) {
    jibe_dtype type = kind_part(kind);
    program *code = self->code;
    inst *outside = float_outside(code, number, type);
    inst *end = ir_real(code, number->type, ldexp(1, kind_bits(type) - 1));
    inst *is_large =
        ir_not(code, ir_binary(code, OP_LESS, ir_math(code, MATH_fabs, number, NULL), end));
    if (!ir_is(outside, 0)) {
        cursor after = ir_enter_if(code, kind_is_signed(type) ? is_large : outside, INST_RARE);
        fail_if(self, ir_not(code, ir_binary(code, OP_EQUAL, number, number)), JIBE_ERROR_VALUE,
                "cannot convert float NaN to integer");
        if (kind_is_weak(kind) && is_caught(self, "OverflowError")) {
            inst *is_infinite = ir_binary(code, OP_EQUAL, ir_math(code, MATH_fabs, number, NULL),
                                          ir_real(code, number->type, INFINITY));
            fail_changing(self, is_infinite, out_of_bounds, number, type, false);
        }
        fail_changing(self, outside, out_of_bounds, number, type, kind_is_weak(kind));
        code->cursor = after;
    }
    return ir_truncate(code, number, type);
}

/* Where no int64 holds the number, it gives what x86 does. */
static inst *wrapping_truncate(program *code, inst *number, jibe_dtype type) {
    inst *end = ir_real(code, number->type, 0x1p63);
    inst *fits = ir_binary(code, OP_LESS, ir_math(code, MATH_fabs, number, NULL), end);
    inst *whole = ir_select(code, fits, ir_truncate(code, number, JIBE_I64),
                            ir_integer(code, JIBE_I64, INT64_MIN));
    whole = ir_convert(code, whole, type);
    return type == JIBE_U64 ? ir_select(code, ir_binary(code, OP_LESS_EQUAL, end, number),
                                        ir_convert(code, number, type), whole)
                            : whole;
}

static void check_integer(typer *self, const value *scalar, jibe_dtype type, conversion rule) {
    inst *number = scalar->real;
    bool is_weak = kind_is_weak(scalar->dtype);
    if (kind_is_integer(type) && (rule == CONVERT_EXACT || is_weak)) {
        fail_changing(self, integer_outside(self->code, number, type),
                      is_weak ? "Python integer %s out of bounds for %s" : out_of_bounds, number,
                      type, rule == CONVERT_EXACT);
    } else if (rule == CONVERT_EXACT) {
        fail_changing(self, integer_inexact(self->code, number, type),
                      "%s would change as it merges with a %s; convert it yourself", number, type,
                      true);
    }
}

inst *scalar_truth(typer *self, const value *tested) {
    program *code = self->code;
    if (tested->imaginary) {
        return ir_binary(code, OP_OR, ir_convert(code, tested->real, JIBE_BOOL),
                         ir_convert(code, tested->imaginary, JIBE_BOOL));
    }
    return tested->big ? ir_bool(code, true) : ir_convert(code, tested->real, JIBE_BOOL);
}

static const value *convert_big(typer *self, const value *big, jibe_kind kind, conversion rule) {
    if (kind_sort(kind) >= SORT_FLOAT) {
        return convert(self, bigint_fold(self, JIBE_DIVIDE, big, value_int(self, 1)), kind,
                       CONVERT_UNSAFE);
    }
    if (kind_sort(kind) == SORT_BOOL) {
        return value_scalar(self, kind, ir_bool(self->code, true));
    }
    if (kind == JIBE_U64 && !mp_isneg(big->big) && mp_count_bits(big->big) <= 64) {
        return value_scalar(self, kind,
                            ir_integer(self->code, kind, (int64_t)mp_get_mag_u64(big->big)));
    }
    (rule == CONVERT_EXACT || kind_is_weak(kind) ? fail_past_handlers : fail_with)(
        self, ir_bool(self->code, true), JIBE_ERROR_OVERFLOW,
        arena_format(self->memory,
                     "Python integer %s out of bounds for %s; at run time an int has 64 "
                     "bits, so use np.uint64 or a float",
                     bigint_spell(self, big), jibe_dtype_name(kind_strong(kind))),
        0, NULL);
    dead_end(self);
}

const value *convert(typer *self, const value *scalar, jibe_kind kind, conversion rule) {
    program *code = self->code;
    if (scalar->kind != VALUE_SCALAR) {
        refuse(self, "cannot convert %s to %s", value_describe(self, scalar), kind_spelling(kind));
    }
    if (scalar->big) {
        return convert_big(self, scalar, kind, rule);
    }
    if (scalar->dtype == kind) {
        return scalar->variants || scalar->op
                   ? value_complex(self, kind, scalar->real, scalar->imaginary)
                   : scalar;
    }
    jibe_dtype type = kind_part(kind);
    if (type == JIBE_BOOL) {
        return value_scalar(self, kind, scalar_truth(self, scalar));
    }
    if (scalar->imaginary && kind_sort(kind) != SORT_COMPLEX && rule != CONVERT_UNSAFE) {
        refuse(self, "converting %s to %s would drop the imaginary part; use .real or abs()",
               kind_spelling(scalar->dtype), kind_spelling(kind));
    }
    bool from_float = kind_is_float(scalar->real->type);
    bool wraps = rules_of(self)->wraps_conversions;
    /* The library counts on the usual rules for its own sizes and positions, which are int64. */
    if (from_float && kind_is_integer(type) &&
        (wraps || (type != JIBE_I64 && rules_of_user(self)->wraps_conversions))) {
        return value_scalar(self, kind, wrapping_truncate(code, scalar->real, type));
    }
    if (rule != CONVERT_UNSAFE && from_float && kind_is_integer(type)) {
        return value_scalar(self, kind, checked_truncate(self, scalar->real, kind));
    }
    if (rule != CONVERT_UNSAFE && !wraps && !from_float && scalar->real->type != type) {
        check_integer(self, scalar, type, rule);
    }
    if (scalar->dtype == JIBE_PY_INT && type == JIBE_F32 &&
        !range_within(scalar->real, -EXACT_IN_DOUBLE, EXACT_IN_DOUBLE)) {
        scalar = convert(self, scalar, JIBE_PY_FLOAT, rule); /* NumPy rounds it twice */
    }
    inst *imaginary = NULL;
    if (kind_sort(kind) == SORT_COMPLEX) {
        imaginary =
            scalar->imaginary ? ir_convert(code, scalar->imaginary, type) : ir_real(code, type, 0);
    }
    return value_complex(self, kind, ir_convert(code, scalar->real, type), imaginary);
}

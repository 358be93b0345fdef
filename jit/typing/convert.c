/* Promotion and conversion of scalars, by NumPy 2's rules. */
#include "jit/ir/math.h"
#include "jit/typing/typer.h"

#include <math.h>

static jibe_dtype promote_integers(jibe_dtype narrow, jibe_dtype wide) {
    if (kind_is_signed(narrow) == kind_is_signed(wide)) {
        return wide;
    }
    /* The signed types come first, so `wide` is the unsigned one. */
    if (kind_bits(narrow) > kind_bits(wide)) {
        return narrow;
    }
    return wide == JIBE_U64 ? JIBE_F64 : (jibe_dtype)(wide - JIBE_U8 + JIBE_I16);
}

jibe_kind promote(jibe_kind left, jibe_kind right) {
    if (left > right) {
        return promote(right, left);
    }
    if (left == right || kind_is_weak(left)) {
        return right;
    }
    if (kind_is_weak(right)) {
        if (kind_sort(right) <= kind_sort(left)) {
            return left;
        }
        return left == JIBE_F32 ? JIBE_C64 : kind_strong(right);
    }
    if (left == JIBE_BOOL) {
        return right;
    }
    if (kind_is_integer(right)) {
        return promote_integers(left, right);
    }
    bool needs_double = kind_is_integer(left) ? kind_bits(left) > 16 : left == JIBE_F64;
    if (!needs_double) {
        return right;
    }
    return kind_sort(right) == SORT_COMPLEX ? JIBE_C128 : JIBE_F64;
}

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
    int64_t exact = INT64_C(1) << (type == JIBE_F32 ? 24 : 53);
    if (range_within(number, -exact, exact)) {
        return ir_bool(code, false);
    }
    inst *rounded = ir_convert(code, number, type);
    inst *same = ir_binary(code, OP_EQUAL, ir_convert(code, rounded, number->type), number);
    return ir_binary(code, OP_OR, ir_not(code, same), float_outside(code, rounded, number->type));
}

static void fail_changing(typer *self, inst *changes, const char *format, inst *number,
                          jibe_dtype type) {
    if (!ir_is(changes, 0)) {
        fail_with(
            self, changes, JIBE_ERROR_OVERFLOW,
            arena_format(self->memory, format, number_mark(number->type), jibe_dtype_name(type)), 1,
            &number);
    }
}

static const char out_of_bounds[] = "%s is out of bounds for %s";

/* One quick test serves both errors, which are looked for only once it has failed. */
static inst *checked_truncate(typer *self, inst *number, jibe_dtype type) {
    program *code = self->code;
    inst *outside = float_outside(code, number, type);
    inst *end = ir_real(code, number->type, ldexp(1, kind_bits(type) - 1));
    inst *is_large =
        ir_not(code, ir_binary(code, OP_LESS, ir_math(code, MATH_fabs, number, NULL), end));
    if (!ir_is(outside, 0)) {
        cursor after = code->cursor;
        inst *rare = ir_emit(code, OP_IF, TYPE_VOID, kind_is_signed(type) ? is_large : outside);
        rare->flags = INST_RARE;
        code->cursor = (cursor){&rare->body, NULL};
        fail_if(self, ir_not(code, ir_binary(code, OP_EQUAL, number, number)), JIBE_ERROR_VALUE,
                "cannot convert float NaN to integer");
        fail_changing(self, outside, out_of_bounds, number, type);
        code->cursor = after;
    }
    return ir_truncate(code, number, type);
}

static void check_integer(typer *self, const value *scalar, jibe_dtype type, conversion rule) {
    inst *number = scalar->real;
    bool is_weak = kind_is_weak(scalar->dtype);
    if (kind_is_integer(type) && (rule == CONVERT_EXACT || is_weak)) {
        fail_changing(self, integer_outside(self->code, number, type),
                      is_weak ? "Python integer %s out of bounds for %s" : out_of_bounds, number,
                      type);
    } else if (rule == CONVERT_EXACT) {
        fail_changing(self, integer_inexact(self->code, number, type),
                      "%s would change as it merges with a %s; convert it yourself", number, type);
    }
}

const value *convert(typer *self, const value *scalar, jibe_kind kind, conversion rule) {
    program *code = self->code;
    if (scalar->kind != VALUE_SCALAR) {
        refuse(self, "cannot convert %s to %s", value_describe(self, scalar), kind_spelling(kind));
    }
    if (scalar->big) {
        return bigint_convert(self, scalar, kind);
    }
    if (scalar->dtype == kind) {
        return scalar;
    }
    jibe_dtype type = kind_part(kind);
    if (type == JIBE_BOOL) {
        return value_scalar(self, kind, value_truth(self, scalar));
    }
    if (scalar->imaginary && kind_sort(kind) != SORT_COMPLEX && rule != CONVERT_UNSAFE) {
        refuse(self, "converting %s to %s would drop the imaginary part; use .real or abs()",
               kind_spelling(scalar->dtype), kind_spelling(kind));
    }
    bool from_float = kind_is_float(scalar->real->type);
    if (rule != CONVERT_UNSAFE && from_float && kind_is_integer(type)) {
        return value_scalar(self, kind, checked_truncate(self, scalar->real, type));
    }
    if (rule != CONVERT_UNSAFE && !from_float && scalar->real->type != type) {
        check_integer(self, scalar, type, rule);
    }
    inst *imaginary = NULL;
    if (kind_sort(kind) == SORT_COMPLEX) {
        imaginary =
            scalar->imaginary ? ir_convert(code, scalar->imaginary, type) : ir_real(code, type, 0);
    }
    return value_complex(self, kind, ir_convert(code, scalar->real, type), imaginary);
}

/* The `**` operator on scalars. Its general cases are loops, which standard operators provide. */
#include "jit/ir/math.h"
#include "jit/specialise/evaluation/evaluation.h"

#include <math.h>

/* Past this exponent, multiplying strays further from the true power than pow may. */
enum { MAX_ACCURATE_POWER = 4, MAX_FAST_POWER = 64 };

static const char negative_power[] = "zero cannot be raised to a negative power";

static const value *multiply_out(typer *self, const value *base, uint64_t exponent) {
    if (exponent <= 1) {
        return exponent ? base : convert(self, value_int(self, 1), base->dtype, CONVERT_UNSAFE);
    }
    const value *half = multiply_out(self, base, exponent / 2);
    const value *square = scalar_binary(self, JIBE_MULTIPLY, half, half, false);
    return exponent % 2 ? scalar_binary(self, JIBE_MULTIPLY, square, base, false) : square;
}

static const value *reciprocal(typer *self, const value *number) {
    return scalar_binary(self, JIBE_DIVIDE, value_float(self, 1), number, true);
}

/* `base ** 0.5` or `base ** 1.5`. Unlike sqrt, pow is positive at -0 and at -infinity. */
static const value *half_power(typer *self, const value *base, double exponent) {
    program *code = self->code;
    const value *root = scalar_math(self, MATH_sqrt, base, NULL);
    root = exponent > 1 ? scalar_binary(self, JIBE_MULTIPLY, root, base, false) : root;
    if (self->activation->fastmath) {
        return root;
    }
    inst *at_infinity =
        ir_binary(code, OP_EQUAL, base->real, ir_real(code, base->real->type, -INFINITY));
    return value_scalar(
        self, base->dtype,
        ir_math(code, MATH_fabs, ir_select(code, at_infinity, base->real, root->real), NULL));
}

/* NULL if the exponent is none of the cheap ones. */
static const value *constant_power(typer *self, const value *base, double exponent,
                                   bool elementwise) {
    bool is_fast = self->activation->fastmath;
    if (exponent < 0 && (is_fast || exponent == -1 || exponent == -0.5)) {
        const value *positive = constant_power(self, base, -exponent, false);
        return positive ? reciprocal(self, positive) : NULL;
    }
    if (exponent == 0.5 && elementwise) {
        return scalar_math(self, MATH_sqrt, base, NULL); /* as NumPy's arrays do */
    }
    if (exponent == 0.5 || exponent == 1.5) {
        return half_power(self, base, exponent);
    }
    bool is_small = exponent >= 0 && exponent <= (is_fast ? MAX_FAST_POWER : MAX_ACCURATE_POWER);
    return is_small && exponent == floor(exponent) ? multiply_out(self, base, (uint64_t)exponent)
                                                   : NULL;
}

static const value *real_power(typer *self, const value *base, const value *exponent,
                               bool elementwise) {
    program *code = self->code;
    inst *is_finite_negative = ir_binary(
        code, OP_AND, ir_with(code, OP_LESS, exponent->real, 0),
        ir_binary(code, OP_LESS, ir_real(code, exponent->real->type, -INFINITY), exponent->real));
    inst *divides_by_zero =
        ir_binary(code, OP_AND, ir_with(code, OP_EQUAL, base->real, 0), is_finite_negative);
    if (!rules_of(self)->divides_by_error_model) {
        check_divisor(self, divides_by_zero, base->dtype, negative_power);
    }
    if (base->dtype == JIBE_PY_FLOAT && value_is_constant(base) && value_is_constant(exponent)) {
        return value_float(self, pow(base->real->real, exponent->real->real));
    }
    const value *result = value_is_constant(exponent)
                              ? constant_power(self, base, exponent->real->real, elementwise)
                              : NULL;
    return result ? result : scalar_math(self, MATH_pow, base, exponent);
}

/* The order of Numba's products, which decides the last bit. */
static const value *multiply_upwards(typer *self, const value *base, uint64_t exponent) {
    const value *result = convert(self, value_int(self, 1), base->dtype, CONVERT_UNSAFE);
    for (; exponent; exponent >>= 1) {
        if (exponent & 1) {
            result = scalar_binary(self, JIBE_MULTIPLY, result, base, false);
        }
        base = exponent > 1 ? scalar_binary(self, JIBE_MULTIPLY, base, base, false) : base;
    }
    return result;
}

/* Numba's power of a real number to an integer. Of an integer, it is one for any exponent. */
static const value *whole_power(typer *self, const value *base, const value *exponent,
                                bool elementwise) {
    enum { MAX_WRITTEN_OUT = 0x10000 };
    program *code = self->code;
    jibe_kind kind = value_is_integer(base) ? widened_kind(JIBE_POWER, base->dtype, exponent->dtype)
                                            : kind_strong(base->dtype);
    base = convert(self, base, kind, CONVERT_UNSAFE);
    exponent = scalar_unary(self, JIBE_PLUS, strong_scalar(self, exponent));
    inst *count = exponent->real;
    const value *power =
        ir_is_constant(count) && range_within(count, -MAX_WRITTEN_OUT, MAX_WRITTEN_OUT)
            ? multiply_upwards(self, base, (uint64_t)llabs(count->integer))
            : call_standard(self, "_whole_power", ARGUMENTS(base, exponent));
    inst *inverts = ir_with(code, OP_LESS, count, 0);
    if (ir_is(inverts, 0)) {
        return power;
    }
    if (!elementwise) {
        inst *is_zero = ir_not(code, scalar_truth(self, kind_is_float(kind) ? power : base));
        check_divisor(self, ir_binary(code, OP_AND, inverts, is_zero), kind, negative_power);
    }
    inst *one = ir_number(code, kind, 1);
    inst *inverse =
        kind_is_float(kind)
            ? ir_binary(code, OP_DIVIDE, one, power->real)
            : ir_select(code, ir_binary(code, OP_EQUAL, scalar_abs(self, base)->real, one),
                        power->real, ir_number(code, kind, 0));
    return value_scalar(self, kind, ir_select(code, inverts, inverse, power->real));
}

const value *scalar_power(typer *self, const value *base, const value *exponent, bool elementwise) {
    const value *folded = bigint_fold(self, JIBE_POWER, base, exponent);
    if (folded) {
        return folded;
    }
    note_deciding(self, exponent->real);
    bool widens = is_widened(self, base, exponent);
    if (widens && value_is_integer(exponent) && !base->imaginary) {
        return whole_power(self, base, exponent, elementwise);
    }
    jibe_kind kind =
        (widens ? widened_kind : operand_kind)(JIBE_POWER, base->dtype, exponent->dtype);
    bool is_whole_literal =
        value_is_integer(exponent) && !exponent->big && value_is_constant(exponent);
    int64_t whole = is_whole_literal ? exponent->real->integer : -1;
    if (is_whole_literal && whole < 0 && kind == JIBE_PY_INT) {
        kind = JIBE_PY_FLOAT;
    }
    base = convert(self, base, kind, CONVERT_STORE);
    exponent = convert(self, exponent, kind, CONVERT_STORE);
    if (kind_sort(kind) == SORT_FLOAT) {
        return real_power(self, base, exponent, elementwise);
    }
    if (kind_sort(kind) == SORT_COMPLEX) {
        return whole >= 0 && whole <= MAX_FAST_POWER
                   ? multiply_out(self, base, (uint64_t)whole)
                   : call_standard(self, "_complex_power", ARGUMENTS(base, exponent));
    }
    return whole >= 0 ? multiply_out(self, base, (uint64_t)whole)
                      : call_standard(self, "_integer_power", ARGUMENTS(base, exponent));
}

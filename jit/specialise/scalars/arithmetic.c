/* Arithmetic and bitwise operators on scalars. */
#include "jit/ir/math.h"
#include "jit/specialise/scalars/scalars.h"

#include <float.h>
#include <math.h>

static const char int_overflow[] = "integer overflow: an int has 64 bits in a kernel; for "
                                   "arithmetic that wraps, use np.uint64";

static inst *is_finite(program *code, inst *number) {
    return ir_binary(code, OP_LESS, ir_math(code, MATH_fabs, number, NULL),
                     ir_real(code, number->type, INFINITY));
}

static void check_finite(typer *self, inst *result, inst *first, inst *second) {
    program *code = self->code;
    if (self->options->checked_arithmetic) {
        inst *from_finite = ir_binary(code, OP_AND, is_finite(code, first),
                                      is_finite(code, second ? second : first));
        fail_with(self, ir_binary(code, OP_AND, from_finite, ir_not(code, is_finite(code, result))),
                  JIBE_ERROR_FLOATING_POINT, "finite values gave " SITE_FLOAT, 1, &result);
    }
}

void check_divisor(typer *self, inst *is_zero, jibe_kind kind, const char *message) {
    bool is_ieee = self->activation->fastmath || self->activation->numpy_errors;
    bool raises = rules_of(self)->divides_by_error_model
                      ? !has_numpy_errors(self)
                      : kind_sort(kind) <= SORT_INTEGER || (kind_is_weak(kind) && !is_ieee);
    if (raises) {
        fail_if(self, is_zero, JIBE_ERROR_ZERO_DIVISION, message);
    }
}

static inst *real_op(typer *self, opcode op, inst *left, inst *right) {
    /* The reciprocal of a divisor that does not change in the loop is taken once, before it. */
    if (op == OP_DIVIDE && self->activation->fastmath && self->loop &&
        ir_predates(right, self->loop) && !ir_predates(left, self->loop)) {
        return real_op(self, OP_MULTIPLY, left,
                       ir_binary(self->code, OP_DIVIDE, ir_real(self->code, left->type, 1), right));
    }
    return ir_flagged(self->code, op, left, right, self->activation->fastmath ? INST_FAST_MATH : 0);
}

/* The C library's fmod has no vector abstract value, so it is kept for large quotients and special
 * values. A small quotient times each half of the divisor is exact, and so are both subtractions.
 */
static inst *real_fmod(program *code, inst *left, inst *right) {
    enum { LOW_HALF_BITS = 27 };
    inst *top = ir_math(code, MATH_fabs, ir_convert(code, left, JIBE_F64), NULL);
    inst *bottom = ir_math(code, MATH_fabs, ir_convert(code, right, JIBE_F64), NULL);
    inst *whole = ir_math(code, MATH_trunc, ir_binary(code, OP_DIVIDE, top, bottom), NULL);
    inst *high = ir_bitcast(
        code,
        ir_with(code, OP_AND, ir_bitcast(code, bottom, JIBE_I64), -(INT64_C(1) << LOW_HALF_BITS)),
        JIBE_F64);
    inst *low = ir_binary(code, OP_SUBTRACT, bottom, high);
    inst *rest = ir_binary(code, OP_SUBTRACT, top, ir_binary(code, OP_MULTIPLY, whole, high));
    rest = ir_binary(code, OP_SUBTRACT, rest, ir_binary(code, OP_MULTIPLY, whole, low));
    rest = ir_select(code, ir_with(code, OP_LESS, rest, 0), /* the quotient was rounded up */
                     ir_binary(code, OP_ADD, rest, bottom), rest);
    inst *is_exact =
        ir_binary(code, OP_AND, ir_with(code, OP_LESS, whole, 1 << 24), is_finite(code, rest));

    inst *variable = ir_variable(code, left->type);
    ir_set(code, variable, ir_math(code, MATH_copysign, ir_convert(code, rest, left->type), left));
    cursor after = ir_enter_if(code, ir_not(code, is_exact), 0);
    ir_set(code, variable, ir_math(code, MATH_fmod, left, right));
    code->cursor = after;
    return ir_get(code, variable);
}

/* Python's `//` and `%` on floats, both from fmod, which is exact. */
static inst *real_floor_divide(program *code, inst *left, inst *right, bool remainder) {
    inst *zero = ir_real(code, left->type, 0), *rest = real_fmod(code, left, right);
    inst *is_exact = ir_binary(code, OP_EQUAL, rest, zero);
    inst *signs_differ = ir_binary(code, OP_XOR, ir_binary(code, OP_LESS, rest, zero),
                                   ir_binary(code, OP_LESS, right, zero));
    if (remainder) {
        return ir_select(code, is_exact, ir_math(code, MATH_copysign, zero, right),
                         ir_select(code, signs_differ, ir_binary(code, OP_ADD, rest, right), rest));
    }
    inst *whole = ir_binary(code, OP_DIVIDE, ir_binary(code, OP_SUBTRACT, left, rest), right);
    inst *rounds_down = ir_binary(code, OP_AND, signs_differ, ir_not(code, is_exact));
    whole = ir_select(code, rounds_down, ir_with(code, OP_SUBTRACT, whole, 1), whole);
    inst *plain = ir_binary(code, OP_DIVIDE, left, right);
    /* The nearest whole number, and of two the lower: a large quotient can be out by a half. */
    inst *lower = ir_math(code, MATH_floor, whole, NULL);
    inst *is_nearer_above = ir_binary(code, OP_LESS, ir_real(code, left->type, 0.5),
                                      ir_binary(code, OP_SUBTRACT, whole, lower));
    whole = ir_select(code, is_nearer_above, ir_with(code, OP_ADD, lower, 1), lower);
    whole = ir_math(code, MATH_copysign, whole, plain);
    return ir_select(code, ir_binary(code, OP_EQUAL, right, zero), plain, whole);
}

static inst *real_binary(typer *self, jibe_operator operation, inst *left, inst *right) {
    inst *result = operation <= JIBE_DIVIDE
                       ? real_op(self, (opcode)(OP_ADD + operation - JIBE_ADD), left, right)
                       : real_floor_divide(self->code, left, right, operation == JIBE_REMAINDER);
    check_finite(self, result, left, right);
    return result;
}

/* Smith's method, which divides by the larger half first so that nothing overflows needlessly. Its
 * last step decides the last bit: CPython divides, and NumPy multiplies by the reciprocal. */
static const value *complex_divide(typer *self, const value *top, const value *bottom) {
    program *code = self->code;
    inst *real_leads =
        ir_binary(code, OP_LESS_EQUAL, ir_math(code, MATH_fabs, bottom->imaginary, NULL),
                  ir_math(code, MATH_fabs, bottom->real, NULL));
    inst *large = ir_select(code, real_leads, bottom->real, bottom->imaginary);
    inst *small = ir_select(code, real_leads, bottom->imaginary, bottom->real);
    inst *along = ir_select(code, real_leads, top->real, top->imaginary);
    inst *across = ir_select(code, real_leads, top->imaginary, top->real);
    inst *ratio = real_op(self, OP_DIVIDE, small, large);
    inst *scale = real_op(self, OP_ADD, large, real_op(self, OP_MULTIPLY, small, ratio));
    inst *real = real_op(self, OP_ADD, along, real_op(self, OP_MULTIPLY, across, ratio));
    inst *turned = real_op(self, OP_MULTIPLY, along, ratio);
    inst *imaginary = ir_select(code, real_leads, real_op(self, OP_SUBTRACT, across, turned),
                                real_op(self, OP_SUBTRACT, turned, across));

    inst *by_zero = ir_not(code, scalar_truth(self, bottom));
    real = ir_select(code, by_zero, top->real, real);
    imaginary = ir_select(code, by_zero, top->imaginary, imaginary);
    scale = ir_select(code, by_zero, ir_real(code, scale->type, 0), scale);
    bool is_pythons = kind_is_weak(top->dtype) || rules_of(self)->has_strong_scalars;
    jibe_operator last_step = is_pythons ? JIBE_DIVIDE : JIBE_MULTIPLY;
    if (last_step == JIBE_MULTIPLY) {
        scale = real_binary(self, JIBE_DIVIDE, ir_real(code, scale->type, 1), scale);
    }
    return value_complex(self, top->dtype, real_binary(self, last_step, real, scale),
                         real_binary(self, last_step, imaginary, scale));
}

static const value *complex_binary(typer *self, jibe_operator operation, const value *left,
                                   const value *right) {
    if (operation == JIBE_DIVIDE) {
        return complex_divide(self, left, right);
    }
    inst *reals = real_binary(self, operation, left->real, right->real);
    inst *imaginaries = real_binary(self, operation, left->imaginary, right->imaginary);
    if (operation != JIBE_MULTIPLY) {
        return value_complex(self, left->dtype, reals, imaginaries);
    }
    inst *first = real_binary(self, JIBE_MULTIPLY, left->real, right->imaginary);
    inst *second = real_binary(self, JIBE_MULTIPLY, left->imaginary, right->real);
    return value_complex(self, left->dtype, real_binary(self, JIBE_SUBTRACT, reals, imaginaries),
                         real_binary(self, JIBE_ADD, first, second));
}

static void check_overflow(typer *self, jibe_kind kind, inst *overflows) {
    if (!ir_is(overflows, 0)) {
        if (kind_is_weak(kind)) {
            note_overflow_check(self, overflows);
        }
        fail_past_handlers(self, overflows, JIBE_ERROR_OVERFLOW,
                           kind_is_weak(kind)
                               ? int_overflow
                               : arena_format(self->memory, "%s overflow", jibe_dtype_name(kind)),
                           0, NULL);
    }
}

static inst *integer_shift(typer *self, jibe_operator operation, jibe_kind kind, inst *left,
                           inst *right) {
    program *code = self->code;
    inst *result =
        ir_binary(code, operation == JIBE_SHIFT_LEFT ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT, left, right);
    if (!kind_is_weak(kind)) {
        return result;
    }
    fail_if(self, ir_with(code, OP_LESS, right, 0), JIBE_ERROR_VALUE, "negative shift count");
    if (operation == JIBE_SHIFT_LEFT && result->low == INT64_MIN) {
        inst *back = ir_binary(code, OP_SHIFT_RIGHT, result, right);
        check_overflow(self, kind, ir_not(code, ir_binary(code, OP_EQUAL, back, left)));
    }
    return result;
}

static inst *integer_quotient(typer *self, jibe_kind kind, inst *left, inst *right,
                              bool is_checked) {
    program *code = self->code;
    if (kind_is_signed(left->type) && (is_checked || rules_of(self)->widens_integers)) {
        inst *zero = ir_integer(code, left->type, 0);
        inst *overflows = ir_binary(code, OP_AND, ir_with(code, OP_EQUAL, right, -1),
                                    ir_binary(code, OP_SUBTRACT_OVERFLOWS, zero, left));
        if (is_checked) {
            check_overflow(self, kind, overflows);
        } else {
            left = ir_select(code, overflows, zero, left); /* Numba gives 0 */
        }
    }
    return ir_binary(code, OP_DIVIDE, left, right);
}

static inst *integer_binary(typer *self, jibe_operator operation, jibe_kind kind, inst *left,
                            inst *right) {
    program *code = self->code;
    bool is_checked = kind_is_weak(kind) || self->options->checked_arithmetic;
    switch (operation) {
    case JIBE_BIT_AND: return ir_binary(code, OP_AND, left, right);
    case JIBE_BIT_OR: return ir_binary(code, OP_OR, left, right);
    case JIBE_BIT_XOR: return ir_binary(code, OP_XOR, left, right);
    case JIBE_SHIFT_LEFT:
    case JIBE_SHIFT_RIGHT: return integer_shift(self, operation, kind, left, right);
    case JIBE_REMAINDER: return ir_binary(code, OP_REMAINDER, left, right);
    case JIBE_FLOOR_DIVIDE: return integer_quotient(self, kind, left, right, is_checked);
    default: break;
    }
    if (kind == JIBE_BOOL) {
        if (operation == JIBE_SUBTRACT) {
            refuse(self, "NumPy does not subtract Booleans; use `^` or convert one to an integer");
        }
        return ir_binary(code, operation == JIBE_ADD ? OP_OR : OP_AND, left, right);
    }
    int which = (int)operation - JIBE_ADD;
    inst *overflows = ir_bool(code, false);
    if (is_checked) {
        overflows = ir_binary(code, (opcode)(OP_ADD_OVERFLOWS + which), left, right);
        check_overflow(self, kind, overflows);
    }
    return ir_flagged(code, (opcode)(OP_ADD + which), left, right,
                      ir_is_constant(overflows) ? 0 : INST_EXACT);
}

/* Python rounds the quotient of two ints once, which floats do only up to 2^53. */
static inst *divide_python_ints(typer *self, inst *left, inst *right, inst *quotient) {
    program *code = self->code;
    inst *is_large = ir_bool(code, false), *operands[] = {left, right};
    for (int i = 0; i < 2; i++) {
        inst *moved = ir_with(code, OP_ADD, operands[i], EXACT_IN_DOUBLE);
        is_large = ir_binary(code, OP_OR, is_large,
                             ir_with(code, OP_OUTSIDE, moved, 2 * EXACT_IN_DOUBLE + 1));
    }
    if (ir_is(is_large, 0)) {
        return quotient;
    }
    inst *variable = ir_variable(code, JIBE_F64);
    ir_set(code, variable, quotient);
    cursor after = ir_enter_if(code, is_large, INST_RARE);
    ir_set(code, variable, ir_call(code, JIBE_F64, "jibe_rt_true_divide", 2, operands));
    code->cursor = after;
    return ir_get(code, variable);
}

static bool is_supported(jibe_operator operation, number_sort sort) {
    if (operation == JIBE_MATMUL) {
        return false;
    }
    if (sort <= SORT_INTEGER) {
        return true;
    }
    return operation <= (sort == SORT_FLOAT ? JIBE_REMAINDER : JIBE_DIVIDE);
}

const value *scalar_binary(typer *self, jibe_operator operation, const value *left,
                           const value *right, bool elementwise) {
    if (operation >= JIBE_EQUAL) {
        return scalar_compare(self, operation, left, right);
    }
    jibe_kind kind = (is_widened(self, left, right) ? widened_kind : operand_kind)(
        operation, left->dtype, right->dtype);
    if (!is_supported(operation, kind_sort(kind))) {
        refuse(self, "unsupported operand types for %s: %s and %s", grammar_spelling(operation),
               kind_spelling(left->dtype), kind_spelling(right->dtype));
    }
    const value *folded = bigint_fold(self, operation, left, right);
    if (folded) {
        return folded;
    }
    const value *first = convert(self, left, kind, CONVERT_STORE);
    const value *second = convert(self, right, kind, CONVERT_STORE);
    bool are_integers =
        kind_sort(left->dtype) <= SORT_INTEGER && kind_sort(right->dtype) <= SORT_INTEGER;
    if (operation >= JIBE_DIVIDE && operation <= JIBE_REMAINDER && !elementwise) {
        /* An integer quotient that is a float raises as Python's floats do. */
        bool integers_to_float = are_integers && kind_sort(kind) == SORT_FLOAT;
        check_divisor(self, ir_not(self->code, scalar_truth(self, right)),
                      integers_to_float ? JIBE_PY_FLOAT : kind,
                      operation == JIBE_REMAINDER ? "modulo by zero" : "division by zero");
    }
    if (kind_sort(kind) == SORT_COMPLEX) {
        return complex_binary(self, operation, first, second);
    }
    if (kind_sort(kind) != SORT_FLOAT) {
        return value_scalar(self, kind,
                            integer_binary(self, operation, kind, first->real, second->real));
    }
    inst *result = real_binary(self, operation, first->real, second->real);
    if (promote(left->dtype, right->dtype) == JIBE_PY_INT && !left->big && !right->big &&
        !self->activation->fastmath) {
        result = divide_python_ints(self, ir_convert(self->code, left->real, JIBE_I64),
                                    ir_convert(self->code, right->real, JIBE_I64), result);
    }
    return value_scalar(self, kind, result);
}

/* Numba applies these in the operand's own width, and widens the result. */
static const value *widened_unary(typer *self, jibe_operator operation, const value *integer) {
    program *code = self->code;
    jibe_kind own = integer->dtype;
    if (own == JIBE_BOOL && operation == JIBE_INVERT) {
        return value_scalar(self, own, ir_not(code, integer->real));
    }
    own = own == JIBE_BOOL ? JIBE_I64 : own;
    inst *result = ir_convert(code, integer->real, own);
    if (operation != JIBE_PLUS) {
        result = operation == JIBE_INVERT
                     ? ir_with(code, OP_XOR, result, -1)
                     : ir_binary(code, OP_SUBTRACT, ir_integer(code, own, 0), result);
    }
    return convert(self, value_scalar(self, own, result), widened_kind(JIBE_ADD, own, own),
                   CONVERT_UNSAFE);
}

const value *scalar_unary(typer *self, jibe_operator operation, const value *operand) {
    program *code = self->code;
    if (operand->dtype == JIBE_PY_BOOL) {
        operand = convert(self, operand, JIBE_PY_INT, CONVERT_UNSAFE);
    } else if (value_is_integer(operand) && is_widened(self, operand, operand)) {
        return widened_unary(self, operation, operand);
    }
    jibe_kind kind = operand->dtype;
    if (operation == JIBE_INVERT ? kind_sort(kind) > SORT_INTEGER : kind == JIBE_BOOL) {
        refuse(self, "unsupported operand type for unary %s: %s", grammar_spelling(operation),
               kind_spelling(kind));
    }
    if (operation == JIBE_PLUS) { /* A member of an IntEnum becomes a plain int. */
        return operand->op ? convert(self, operand, kind, CONVERT_UNSAFE) : operand;
    }
    if (kind_sort(kind) >= SORT_FLOAT) {
        return value_complex(self, kind, ir_negate(code, operand->real),
                             operand->imaginary ? ir_negate(code, operand->imaginary) : NULL);
    }
    if (kind == JIBE_BOOL) {
        return value_scalar(self, kind, ir_not(code, operand->real));
    }
    inst *start = ir_integer(code, kind_strong(kind), operation == JIBE_INVERT ? -1 : 0);
    return scalar_binary(self, operation == JIBE_INVERT ? JIBE_BIT_XOR : JIBE_SUBTRACT,
                         value_scalar(self, kind, start), operand, false);
}

/* Programs count digits with log10, which some of libmvec gets a bit out at powers of ten. */
static inst *snapped_to_whole(program *code, inst *number) {
    inst *whole = ir_math(code, MATH_rint, number, NULL);
    inst *last_bit = ir_binary(
        code, OP_MULTIPLY, ir_math(code, MATH_fabs, whole, NULL),
        ir_real(code, number->type, number->type == JIBE_F32 ? FLT_EPSILON : DBL_EPSILON));
    inst *gap = ir_math(code, MATH_fabs, ir_binary(code, OP_SUBTRACT, number, whole), NULL);
    return ir_select(code, ir_binary(code, OP_LESS_EQUAL, gap, last_bit), whole, number);
}

const value *scalar_math(typer *self, int function, const value *first, const value *second) {
    inst *other = second ? second->real : NULL;
    inst *result = function == MATH_fmod ? real_fmod(self->code, first->real, other)
                                         : ir_math(self->code, function, first->real, other);
    result = function == MATH_log10 ? snapped_to_whole(self->code, result) : result;
    check_finite(self, result, first->real, other);
    return value_scalar(self, first->dtype, result);
}

const value *scalar_abs(typer *self, const value *operand) {
    jibe_kind kind = operand->dtype;
    if (operand->imaginary) {
        jibe_kind half = kind_is_weak(kind) ? JIBE_PY_FLOAT : kind_part(kind);
        return scalar_math(self, MATH_hypot, value_scalar(self, half, operand->real),
                           value_scalar(self, half, operand->imaginary));
    }
    if (kind_sort(kind) == SORT_FLOAT) {
        return scalar_math(self, MATH_fabs, operand, NULL);
    }
    if (kind == JIBE_BOOL || kind_is_unsigned(kind)) {
        return operand;
    }
    const value *negated = scalar_unary(self, JIBE_NEGATE, operand);
    if (operand->big || negated->big) {
        return negated->big && !mp_isneg(negated->big) ? negated : operand;
    }
    inst *same = scalar_unary(self, JIBE_PLUS, operand)->real;
    const value *size =
        value_scalar(self, negated->dtype, ir_binary(self->code, OP_MAXIMUM, same, negated->real));
    return kind_is_weak(kind) ? size : convert(self, size, kind, CONVERT_UNSAFE);
}

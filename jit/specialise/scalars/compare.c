/* Comparisons of scalars. Integers compare exactly, whatever their types, and so do Python's ints
 * with Python's floats and complex numbers. */
#include "jit/specialise/scalars/scalars.h"

typedef struct ordering {
    inst *less, *equal, *greater;
} ordering;

static ordering order_alike(program *code, inst *left, inst *right) {
    return (ordering){ir_binary(code, OP_LESS, left, right), ir_binary(code, OP_EQUAL, left, right),
                      ir_binary(code, OP_LESS, right, left)};
}

static ordering mirrored(ordering order) {
    return (ordering){order.greater, order.equal, order.less};
}

/* `second` decides where `first` says equal. */
static ordering order_then(program *code, ordering first, ordering second) {
    return (ordering){
        ir_binary(code, OP_OR, first.less, ir_binary(code, OP_AND, first.equal, second.less)),
        ir_binary(code, OP_AND, first.equal, second.equal),
        ir_binary(code, OP_OR, first.greater,
                  ir_binary(code, OP_AND, first.equal, second.greater))};
}

static ordering less_if(program *code, inst *condition) {
    return (ordering){condition, ir_not(code, condition), ir_bool(code, false)};
}

static ordering order_signed_with_uint64(program *code, inst *left, inst *right) {
    return order_then(code, less_if(code, ir_with(code, OP_LESS, left, 0)),
                      order_alike(code, ir_convert(code, left, JIBE_U64), right));
}

static ordering order_int_with_float(program *code, inst *left, inst *right) {
    ordering rounded = order_alike(code, ir_convert(code, left, JIBE_F64), right);
    inst *too_large = ir_binary(code, OP_LESS_EQUAL, ir_real(code, JIBE_F64, 0x1p63), right);
    ordering exact = order_alike(code, left, ir_convert(code, right, JIBE_I64));
    return order_then(code, rounded, order_then(code, less_if(code, too_large), exact));
}

static inst *outcome(program *code, jibe_operator operation, ordering order) {
    switch (operation) {
    case JIBE_EQUAL: return order.equal;
    case JIBE_NOT_EQUAL: return ir_not(code, order.equal);
    case JIBE_LESS: return order.less;
    case JIBE_GREATER: return order.greater;
    default:
        return ir_binary(code, OP_OR, operation == JIBE_LESS_EQUAL ? order.less : order.greater,
                         order.equal);
    }
}

static bool fits(const value *integer, jibe_dtype type) {
    int64_t low, high;
    range_of_type(type, &low, &high);
    return !integer->big && range_within(integer->real, type == JIBE_U64 ? 0 : low, high);
}

static bool rounds_as_float(const value *integer, const value *other) {
    bool other_is_small = other->dtype == JIBE_PY_FLOAT && ir_is_constant(other->real) &&
                          other->real->real > -0x1p53 && other->real->real < 0x1p53;
    return integer->dtype == JIBE_PY_INT && other->dtype == JIBE_PY_FLOAT && !integer->big &&
           !range_within(integer->real, -EXACT_IN_DOUBLE, EXACT_IN_DOUBLE) && !other_is_small;
}

/* Orders two values that no common type holds, and tells whether they are such. */
static bool order_unlike(typer *self, const value *left, const value *right, ordering *order) {
    program *code = self->code;
    if (rounds_as_float(left, right)) {
        *order = order_int_with_float(code, left->real, right->real);
        return true;
    }
    if (right->dtype == JIBE_PY_COMPLEX &&
        order_unlike(self, left, value_scalar(self, JIBE_PY_FLOAT, right->real), order)) {
        order->equal =
            ir_binary(code, OP_AND, order->equal, ir_with(code, OP_EQUAL, right->imaginary, 0));
        return true;
    }
    if (!value_is_integer(left) || !value_is_integer(right)) {
        return false;
    }
    if (left->big && right->big) {
        *order =
            order_alike(code, ir_index(code, mp_cmp(left->big, right->big)), ir_index(code, MP_EQ));
        return true;
    }
    if (left->big &&
        (right->dtype != JIBE_U64 || mp_isneg(left->big) || mp_count_bits(left->big) > 64)) {
        *order = order_alike(code, ir_index(code, mp_isneg(left->big) ? -1 : 1), ir_index(code, 0));
        return true;
    }
    if (right->dtype == JIBE_U64 && !left->big && kind_is_signed(left->real->type) &&
        !fits(left, JIBE_U64)) {
        *order = order_signed_with_uint64(code, left->real, right->real);
        return true;
    }
    return false;
}

static jibe_kind common_kind(const value *left, const value *right) {
    jibe_kind kind = promote(left->dtype, right->dtype);
    if (!value_is_integer(left) || !value_is_integer(right)) {
        return kind;
    }
    if (left->dtype == JIBE_U64 || right->dtype == JIBE_U64) {
        return JIBE_U64;
    }
    if ((left->dtype == JIBE_BOOL || right->dtype == JIBE_BOOL) && fits(left, JIBE_I8) &&
        fits(right, JIBE_I8)) {
        return JIBE_I8; /* so that `mask == 0` takes narrow lanes */
    }
    return fits(left, kind_strong(kind)) && fits(right, kind_strong(kind)) ? kind : JIBE_I64;
}

/* Numba compares a uint64 with a signed integer as floats, which shows only if both are large. */
static bool compares_as_float(const value *left, const value *right) {
    return left->dtype == JIBE_U64 && kind_is_signed(right->real->type) &&
           !range_within(right->real, 1 - EXACT_IN_DOUBLE, EXACT_IN_DOUBLE - 1);
}

static inst *compare(typer *self, jibe_operator operation, const value *left, const value *right) {
    program *code = self->code;
    if (promote(left->dtype, right->dtype) == JIBE_PY_COMPLEX && operation > JIBE_NOT_EQUAL) {
        refuse(self, "complex numbers have no order; compare their abs() or their parts");
    }
    if (is_widened(self, left, right) &&
        (compares_as_float(left, right) || compares_as_float(right, left))) {
        left = convert(self, left, JIBE_F64, CONVERT_UNSAFE);
        right = convert(self, right, JIBE_F64, CONVERT_UNSAFE);
    }
    ordering order;
    if (order_unlike(self, left, right, &order)) {
        return outcome(code, operation, order);
    }
    if (order_unlike(self, right, left, &order)) {
        return outcome(code, operation, mirrored(order));
    }
    jibe_kind kind = common_kind(left, right);
    left = convert(self, left, kind, CONVERT_UNSAFE);
    right = convert(self, right, kind, CONVERT_UNSAFE);
    order = order_alike(code, left->real, right->real);
    if (left->imaginary) {
        /* As in NumPy, a NaN in either half leaves a number unordered. */
        inst *are_numbers =
            ir_binary(code, OP_AND, ir_binary(code, OP_EQUAL, left->imaginary, left->imaginary),
                      ir_binary(code, OP_EQUAL, right->imaginary, right->imaginary));
        order.less = ir_binary(code, OP_AND, order.less, are_numbers);
        order.greater = ir_binary(code, OP_AND, order.greater, are_numbers);
        order = order_then(code, order, order_alike(code, left->imaginary, right->imaginary));
    } else if (operation == JIBE_LESS_EQUAL) {
        return ir_binary(code, OP_LESS_EQUAL, left->real, right->real);
    } else if (operation == JIBE_GREATER_EQUAL) {
        return ir_binary(code, OP_LESS_EQUAL, right->real, left->real);
    }
    return outcome(code, operation, order);
}

const value *scalar_compare(typer *self, jibe_operator operation, const value *left,
                            const value *right) {
    bool is_weak = kind_is_weak(left->dtype) && kind_is_weak(right->dtype);
    return value_scalar(self, is_weak ? JIBE_PY_BOOL : JIBE_BOOL,
                        compare(self, operation, left, right));
}

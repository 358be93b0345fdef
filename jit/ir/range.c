/* Bounds on integer values, which prove most overflow, sign and index checks needless. */
#include "jit/ir/typed.h"
#include "jit/types/scalar.h"

__extension__ typedef __int128 wide;

typedef struct interval {
    wide low, high;
} interval;

static wide least(wide left, wide right) {
    return left < right ? left : right;
}

static wide greatest(wide left, wide right) {
    return left > right ? left : right;
}

void range_of_type(jibe_kind type, int64_t *low, int64_t *high) {
    int bits = kind_bits(type);
    *low = INT64_MIN;
    *high = INT64_MAX;
    if (type == JIBE_BOOL) {
        *low = 0;
        *high = 1;
    } else if (kind_is_integer(type) && bits < 64) {
        int64_t values = INT64_C(1) << bits;
        *low = kind_is_signed(type) ? -values / 2 : 0;
        *high = *low + values - 1;
    }
}

static interval limits_of(jibe_kind type) {
    int64_t low, high;
    range_of_type(type, &low, &high);
    return type == JIBE_U64 ? (interval){0, UINT64_MAX} : (interval){low, high};
}

static interval interval_of(const inst *value) {
    if (value->type == JIBE_U64 && value->low < 0) {
        uint64_t number = (uint64_t)value->integer;
        return ir_is_constant(value) ? (interval){number, number} : limits_of(JIBE_U64);
    }
    return (interval){value->low, value->high};
}

static bool contains(interval outer, interval inner) {
    return outer.low <= inner.low && inner.high <= outer.high;
}

/* The exact result of adding, subtracting or multiplying. */
static interval arithmetic(opcode op, interval left, interval right) {
    if (op == OP_ADD) {
        return (interval){left.low + right.low, left.high + right.high};
    }
    if (op == OP_SUBTRACT) {
        return (interval){left.low - right.high, left.high - right.low};
    }
    if (left.high > INT64_MAX || right.high > INT64_MAX) {
        return (interval){0, (wide)1 << 126}; /* the true product may not fit even here */
    }
    wide corners[] = {left.low * right.low, left.low * right.high, left.high * right.low,
                      left.high * right.high};
    return (interval){least(least(corners[0], corners[1]), least(corners[2], corners[3])),
                      greatest(greatest(corners[0], corners[1]), greatest(corners[2], corners[3]))};
}

static interval either(interval left, interval right) {
    return (interval){least(left.low, right.low), greatest(left.high, right.high)};
}

static wide power_of_two(wide exponent) {
    return UINT64_C(1) << (exponent & 63);
}

static wide ones_covering(wide number) {
    wide ones = 0;
    while (ones < number) {
        ones = 2 * ones + 1;
    }
    return ones;
}

static interval binary_interval(const inst *made, interval any) {
    interval left = interval_of(made->args[0]), right = interval_of(made->args[1]);
    bool shift_is_plain = right.low >= 0 && right.high < kind_bits(made->type) - 1;
    switch (made->op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY: return arithmetic(made->op, left, right);
    case OP_DIVIDE:
        if (right.low > 0) {
            return (interval){left.low < 0 ? left.low / right.low - 1 : left.low / right.high,
                              greatest(left.high, 0) / right.low};
        }
        return right.low == 0 ? either(left, (interval){0, 0}) : any;
    case OP_REMAINDER: return (interval){least(right.low + 1, 0), greatest(right.high - 1, 0)};
    case OP_AND:
        if (left.low < 0 && right.low < 0) {
            return any;
        }
        return (interval){
            0, least(left.low < 0 ? any.high : left.high, right.low < 0 ? any.high : right.high)};
    case OP_OR:
    case OP_XOR:
        return left.low < 0 || right.low < 0
                   ? any
                   : (interval){0, ones_covering(greatest(left.high, right.high))};
    case OP_SHIFT_LEFT:
        return shift_is_plain
                   ? arithmetic(OP_MULTIPLY, left,
                                (interval){power_of_two(right.low), power_of_two(right.high)})
                   : any;
    case OP_SHIFT_RIGHT: {
        int shift = shift_is_plain ? (int)right.low : 0;
        return (interval){least(left.low >> shift, 0), greatest(left.high >> shift, 0)};
    }
    case OP_MINIMUM: return (interval){least(left.low, right.low), least(left.high, right.high)};
    case OP_MAXIMUM:
        return (interval){greatest(left.low, right.low), greatest(left.high, right.high)};
    case OP_WRAP: return (interval){left.low, greatest(left.high, right.high - 1)};
    default: return any;
    }
}

void range_infer(inst *made) {
    if (!kind_is_integer(made->type)) {
        return;
    }
    interval any = limits_of(made->type), found = any;
    if (made->op == OP_CONSTANT) {
        found = (interval){made->integer, made->integer};
    } else if (made->op == OP_SELECT) {
        found = either(interval_of(made->args[1]), interval_of(made->args[2]));
    } else if (made->op == OP_CONVERT && made->args[0]->type <= JIBE_U64) {
        found = interval_of(made->args[0]);
    } else if (made->count == 2) {
        found = binary_interval(made, any);
    }
    if (made->flags & INST_EXACT) {
        found = (interval){greatest(found.low, any.low), least(found.high, any.high)};
    }
    if (found.low <= found.high && contains(any, found) && found.high <= INT64_MAX) {
        made->low = (int64_t)found.low;
        made->high = (int64_t)found.high;
    }
}

void range_narrow(inst *narrowed, int64_t low, int64_t high) {
    low = (int64_t)greatest(low, narrowed->low);
    high = (int64_t)least(high, narrowed->high);
    if (low <= high) {
        narrowed->low = low;
        narrowed->high = high;
    }
}

bool range_within(const inst *tested, int64_t low, int64_t high) {
    return contains((interval){low, high}, interval_of(tested));
}

static int decided(bool always, bool never) {
    if (always || never) {
        return always;
    }
    return -1;
}

int range_decide(opcode op, const inst *left_value, const inst *right_value) {
    interval left = interval_of(left_value), right = interval_of(right_value);
    switch (op) {
    case OP_EQUAL:
        return decided(left.low == right.high && left.high == right.low,
                       left.high < right.low || right.high < left.low);
    case OP_LESS: return decided(left.high < right.low, left.low >= right.high);
    case OP_LESS_EQUAL: return decided(left.high <= right.low, left.low > right.high);
    case OP_OUTSIDE:
        return decided(left.high < 0 || left.low >= right.high,
                       left.low >= 0 && left.high < right.low);
    case OP_ADD_OVERFLOWS:
    case OP_SUBTRACT_OVERFLOWS:
    case OP_MULTIPLY_OVERFLOWS: {
        interval any = limits_of(left_value->type);
        interval exact = arithmetic((opcode)(op - OP_ADD_OVERFLOWS + OP_ADD), left, right);
        return decided(exact.low > any.high || exact.high < any.low, contains(any, exact));
    }
    default: return -1;
    }
}

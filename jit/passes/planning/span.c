#include "jit/passes/planning/span.h"

/* This keeps the walk over a shared graph short. */
enum { MAX_VISITS = 256 };

typedef struct walk {
    analysis *loop;
    int visits;
} walk;

static span span_within(walk *self, inst *subject);

static bound level(program *code, inst *offset, bool holds) {
    return (bound){ir_index(code, 0), offset, ir_bool(code, holds)};
}

static bound provided(program *code, bound line, inst *condition) {
    line.holds = ir_binary(code, OP_AND, line.holds, condition);
    return line;
}

static span exactly(program *code, inst *invariant) {
    bound line = level(code, ir_convert(code, invariant, JIBE_I64), true);
    return (span){line, line};
}

/* A bound as far off as a type's own would overflow in sums. */
static span by_range(program *code, const inst *subject) {
    bool has_low = subject->low >= -JIBE_MAX_EXTENT, has_high = subject->high <= JIBE_MAX_EXTENT;
    return (span){level(code, ir_index(code, has_low ? subject->low : 0), has_low),
                  level(code, ir_index(code, has_high ? subject->high : 0), has_high)};
}

inst *index_difference(program *code, inst *left, inst *right) {
    int64_t constant;
    return constant_difference(left, right, &constant) ? ir_index(code, constant)
                                                       : ir_binary(code, OP_SUBTRACT, left, right);
}

inst *bound_extreme(analysis *loop, bound line, opcode toward) {
    program *code = loop->code;
    inst *last = ir_with(code, OP_MAXIMUM, ir_with(code, OP_SUBTRACT, loop->loop->args[0], 1), 0);
    inst *reach = ir_binary(code, OP_MULTIPLY, last, ir_with(code, toward, line.step, 0));
    return ir_binary(code, OP_ADD, line.offset, reach);
}

bool span_is_exact(span tested) {
    return tested.low.step == tested.high.step && tested.low.offset == tested.high.offset &&
           !ir_is(tested.low.holds, 0) && !ir_is(tested.high.holds, 0);
}

/* Terms that cancel are dropped, so that equal lines are seen to be equal. */
static inst *sum_of(program *code, inst *left, inst *right) {
    inst *sum = ir_binary(code, OP_ADD, left, right);
    int64_t constant;
    return constant_difference(sum, ir_index(code, 0), &constant) ? ir_index(code, constant) : sum;
}

static bound add_bounds(program *code, bound first, bound second) {
    return (bound){sum_of(code, first.step, second.step), sum_of(code, first.offset, second.offset),
                   ir_binary(code, OP_AND, first.holds, second.holds)};
}

span span_add(analysis *loop, span first, span second) {
    return (span){add_bounds(loop->code, first.low, second.low),
                  add_bounds(loop->code, first.high, second.high)};
}

static bound scale_bound(program *code, bound line, inst *factor, inst *condition) {
    return (bound){ir_binary(code, OP_MULTIPLY, line.step, factor),
                   ir_binary(code, OP_MULTIPLY, line.offset, factor),
                   ir_binary(code, OP_AND, line.holds, condition)};
}

span span_scale(analysis *loop, span scaled, inst *factor) {
    program *code = loop->code;
    bool is_invariant = value_facts(loop, factor)->is_invariant, flips = factor->high < 0;
    if (!is_invariant && range_within(factor, 0, 1) && ir_is(scaled.low.step, 0) &&
        ir_is(scaled.low.offset, 0) && ir_is(scaled.low.holds, 1)) {
        return scaled; /* as broadcasting either keeps an index or makes it 0 */
    }
    inst *condition = ir_bool(code, is_invariant);
    factor = is_invariant ? ir_convert(code, factor, JIBE_I64) : ir_index(code, 0);
    if (is_invariant && !flips && !span_is_exact(scaled)) {
        condition = ir_not(code, ir_with(code, OP_LESS, factor, 0));
    }
    return (span){scale_bound(code, flips ? scaled.high : scaled.low, factor, condition),
                  scale_bound(code, flips ? scaled.low : scaled.high, factor, condition)};
}

/* What range_length makes a count from, given that the count is positive. */
static inst *positive_count(inst *count) {
    for (;; count = count->args[count->op == OP_SELECT]) {
        bool is_clamp = (count->op == OP_MAXIMUM && ir_is(count->args[1], 0)) ||
                        (count->op == OP_MINIMUM && ir_is(count->args[1], INT64_MAX)) ||
                        (count->op == OP_SELECT && ir_is(count->args[2], 0));
        if (!is_clamp && (count->op != OP_CONVERT || !kind_is_integer(count->args[0]->type) ||
                          kind_bits(count->args[0]->type) != 64 || kind_bits(count->type) != 64)) {
            return count;
        }
    }
}

static span below(walk *self, inst *count) {
    program *code = self->loop->code;
    return (span){level(code, ir_index(code, 0), true),
                  add_bounds(code, span_within(self, positive_count(count)).high,
                             level(code, ir_index(code, -1), true))};
}

/* `min(x, limit)` is at most x, and is at least x where the limit never takes effect. `max` is the
 * mirror image. */
static span clamped(walk *self, const inst *clamp) {
    analysis *loop = self->loop;
    program *code = loop->code;
    int moving = value_facts(loop, clamp->args[0])->is_invariant;
    span result = span_within(self, clamp->args[moving]);
    span limit = span_within(self, clamp->args[!moving]);
    bool is_minimum = clamp->op == OP_MINIMUM;
    bound *inner = is_minimum ? &result.low : &result.high;
    bound *outer = is_minimum ? &result.high : &result.low;
    bound other = is_minimum ? limit.low : limit.high;
    if (inner->step == other.step) {
        inner->offset = ir_binary(code, clamp->op, inner->offset, other.offset);
    } else {
        inst *most = bound_extreme(loop, is_minimum ? *inner : other, OP_MAXIMUM);
        inst *least = bound_extreme(loop, is_minimum ? other : *inner, OP_MINIMUM);
        *inner = provided(code, *inner, ir_binary(code, OP_LESS_EQUAL, most, least));
    }
    *inner = provided(code, *inner, other.holds);
    if (ir_is(outer->holds, 0)) {
        *outer = is_minimum ? limit.high : limit.low;
    }
    return result;
}

/* An index that may count from the end is still a line if it does so always, or never. */
static span wrapped(walk *self, const inst *wrap) {
    analysis *loop = self->loop;
    program *code = loop->code;
    span index = span_within(self, wrap->args[0]);
    inst *never = ir_binary(
        code, OP_AND, index.low.holds,
        ir_not(code, ir_with(code, OP_LESS, bound_extreme(loop, index.low, OP_MINIMUM), 0)));
    inst *always =
        ir_binary(code, OP_AND, index.high.holds,
                  ir_with(code, OP_LESS, bound_extreme(loop, index.high, OP_MAXIMUM), 0));
    /* Any other index mostly counts from the start, and is simpler to compare if it is held to. */
    if (!ir_is(never, 0) || !value_facts(loop, wrap->args[1])->is_invariant) {
        return (span){provided(code, index.low, never), provided(code, index.high, never)};
    }
    bound size = provided(code, level(code, wrap->args[1], true), always);
    return span_add(loop, index, (span){size, size});
}

static span span_within(walk *self, inst *subject) {
    analysis *loop = self->loop;
    program *code = loop->code;
    if (value_facts(loop, subject)->is_invariant) {
        return exactly(code, subject);
    }
    if (subject == loop->loop) {
        bound induction = {ir_index(code, 1), ir_index(code, 0), ir_bool(code, true)};
        return (span){induction, induction};
    }
    inst *const *args = subject->args;
    if (++self->visits > MAX_VISITS ||
        (kind_bits(subject->type) < 64 && subject->op != OP_CONVERT)) {
        return by_range(code, subject);
    }
    switch (subject->op) {
    case OP_ANCHOR: return span_within(self, args[0]);
    case OP_CONVERT: /* a narrower type must be known to hold it */
        return kind_is_integer(args[0]->type) && kind_is_integer(subject->type) &&
                       (kind_bits(subject->type) == 64 ||
                        range_within(args[0], subject->low, subject->high))
                   ? span_within(self, args[0])
                   : by_range(code, subject);
    case OP_FOR: return below(self, args[0]);
    case OP_ADD: return span_add(loop, span_within(self, args[0]), span_within(self, args[1]));
    case OP_SUBTRACT:
        return span_add(loop, span_within(self, args[0]),
                        span_scale(loop, span_within(self, args[1]), ir_index(code, -1)));
    case OP_MULTIPLY: {
        int moving = value_facts(loop, args[0])->is_invariant ||
                     (!value_facts(loop, args[1])->is_invariant && range_within(args[0], 0, 1));
        return span_scale(loop, span_within(self, args[moving]), args[!moving]);
    }
    case OP_SHIFT_LEFT:
        return span_scale(
            loop, span_within(self, args[0]),
            ir_binary(code, OP_SHIFT_LEFT, ir_integer(code, args[1]->type, 1), args[1]));
    case OP_MINIMUM:
    case OP_MAXIMUM: return clamped(self, subject);
    case OP_WRAP: return wrapped(self, subject);
    default: return by_range(code, subject);
    }
}

span span_of(analysis *loop, inst *subject) {
    return span_within(&(walk){.loop = loop}, subject);
}

span span_below(analysis *loop, inst *count) {
    return below(&(walk){.loop = loop}, count);
}

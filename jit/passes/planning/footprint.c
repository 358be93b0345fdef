/* An address is the root's data plus an index times a stride for each axis, or for each axis of a
 * view. Two elements differ if their indices differ on any axis of the root. */
#include "jit/passes/planning/footprint.h"

enum { MAX_FACTORS = 6, MAX_PARITY_DEPTH = 10 };

/* `term / stride`, if it can be seen to be a multiple; else NULL. */
static inst *quotient(program *code, inst *term, inst *stride, int depth) {
    if (term == stride) {
        return ir_index(code, 1);
    }
    if (ir_is(stride, 1) ||
        (ir_is_constant(term) && ir_is_constant(stride) && stride->integer != 0 &&
         ir_is(ir_binary(code, OP_REMAINDER, term, stride), 0))) {
        return ir_binary(code, OP_DIVIDE, term, stride);
    }
    for (int side = 0; depth && term->op == OP_MULTIPLY && side < 2; side++) {
        inst *part = quotient(code, term->args[side], stride, depth - 1);
        if (part) {
            return ir_binary(code, OP_MULTIPLY, part, term->args[!side]);
        }
    }
    inst *part = depth && stride->op == OP_MULTIPLY
                     ? quotient(code, term, stride->args[1], depth - 1)
                     : NULL;
    return part ? quotient(code, part, stride->args[0], depth - 1) : NULL;
}

/* The axis with the largest stride that divides `term`, or -1. */
static int axis_of(program *code, const region *whole, inst *term, inst **index) {
    int found = -1;
    for (int axis = 0; axis < whole->rank; axis++) {
        inst *stride = whole->strides[axis], *part = quotient(code, term, stride, MAX_FACTORS);
        if (part && (found < 0 || (stride != whole->strides[found] &&
                                   quotient(code, stride, whole->strides[found], MAX_FACTORS)))) {
            found = axis;
            *index = part;
        }
    }
    return found;
}

/* Sets the spans along the axes of `whole`, if the access comes apart along them. */
static void measure_along(analysis *loop, footprint *measured, const region *whole) {
    program *code = loop->code;
    const region *view = measured->effect.view;
    span *axes = ARENA_ARRAY(code->memory, span, (size_t)whole->rank + 1);
    inst *index = ir_index(code, 0), *sum = index;
    for (int axis = 0; axis < whole->rank; axis++) {
        axes[axis] = span_of(loop, index);
    }
    for (inst *address = measured->effect.pointer; address->op == OP_OFFSET;
         address = address->args[0]) {
        if (range_within(address->args[1], 0, whole->item_bytes - 1)) {
            continue; /* a part of the element, such as the imaginary one */
        }
        int axis = axis_of(code, whole, address->args[1], &index);
        if (axis < 0) {
            return;
        }
        axes[axis] = span_add(loop, axes[axis], span_of(loop, index));
        sum = ir_binary(code, OP_ADD, sum, index);
    }
    for (int along = 0; view && along < view->rank; along++) {
        if (ir_is(view->strides[along], 0) || ir_is(view->shape[along], 1)) {
            continue;
        }
        int axis = axis_of(code, whole, view->strides[along], &index);
        if (axis < 0) {
            return;
        }
        axes[axis] = span_add(loop, axes[axis],
                              span_scale(loop, span_below(loop, view->shape[along]), index));
    }
    measured->axes = axes;
    measured->index_sum = view ? NULL : sum;
}

/* Whether both come apart along the axes of their root. */
static bool measure(analysis *loop, footprint *first, footprint *second) {
    const region *whole = ir_root(first->effect.pointer)->region;
    if (!whole) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        footprint *each = i ? second : first;
        if (!each->is_measured) {
            each->is_measured = true;
            measure_along(loop, each, whole);
        }
    }
    return first->axes && second->axes;
}

/* For a view that has other elements or strides than its root, as if the root held bytes. */
static footprint in_bytes(analysis *loop, const footprint *access) {
    program *code = loop->code;
    inst *one = ir_index(code, 1);
    footprint flat = {.effect = access->effect};
    measure_along(loop, &flat, &(region){.item_bytes = 1, .rank = 1, .strides = &one});
    const inst *placed = access->placed;
    int bytes = access->effect.view      ? access->effect.view->item_bytes
                : placed->op == OP_STORE ? dtype_bytes(placed->args[1]->type)
                : placed->op == OP_LOAD  ? dtype_bytes(placed->type)
                                         : 1;
    flat.axes[0] = span_add(loop, flat.axes[0], span_below(loop, ir_index(code, bytes)));
    return flat;
}

static inst *both(program *code, inst *first, inst *second) {
    return ir_binary(code, OP_AND, first, second);
}

static inst *either(program *code, inst *first, inst *second) {
    return ir_binary(code, OP_OR, first, second);
}

/* The conditions that one access shares no element with the other in an earlier iteration, and in a
 * later one. Different axes may show the two, as for `d[i, j]` and `d[j, i]` with `j > i`. */
typedef struct separation {
    inst *from_earlier, *from_later;
} separation;

/* What follows from the highest index of one access and the lowest of the other. If they move in
 * step and overlap by less than a step, the other is out of reach after one step up. */
static separation separate(analysis *loop, bound high, bound low) {
    program *code = loop->code;
    inst *holds = both(code, high.holds, low.holds), *step = high.step;
    if (ir_is(holds, 0)) {
        return (separation){holds, holds};
    }
    if (ir_is(step, 0) && ir_is(low.step, 0)) {
        inst *overlap = index_difference(code, high.offset, low.offset);
        holds = both(code, holds, ir_with(code, OP_LESS, overlap, 0));
        return (separation){holds, holds};
    }
    if (!ir_is(index_difference(code, step, low.step), 0)) {
        return (separation){ir_bool(code, false), ir_bool(code, false)};
    }
    inst *up = index_difference(code, high.offset, ir_binary(code, OP_ADD, low.offset, step));
    inst *down = index_difference(code, ir_binary(code, OP_ADD, high.offset, step), low.offset);
    inst *rises = ir_not(code, ir_with(code, OP_LESS, step, 0));
    inst *falls = ir_with(code, OP_LESS_EQUAL, step, 0);
    return (separation){both(code, both(code, holds, falls), ir_with(code, OP_LESS, down, 0)),
                        both(code, both(code, holds, rises), ir_with(code, OP_LESS, up, 0))};
}

/* That all of one access's indices are below all of the other's, over the whole loop. */
static inst *stays_below(analysis *loop, bound high, bound low) {
    program *code = loop->code;
    inst *overlap = index_difference(code, bound_extreme(loop, high, OP_MAXIMUM),
                                     bound_extreme(loop, low, OP_MINIMUM));
    return both(code, both(code, high.holds, low.holds), ir_with(code, OP_LESS, overlap, 0));
}

/* Whether they start within a few steps of each other. Only a loop of so few iterations would keep
 * them apart, which is not worth a test. */
static bool start_together(bound first, bound second) {
    enum { NEAR = 64 };
    int64_t gap;
    return first.step == second.step && constant_difference(first.offset, second.offset, &gap) &&
           (gap == 0 || (!ir_is(first.step, 0) && gap > -NEAR && gap < NEAR));
}

static inst *spans_apart(analysis *loop, const span *first, const span *second, int rank) {
    program *code = loop->code;
    inst *none = ir_bool(code, false), *disjoint = none;
    separation found = {none, none};
    for (int axis = 0; axis < rank && !(ir_is(found.from_earlier, 1) && ir_is(found.from_later, 1));
         axis++) {
        if (ir_is(first[axis].low.step, 0) && ir_is(first[axis].high.step, 0) &&
            start_together(first[axis].low, second[axis].low) && ir_is(second[axis].high.step, 0)) {
            continue;
        }
        separation one = separate(loop, first[axis].high, second[axis].low);
        separation other = separate(loop, second[axis].high, first[axis].low);
        found.from_earlier =
            either(code, found.from_earlier, either(code, one.from_earlier, other.from_later));
        found.from_later =
            either(code, found.from_later, either(code, one.from_later, other.from_earlier));
    }
    inst *apart = both(code, found.from_earlier, found.from_later);
    for (int axis = 0; !ir_is(apart, 1) && axis < rank; axis++) {
        if (start_together(first[axis].low, second[axis].low)) {
            continue;
        }
        disjoint = either(code, disjoint, stays_below(loop, first[axis].high, second[axis].low));
        disjoint = either(code, disjoint, stays_below(loop, second[axis].high, first[axis].low));
    }
    return either(code, apart, disjoint);
}

/* A value modulo 2: `offset`, plus the induction variable if it `alternates`; provided that
 * `holds`. */
typedef struct parity {
    inst *offset, *holds;
    bool alternates;
} parity;

static parity parity_of(analysis *loop, inst *subject, int depth) {
    program *code = loop->code;
    parity found = {ir_index(code, 0), ir_bool(code, true), subject == loop->loop};
    inst *const *args = subject->args;
    opcode op = depth && subject->type == JIBE_I64 ? subject->op : OP_LOAD;
    if (value_facts(loop, subject)->is_invariant) {
        found.offset = subject;
    } else if (op == OP_ADD || op == OP_SUBTRACT || op == OP_XOR) {
        parity left = parity_of(loop, args[0], depth - 1);
        parity right = parity_of(loop, args[1], depth - 1);
        found = (parity){ir_binary(code, OP_ADD, left.offset, right.offset),
                         both(code, left.holds, right.holds), left.alternates != right.alternates};
    } else if ((op == OP_MULTIPLY || op == OP_AND) && ir_is_constant(args[1])) {
        found = args[1]->integer % 2 ? parity_of(loop, args[0], depth - 1) : found;
    } else if (op == OP_ANCHOR) {
        found = parity_of(loop, args[0], depth - 1);
    } else if (op == OP_WRAP) {
        bound low = span_of(loop, args[0]).low;
        inst *wraps = ir_with(code, OP_LESS, bound_extreme(loop, low, OP_MINIMUM), 0);
        found = parity_of(loop, args[0], depth - 1);
        found.holds = both(code, found.holds, both(code, low.holds, ir_not(code, wraps)));
    } else {
        found.holds = ir_bool(code, found.alternates);
    }
    return found;
}

/* That they keep to the two colours of a chessboard, as in a red-black sweep. */
static inst *colours_differ(analysis *loop, inst *first_sum, inst *second_sum) {
    program *code = loop->code;
    parity first = parity_of(loop, first_sum, MAX_PARITY_DEPTH);
    parity second = parity_of(loop, second_sum, MAX_PARITY_DEPTH);
    if (first.alternates || second.alternates) {
        return ir_bool(code, false);
    }
    inst *gap = ir_with(code, OP_AND, index_difference(code, first.offset, second.offset), 1);
    return both(code, both(code, first.holds, second.holds), ir_with(code, OP_EQUAL, gap, 1));
}

inst *footprints_apart(analysis *loop, footprint *first, footprint *second) {
    if (!measure(loop, first, second)) {
        return spans_apart(loop, in_bytes(loop, first).axes, in_bytes(loop, second).axes, 1);
    }
    int rank = ir_root(first->effect.pointer)->region->rank;
    inst *apart = spans_apart(loop, first->axes, second->axes, rank);
    return ir_is(apart, 1) || !first->index_sum || !second->index_sum
               ? apart
               : either(loop->code, apart,
                        colours_differ(loop, first->index_sum, second->index_sum));
}

int64_t footprints_distance(analysis *loop, footprint *first, footprint *second) {
    if (!measure(loop, first, second)) {
        return 0;
    }
    int64_t distance = 0;
    bool has_moved = false;
    for (int axis = 0; axis < ir_root(first->effect.pointer)->region->rank; axis++) {
        const span *one = &first->axes[axis], *other = &second->axes[axis];
        const inst *step = one->low.step;
        int64_t gap;
        if (!span_is_exact(*one) || !span_is_exact(*other) || step != other->low.step ||
            !ir_is_constant(step) || !range_within(step, -JIBE_MAX_EXTENT, JIBE_MAX_EXTENT) ||
            !constant_difference(one->low.offset, other->low.offset, &gap) || gap == INT64_MIN) {
            return 0;
        }
        if (step->integer && !has_moved) {
            distance = gap / step->integer;
            has_moved = true;
        }
        if ((uint64_t)gap != (uint64_t)distance * (uint64_t)step->integer) {
            return 0;
        }
    }
    return distance < 0 ? -distance : distance;
}

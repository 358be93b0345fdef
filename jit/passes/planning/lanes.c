/* Deciding to run a loop in vector lanes: how memory is reached, and whether it pays. */
#include "jit/ir/math.h"
#include "jit/passes/planning/analysis.h"

#include <stdlib.h>

/* A chunk that costs this much never waits for memory, so one masked copy of it is enough. */
enum { COMPUTE_BOUND_COST = 120 };

/* A loop that costs less than this is quicker in scalars when it has only a few iterations. */
enum { LIGHT_COST = 40, LEAST_IN_CALLBACK = 64 };

enum { MAX_LANES = 64, MAX_STRIDE = 4 };

static const inst *outermost_inner_loop(const analysis *loop, const inst *placed) {
    const inst *found = placed;
    for (const inst *outer = placed; outer != loop->loop; outer = outer->parent->owner) {
        found = ir_is_loop(outer) ? outer : found;
    }
    return found;
}

/* Up to the last exit, a lane may be running an iteration that the source never reaches, as an
 * earlier one is about to stop the loop. So an inner loop that is endless for that lane alone must
 * not hold the others up, and an unchecked load must not stray. */
static const char *tame_early_lanes(analysis *loop, size_t exit_position, const inst *last_exit) {
    for (size_t i = 0; i < loop->body.count; i++) {
        inst *each = loop->body.items[i];
        if (i >= exit_position && (!last_exit || outermost_inner_loop(loop, each) != last_exit)) {
            break;
        }
        loop_facts *facts = facts_of(loop, each);
        facts->counts_iterations = ir_is_loop(each) && !is_bounded_by_an_axis(each) &&
                                   (facts->is_masked || facts->is_divergent);
        loop->plan->limits_iterations |= facts->counts_iterations;
        if (each->op == OP_LOAD && (loop->loop->flags & INST_UNCHECKED) &&
            !guard_within_array(loop, each)) {
            return "it may stop early, after a scattered load with no bounds check";
        }
    }
    return NULL;
}

/* A chunk can go to the scalar fallback only while nothing of it has been stored. */
static const char *check_falling_back(analysis *loop) {
    bool has_stored = false;
    const inst *last_exit = NULL;
    size_t exit_position = 0;
    for (size_t i = 0; i < loop->body.count; i++) {
        const inst *each = loop->body.items[i];
        bool exits = (each->op == OP_CHECK && !facts_of(loop, each)->is_hoisted) ||
                     facts_of(loop, each)->falls_back ||
                     (each->op == OP_LEAVE && leaves_loop(loop, each));
        last_exit = exits ? outermost_inner_loop(loop, each) : last_exit;
        exit_position = exits ? i : exit_position;
        if ((exits && has_stored) ||
            (each->op == OP_STORE && last_exit == outermost_inner_loop(loop, each))) {
            return "it may fail a check, or stop, after it has stored an element";
        }
        has_stored |= each->op == OP_STORE;
    }
    loop->plan->falls_back = last_exit != NULL;
    return tame_early_lanes(loop, exit_position, last_exit);
}

static bool is_multiple(const inst *number, int64_t factor) {
    if (number->op == OP_MULTIPLY) {
        return is_multiple(number->args[1], factor) || is_multiple(number->args[0], factor);
    }
    return factor == 1 || (ir_is_constant(number) && number->integer % factor == 0);
}

/* Whether the step is `size` or else, for an array that turns out to be broadcast, 0. */
static bool may_be_broadcast(analysis *loop, inst *access, const inst *step, int64_t size) {
    return step && access->op == OP_LOAD && (loop->loop->flags & INST_LIBRARY) &&
           access->parent->owner == loop->loop && is_affine(loop, access->args[0]) &&
           range_within(step, 0, size) && is_multiple(step, size) && !loop->plan->falls_back;
}

static void plan_in_sequence(analysis *loop, inst *access, access_kind kind, inst *step) {
    facts_of(loop, access)->access = kind;
    facts_of(loop, access)->stride = 1;
    if (!ir_is_constant(step)) {
        facts_of(loop, access)->broadcast_step = step;
    }
}

static bool completes_pair(analysis *loop, inst *access, const inst *step, int64_t bytes) {
    const inst *first = access->previous;
    int64_t gap;
    return step && (ir_is(step, 2 * bytes) || may_be_broadcast(loop, access, step, 2 * bytes)) &&
           first && first->op == access->op && first->type == access->type &&
           (access->op == OP_LOAD || first->args[1]->type == access->args[1]->type) &&
           facts_of(loop, first)->access != ACCESS_PAIRED &&
           constant_difference(access->args[0], first->args[0], &gap) && gap == bytes;
}

static const char *plan_access(analysis *loop, inst *access) {
    inst *address = access->args[0], *step = value_facts(loop, address)->step;
    jibe_kind type = access->op == OP_LOAD ? access->type : access->args[1]->type;
    loop_facts *facts = facts_of(loop, access);
    if (!(access->flags & (INST_ELEMENT | INST_ITEM)) || type == TYPE_POINTER) {
        return "it makes an array or calls out";
    }
    if (!facts_of(loop, address)->varies) {
        bool always_runs = access->parent->owner == loop->loop && !loop->plan->falls_back;
        facts->access =
            always_runs && facts_of(loop, address)->is_invariant ? ACCESS_ONCE : ACCESS_UNIFORM;
        return access->op == OP_STORE ? "every iteration writes the same element" : NULL;
    }
    int64_t bytes = dtype_bytes(type), widest = loop->options->cheap_masks ? MAX_STRIDE : 1;
    facts->access = ACCESS_GATHER;
    if (completes_pair(loop, access, step, bytes)) {
        plan_in_sequence(loop, access->previous, ACCESS_PAIR, step);
        facts->access = ACCESS_PAIRED;
    } else if (step && ir_is_constant(step) && step->integer != 0 && is_multiple(step, bytes) &&
               range_within(step, -widest * bytes, widest * bytes)) {
        facts->access = ACCESS_STRIDED;
        facts->stride = (int)(step->integer / bytes);
    } else if (may_be_broadcast(loop, access, step, bytes)) {
        plan_in_sequence(loop, access, ACCESS_STRIDED, step);
    }
    if (step) {
        unwrap_address(loop, address, true);
    }
    return NULL;
}

/* Rough costs, in simple operations: of one iteration alone, and of its share of a chunk. */
typedef struct costs {
    double scalar, per_chunk, per_lane;
    int widest_data, widest;
    bool has_inner_loop, has_masks;
} costs;

static void count_value(analysis *loop, inst *subject, costs *total, double weight) {
    loop_facts *facts = (loop_facts *)value_facts(loop, subject);
    if (!ir_is_floating(subject) || facts->is_invariant || facts->is_counted) {
        return;
    }
    facts->is_counted = true;
    double cost = 1, per_lane = 0;
    bool is_wide_integer =
        kind_is_integer(subject->args[0]->type) && kind_bits(subject->args[0]->type) == 64;
    if (subject->op == OP_MATH) {
        math_source source = math_functions[subject->integer].source;
        cost = source == MATH_INLINE ? 3 : 40;
        per_lane = source == MATH_SCALAR ? cost : 0;
    } else if (subject->op == OP_DIVIDE || subject->op == OP_REMAINDER) {
        cost = 6;
        per_lane = kind_is_float(subject->type) ? 1 : cost + 2;
    } else if (subject->op == OP_MULTIPLY_OVERFLOWS && is_wide_integer) {
        per_lane = 4;
    }
    total->scalar += weight * cost;
    total->per_chunk += weight * cost;
    total->per_lane += facts->varies ? weight * per_lane : 0;
    if (facts->varies && subject->type != JIBE_BOOL) {
        int bits = kind_bits(subject->type);
        total->widest = bits > total->widest ? bits : total->widest;
    }
    for (size_t i = 0; i < subject->count; i++) {
        count_value(loop, subject->args[i], total, weight);
    }
}

/* A strided vector spans its neighbours' elements, so such a load from beside an earlier store, as
 * of a record's next field, has to wait until that store reaches the cache. */
static bool waits_for_store(analysis *loop, size_t position) {
    const inst *load = loop->body.items[position];
    if (load->op != OP_LOAD || abs(facts_of(loop, load)->stride) < 2) {
        return false;
    }
    int64_t step = (int64_t)abs(facts_of(loop, load)->stride) * dtype_bytes(load->type), gap;
    for (size_t i = 0; i < position; i++) {
        const inst *store = loop->body.items[i];
        if (store->op == OP_STORE && constant_difference(load->args[0], store->args[0], &gap) &&
            -step < gap && gap < step) {
            return true;
        }
    }
    return false;
}

static costs count_costs(analysis *loop) {
    enum { INNER_LOOP_WEIGHT = 10, STALL_COST = 5 };
    costs total = {.scalar = 1, .per_chunk = 2};
    for (size_t i = 0; i < loop->body.count; i++) {
        inst *each = loop->body.items[i];
        const loop_facts *facts = facts_of(loop, each);
        double weight = outermost_inner_loop(loop, each) == each ? 1 : INNER_LOOP_WEIGHT;
        bool is_access = each->op == OP_LOAD || each->op == OP_STORE;
        bool gathers = is_access && facts->access == ACCESS_GATHER;
        total.has_inner_loop |= ir_is_loop(each);
        total.has_masks |= facts->is_masked;
        loop->plan->gathers |= gathers;
        loop->plan->stores |= each->op == OP_STORE;
        if (each->op != OP_GET && each->op != OP_SET && each->op != OP_ANCHOR) {
            total.scalar += weight;
            total.per_chunk += weight * (facts->is_masked || abs(facts->stride) > 1 ? 4 : 1);
        }
        if (is_access && facts->access > ACCESS_ONCE) {
            int bits = kind_bits(each->op == OP_LOAD ? each->type : each->args[1]->type);
            bool is_emulated = facts->is_divergent && !loop->options->cheap_masks;
            total.widest_data = bits > total.widest_data ? bits : total.widest_data;
            total.per_lane += weight * (gathers ? (each->op == OP_LOAD ? 10 : 14) : is_emulated);
            total.per_lane += waits_for_store(loop, i) ? weight * STALL_COST : 0;
        }
        /* An address that is not gathered is a pointer that steps, and costs nothing more. */
        size_t counted = each->op == OP_CHECK ? 1 : each->count;
        for (size_t j = is_access && !(gathers && !facts_of(loop, each->args[0])->step);
             j < counted; j++) {
            count_value(loop, each->args[j], &total, weight);
        }
    }
    return total;
}

static const char *choose_lanes(analysis *loop) {
    loop_plan *plan = loop->plan;
    costs total = count_costs(loop);
    int widest = total.widest > total.widest_data ? total.widest : total.widest_data;
    for (size_t i = 0; i < plan->carried.count; i++) {
        int bits = kind_bits(plan->carried.items[i].variable->type);
        widest = bits > widest ? bits : widest;
    }
    widest = widest ? widest : 64;
    int narrow_lanes = loop->options->vector_bits / widest;
    /* A short chain of dependent operations needs several vectors in flight to fill the machine. */
    int vectors = plan->carried.count && total.per_chunk < 24 ? 4 : 1;
    for (size_t i = 0; i < plan->carried.count; i++) {
        /* With its index and its iteration, a best value fills the registers as it is. */
        vectors = plan->carried.items[i].kind == CARRIED_COMPANION && vectors > 2 ? 2 : vectors;
    }
    if (total.has_inner_loop) {
        vectors = !total.has_masks && total.per_chunk < COMPUTE_BOUND_COST ? 4 : 2;
    }
    vectors = vectors == 1 && total.widest_data && total.widest_data < widest ? 2 : vectors;
    plan->lanes = narrow_lanes * vectors > MAX_LANES ? MAX_LANES : narrow_lanes * vectors;
    while (plan->lanes > 2 && plan->lanes / 2 >= loop->loop->args[0]->high) {
        plan->lanes /= 2;
    }
    plan->masks_tail = loop->options->cheap_masks;
    plan->has_full_chunks = !plan->masks_tail || (total.per_chunk < COMPUTE_BOUND_COST &&
                                                  loop->loop->args[0]->high >= plan->lanes);
    /* Adding up several vectors after each short row would cost more than the row. */
    bool narrows = loop->is_nested && plan->carried.count && plan->has_full_chunks &&
                   narrow_lanes < plan->lanes;
    plan->tail_lanes = narrows ? narrow_lanes : plan->lanes;
    if (loop->is_nested && total.per_chunk < LIGHT_COST && !(loop->loop->flags & INST_MAP) &&
        loop->loop->args[0]->low < 8) {
        plan->least_count = plan->carried.count ? 8 : 4;
    }
    /* A callback usually gets a few elements that its caller has just stored one by one, and a
     * vector load has to wait for all those stores. */
    if (loop->options->plain.on_error && !loop->code->is_callee && plan->carried.count &&
        total.per_chunk < LIGHT_COST) {
        plan->least_count = LEAST_IN_CALLBACK;
    }
    if (loop->loop->args[0]->high < 4 || loop->loop->args[0]->high < plan->least_count) {
        return "it is too short";
    }
    return total.per_chunk / narrow_lanes + total.per_lane < 0.8 * total.scalar
               ? NULL
               : "its scattered accesses or scalar operations would cost more than lanes gain";
}

const char *plan_lanes(analysis *loop) {
    if (loop->options->vector_bits == 0) {
        return "the target has no vector lanes";
    }
    const char *obstacle = collect_body(loop);
    if (obstacle) {
        return obstacle;
    }
    for (size_t i = 0; i < loop->body.count; i++) {
        const inst *each = loop->body.items[i];
        if (each->op == OP_CALL) {
            return "it makes an array, or makes a call that is not inlined";
        }
        if (each->op == OP_RAISE || ir_handles_errors(each)) {
            return "it handles errors";
        }
    }
    obstacle = find_carried(loop);
    if (!obstacle) {
        mark_divergence(loop);
        obstacle = classify_all_carried(loop);
    }
    obstacle = obstacle ? obstacle : check_falling_back(loop);
    for (size_t i = 0; !obstacle && i < loop->body.count; i++) {
        inst *each = loop->body.items[i];
        obstacle = each->op == OP_LOAD || each->op == OP_STORE ? plan_access(loop, each) : NULL;
    }
    obstacle = obstacle ? obstacle : choose_lanes(loop);
    obstacle = obstacle ? obstacle : guard_dependences(loop);
    return !obstacle && ir_is(loop->plan->guard, 0) ? "an index may be negative" : obstacle;
}

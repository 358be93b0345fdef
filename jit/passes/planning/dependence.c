/* Whether running a chunk of iterations side by side leaves memory as running them in order would.
 * What cannot be settled now goes into the guard. */
#include "jit/passes/planning/analysis.h"

enum { MAX_PAIRS = 256 };

static int bytes_of(const inst *access) {
    return dtype_bytes(access->op == OP_LOAD ? access->type : access->args[1]->type);
}

/* Of two accesses that move in step, `earlier` in the body must not reach, in a later lane, what
 * `later` touches. That happens only when it trails by less than a chunk. */
static inst *keeps_order(analysis *loop, const inst *earlier, const inst *later, int64_t step) {
    program *code = loop->code;
    inst *from = affine_first(loop, earlier->args[0]), *to = affine_first(loop, later->args[0]);
    int64_t constant, size = step < 0 ? -step : step;
    inst *gap = constant_difference(to, from, &constant)
                    ? ir_index(code, constant)
                    : ir_binary(code, OP_SUBTRACT, ir_bitcast(code, to, JIBE_I64),
                                ir_bitcast(code, from, JIBE_I64));
    int64_t least = size - bytes_of(step < 0 ? earlier : later) + 1;
    int64_t most = (loop->plan->lanes - 1) * size + bytes_of(step < 0 ? later : earlier) - 1;
    gap = ir_with(code, OP_SUBTRACT, step < 0 ? ir_negate(code, gap) : gap, least);
    return ir_with(code, OP_OUTSIDE, gap, most - least + 1);
}

static region swept_by(analysis *loop, const inst *access) {
    inst *address = access->args[0];
    return (region){affine_first(loop, address),
                    bytes_of(access),
                    1,
                    loop->loop->args,
                    &value_facts(loop, address)->step,
                    false,
                    NULL};
}

static bool has_small_step(analysis *loop, inst *address) {
    return is_affine(loop, address) && ir_is_constant(facts_of(loop, address)->step) &&
           range_within(facts_of(loop, address)->step, -4096, 4096);
}

inst *arrays_apart(analysis *loop, inst *root, inst *other_root) {
    if (root == other_root || !root->region || !other_root->region ||
        !value_facts(loop, root)->is_invariant || !value_facts(loop, other_root)->is_invariant) {
        return NULL;
    }
    return ir_not(loop->code, regions_meet(loop->code, *root->region, *other_root->region));
}

bool guard_within_array(analysis *loop, const inst *access) {
    program *code = loop->code;
    inst *address = access->args[0], *root = ir_root(address);
    if (!root->region || !is_affine(loop, address)) {
        return false;
    }
    inst *steps = ir_with(code, OP_SUBTRACT, loop->loop->args[0], 1),
         *step = facts_of(loop, address)->step;
    inst *first = affine_first(loop, address);
    inst *ends[] = {first,
                    ir_binary(code, OP_OFFSET, first, ir_binary(code, OP_MULTIPLY, steps, step))};
    guard_require(loop, ir_not(code, ir_binary(code, OP_MULTIPLY_OVERFLOWS, steps, step)));
    for (int i = 0; i < 2; i++) {
        guard_require(
            loop, regions_meet(code, (region){.data = ends[i], .item_bytes = 1}, *root->region));
    }
    return true;
}

/* The condition under which the plan for threads found no element to be shared, or NULL. */
static inst *known_independence(const analysis *loop) {
    const loop_plan *threads = thread_plan_of(loop->plans, loop->loop);
    return threads && threads->arrays_are_independent ? threads->guard : NULL;
}

/* The condition under which the pair does no harm, or NULL if none can be given. */
static inst *harmless(analysis *loop, const inst *earlier, const inst *later) {
    program *code = loop->code;
    inst *first = earlier->args[0], *second = later->args[0];
    if (first == second && is_affine(loop, first) && !ir_is_constant(facts_of(loop, first)->step)) {
        int64_t bytes = bytes_of(earlier) > bytes_of(later) ? bytes_of(earlier) : bytes_of(later);
        return ir_with(code, OP_OUTSIDE,
                       ir_with(code, OP_ADD, facts_of(loop, first)->step, bytes - 1),
                       2 * bytes - 1);
    }
    if (has_small_step(loop, first) && has_small_step(loop, second)) {
        inst *step = facts_of(loop, first)->step;
        guard_require(loop, ir_with(code, OP_LESS_EQUAL, loop->loop->args[0], JIBE_MAX_EXTENT));
        if (step != facts_of(loop, second)->step) {
            return ir_not(code, regions_meet(code, swept_by(loop, earlier), swept_by(loop, later)));
        }
        inst *forward = keeps_order(loop, earlier, later, step->integer);
        return repeats_in_iteration(loop, earlier) && repeats_in_iteration(loop, later)
                   ? ir_binary(code, OP_AND, forward,
                               keeps_order(loop, later, earlier, step->integer))
                   : forward;
    }
    return ir_root(first) == ir_root(second) ? known_independence(loop)
                                             : arrays_apart(loop, ir_root(first), ir_root(second));
}

const char *guard_dependences(analysis *loop) {
    const char *depends = "an iteration may use an element that another one writes";
    inst_list accesses = {0};
    for (size_t i = 0; i < loop->body.count && !(loop->loop->flags & INST_INDEPENDENT); i++) {
        inst *each = loop->body.items[i];
        if (each->op == OP_LOAD || each->op == OP_STORE) {
            ARENA_PUSH(loop->code->memory, accesses, each);
        }
    }
    int pairs = 0;
    for (size_t i = 0; i < accesses.count; i++) {
        const inst *store = accesses.items[i];
        if (store->op != OP_STORE) {
            continue;
        }
        if (repeats_in_iteration(loop, store) && !is_affine(loop, store->args[0])) {
            if (!known_independence(loop)) {
                return depends;
            }
            guard_require(loop, known_independence(loop));
        }
        for (size_t j = 0; j < accesses.count; j++) {
            const inst *other = accesses.items[j];
            if ((other->op == OP_STORE && j <= i) ||
                !ir_may_alias(ir_root(store->args[0]), ir_root(other->args[0]))) {
                continue;
            }
            inst *condition = j < i ? harmless(loop, other, store) : harmless(loop, store, other);
            if (!condition || ir_is(condition, 0)) {
                return depends;
            }
            inst *apart = arrays_apart(loop, ir_root(store->args[0]), ir_root(other->args[0]));
            if (!ir_is_constant(condition) && apart && condition != apart) {
                inst_map_put(loop->code->memory, &loop->plans->implied_by, condition, apart);
            }
            if (!ir_is(condition, 1) && ++pairs > MAX_PAIRS) {
                return "it has too many accesses that may overlap";
            }
            guard_require(loop, condition);
        }
    }
    return NULL;
}

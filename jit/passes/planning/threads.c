/* Deciding to run a loop on threads. A `prange` takes them only where it is sure to give what it
 * would in order, and is refused only for a dependence that every run of it has. Under Numba's
 * rules it is never refused, and its iterations may race for the elements that they pick. */
#include "jit/ir/site.h"
#include "jit/passes/planning/footprint.h"
#include "jit/runtime/threads/blocks.h"

/* Gives the reason back, as an obstacle, if the loop is to run in order instead. */
static const char *refuse_loop(const analysis *loop, const char *reason) {
    if (loop->loop->flags & INST_MAY_RACE) {
        return reason;
    }
    jibe_error *error =
        jibe_error_new(JIBE_ERROR_TYPING,
                       "the iterations of this prange are not independent: %s; use range", reason);
    arena_throw(loop->code->memory, origin_trace(error, &loop->loop->site->origin));
}

static bool always_runs(const analysis *loop, const inst *placed) {
    return placed->parent->owner == loop->loop;
}

/* ---- Variables ---- */

/* Whether each iteration both scales the variable and adds to it, as `s = s * 2 + x` does. */
static bool is_recurrence(analysis *loop, const carried_variable *carried) {
    bool adds = false, scales = false;
    inst *step = carried->set->args[0];
    while (step->op == OP_ADD || step->op == OP_SUBTRACT || step->op == OP_MULTIPLY) {
        bool is_first = value_facts(loop, step->args[0])->reads != 0;
        if (value_facts(loop, step->args[is_first])->reads) {
            return false;
        }
        scales |= step->op == OP_MULTIPLY;
        adds |= step->op != OP_MULTIPLY;
        step = step->args[!is_first];
    }
    return adds && scales && step->op == OP_GET && step->target == carried->variable;
}

/* Whether each iteration stores the running value of a sum or a product. */
static bool stores_running_total(const analysis *loop, const inst *store) {
    for (size_t i = 0; store->op == OP_STORE && i < loop->plan->carried.count; i++) {
        const carried_variable *carried = &loop->plan->carried.items[i];
        const inst *next = carried->set->args[0], *stored = store->args[1];
        if (always_runs(loop, store) && (store->flags & INST_ELEMENT) &&
            (next->op == OP_ADD || next->op == OP_SUBTRACT || next->op == OP_MULTIPLY) &&
            carried->kind == CARRIED_REDUCTION &&
            (stored == next || (stored->op == OP_GET && stored->target == carried->variable))) {
            return true;
        }
    }
    return false;
}

static const char *check_carried(analysis *loop) {
    const char *obstacle = find_carried(loop);
    if (obstacle) {
        return obstacle;
    }
    mark_divergence(loop);
    loop_plan *plan = loop->plan;
    for (size_t i = 0; i < plan->carried.count; i++) {
        carried_variable *carried = &plan->carried.items[i];
        if (is_recurrence(loop, carried)) {
            return refuse_loop(loop,
                               "a variable takes a value from the iteration before, and is no sum, "
                               "product, minimum or maximum");
        }
        if (!classify_carried(loop, carried)) {
            obstacle = "it carries a variable whose value depends on the order";
        }
    }
    for (size_t i = 0; !obstacle && i < plan->carried.count; i++) {
        const carried_variable *carried = &plan->carried.items[i];
        if (carried->kind == CARRIED_LAST || i == POOL_MAX_PARTIALS ||
            (carried->kind == CARRIED_BEST && carried->condition->op != OP_LESS)) {
            obstacle = "it keeps a value from the last iteration, or has too many reductions";
        }
    }
    for (size_t i = 0; !obstacle && i < loop->body.count; i++) {
        inst *each = loop->body.items[i];
        if (!uses_carried(loop, each)) {
            continue;
        }
        if (stores_running_total(loop, each)) {
            return refuse_loop(loop, "it stores a value that earlier iterations have built up");
        }
        carried_variable *checked = sum_checked_by(loop, each);
        if (checked) {
            checked->overflow_check = each;
        } else {
            obstacle = "an iteration uses a variable that others update";
        }
    }
    return obstacle;
}

/* ---- Arrays ---- */

enum { MAX_CONDITIONS = 256 };

typedef struct sharing {
    analysis *loop;
    struct {
        footprint *items;
        size_t count;
    } accesses;
    inst_list conditions; /* in the guard */
    bool races;
} sharing;

static void collect_accesses(sharing *shared, program_effects *effects) {
    const analysis *loop = shared->loop;
    for (size_t i = 0; i < loop->body.count; i++) {
        const inst *placed = loop->body.items[i];
        effect_list found = effects_of(effects, placed, loop->loop);
        for (size_t j = 0; j < found.count; j++) {
            ARENA_PUSH(loop->code->memory, shared->accesses,
                       (footprint){.effect = found.items[j], .placed = placed});
        }
    }
}

/* Whether an `if` that goes the same way in every iteration has one of them on each arm. */
static bool exclude_each_other(analysis *loop, const inst *first, const inst *second) {
    for (const block *arm = first->parent; arm->owner != loop->loop; arm = arm->owner->parent) {
        if (arm->owner->op != OP_IF || !value_facts(loop, arm->owner->args[0])->is_invariant) {
            continue;
        }
        for (const block *other = second->parent; other->owner != loop->loop;
             other = other->owner->parent) {
            if (other->owner == arm->owner && other != arm) {
                return true;
            }
        }
    }
    return false;
}

/* With bounds checks off, the user answers for the indices. Then the `prange` is believed about an
 * array that it only stores to, as in `out[order[i]] = x`. */
static bool is_trusted(const sharing *shared, const footprint *store) {
    const inst *root = ir_root(store->effect.pointer);
    bool trusted = shared->loop->loop->flags & INST_UNCHECKED;
    for (size_t i = 0; trusted && i < shared->accesses.count; i++) {
        const footprint *each = &shared->accesses.items[i];
        trusted = !each->effect.pointer || ir_root(each->effect.pointer) != root ||
                  (each->placed->op == OP_STORE &&
                   value_facts(shared->loop, each->effect.pointer)->varies);
    }
    return trusted;
}

static const char *require(sharing *shared, inst *condition, const char *otherwise) {
    if (!condition || ir_is_constant(condition)) {
        return condition && condition->integer ? NULL : otherwise;
    }
    for (size_t i = 0; i < shared->conditions.count; i++) {
        if (shared->conditions.items[i] == condition) {
            return NULL;
        }
    }
    if (shared->conditions.count == MAX_CONDITIONS) {
        return "it has too many accesses that may overlap";
    }
    ARENA_PUSH(shared->loop->code->memory, shared->conditions, condition);
    guard_require(shared->loop, condition);
    return NULL;
}

static const char *describe_conflict(analysis *loop, const footprint *write,
                                     const footprint *other) {
    if (write->placed->flags & INST_OPAQUE) {
        return "a call that is not inlined may write an element that another iteration uses";
    }
    if (write != other) {
        return "an iteration may use an element that another one writes";
    }
    return !write->effect.view && value_facts(loop, write->effect.pointer)->is_invariant
               ? "every iteration writes the same element"
               : "two iterations may write the same element";
}

/* What every iteration writes, as `total += row` does, is a reduction to Numba and must not race.
 */
static const char *unless_racing(sharing *shared, const footprint *write, const footprint *other,
                                 const char *obstacle) {
    const inst *counted = shared->loop->loop;
    bool may_race =
        obstacle && (counted->flags & INST_MAY_RACE) && counted->site->origin.unit->is_trusted;
    for (int i = 0; may_race && i < 2; i++) {
        const memory_effect *each = &(i ? other : write)->effect;
        may_race = ir_root(each->pointer)->region &&
                   (!each->writes || value_facts(shared->loop, each->pointer)->varies);
    }
    shared->races |= may_race;
    return may_race ? NULL : obstacle;
}

static const char *check_pair(sharing *shared, footprint *write, footprint *other,
                              bool trusts_root) {
    analysis *loop = shared->loop;
    const char *unknown = "it cannot tell whether its arrays overlap";
    if (exclude_each_other(loop, write->placed, other->placed)) {
        return NULL;
    }
    if (!write->effect.pointer || !other->effect.pointer) {
        return unknown;
    }
    inst *root = ir_root(write->effect.pointer), *other_root = ir_root(other->effect.pointer);
    if (root != other_root) {
        return ir_may_alias(root, other_root)
                   ? require(shared, arrays_apart(loop, root, other_root), unknown)
                   : NULL;
    }
    int64_t distance = footprints_distance(loop, write, other);
    if (distance == 1 && loop->loop->args[0]->high > 1 && always_runs(loop, write->placed) &&
        always_runs(loop, other->placed) && write->placed->op == OP_STORE &&
        other->placed->op != OP_CALL) {
        return refuse_loop(loop, "one uses an element that its neighbour writes");
    }
    if (trusts_root && !distance) {
        return NULL;
    }
    return unless_racing(shared, write, other,
                         require(shared, footprints_apart(loop, write, other),
                                 describe_conflict(loop, write, other)));
}

static const char *check_arrays(analysis *loop, program_effects *effects) {
    sharing shared = {.loop = loop};
    collect_accesses(&shared, effects);
    for (size_t i = 0; i < shared.accesses.count; i++) {
        footprint *write = &shared.accesses.items[i];
        if (!write->effect.writes) {
            continue;
        }
        const region *whole = write->effect.pointer ? ir_root(write->effect.pointer)->region : NULL;
        if (whole && whole->may_self_overlap) {
            const char *obstacle =
                require(&shared, ir_not(loop->code, region_overlaps_itself(loop->code, *whole)),
                        "it writes to an array whose elements overlap");
            if (obstacle) {
                return obstacle;
            }
        }
        bool trusts_root = write->effect.pointer && is_trusted(&shared, write);
        for (size_t j = 0; j < shared.accesses.count; j++) {
            footprint *other = &shared.accesses.items[j];
            const char *obstacle = other->effect.writes && j < i
                                       ? NULL
                                       : check_pair(&shared, write, other, trusts_root);
            if (obstacle) {
                return obstacle;
            }
        }
    }
    loop->plan->arrays_are_independent = !shared.races;
    return NULL;
}

/* ---- The loop ---- */

static const char *check_independence(analysis *loop, program_effects *effects) {
    const char *obstacle = collect_body(loop);
    if (obstacle) {
        return obstacle;
    }
    obstacle = check_carried(loop);
    for (size_t i = 0; i < loop->body.count; i++) {
        const inst *each = loop->body.items[i];
        if (each->op == OP_LEAVE && !ir_is_inside(each->target, loop->loop)) {
            obstacle = "it may stop early";
        }
    }
    const char *shared = check_arrays(loop, effects);
    return shared ? shared : obstacle;
}

loop_plan *plan_threads(const planner *all, program_effects *effects, inst *counted) {
    analysis loop = analysis_begin(all, counted);
    loop.for_threads = true;
    loop_plan *plan = loop.plan;
    plan->obstacle = counted->flags & INST_PARALLEL ? check_independence(&loop, effects) : NULL;
    if (all->options->observe || all->options->memory_limit) {
        plan->obstacle = "its calls are being observed, or its memory counted";
    }
    return plan;
}

/* Planning every loop, innermost first. */
#include "jit/passes/list.h"
#include "jit/passes/planning/analysis.h"

/* Each level that tries for the lanes plans those inside it again. */
enum { MAX_SUM_DEPTH = 3 };

/* What is inside a block. */
typedef struct contents {
    int depth;      /* of its loops */
    bool has_lanes; /* or threads */
    bool stores_in_lanes;
} contents;

/* Inside a vector loop, an inner loop runs as it is written. */
static void forget_plans(const planner *all, const block *body) {
    inst_list inner = ir_find(all->code, body, OP_FOR);
    for (size_t i = 0; i < inner.count; i++) {
        inst_map_put(all->code->memory, &all->plans->of_loops, inner.items[i], NULL);
        inst_map_put(all->code->memory, &all->plans->of_threads, inner.items[i], NULL);
    }
}

static void plan_loop(const planner *all, inst *counted, contents inner, bool is_nested) {
    analysis loop = analysis_begin(all, counted);
    loop.is_nested = is_nested;
    loop_plan *plan = loop.plan;
    inst_map_put(all->code->memory, &all->plans->of_loops, counted, plan);
    const loop_plan unguarded = *plan;
    bool is_covered = cover_inner_loops(&loop);
    if (!inner.has_lanes) {
        hoist_checks(&loop);
    }
    /* Uncovered, a nest's second version would cost more to compile than its outer checks to run.
     */
    loop_plan scalar = inner.depth && !is_covered ? unguarded : *plan;
    if (is_covered && !inner.has_lanes) {
        adopt_inner_hoists(&loop, &counted->body);
    }
    scalar.obstacle =
        inner.has_lanes ? "a loop inside it has the lanes or the threads" : plan_lanes(&loop);
    if (scalar.obstacle) {
        *plan = scalar;
        plan->is_outer = inner.depth > 0;
        if (!inner.depth) {
            plan_forwards(&loop);
        }
    } else {
        plan->obstacle = NULL;
        forget_plans(all, &counted->body);
    }
}

/* What is around a block. */
typedef struct surroundings {
    program_effects *effects;
    int loops;
    bool has_threads;
} surroundings;

/* An array operation deep in the user's loops is a small one, for which a task would only cost. */
static bool may_use_threads(const inst *each, surroundings outer) {
    return each->op == OP_FOR && !outer.has_threads &&
           ((each->flags & INST_PARALLEL) || ((each->flags & INST_MAP) && outer.loops <= 1));
}

static contents plan_within(const planner *all, const block *body, surroundings outer);

/* Lanes that only sum, like those over a filter's taps, have to be added up after each short run.
 * If the loop around them steps through memory as well, it makes the better use of them. */
static bool prefer_outer_lanes(const planner *all, inst *counted, surroundings around) {
    codegen_options no_lanes = *all->options;
    no_lanes.vector_bits = 0;
    const planner scalar = {all->code, &no_lanes, all->plans};
    plan_loop(all, counted, plan_within(&scalar, &counted->body, around), around.loops > 1);
    const loop_plan *plan = plan_of(all->plans, counted);
    if (plan->lanes > 1 && !plan->gathers && !plan->falls_back) {
        return true;
    }
    plan_within(all, &counted->body, around);
    return false;
}

static contents plan_within(const planner *all, const block *body, surroundings outer) {
    contents found = {0};
    FOR_EACH_INST (each, body) {
        if (!ir_is_construct(each)) {
            continue;
        }
        loop_plan *threads = NULL;
        if (may_use_threads(each, outer)) {
            threads = plan_threads(all, outer.effects, each);
        }
        if (each->op == OP_FOR) {
            inst_map_put(all->code->memory, &all->plans->of_threads, each, threads);
        }
        surroundings around = {outer.effects, outer.loops + ir_is_loop(each),
                               outer.has_threads || (threads && !threads->obstacle)};
        contents inner = plan_within(all, &each->body, around);
        contents other = plan_within(all, &each->otherwise, around);
        bool has_sums = inner.has_lanes && !inner.stores_in_lanes && inner.depth <= MAX_SUM_DEPTH;
        if (each->op == OP_FOR && !(has_sums && prefer_outer_lanes(all, each, around))) {
            plan_loop(all, each, inner, outer.loops > 0);
        }
        if (threads && !threads->obstacle) {
            estimate_work(all, each);
        }
        const loop_plan *plan = plan_of(all->plans, each);
        int depth =
            (inner.depth > other.depth ? inner.depth : other.depth) + around.loops - outer.loops;
        found.depth = depth > found.depth ? depth : found.depth;
        found.stores_in_lanes |=
            inner.stores_in_lanes || other.stores_in_lanes || threads || (plan && plan->stores);
        found.has_lanes |= inner.has_lanes || other.has_lanes || (plan && plan->lanes > 1) ||
                           (threads && !threads->obstacle);
    }
    return found;
}

void plan_loops(pass_run *run) {
    program *code = run->code;
    run->code->plans = ARENA_NEW(code->memory, loop_plans);
    const planner all = {code, run->options, run->code->plans};
    program_effects *effects = effects_begin(code);
    for (size_t i = 0; i < code->functions.count; i++) {
        plan_within(&all, &code->functions.items[i]->body, (surroundings){.effects = effects});
    }
}

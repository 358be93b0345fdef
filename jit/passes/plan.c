/* Planning every loop, innermost first. */
#include "jit/passes/analysis.h"
#include "jit/passes/passes.h"

/* Each level that tries for the lanes plans those inside it again. */
enum { MAX_SUM_DEPTH = 3 };

/* What is inside a block. */
typedef struct contents {
    int depth;      /* of its loops */
    bool has_lanes; /* or threads */
    bool stores_in_lanes;
} contents;

/* Inside a vector loop, an inner loop is lowered as it is written. */
static void forget_plans(const block *body) {
    FOR_EACH_INST (each, body) {
        each->plan = each->threads = NULL;
        forget_plans(&each->body);
        forget_plans(&each->otherwise);
    }
}

static void plan_loop(program *code, const codegen_options *options, inst *counted, contents inner,
                      bool is_nested) {
    analysis loop = analysis_begin(code, options, counted);
    loop.is_nested = is_nested;
    loop_plan *plan = counted->plan = loop.plan;
    const loop_plan plain = *plan;
    bool is_covered = cover_inner_loops(&loop);
    if (!inner.has_lanes) { /* which would overwrite the facts that lowering needs of them */
        hoist_checks(&loop);
    }
    /* Uncovered, a nest's second version would cost more to compile than its outer checks to run.
     */
    loop_plan scalar = inner.depth && !is_covered ? plain : *plan;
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
        forget_plans(&counted->body);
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

static contents plan_within(program *code, const codegen_options *options, const block *body,
                            surroundings outer);

/* Lanes that only sum, like those over a filter's taps, have to be added up after each short run.
 * If the loop around them steps through memory as well, it makes the better use of them. */
static bool prefer_outer_lanes(program *code, const codegen_options *options, inst *counted,
                               surroundings around) {
    codegen_options scalar = *options;
    scalar.vector_bits = 0;
    plan_loop(code, options, counted, plan_within(code, &scalar, &counted->body, around),
              around.loops > 1);
    if (counted->plan->lanes > 1 && !counted->plan->gathers && !counted->plan->hands_over) {
        return true;
    }
    plan_within(code, options, &counted->body, around);
    return false;
}

static contents plan_within(program *code, const codegen_options *options, const block *body,
                            surroundings outer) {
    contents found = {0};
    FOR_EACH_INST (each, body) {
        each->threads =
            may_use_threads(each, outer) ? plan_threads(code, options, outer.effects, each) : NULL;
        surroundings around = {outer.effects, outer.loops + ir_is_loop(each),
                               outer.has_threads || (each->threads && !each->threads->obstacle)};
        contents inner = plan_within(code, options, &each->body, around);
        contents other = plan_within(code, options, &each->otherwise, around);
        bool has_sums = inner.has_lanes && !inner.stores_in_lanes && inner.depth <= MAX_SUM_DEPTH;
        if (each->op == OP_FOR && !(has_sums && prefer_outer_lanes(code, options, each, around))) {
            plan_loop(code, options, each, inner, outer.loops > 0);
        }
        if (each->threads && !each->threads->obstacle) {
            estimate_work(code, each);
        }
        int depth =
            (inner.depth > other.depth ? inner.depth : other.depth) + around.loops - outer.loops;
        found.depth = depth > found.depth ? depth : found.depth;
        found.stores_in_lanes |= inner.stores_in_lanes || other.stores_in_lanes || each->threads ||
                                 (each->plan && each->plan->stores);
        found.has_lanes |= inner.has_lanes || other.has_lanes ||
                           (each->plan && each->plan->lanes > 1) ||
                           (each->threads && !each->threads->obstacle);
    }
    return found;
}

void plan_loops(program *code, const codegen_options *options) {
    code->cursor = (cursor){0};
    program_effects *effects = effects_begin(code);
    for (size_t i = 0; i < code->functions.count; i++) {
        plan_within(code, options, &code->functions.items[i]->body,
                    (surroundings){.effects = effects});
    }
}

/* Planning every loop, innermost first. */
#include "jit/passes/analysis.h"
#include "jit/passes/passes.h"

/* What is inside a block. */
typedef struct contents {
    bool has_loop;
    bool has_lanes; /* or threads */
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
    const loop_plan plain = {.guard = ir_bool(code, true), .lanes = 1};
    loop_plan *plan = counted->plan = ARENA_NEW(code->memory, loop_plan);
    *plan = plain;
    analysis loop = {.code = code,
                     .options = options,
                     .loop = counted,
                     .plan = plan,
                     .epoch = 1,
                     .is_nested = is_nested};
    bool is_covered = cover_inner_loops(&loop);
    if (!inner.has_lanes) { /* which would overwrite the facts that lowering needs of them */
        hoist_checks(&loop);
    }
    /* Otherwise, a second version of a nest costs more to compile than its outer checks do to run.
     */
    loop_plan scalar = inner.has_loop && !is_covered ? plain : *plan;
    if (is_covered && !inner.has_lanes) {
        adopt_inner_hoists(&loop, &counted->body);
    }
    scalar.obstacle =
        inner.has_lanes ? "a loop inside it has the lanes or the threads" : plan_lanes(&loop);
    if (scalar.obstacle) {
        *plan = scalar;
    } else {
        plan->obstacle = NULL;
        forget_plans(&counted->body);
    }
}

/* What is around a block. */
typedef struct surroundings {
    int loops;
    bool has_threads;
} surroundings;

/* An array operation deep in the user's loops is a small one, for which a task would only cost. */
static bool may_use_threads(const inst *each, surroundings outer) {
    return each->op == OP_FOR && !outer.has_threads &&
           ((each->flags & INST_PARALLEL) || ((each->flags & INST_MAP) && outer.loops <= 1));
}

static contents plan_within(program *code, const codegen_options *options, const block *body,
                            surroundings outer) {
    contents found = {0};
    FOR_EACH_INST (each, body) {
        each->threads = may_use_threads(each, outer) ? plan_threads(code, options, each) : NULL;
        surroundings around = {outer.loops + (each->op == OP_FOR || each->op == OP_LOOP),
                               outer.has_threads || (each->threads && !each->threads->obstacle)};
        contents inner = plan_within(code, options, &each->body, around);
        contents other = plan_within(code, options, &each->otherwise, around);
        if (each->op == OP_FOR) {
            plan_loop(code, options, each, inner, outer.loops > 0);
        }
        if (each->threads && !each->threads->obstacle) {
            estimate_work(code, each);
        }
        found.has_loop |=
            inner.has_loop || other.has_loop || each->op == OP_FOR || each->op == OP_LOOP;
        found.has_lanes |= inner.has_lanes || other.has_lanes ||
                           (each->plan && each->plan->lanes > 1) ||
                           (each->threads && !each->threads->obstacle);
    }
    return found;
}

void plan_loops(program *code, const codegen_options *options) {
    code->cursor = (cursor){0};
    for (size_t i = 0; i < code->functions.count; i++) {
        plan_within(code, options, &code->functions.items[i]->body, (surroundings){0});
    }
}

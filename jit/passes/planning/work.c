/* How long code runs: at most, so that a host need not give up its global lock for a brief call,
 * and roughly, so that a loop takes threads only if they pay. */
#include "jit/passes/passes.h"
#include "jit/passes/planning/analysis.h"
#include "jit/runtime/threads/blocks.h"
#include "jit/runtime/values/state.h"
#include "jit/support/memory.h"

#include <math.h>

/* So many placed instructions take some microseconds, against which the lock costs nothing. */
enum { BRIEF_INSTRUCTIONS = 16384, MAX_BOUND_DEPTH = 6 };

/* A bound on an integer's magnitude, if no axis of any argument is longer than `extent`. */
static double magnitude(const inst *number, double extent, int depth) {
    double by_range = number->type == JIBE_U64 || depth == 0
                          ? INFINITY
                          : fmax(fabs((double)number->low), fabs((double)number->high));
    if (number->op == OP_LOAD && (number->flags & INST_ARGUMENT)) {
        return extent;
    }
    if (number->type != JIBE_I64 || depth == 0) {
        return by_range;
    }
    double bounds[3] = {0};
    for (size_t i = 0; i < number->count && i < COUNT_OF(bounds) && number->op != OP_LOAD; i++) {
        bounds[i] = magnitude(number->args[i], extent, depth - 1);
    }
    switch (number->op) {
    case OP_ADD:
    case OP_SUBTRACT: return fmin(by_range, bounds[0] + bounds[1]);
    case OP_MULTIPLY: return fmin(by_range, bounds[0] * bounds[1]);
    case OP_MINIMUM:
    case OP_MAXIMUM: return fmin(by_range, fmax(bounds[0], bounds[1]));
    case OP_SELECT: return fmin(by_range, fmax(bounds[1], bounds[2]));
    case OP_DIVIDE:
    case OP_ANCHOR:
    case OP_FOR: return fmin(by_range, bounds[0]);
    default: return by_range;
    }
}

static double count_bound(const inst *loop, double extent) {
    return magnitude(loop->args[0], extent, MAX_BOUND_DEPTH);
}

bool is_bounded_by_an_axis(const inst *loop) {
    const double extent = 1 << 20;
    return (loop->flags & (INST_LIBRARY | INST_OPEN_ENDED)) == INST_LIBRARY ||
           (loop->op == OP_FOR && count_bound(loop, extent) <= 4 * extent);
}

static double most_work(const block *body, double extent) {
    double total = 0;
    FOR_EACH_INST (each, body) {
        if (each->op == OP_LOOP ||
            (each->op == OP_CALL && (each->flags & (INST_OPAQUE | INST_ELEMENT | INST_ITEM)))) {
            return INFINITY;
        }
        double repeats = each->op == OP_FOR ? count_bound(each, extent) : 1;
        total += fmax(repeats, 1) *
                 (1 + most_work(&each->body, extent) + most_work(&each->otherwise, extent));
    }
    return total;
}

int64_t brief_extent(const program *code) {
    const block *entry = &code->functions.items[0]->body;
    if (most_work(entry, (double)JIBE_MAX_EXTENT) <= BRIEF_INSTRUCTIONS) {
        return ALWAYS_BRIEF;
    }
    int64_t extent = NEVER_BRIEF;
    for (int64_t tried = 4;
         tried < BRIEF_INSTRUCTIONS && most_work(entry, (double)tried) <= BRIEF_INSTRUCTIONS;
         tried *= 4) {
        extent = tried;
    }
    return extent;
}

/* The rough cost of an instruction, as a float, in simple operations. */
static inst *work_of(const planner *all, const inst *placed, const inst *threaded) {
    enum { UNKNOWN_ITERATIONS = 50, CALL_COST = 200, COSTLY = 30, MOST_GAIN = 8 };
    program *code = all->code;
    if (!ir_is_construct(placed)) {
        /* The height of what is stored stands for the arithmetic behind it. */
        bool keeps = placed->op == OP_STORE || placed->op == OP_SET;
        int cost = placed->op == OP_CALL ? CALL_COST : (placed->op == OP_ANCHOR ? COSTLY : 2);
        return ir_number(code, JIBE_F64,
                         cost + (keeps ? 2 * placed->args[placed->count - 1]->height : 0));
    }
    inst *work = ir_real(code, JIBE_F64, 1);
    for (int arm = 0; arm < 2; arm++) {
        FOR_EACH_INST (each, arm ? &placed->otherwise : &placed->body) {
            work = ir_flagged(code, OP_ADD, work, work_of(all, each, threaded), INST_FAST_MATH);
            /* Past this, the sum is no longer worth what it takes to compute. */
            work = work->height > COSTLY ? ir_number(code, JIBE_F64, POOL_LEAST_WORK) : work;
        }
    }
    const loop_plan *plan = plan_of(all->plans, placed);
    if (plan && plan->lanes > 1) {
        work = ir_with(code, OP_DIVIDE, work, plan->lanes < MOST_GAIN ? plan->lanes : MOST_GAIN);
    }
    if (placed->op == OP_FOR && (placed == threaded || ir_predates(placed->args[0], threaded))) {
        return ir_binary(code, OP_MULTIPLY, work, ir_convert(code, placed->args[0], JIBE_F64));
    }
    return ir_is_loop(placed) ? ir_with(code, OP_MULTIPLY, work, UNKNOWN_ITERATIONS) : work;
}

void estimate_work(const planner *all, inst *counted) {
    loop_plan *plan = thread_plan_of(all->plans, counted);
    /* Nobody asked for threads in an array operation, so it takes them only for a clear gain. */
    enum { RELUCTANCE = 8 };
    plan->work = ir_with(all->code, OP_DIVIDE, work_of(all, counted, counted),
                         counted->flags & INST_MAP ? RELUCTANCE : 1);
    if (ir_is_constant(plan->work) && plan->work->real < POOL_LEAST_WORK) {
        plan->obstacle = "it is too small";
    }
}

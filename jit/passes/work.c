/* Bounding how long a call runs, so that a host need not give up its global lock for a brief one.
 */
#include "jit/passes/analysis.h"
#include "jit/passes/passes.h"
#include "jit/runtime/state.h"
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
    return (loop->flags & INST_LIBRARY) ||
           (loop->op == OP_FOR && count_bound(loop, extent) <= 4 * extent);
}

static double work(const block *body, double extent) {
    double total = 0;
    FOR_EACH_INST (each, body) {
        if (each->op == OP_LOOP ||
            (each->op == OP_CALL && (each->flags & (INST_OPAQUE | INST_ELEMENT)))) {
            return INFINITY;
        }
        double repeats = each->op == OP_FOR ? count_bound(each, extent) : 1;
        total +=
            fmax(repeats, 1) * (1 + work(&each->body, extent) + work(&each->otherwise, extent));
    }
    return total;
}

int64_t brief_extent(const program *code) {
    const block *entry = &code->functions.items[0]->body;
    if (work(entry, (double)JIBE_MAX_EXTENT) <= BRIEF_INSTRUCTIONS) {
        return ALWAYS_BRIEF;
    }
    int64_t extent = NEVER_BRIEF;
    for (int64_t tried = 4;
         tried < BRIEF_INSTRUCTIONS && work(entry, (double)tried) <= BRIEF_INSTRUCTIONS;
         tried *= 4) {
        extent = tried;
    }
    return extent;
}

/* Choosing where a function's long blocks are cut into segments (see segment.c). */
#include "jit/llvm/lower/lower.h"

enum { SEGMENT_WEIGHT = 400, ANCHOR_WEIGHT = 20, LOOP_WEIGHT = 20 };

/* A nested block may be a hot loop's body, from which a segment hoists nothing. */
enum { LONG_BODY = 2 * SEGMENT_WEIGHT, LONG_NESTED_BLOCK = 10 * SEGMENT_WEIGHT };

/* From this weight on, a segment ends even if that puts a variable in memory. */
enum { HEAVIEST_SEGMENT = 4 * SEGMENT_WEIGHT };

static const inst *variable_of(const inst *placed) {
    return placed->op == OP_GET || placed->op == OP_SET ? placed->target : NULL;
}

static cutting *facts_of(const lowering *self, const inst *subject) {
    return &self->table[subject->id].cutting;
}

static void number(lowering *self, const block *body, uint32_t *position) {
    FOR_EACH_INST (each, body) {
        facts_of(self, each)->first = ++*position;
        if (variable_of(each)) {
            cutting *variable = facts_of(self, each->target);
            variable->first = variable->first ? variable->first : *position;
            variable->last = *position;
        }
        number(self, &each->body, position);
        number(self, &each->otherwise, position);
        facts_of(self, each)->last = *position;
    }
}

/* The last use of any variable that `placed` uses, of those that nothing outside `whole` does. */
static uint32_t reach_of(const lowering *self, const inst *placed, const cutting *whole) {
    const cutting *variable = variable_of(placed) ? facts_of(self, placed->target) : NULL;
    uint32_t reach = variable && variable->first >= whole->first && variable->last <= whole->last
                         ? variable->last
                         : 0;
    for (int arm = 0; arm < 2; arm++) {
        FOR_EACH_INST (each, arm ? &placed->otherwise : &placed->body) {
            uint32_t inner = reach_of(self, each, whole);
            reach = inner > reach ? inner : reach;
        }
    }
    return reach;
}

/* Returns the number of segments. */
static size_t cut(lowering *self, const block *body) {
    const cutting whole = {.first = facts_of(self, body->first)->first,
                           .last = facts_of(self, body->last)->last};
    size_t count = 0, weight = HEAVIEST_SEGMENT;
    uint32_t reach = 0;
    FOR_EACH_INST (each, body) {
        cutting *facts = facts_of(self, each);
        facts->starts_segment =
            weight >= (facts->first > reach ? SEGMENT_WEIGHT : HEAVIEST_SEGMENT);
        count += facts->starts_segment;
        weight = facts->weight + (facts->starts_segment ? 0 : weight);
        uint32_t own = reach_of(self, each, &whole);
        reach = own > reach ? own : reach;
    }
    return count;
}

/* Cuts the long blocks, innermost first, and returns the weight that stays in this one. Lanes and
 * forwarded elements live in their loop's own function. */
static size_t weigh(lowering *self, const block *body, bool may_cut) {
    size_t total = 0;
    FOR_EACH_INST (each, body) {
        const loop_plan *plan = each->plan;
        bool may_cut_inside = may_cut && !(plan && (plan->lanes > 1 || plan->forwards.count));
        size_t own = each->op == OP_ANCHOR ? ANCHOR_WEIGHT : (each->op == OP_FOR ? LOOP_WEIGHT : 1);
        total += facts_of(self, each)->weight = own + weigh(self, &each->body, may_cut_inside) +
                                                weigh(self, &each->otherwise, may_cut_inside);
    }
    if (!may_cut || total < (body->owner ? LONG_NESTED_BLOCK : LONG_BODY)) {
        return total;
    }
    size_t count = cut(self, body);
    if (count == 1 && !body->owner) {
        facts_of(self, body->first)->starts_segment = false;
    }
    return count;
}

static void find_shared_variables(lowering *self, const block *body, const inst *segment) {
    FOR_EACH_INST (each, body) {
        segment = facts_of(self, each)->starts_segment ? each : segment;
        if (variable_of(each)) {
            cutting *variable = facts_of(self, each->target);
            variable->is_shared |=
                variable->first < facts_of(self, each)->first && variable->segment != segment;
            variable->segment = segment;
        }
        find_shared_variables(self, &each->body, segment);
        find_shared_variables(self, &each->otherwise, segment);
    }
}

bool has_segments(const lowering *self, const block *body) {
    FOR_EACH_INST (each, body) {
        if (facts_of(self, each)->starts_segment || has_segments(self, &each->body) ||
            has_segments(self, &each->otherwise)) {
            return true;
        }
    }
    return false;
}

void cut_long_blocks(lowering *self, const block *body) {
    number(self, body, &(uint32_t){0});
    weigh(self, body, true);
    find_shared_variables(self, body, NULL);
}

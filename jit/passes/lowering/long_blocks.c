/* A long block becomes calls of a run of short functions, its *segments*, because several of
 * LLVM's passes take time that grows faster than a function's size. */
#include "jit/passes/list.h"
#include "jit/passes/lowering/outliner.h"

/* An instruction weighs 1 unless it makes basic blocks. */
enum { SEGMENT_WEIGHT = 800, BRANCH_WEIGHT = 4 };

/* A nested block may be a hot loop's body, for which the calls would cost more. */
enum { LONG_BODY = 2 * SEGMENT_WEIGHT, LONG_NESTED_BLOCK = 12 * SEGMENT_WEIGHT };

/* From this weight on, a segment ends even if that puts a variable in memory. */
enum { HEAVIEST_SEGMENT = 4 * SEGMENT_WEIGHT };

/* Of a placed instruction or a variable. */
typedef struct extent {
    uint32_t first, last; /* in the function's order: of it and its contents, or of its uses */
    uint32_t weight;
    bool starts_segment;
} extent;

typedef struct cutter {
    extent *extents; /* by id */
    outliner segments;
} cutter;

static extent *extent_of(const cutter *self, const inst *subject) {
    return &self->extents[subject->id];
}

static extent *extent_of_variable(const cutter *self, const inst *placed) {
    return placed->op == OP_GET || placed->op == OP_SET ? extent_of(self, placed->target) : NULL;
}

static void number(const cutter *self, const block *body, uint32_t *position) {
    FOR_EACH_INST (each, body) {
        extent_of(self, each)->first = ++*position;
        extent *variable = extent_of_variable(self, each);
        if (variable) {
            variable->first = variable->first ? variable->first : *position;
            variable->last = *position;
        }
        number(self, &each->body, position);
        number(self, &each->otherwise, position);
        extent_of(self, each)->last = *position;
    }
}

/* The last use of any variable that `placed` uses, of those that nothing outside `whole` does. */
static uint32_t reach_of(const cutter *self, const inst *placed, const extent *whole) {
    const extent *variable = extent_of_variable(self, placed);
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
static uint32_t choose_cuts(const cutter *self, const block *body) {
    const extent whole = {.first = extent_of(self, body->first)->first,
                          .last = extent_of(self, body->last)->last};
    uint32_t count = 0, weight = HEAVIEST_SEGMENT, reach = 0;
    FOR_EACH_INST (each, body) {
        extent *own = extent_of(self, each);
        own->starts_segment = weight >= (own->first > reach ? SEGMENT_WEIGHT : HEAVIEST_SEGMENT);
        count += own->starts_segment;
        weight = own->weight + (own->starts_segment ? 0 : weight);
        uint32_t own_reach = reach_of(self, each, &whole);
        reach = own_reach > reach ? own_reach : reach;
    }
    return count;
}

/* Whether it is a function's body, but for the handler that cleans up after that. */
static bool is_outermost(const block *body) {
    return !body->owner || (ir_handler(body) == body->owner && !body->owner->parent->owner);
}

/* Chooses the cuts, innermost first, and returns the weight that stays in this block. The vectors
 * of a loop stay in one function. */
static uint32_t weigh(const cutter *self, const block *body, bool may_cut) {
    FOR_EACH_INST (each, body) {
        may_cut &= !(each->flags & INST_CHUNKS);
    }
    uint32_t total = 0;
    FOR_EACH_INST (each, body) {
        bool branches = ir_is_construct(each) || ir_names_handler(each);
        total += extent_of(self, each)->weight = (branches ? BRANCH_WEIGHT : 1) +
                                                 weigh(self, &each->body, may_cut) +
                                                 weigh(self, &each->otherwise, may_cut);
    }
    if (!may_cut || total < (is_outermost(body) ? LONG_BODY : LONG_NESTED_BLOCK)) {
        return total;
    }
    uint32_t count = choose_cuts(self, body);
    if (count == 1 && is_outermost(body)) {
        extent_of(self, body->first)->starts_segment = false;
    }
    return count;
}

static void outline_segments(cutter *self, block *body) {
    program *code = self->segments.code;
    ir_move_before(code, body->first);
    inst *outcome = ir_emit(code, OP_BLOCK, TYPE_POINTER, NULL);
    inst_list exits = {0};
    while (outcome->next) {
        inst *first = outcome->next, *end = first->next;
        while (end && !extent_of(self, end)->starts_segment) {
            end = end->next;
        }
        const char *name = program_part_name(code, "segment", code->functions.count);
        outline(&self->segments, name, (inst_list){0}, first, end, &exits);
        ir_enter(code, outcome);
        ir_emit(code, OP_RAISE, TYPE_VOID,
                ir_call(code, TYPE_POINTER, name, 1, &self->segments.captures));
    }
    code->cursor = (cursor){body, NULL};
    for (size_t i = 0; i < exits.count; i++) {
        ir_leave_if(code, ir_with(code, OP_EQUAL, outcome, (int64_t)i + 1), exits.items[i]);
    }
    ir_emit(code, OP_RAISE, TYPE_VOID, outcome);
}

static void cut_within(cutter *self, block *body) {
    FOR_EACH_INST (each, body) {
        cut_within(self, &each->body);
        cut_within(self, &each->otherwise);
    }
    if (body->first && extent_of(self, body->first)->starts_segment) {
        outline_segments(self, body);
    }
}

void outline_long_blocks(pass_run *run) {
    program *code = run->code;
    extent *extents = ARENA_ARRAY(code->memory, extent, code->inst_count + 1);
    for (size_t i = 0, count = code->functions.count; i < count; i++) {
        function *whole = code->functions.items[i];
        cutter self = {extents, outliner_begin(code, whole, false)};
        number(&self, &whole->body, &(uint32_t){0});
        weigh(&self, &whole->body, true);
        cut_within(&self, &whole->body);
        outliner_finish(&self.segments);
    }
}

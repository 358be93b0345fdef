/* The loops that vectorising makes of one. With all its parts, the result is
 *
 *     loop {
 *         if guard { full chunks; the last chunk, under a mask }
 *         the scalar fallback: the loop as written, from the first iteration not yet run
 *     }
 *
 * When a lane is about to fail a check or to leave the loop, nothing of its chunk has been stored
 * yet. The scalar fallback runs that chunk, so errors come exactly where the source has them. */
#include "jit/passes/list.h"
#include "jit/passes/loops/version.h"
#include "jit/passes/vectorise/vectoriser.h"

/* The range of a loop, of which the variable `next` holds the first iteration not yet run. */
typedef struct progress {
    inst *next, *stop;
} progress;

static inst *plus(program *code, inst *position, int amount) {
    return ir_flagged(code, OP_ADD, position, ir_index(code, amount), INST_NO_WRAP);
}

static void make_chunk(vectoriser *self, inst *next, inst *position, inst *mask) {
    program *code = self->code;
    size_t before[] = {self->all_lanes.replaced.count, self->first_lane.replaced.count};
    inst *iterations = ir_binary(code, OP_ADD, position, ir_lane_numbers(code, self->lanes));
    range_narrow(iterations, self->loop->low, self->loop->high); /* in the lanes that matter */
    substitution_add(&self->all_lanes, self->loop, iterations);
    substitution_add(&self->first_lane, self->loop, position);
    self->position = position;
    self->mask = mask;
    vectorise_body(self);
    note_updates(self);
    ir_set(code, next, plus(code, position, self->lanes));
    substitution_truncate(&self->all_lanes, before[0]);
    substitution_truncate(&self->first_lane, before[1]);
}

/* Runs chunks, full or masked, while they start below `end`. */
static void make_chunks(vectoriser *self, inst *next, inst *end, bool is_masked) {
    program *code = self->code;
    bool repeats = !is_masked || !self->plan->has_full_chunks || self->lanes < self->plan->lanes;
    inst *start = ir_get(code, next), *position;
    cursor after;
    if (repeats) {
        position = ir_emit(code, OP_FOR, JIBE_I64, end);
        position->integer = self->lanes;
        ir_set_range(position, start, end);
        after = ir_enter(code, position);
    } else {
        after = ir_enter_if(code, ir_binary(code, OP_LESS, start, end), 0);
        position = ir_get(code, next);
    }
    range_narrow(position, self->loop->low, self->loop->high);
    make_chunk(self, next, position,
               is_masked ? ir_first_lanes(code, ir_binary(code, OP_SUBTRACT, end, position),
                                          self->lanes, !repeats)
                         : ir_bool(code, true));
    code->cursor = after;
}

static void run_in_lanes(vectoriser self, progress range, int lanes) {
    program *code = self.code;
    const loop_plan *plan = self.plan;
    bool has_full = plan->has_full_chunks && lanes == plan->lanes;
    bool has_masked = plan->masks_tail && lanes == plan->tail_lanes;
    inst *full_end = plus(code, range.stop, 1 - lanes);
    cursor after = ir_enter_if(
        code,
        ir_binary(code, OP_LESS, ir_get(code, range.next), has_masked ? range.stop : full_end), 0);
    self.lanes = lanes;
    self.all_lanes = substitution_under_guard(code, self.loop, plan);
    self.first_lane = substitution_under_guard(code, self.loop, plan);
    prepare_loads(&self);
    spread_carried(&self);
    self.fallback = ir_emit(code, OP_BLOCK, TYPE_VOID, NULL);
    self.fallback->flags = INST_CHUNKS;
    cursor after_chunks = ir_enter(code, self.fallback);
    if (has_full) {
        make_chunks(&self, range.next, full_end, false);
    }
    if (has_masked) {
        make_chunks(&self, range.next, range.stop, true);
    }
    code->cursor = after_chunks;
    combine_carried(&self);
    code->cursor = after;
}

/* After a chunk that fell back, the lanes go on. */
static void fall_back_by_chunks(const vectoriser *self, progress range, inst *again) {
    program *code = self->code;
    inst *start = ir_get(code, range.next), *chunk_end = plus(code, start, self->plan->lanes);
    inst *is_partial = ir_binary(code, OP_LESS, chunk_end, range.stop);
    inst *stop = ir_select(code, ir_binary(code, OP_AND, self->plan->guard, is_partial), chunk_end,
                           range.stop);
    ir_move_here(code, self->loop);
    ir_set_range(self->loop, start, stop);
    ir_set(code, range.next, stop);
    ir_leave_if(code, ir_binary(code, OP_LESS_EQUAL, range.stop, stop), again);
}

static void vectorise_loop(const pass_run *run, inst *loop, inst_list *scratch) {
    program *code = run->code;
    const loop_plan *plan = plan_of(run->code->plans, loop);
    const vectoriser self = {.code = code, .loop = loop, .plan = plan, .scratch = scratch};
    ir_move_before(code, loop);
    progress range = {ir_variable(code, JIBE_I64), loop->args[0]};
    ir_set(code, range.next, ir_loop_start(code, loop));

    inst *enters = plan->guard;
    if (plan->least_count) {
        inst *is_long =
            ir_binary(code, OP_LESS_EQUAL, ir_index(code, plan->least_count), range.stop);
        enters = ir_binary(code, OP_AND, enters, is_long);
    }
    inst *again = NULL;
    if (plan->falls_back) {
        ir_emit(code, OP_ANCHOR, TYPE_VOID, enters);
        again = ir_emit(code, OP_LOOP, TYPE_VOID, NULL);
        again->flags = INST_SELDOM_REPEATS;
        ir_enter(code, again);
    }
    inst *choice = ir_is(enters, 1) ? NULL : ir_emit(code, OP_IF, TYPE_VOID, enters);
    cursor after = choice ? ir_enter(code, choice) : code->cursor;
    run_in_lanes(self, range, plan->lanes);
    if (plan->masks_tail && plan->tail_lanes < plan->lanes) {
        run_in_lanes(self, range, plan->tail_lanes);
    }
    code->cursor = after;

    if (again) {
        fall_back_by_chunks(&self, range, again);
        return;
    }
    if (!plan->masks_tail) {
        ir_set_range(loop, ir_get(code, range.next), range.stop);
    } else if (choice) {
        code->cursor = (cursor){&choice->otherwise, NULL};
        ir_move_here(code, loop);
    } else {
        ir_remove(loop);
        return;
    }
    if (ir_is(plan->guard, 1)) {
        drop_hoisted(code, run->code->plans, loop);
    }
}

static const block *activation_of(const inst *placed) {
    const block *around = placed->parent;
    while (around->owner && around->owner->op != OP_CLOSURE) {
        around = around->owner->parent;
    }
    return around;
}

void vectorise_loops(pass_run *run) {
    inst_list loops = program_find(run->code, OP_FOR), scratch = {0};
    const block *owner = NULL;
    for (size_t i = 0; i < loops.count; i++) {
        const loop_plan *plan = plan_of(run->code->plans, loops.items[i]);
        if (!plan || plan->lanes == 1) {
            continue;
        }
        if (activation_of(loops.items[i]) != owner) {
            owner = activation_of(loops.items[i]);
            scratch = (inst_list){0};
        }
        vectorise_loop(run, loops.items[i], &scratch);
    }
}

/* Counted loops, in the versions that their plans call for (see jit/passes/plan.h). */
#include "jit/llvm/lower/lower.h"

static LLVMValueRef is_less(lowering *self, LLVMValueRef left, LLVMValueRef right) {
    return LLVMBuildICmp(self->builder, LLVMIntSLT, left, right, "");
}

static LLVMValueRef is_at_least(lowering *self, LLVMValueRef left, LLVMValueRef right) {
    return LLVMBuildICmp(self->builder, LLVMIntSGE, left, right, "");
}

static LLVMValueRef plus(lowering *self, LLVMValueRef left, int64_t right) {
    return LLVMBuildNSWAdd(self->builder, left, constant_like(left, right), "");
}

static void lower_iterations(lowering *self, const inst *loop, LLVMValueRef start,
                             LLVMValueRef stop, const loop_plan *fast) {
    LLVMBasicBlockRef header = new_block(self), after = new_block(self);
    LLVMValueRef counter = new_alloca(self, self->i64);
    jump_if(self, is_at_least(self, start, stop), after);
    scope_open(self);
    LLVMBuildStore(self->builder, start, counter);
    if (fast) {
        scope_open(self);
        define(self, loop, VIEW_NATURAL, start);
        forwards_begin(self, fast);
        scope_close(self);
    }
    level_open(self, header);
    LLVMValueRef position = read_alloca(self, counter);
    define(self, loop, VIEW_NATURAL, position);
    turns_count(self, loop);
    lower_block(self, &loop->body);
    if (fast) {
        forwards_end(self, fast);
    }
    LLVMValueRef next = plus(self, position, 1);
    LLVMBuildStore(self->builder, next, counter);
    jump_if(self, LLVMBuildICmp(self->builder, LLVMIntNE, next, stop, ""), header);
    level_close(self);
    scope_close(self);
    continue_in(self, after);
}

static void mark_hoisted(lowering *self, const loop_plan *plan, int change) {
    for (size_t i = 0; i < plan->hoisted.count; i++) {
        self->table[plan->hoisted.items[i]->id].is_hoisted += change;
    }
}

static void lower_version(lowering *self, const inst *loop, LLVMValueRef start, LLVMValueRef stop,
                          bool is_fast) {
    guard_state outer = self->inner_guards;
    if (loop->plan->covers_inner) {
        self->inner_guards = is_fast ? GUARDS_HOLD : GUARDS_FAIL;
    }
    mark_hoisted(self, loop->plan, is_fast);
    lower_iterations(self, loop, start, stop, is_fast ? loop->plan : NULL);
    mark_hoisted(self, loop->plan, -is_fast);
    self->inner_guards = outer;
}

static LLVMValueRef lane_numbers(const lowering *self) {
    LLVMValueRef numbers[64];
    for (int lane = 0; lane < self->lanes; lane++) {
        numbers[lane] = LLVMConstInt(self->i64, (unsigned)lane, false);
    }
    return LLVMConstVector(numbers, (unsigned)self->lanes);
}

/* The lanes of a chunk that `left` iterations fill. */
static LLVMValueRef tail_mask(lowering *self, LLVMValueRef left, bool may_be_full) {
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef ones = LLVMConstAllOnes(self->i64);
    LLVMValueRef bits = LLVMBuildNot(builder, LLVMBuildShl(builder, ones, left, ""), "");
    if (may_be_full) {
        bits = LLVMBuildSelect(builder, is_less(self, left, constant_like(left, self->lanes)), bits,
                               ones, "");
    }
    bits = LLVMBuildTrunc(builder, bits, LLVMIntTypeInContext(self->context, (unsigned)self->lanes),
                          "");
    return LLVMBuildBitCast(builder, bits, LLVMVectorType(self->i1, (unsigned)self->lanes), "");
}

/* Runs chunks, full or masked, while the counter is below `end`. */
static void lower_chunks(lowering *self, LLVMValueRef counter, LLVMValueRef end, bool is_masked) {
    LLVMBuilderRef builder = self->builder;
    const inst *loop = self->vector_loop;
    LLVMBasicBlockRef header = new_block(self), after = new_block(self);
    jump_if(self, is_at_least(self, read_alloca(self, counter), end), after);
    continue_in(self, header);
    scope_open(self);
    self->masks_tail = is_masked;
    bool repeats = !is_masked || !loop->plan->has_full_chunks || self->lanes < loop->plan->lanes;
    LLVMValueRef position = read_alloca(self, counter);
    define(self, loop, VIEW_FIRST_LANE, position);
    define(self, loop, VIEW_NATURAL,
           LLVMBuildAdd(builder, splat(self, position, (unsigned)self->lanes), lane_numbers(self),
                        ""));
    LLVMBuildStore(builder,
                   is_masked ? tail_mask(self, LLVMBuildSub(builder, end, position, ""), repeats)
                             : LLVMConstAllOnes(LLVMGetAllocatedType(self->active)),
                   self->active);
    turns_begin(self);
    FOR_EACH_INST (each, &loop->body) {
        lower_placed(self, each);
    }
    carries_note_iteration(self, loop->plan);
    LLVMValueRef next = plus(self, position, self->lanes);
    LLVMBuildStore(builder, next, counter);
    if (repeats) {
        jump_if(self, is_less(self, next, end), header);
    }
    scope_close(self);
    continue_in(self, after);
}

/* Runs lanes from `*counter` on, and leaves there the first iteration that is still to run. */
static void lower_lanes(lowering *self, const inst *loop, LLVMValueRef counter, LLVMValueRef count,
                        int lanes) {
    bool has_full = loop->plan->has_full_chunks && lanes == loop->plan->lanes;
    bool has_masked = loop->plan->masks_tail && lanes == loop->plan->tail_lanes;
    const loop_plan *plan = loop->plan;
    LLVMBasicBlockRef skip = new_block(self);
    LLVMValueRef full_end = plus(self, count, 1 - lanes);
    jump_if(self, is_at_least(self, read_alloca(self, counter), has_masked ? count : full_end),
            skip);
    scope_open(self);
    self->lanes = lanes;
    self->active = new_alloca(self, LLVMVectorType(self->i1, (unsigned)lanes));
    self->hand_over = new_block(self);
    self->vector_scope = self->scope;
    prepare_loads(self, loop);
    carries_begin(self, plan);
    self->vector_loop = loop;
    level_open(self, new_block(self));
    self->vector_depth = self->level->depth;
    if (has_full) {
        lower_chunks(self, counter, full_end, false);
    }
    if (has_masked) {
        lower_chunks(self, counter, count, true);
    }
    level_close(self);
    continue_in(self, self->hand_over);
    carries_end(self, plan);
    self->vector_loop = NULL;
    scope_close(self);
    continue_in(self, skip);
}

/* `guard` is NULL when it is known to hold. */
static void lower_vector_loop(lowering *self, const inst *loop, LLVMValueRef guard,
                              LLVMValueRef first, LLVMValueRef count) {
    LLVMBuilderRef builder = self->builder;
    const loop_plan *plan = loop->plan;
    LLVMValueRef counter = new_alloca(self, self->i64);
    LLVMBasicBlockRef again = new_block(self), scalar = new_block(self);
    LLVMBuildStore(builder, first, counter);
    continue_in(self, again);
    if (guard) {
        jump_if(self, LLVMBuildNot(builder, guard, ""), scalar);
    }
    if (plan->least_count) {
        jump_if(self, is_less(self, count, constant_like(count, plan->least_count)), scalar);
    }
    mark_hoisted(self, plan, 1);
    lower_lanes(self, loop, counter, count, plan->lanes);
    if (plan->masks_tail && plan->tail_lanes < plan->lanes) {
        lower_lanes(self, loop, counter, count, plan->tail_lanes);
    }
    mark_hoisted(self, plan, -1);
    bool is_complete = plan->masks_tail && !plan->hands_over;
    if (is_complete && (guard || plan->least_count)) {
        jump_if(self, NULL, self->table[loop->id].exit);
    }
    continue_in(self, scalar);
    if (is_complete && !guard && !plan->least_count) {
        return;
    }
    LLVMValueRef start = read_alloca(self, counter), stop = count;
    if (plan->hands_over) {
        LLVMValueRef chunk_end = plus(self, start, plan->lanes),
                     is_partial = is_less(self, chunk_end, count);
        stop = LLVMBuildSelect(builder,
                               guard ? LLVMBuildAnd(builder, guard, is_partial, "") : is_partial,
                               chunk_end, count, "");
    }
    lower_version(self, loop, start, stop, !guard && !plan->hands_over);
    if (plan->hands_over) {
        LLVMBuildStore(builder, stop, counter);
        jump_if(self, is_less(self, stop, count), again);
    }
}

void lower_range(lowering *self, const inst *loop, LLVMValueRef start, LLVMValueRef stop) {
    const loop_plan *plan = loop->plan;
    if (!plan || self->inner_guards == GUARDS_FAIL) {
        lower_iterations(self, loop, start, stop, NULL);
        return;
    }
    bool holds = self->inner_guards == GUARDS_HOLD || ir_is(plan->guard, 1);
    LLVMValueRef guard = holds ? NULL : lower_value(self, plan->guard);
    if (plan->lanes > 1) {
        lower_vector_loop(self, loop, guard, start, stop);
        return;
    }
    LLVMBasicBlockRef plain = guard ? new_block(self) : NULL;
    if (guard) {
        jump_if(self, LLVMBuildNot(self->builder, guard, ""), plain);
    }
    lower_version(self, loop, start, stop, true);
    if (guard) {
        jump_if(self, NULL, self->table[loop->id].exit);
        continue_in(self, plain);
        lower_version(self, loop, start, stop, false);
    }
}

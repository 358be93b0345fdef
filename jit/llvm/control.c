/* Placed instructions, where all lanes take the same path. */
#include "jit/ir/site.h"
#include "jit/llvm/lower.h"
#include "jit/runtime/helpers.h"

LLVMValueRef cell_storage(lowering *self, const inst *cell) {
    if (self->table[cell->id].cutting.is_shared) {
        return frame_storage(self, cell, 1);
    }
    LLVMValueRef *storage = &self->table[cell->id].storage;
    if (!is_own_variable(self, *storage)) {
        /* A cell may be read before it is set, on a path that then ignores the value. */
        *storage = new_variable(self, machine_type(self, cell->type));
        LLVMBuildStore(self->entry_builder, LLVMConstNull(machine_type(self, cell->type)),
                       *storage);
    }
    return *storage;
}

LLVMValueRef read_cell(lowering *self, const inst *cell) {
    return LLVMBuildLoad2(self->builder, machine_type(self, cell->type), cell_storage(self, cell),
                          "");
}

void fail_through(lowering *self, LLVMValueRef condition, const inst *placed,
                  LLVMValueRef callee_error) {
    LLVMBasicBlockRef failing = new_block(self);
    jump_if(self, condition, failing);
    LLVMBasicBlockRef next = LLVMGetInsertBlock(self->builder);
    LLVMPositionBuilderAtEnd(self->builder, failing);
    scope_open(self);
    self->is_cold = true;
    LLVMValueRef site = constant_bytes(self, site_bytes(self->code, placed->site));
    LLVMValueRef args[1 + SITE_MAX_NUMBERS] = {site};
    for (size_t i = 1; i <= SITE_MAX_NUMBERS; i++) {
        args[i] = !callee_error && i < placed->count ? lower_value(self, placed->args[i])
                                                     : LLVMGetUndef(self->i64);
    }
    LLVMValueRef error =
        callee_error ? call_named(self, "jibe_rt_trace", self->pointer, 2,
                                  (LLVMValueRef[]){callee_error, site})
                     : call_named(self, "jibe_rt_raise", self->pointer, 1 + SITE_MAX_NUMBERS, args);
    add_attribute(self, LLVMGetCalledValue(error), "cold");
    LLVMBuildStore(self->builder, error, self->error);
    LLVMBuildBr(self->builder, self->leave_function);
    self->is_cold = false;
    scope_close(self);
    LLVMPositionBuilderAtEnd(self->builder, next);
}

/* In a loop, an index that is in range as it stands skips the work of counting from the end. */
static void lower_index_check(lowering *self, const inst *check) {
    const inst *wrap = check->args[0]->args[0];
    LLVMValueRef index = lower_value(self, wrap->args[0]), size = lower_value(self, wrap->args[1]);
    LLVMValueRef position = new_variable(self, self->i64);
    LLVMBasicBlockRef after = new_block(self), before = LLVMGetInsertBlock(self->builder);
    LLVMBuildStore(self->builder, index, position);
    jump_if(self, LLVMBuildICmp(self->builder, LLVMIntULT, index, size, ""), after);
    mark_likely(self, LLVMGetBasicBlockTerminator(before));
    LLVMValueRef from_end = LLVMBuildAdd(self->builder, index, size, "");
    fail_through(self, LLVMBuildICmp(self->builder, LLVMIntUGE, from_end, size, ""), check, NULL);
    LLVMBuildStore(self->builder, from_end, position);
    continue_in(self, after);
    define(self, wrap, VIEW_NATURAL, read_variable(self, position));
}

static void lower_check(lowering *self, const inst *check) {
    const inst *test = check->args[0];
    if (self->level && test->op == OP_OUTSIDE && test->args[0]->op == OP_WRAP &&
        test->args[0]->args[1] == test->args[1] && !self->table[test->args[0]->id].is_hoisted &&
        depth_of(self, test->args[0]->args[0]) == self->level->depth) {
        lower_index_check(self, check);
    } else {
        fail_through(self, ir_ends_block(check) ? NULL : lower_value(self, test), check, NULL);
    }
}

static void lower_call(lowering *self, const inst *call) {
    LLVMValueRef *args = ARENA_ARRAY(self->code->memory, LLVMValueRef, call->count + 1);
    for (size_t i = 0; i < call->count; i++) {
        args[i] = lower_value(self, call->args[i]);
    }
    LLVMValueRef result =
        call_named(self, call->name, call->site ? self->pointer : machine_type(self, call->type),
                   (unsigned)call->count, args);
    define(self, call, VIEW_NATURAL, result);
    if (call->site) {
        fail_through(self, LLVMBuildIsNotNull(self->builder, result, ""), call, result);
    }
}

static void lower_poll(lowering *self, const inst *poll) {
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef token = lower_value(self, poll->args[0]),
                 offset = LLVMConstInt(self->i64, offsetof(jibe_cancel, is_requested), false);
    LLVMValueRef request = LLVMBuildLoad2(
        builder, self->i32, LLVMBuildGEP2(builder, self->i8, token, &offset, 1, ""), "");
    LLVMSetVolatile(request, true); /* unlike an atomic load, it folds into the comparison */
    LLVMBasicBlockRef after = new_block(self), before = LLVMGetInsertBlock(builder);
    jump_if(self, LLVMBuildIsNull(builder, request, ""), after);
    mark_likely(self, LLVMGetBasicBlockTerminator(before));
    LLVMValueRef error = call_named(self, "jibe_rt_poll", self->pointer, 1, &token);
    add_attribute(self, LLVMGetCalledValue(error), "cold");
    leave_on_error(self, error);
    continue_in(self, after);
}

/* Lanes that have all left skip the rest of the block. */
void lower_block(lowering *self, const block *body) {
    if (body->first && self->table[body->first->id].cutting.starts_segment) {
        lower_segments(self, body);
        return;
    }
    LLVMBasicBlockRef outer = self->all_idle;
    self->all_idle = NULL;
    scope_open(self);
    FOR_EACH_INST (each, body) {
        lower_placed(self, each);
    }
    scope_close(self);
    if (self->all_idle) {
        continue_in(self, self->all_idle);
    }
    self->all_idle = outer;
}

/* Comparisons of floats are quicker as separate jumps than joined through a mask register. */
static void jump_unless(lowering *self, const inst *condition, LLVMBasicBlockRef target,
                        bool is_rare) {
    bool joins_floats = condition->op == OP_AND && condition->args[1]->op >= OP_EQUAL &&
                        condition->args[1]->op <= OP_LESS_EQUAL &&
                        kind_is_float(condition->args[1]->args[0]->type);
    if (joins_floats) {
        jump_unless(self, condition->args[0], target, is_rare);
        scope_open(self); /* what follows the first jump does not dominate the target */
    }
    LLVMValueRef holds = lower_value(self, joins_floats ? condition->args[1] : condition);
    if (joins_floats) {
        scope_close(self);
    }
    LLVMBasicBlockRef before = LLVMGetInsertBlock(self->builder);
    jump_if(self, LLVMBuildNot(self->builder, holds, ""), target);
    if (is_rare) {
        mark_likely(self, LLVMGetBasicBlockTerminator(before));
    }
}

static void lower_if(lowering *self, const inst *construct) {
    LLVMBasicBlockRef otherwise = new_block(self);
    jump_unless(self, construct->args[0], otherwise, construct->flags & INST_RARE);
    lower_block(self, &construct->body);
    if (!construct->otherwise.first) {
        continue_in(self, otherwise);
        return;
    }
    LLVMBasicBlockRef after = new_block(self);
    jump_if(self, NULL, after);
    continue_in(self, otherwise);
    lower_block(self, &construct->otherwise);
    continue_in(self, after);
}

static void lower_construct(lowering *self, const inst *construct) {
    LLVMBasicBlockRef exit = self->table[construct->id].exit = new_block(self);
    if (construct->threads && !construct->threads->obstacle) {
        lower_on_threads(self, construct);
    } else if (construct->op == OP_FOR) {
        lower_range(self, construct, LLVMConstNull(self->i64),
                    lower_value(self, construct->args[0]));
    } else if (construct->op == OP_LOOP) {
        LLVMBasicBlockRef header = new_block(self);
        level_open(self, header);
        turns_count(self, construct);
        lower_block(self, &construct->body);
        jump_if(self, NULL, header);
        level_close(self);
    } else {
        lower_block(self, &construct->body);
    }
    continue_in(self, exit);
}

static void lower_uniform(lowering *self, const inst *placed) {
    switch (placed->op) {
    case OP_ANCHOR: lower_value(self, placed->args[0]); break;
    case OP_LOAD:
    case OP_STORE: lower_access(self, placed); break;
    case OP_GET: define(self, placed, VIEW_NATURAL, read_cell(self, placed->target)); break;
    case OP_SET:
        LLVMBuildStore(self->builder, lower_value(self, placed->args[0]),
                       cell_storage(self, placed->target));
        break;
    case OP_CHECK: lower_check(self, placed); break;
    case OP_POLL: lower_poll(self, placed); break;
    case OP_CALL: lower_call(self, placed); break;
    case OP_IF: lower_if(self, placed); break;
    case OP_LEAVE: leave_construct(self, placed->target); break;
    default: lower_construct(self, placed);
    }
}

static void lower_located(lowering *self, const inst *placed) {
    if (self->table[placed->id].is_hoisted) {
        return;
    }
    if (!self->vector_loop || placed->op == OP_POLL) {
        lower_uniform(self, placed);
        return;
    }
    self->is_divergent = placed->facts->is_divergent || self->masks_tail;
    if (!lower_in_lanes(self, placed)) {
        lower_uniform(self, placed);
    }
    if (placed->facts->is_escaped) {
        self->all_idle = self->all_idle ? self->all_idle : new_block(self);
        jump_if(self, LLVMBuildNot(self->builder, any_lane(self, active_lanes(self)), ""),
                self->all_idle);
    }
}

void lower_placed(lowering *self, const inst *placed) {
    const origin *outer = debug_locate(self, placed->origin);
    lower_located(self, placed);
    debug_locate(self, outer);
}

/* Placed instructions, where all lanes take the same path. */
#include "jit/llvm/lower/lower.h"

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
    (is_rare ? jump_if_likely : jump_if)(self, LLVMBuildNot(self->builder, holds, ""), target);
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
    case OP_GET: define(self, placed, VIEW_NATURAL, read_variable(self, placed->target)); break;
    case OP_SET:
        LLVMBuildStore(self->builder, lower_value(self, placed->args[0]),
                       variable_storage(self, placed->target));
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

/* Placed instructions where lanes take different paths. Every path is run, under a mask of the
 * lanes that take it, and code runs only while at least one lane is active. */
#include "jit/llvm/lower/lower.h"

static void set_active(lowering *self, LLVMValueRef mask) {
    LLVMBuildStore(self->builder, mask, self->active);
}

static LLVMValueRef no_lanes(const lowering *self) {
    return LLVMConstNull(LLVMGetAllocatedType(self->active));
}

static void skip_if_idle(lowering *self, LLVMBasicBlockRef target) {
    jump_if(self, LLVMBuildNot(self->builder, any_lane(self, active_lanes(self)), ""), target);
}

static LLVMValueRef active_where(lowering *self, const inst *condition) {
    return LLVMBuildAnd(self->builder, active_lanes(self),
                        lower_view(self, condition, VIEW_ALL_LANES), "");
}

static void hand_over_if(lowering *self, const inst *condition) {
    LLVMValueRef test = lower_value(self, condition);
    jump_if(self, lanes_of(test) ? any_lane(self, active_where(self, condition)) : test,
            self->hand_over);
}

void turns_begin(lowering *self) {
    enum { MOST_TURNS = 1 << 24 }; /* a small part of a second */
    if (self->vector_loop->plan->limits_turns) {
        self->turns_left = new_alloca(self, self->i32);
        LLVMBuildStore(self->builder, LLVMConstInt(self->i32, MOST_TURNS, false), self->turns_left);
    }
}

void turns_count(lowering *self, const inst *construct) {
    if (self->vector_loop && construct->facts->counts_turns) {
        LLVMValueRef left = read_alloca(self, self->turns_left);
        left = LLVMBuildSub(self->builder, left, constant_like(left, 1), "");
        LLVMBuildStore(self->builder, left, self->turns_left);
        jump_if(self, LLVMBuildIsNull(self->builder, left, ""), self->hand_over);
    }
}

/* The lanes of `mask` stop here, and go on after `construct`. */
static void send_past(lowering *self, const inst *construct, LLVMValueRef mask) {
    LLVMValueRef waiting = self->table[construct->id].lane_storage;
    LLVMBuildStore(self->builder, LLVMBuildOr(self->builder, read_alloca(self, waiting), mask, ""),
                   waiting);
    set_active(self, LLVMBuildXor(self->builder, active_lanes(self), mask, ""));
}

/* Whether an arm is harmless and cheap with no lane active, so that it needs no branch around it.
 */
static bool can_run_idle(const block *arm) {
    FOR_EACH_INST (each, arm) {
        bool is_masked_access =
            (each->op == OP_LOAD || each->op == OP_STORE) && each->facts->access == ACCESS_STRIDED;
        if (each->op != OP_SET && each->op != OP_GET && !is_masked_access &&
            !(each->op == OP_LEAVE && ir_is_inside(each->target, each->facts->loop))) {
            return false;
        }
    }
    return true;
}

static LLVMValueRef lower_arm(lowering *self, const block *arm, LLVMValueRef mask) {
    set_active(self, mask);
    LLVMBasicBlockRef after = can_run_idle(arm) ? NULL : new_block(self);
    if (after) {
        skip_if_idle(self, after);
    }
    lower_block(self, arm);
    if (after) {
        continue_in(self, after);
    }
    return active_lanes(self);
}

static void lower_masked_if(lowering *self, const inst *construct) {
    LLVMValueRef entering = active_lanes(self), taken = active_where(self, construct->args[0]);
    LLVMValueRef others = LLVMBuildXor(self->builder, entering, taken, "");
    LLVMValueRef first = lower_arm(self, &construct->body, taken);
    LLVMValueRef second = lower_arm(self, &construct->otherwise, others);
    set_active(self, construct->facts->is_escaped ? LLVMBuildOr(self->builder, first, second, "")
                                                  : entering);
}

static void lower_masked_loop(lowering *self, const inst *loop) {
    LLVMBuilderRef builder = self->builder;
    LLVMBasicBlockRef header = new_block(self), after = new_block(self);
    LLVMValueRef counter = NULL, count = NULL;
    if (loop->op == OP_FOR) {
        count = lower_view(self, loop->args[0], VIEW_ALL_LANES);
        counter = new_alloca(self, self->i64);
        LLVMBuildStore(builder, LLVMConstNull(self->i64), counter);
    }
    level_open(self, header);
    if (counter) {
        LLVMValueRef position = read_alloca(self, counter);
        define(self, loop, VIEW_NATURAL, position);
        LLVMBuildStore(builder, LLVMBuildAdd(builder, position, constant_like(position, 1), ""),
                       counter);
        LLVMValueRef is_done =
            LLVMBuildICmp(builder, LLVMIntSGE, lower_view(self, loop, VIEW_ALL_LANES), count, "");
        send_past(self, loop, LLVMBuildAnd(builder, active_lanes(self), is_done, ""));
        skip_if_idle(self, after);
    }
    turns_count(self, loop);
    /* Once all lanes have left, the way out is straight past the loop. */
    LLVMBasicBlockRef outer = self->all_idle;
    self->all_idle = after;
    FOR_EACH_INST (each, &loop->body) {
        lower_placed(self, each);
    }
    self->all_idle = outer;
    jump_if(self, NULL, header);
    level_close(self);
    continue_in(self, after);
}

static void lower_masked_construct(lowering *self, const inst *construct) {
    LLVMValueRef entering = active_lanes(self);
    LLVMValueRef waiting = self->table[construct->id].lane_storage =
        new_alloca(self, LLVMTypeOf(entering));
    LLVMBuildStore(self->builder, no_lanes(self), waiting);
    if (construct->op == OP_BLOCK) {
        lower_block(self, &construct->body);
    } else {
        lower_masked_loop(self, construct);
    }
    set_active(self, construct->facts->is_escaped ? LLVMBuildOr(self->builder, active_lanes(self),
                                                                read_alloca(self, waiting), "")
                                                  : entering);
}

static bool lower_variable_access(lowering *self, const inst *access) {
    const inst *variable = access->target;
    if (!variable->facts || variable->facts->loop != self->vector_loop ||
        !variable->facts->varies) {
        return false;
    }
    LLVMValueRef storage = lane_storage(self, variable);
    if (access->op == OP_GET) {
        define(self, access, VIEW_NATURAL, read_alloca(self, storage));
        return true;
    }
    LLVMValueRef next = lower_view(self, access->args[0], VIEW_ALL_LANES);
    bool is_carried = variable->id < self->vector_loop->id;
    if (access->facts->is_divergent || (is_carried && self->is_divergent)) {
        next = LLVMBuildSelect(self->builder, active_lanes(self), next, read_alloca(self, storage),
                               "");
    }
    LLVMBuildStore(self->builder, next, storage);
    return true;
}

bool lower_in_lanes(lowering *self, const inst *placed) {
    if (placed->op == OP_GET || placed->op == OP_SET) {
        return lower_variable_access(self, placed);
    }
    if (placed->op == OP_CHECK || placed->facts->hands_over) {
        hand_over_if(self, placed->args[0]);
    } else if (placed->op == OP_LEAVE && !ir_is_inside(placed->target, self->vector_loop)) {
        jump_if(self, NULL, self->hand_over);
    } else if (placed->op == OP_LEAVE && placed->target->facts->is_masked) {
        send_past(self, placed->target, active_lanes(self));
    } else if (placed->facts->is_masked) {
        (placed->op == OP_IF ? lower_masked_if : lower_masked_construct)(self, placed);
    } else {
        return false;
    }
    return true;
}

/* Blocks of instructions, and the constructs that hold them. */
#include "jit/llvm/lower/lower.h"

/* Comparisons of floats are quicker as separate jumps than joined through a mask register. */
static bool joins_floats(const inst *condition) {
    return condition->op == OP_AND && condition->args[1]->op >= OP_EQUAL &&
           condition->args[1]->op <= OP_LESS_EQUAL &&
           kind_is_float(condition->args[1]->args[0]->type);
}

static void jump_unless(lowering *self, const inst *condition, LLVMBasicBlockRef target,
                        bool is_rare) {
    if (joins_floats(condition)) {
        jump_unless(self, condition->args[0], target, is_rare);
        condition = condition->args[1];
    }
    LLVMValueRef fails = LLVMBuildNot(self->builder, value_of(self, condition), "");
    if (is_rare) {
        jump_if_likely(self, fails, target);
    } else {
        jump_if(self, fails, target);
    }
}

static void lower_if(lowering *self, const inst *construct) {
    const inst *condition = construct->args[0], *first = construct->body.first;
    bool is_rare = construct->flags & (INST_RARE | INST_UNLIKELY);
    if (first && first->op == OP_LEAVE && !construct->otherwise.first && !is_rare &&
        !joins_floats(condition)) {
        jump_if(self, value_of(self, condition), exit_of(self, first->target));
        return;
    }
    LLVMBasicBlockRef otherwise = new_block(self);
    jump_unless(self, condition, otherwise, is_rare);
    lower_block(self, &construct->body);
    if (construct->otherwise.first) {
        jump_to_and_go_on(self, exit_of(self, construct), otherwise);
        lower_block(self, &construct->otherwise);
    } else {
        continue_in(self, otherwise);
    }
}

/* It has an iteration, as rotate_loops has seen to. */
static void lower_for(lowering *self, const inst *loop) {
    LLVMBuilderRef builder = self->builder;
    LLVMBasicBlockRef header = new_block(self);
    LLVMValueRef induction = new_alloca(self, self->i64);
    LLVMBuildStore(builder,
                   loop->count == 2 ? value_of(self, loop->args[1]) : LLVMConstNull(self->i64),
                   induction);
    continue_in(self, header);
    LLVMValueRef position = self->table[loop->id].value = read_alloca(self, induction);
    lower_block(self, &loop->body);
    debug_locate(self, loop->origin);
    int64_t step = loop->integer ? loop->integer : 1;
    LLVMValueRef next = LLVMBuildNSWAdd(builder, position, constant_like(position, step), "");
    LLVMBuildStore(builder, next, induction);
    jump_if(self,
            LLVMBuildICmp(builder, step == 1 ? LLVMIntNE : LLVMIntSLT, next,
                          value_of(self, loop->args[0]), ""),
            header);
}

static void lower_loop(lowering *self, const inst *loop) {
    LLVMBasicBlockRef header = new_block(self);
    continue_in(self, header);
    lower_block(self, &loop->body);
    debug_locate(self, loop->origin);
    jump_to_and_go_on(self, header, exit_of(self, loop));
    self->table[loop->id].exit = NULL;
}

static LLVMValueRef lower_construct(lowering *self, const inst *construct) {
    lowered *made = &self->table[construct->id];
    if (ir_handles_errors(construct)) {
        made->value = new_alloca(self, self->pointer);
        LLVMBuildStore(self->builder, LLVMConstNull(self->pointer), made->value);
    }
    switch (construct->op) {
    case OP_IF: lower_if(self, construct); break;
    case OP_FOR: lower_for(self, construct); break;
    case OP_LOOP: lower_loop(self, construct); break;
    default: lower_block(self, &construct->body);
    }
    if (made->exit) {
        continue_in(self, made->exit);
    }
    return ir_handles_errors(construct) ? read_alloca(self, made->value) : NULL;
}

static LLVMValueRef lower_pure(lowering *self, const inst *operation) {
    LLVMValueRef args[MAX_PURE_OPERANDS] = {0};
    for (size_t i = 0; i < operation->count; i++) {
        args[i] = value_of(self, operation->args[i]);
    }
    return (ir_is_lanewise(operation->op) ? emit_operation : emit_across_lanes)(self, operation,
                                                                                args);
}

/* Returns its value, if it has one. */
static LLVMValueRef lower_placed(lowering *self, const inst *placed) {
    switch (placed->op) {
    case OP_LOAD:
    case OP_STORE: return lower_access(self, placed);
    case OP_GET: return read_alloca(self, value_of(self, placed->target));
    case OP_SET:
        return LLVMBuildStore(self->builder, value_of(self, placed->args[0]),
                              value_of(self, placed->target));
    case OP_CALL: return lower_call(self, placed);
    case OP_CHECK: lower_check(self, placed); return NULL;
    case OP_POLL: lower_poll(self, placed); return NULL;
    case OP_RAISE: lower_raise(self, value_of(self, placed->args[0]), placed->target); return NULL;
    case OP_LEAVE: jump_if(self, NULL, exit_of(self, placed->target)); return NULL;
    default: return (ir_is_construct(placed) ? lower_construct : lower_pure)(self, placed);
    }
}

void lower_block(lowering *self, const block *body) {
    FOR_EACH_INST (each, body) {
        debug_locate(self, each->origin);
        self->table[each->id].value = lower_placed(self, each);
    }
}

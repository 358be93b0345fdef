/* Instructions that may end their function with an error: checks, calls and polls. */
#include "jit/ir/site.h"
#include "jit/llvm/lower/lower.h"
#include "jit/runtime/helpers/helpers.h"

static LLVMValueRef lower_site(lowering *self, const site *raised) {
    if (!raised->table_offset) {
        return constant_bytes(self, site_bytes(self->code, raised));
    }
    LLVMValueRef offset = LLVMConstInt(self->i64, raised->table_offset - 1, false);
    return LLVMBuildGEP2(self->builder, self->i8, symbol_named(self, SITES_NAME), &offset, 1, "");
}

void fail_through(lowering *self, LLVMValueRef condition, const inst *placed,
                  LLVMValueRef callee_error) {
    LLVMBasicBlockRef failing = new_block(self);
    jump_if(self, condition, failing);
    LLVMBasicBlockRef next = LLVMGetInsertBlock(self->builder);
    LLVMPositionBuilderAtEnd(self->builder, failing);
    scope_open(self);
    self->is_cold = true;
    LLVMValueRef site = lower_site(self, placed->site);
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
    LLVMValueRef position = new_alloca(self, self->i64);
    LLVMBasicBlockRef after = new_block(self);
    LLVMBuildStore(self->builder, index, position);
    jump_if_likely(self, LLVMBuildICmp(self->builder, LLVMIntULT, index, size, ""), after);
    LLVMValueRef from_end = LLVMBuildAdd(self->builder, index, size, "");
    fail_through(self, LLVMBuildICmp(self->builder, LLVMIntUGE, from_end, size, ""), check, NULL);
    LLVMBuildStore(self->builder, from_end, position);
    continue_in(self, after);
    define(self, wrap, VIEW_NATURAL, read_alloca(self, position));
}

void lower_check(lowering *self, const inst *check) {
    const inst *test = check->args[0];
    if (self->level && test->op == OP_OUTSIDE && test->args[0]->op == OP_WRAP &&
        test->args[0]->args[1] == test->args[1] && !self->table[test->args[0]->id].is_hoisted &&
        depth_of(self, test->args[0]->args[0]) == self->level->depth) {
        lower_index_check(self, check);
    } else {
        fail_through(self, ir_ends_block(check) ? NULL : lower_value(self, test), check, NULL);
    }
}

static LLVMValueRef call_through(lowering *self, const inst *call, LLVMValueRef *args) {
    LLVMTypeRef *types = ARENA_ARRAY(self->code->memory, LLVMTypeRef, call->count);
    for (size_t i = 0; i < call->count; i++) {
        types[i] = LLVMTypeOf(args[i]);
    }
    LLVMValueRef address =
        LLVMBuildLoad2(self->builder, self->pointer, symbol_named(self, call->name), "");
    return LLVMBuildCall2(self->builder,
                          LLVMFunctionType(self->pointer, types, (unsigned)call->count, false),
                          address, args, (unsigned)call->count, "");
}

void lower_call(lowering *self, const inst *call) {
    LLVMValueRef *args = ARENA_ARRAY(self->code->memory, LLVMValueRef, call->count + 1);
    for (size_t i = 0; i < call->count; i++) {
        args[i] = lower_value(self, call->args[i]);
    }
    LLVMValueRef result =
        call->flags & INST_INDIRECT
            ? call_through(self, call, args)
            : call_named(self, call->name,
                         call->site ? self->pointer : machine_type(self, call->type),
                         (unsigned)call->count, args);
    define(self, call, VIEW_NATURAL, result);
    if (call->site) {
        fail_through(self, LLVMBuildIsNotNull(self->builder, result, ""), call, result);
    }
}

void lower_poll(lowering *self, const inst *poll) {
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef token = lower_value(self, poll->args[0]),
                 offset = LLVMConstInt(self->i64, offsetof(jibe_cancel, is_requested), false);
    LLVMValueRef request = LLVMBuildLoad2(
        builder, self->i32, LLVMBuildGEP2(builder, self->i8, token, &offset, 1, ""), "");
    LLVMSetVolatile(request, true); /* unlike an atomic load, it folds into the comparison */
    LLVMBasicBlockRef after = new_block(self);
    jump_if_likely(self, LLVMBuildIsNull(builder, request, ""), after);
    LLVMValueRef error = call_named(self, "jibe_rt_poll", self->pointer, 1, &token);
    add_attribute(self, LLVMGetCalledValue(error), "cold");
    leave_on_error(self, error);
    continue_in(self, after);
}

/* Instructions that may fail, and so leave their handler with an error: checks, calls and polls. */
#include "jit/ir/site.h"
#include "jit/llvm/lower/lower.h"
#include "jit/runtime/helpers/helpers.h"

static lowered *lowered_construct(lowering *self, const inst *construct) {
    return construct ? &self->table[construct->id] : &self->outermost;
}

LLVMBasicBlockRef exit_of(lowering *self, const inst *construct) {
    lowered *known = lowered_construct(self, construct);
    return known->exit ? known->exit : (known->exit = new_block(self));
}

void lower_raise(lowering *self, LLVMValueRef error, const inst *handler) {
    LLVMBuildStore(self->builder, error, lowered_construct(self, handler)->value);
    jump_if(self, LLVMBuildIsNotNull(self->builder, error, ""), exit_of(self, handler));
}

/* If `condition` holds, or always for NULL, fails with the error that a helper makes. */
static void fail_if(lowering *self, LLVMValueRef condition, const inst *handler, const char *helper,
                    unsigned count, LLVMValueRef *args) {
    LLVMBasicBlockRef failing = new_block(self);
    jump_if(self, condition, failing);
    LLVMBasicBlockRef next = LLVMGetInsertBlock(self->builder);
    LLVMPositionBuilderAtEnd(self->builder, failing);
    LLVMValueRef error = call_named(self, helper, self->pointer, count, args);
    add_attribute(self, LLVMGetCalledValue(error), "cold");
    LLVMBuildStore(self->builder, error, lowered_construct(self, handler)->value);
    LLVMBuildBr(self->builder, exit_of(self, handler));
    LLVMPositionBuilderAtEnd(self->builder, next);
}

static LLVMValueRef lower_site(lowering *self, const site *raised) {
    if (!raised->table_offset) {
        return constant_bytes(self, site_bytes(self->code, raised));
    }
    LLVMValueRef offset = LLVMConstInt(self->i64, raised->table_offset - 1, false);
    return LLVMBuildGEP2(self->builder, self->i8, symbol_named(self, SITES_NAME), &offset, 1, "");
}

void lower_check(lowering *self, const inst *check) {
    LLVMValueRef args[1 + SITE_MAX_NUMBERS] = {lower_site(self, check->site)};
    for (size_t i = 1; i <= SITE_MAX_NUMBERS; i++) {
        args[i] = i < check->count ? value_of(self, check->args[i]) : LLVMGetUndef(self->i64);
    }
    fail_if(self, ir_ends_block(check) ? NULL : value_of(self, check->args[0]), check->target,
            "jibe_rt_raise", 1 + SITE_MAX_NUMBERS, args);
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

LLVMValueRef lower_call(lowering *self, const inst *call) {
    LLVMValueRef *args = ARENA_ARRAY(self->code->memory, LLVMValueRef, call->count + 1);
    for (size_t i = 0; i < call->count; i++) {
        args[i] = value_of(self, call->args[i]);
    }
    LLVMValueRef result =
        call->flags & INST_INDIRECT
            ? call_through(self, call, args)
            : call_named(self, call->name,
                         call->site ? self->pointer : machine_type(self, call->type),
                         (unsigned)call->count, args);
    if (call->site) {
        fail_if(self, LLVMBuildIsNotNull(self->builder, result, ""), call->target, "jibe_rt_trace",
                2, (LLVMValueRef[]){result, lower_site(self, call->site)});
    }
    return result;
}

void lower_poll(lowering *self, const inst *poll) {
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef token = value_of(self, poll->args[0]),
                 offset = LLVMConstInt(self->i64, offsetof(jibe_cancel, is_requested), false);
    LLVMValueRef request = LLVMBuildLoad2(
        builder, self->i32, LLVMBuildGEP2(builder, self->i8, token, &offset, 1, ""), "");
    LLVMSetVolatile(request, true); /* unlike an atomic load, it folds into the comparison */
    LLVMBasicBlockRef after = new_block(self);
    jump_if_likely(self, LLVMBuildIsNull(builder, request, ""), after);
    LLVMValueRef error = call_named(self, "jibe_rt_poll", self->pointer, 1, &token);
    add_attribute(self, LLVMGetCalledValue(error), "cold");
    lower_raise(self, error, poll->target);
    continue_in(self, after);
}

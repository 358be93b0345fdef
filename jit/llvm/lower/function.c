/* The start of a function, and the one way out of it, which frees its memory. */
#include "jit/llvm/lower/lower.h"
#include "jit/runtime/helpers/helpers.h"

void function_open(lowering *self, LLVMValueRef opened, bool has_slots) {
    LLVMBuilderRef builder = self->builder;
    add_attribute(self, opened, "nounwind");
    /* A large frame must meet the stack's guard page, not step over it. */
    LLVMAddTargetDependentFunctionAttr(opened, "probe-stack", "inline-asm");
    self->function = opened;
    self->frame = ARENA_NEW(self->code->memory, frame);
    self->frame->owner = opened;
    self->partials = NULL;
    self->segments = NULL;
    self->level = NULL;
    debug_locate(self, self->origin);
    LLVMPositionBuilderAtEnd(self->entry_builder, new_block(self));
    self->start = new_block(self);
    self->leave_function = new_block(self);
    LLVMPositionBuilderAtEnd(builder, self->start);
    scope_open(self);
    self->outermost = self->scope;
    self->error = new_alloca(self, self->pointer);
    LLVMBuildStore(builder, LLVMConstNull(self->pointer), self->error);
    uint64_t bytes = has_slots ? (uint64_t)self->source->slot_count * sizeof(buffer_slot) : 0;
    self->slots =
        bytes ? new_alloca(self, LLVMArrayType2(self->pointer, bytes / sizeof(void *))) : NULL;
    if (bytes) {
        LLVMBuildMemSet(builder, self->slots, LLVMConstNull(self->i8),
                        LLVMConstInt(self->i64, bytes, false), sizeof(void *));
    }
}

void leave_on_error(lowering *self, LLVMValueRef error) {
    LLVMBuildStore(self->builder, error, self->error);
    jump_if(self, LLVMBuildIsNotNull(self->builder, error, ""), self->leave_function);
}

void function_close(lowering *self) {
    continue_in(self, self->leave_function);
    if (self->slots) {
        call_named(
            self, "jibe_rt_release", machine_type(self, TYPE_VOID), 3,
            (LLVMValueRef[]){lower_value(self, self->source->state), self->slots,
                             LLVMConstInt(self->i64, (unsigned)self->source->slot_count, false)});
    }
    LLVMBuildRet(self->builder, read_alloca(self, self->error));
    scope_close(self);
    LLVMBuildBr(self->entry_builder, self->start);
}

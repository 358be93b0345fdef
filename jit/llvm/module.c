/* The functions of a program, and the constants that they share. */
#include "jit/ir/site.h"
#include "jit/llvm/lower.h"
#include "jit/runtime/helpers.h"

#include <string.h>

LLVMValueRef constant_bytes(lowering *self, const inst *bytes) {
    LLVMValueRef content =
        LLVMConstStringInContext2(self->context, bytes->name, (size_t)bytes->integer, true);
    LLVMValueRef global = LLVMAddGlobal(self->module, LLVMTypeOf(content), "");
    LLVMSetInitializer(global, content);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, 1);
    return global;
}

static void declare_function(lowering *self, const function *declared, bool is_entry) {
    LLVMTypeRef *parameters =
        ARENA_ARRAY(self->code->memory, LLVMTypeRef, declared->parameters.count + 1);
    for (size_t i = 0; i < declared->parameters.count; i++) {
        parameters[i] = machine_type(self, declared->parameters.items[i]->type);
    }
    LLVMTypeRef type =
        LLVMFunctionType(self->pointer, parameters, (unsigned)declared->parameters.count, false);
    LLVMValueRef made = LLVMAddFunction(self->module, declared->name, type);
    if (!is_entry) {
        LLVMSetLinkage(made, LLVMInternalLinkage);
    }
}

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
    self->error = new_variable(self, self->pointer);
    LLVMBuildStore(builder, LLVMConstNull(self->pointer), self->error);
    uint64_t bytes = has_slots ? (uint64_t)self->source->slot_count * sizeof(buffer_slot) : 0;
    self->slots =
        bytes ? new_variable(self, LLVMArrayType2(self->pointer, bytes / sizeof(void *))) : NULL;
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
    LLVMBuildRet(self->builder, read_variable(self, self->error));
    scope_close(self);
    LLVMBuildBr(self->entry_builder, self->start);
}

static void lower_function(lowering *self, const function *source) {
    self->source = source;
    function_open(self, LLVMGetNamedFunction(self->module, source->name), true);
    for (size_t i = 0; i < source->parameters.count; i++) {
        define(self, source->parameters.items[i], VIEW_NATURAL,
               LLVMGetParam(self->function, (unsigned)i));
    }
    cut_long_blocks(self, &source->body);
    self->frame->has_segments = has_segments(self, &source->body);
    lower_block(self, &source->body);
    function_close(self);
}

void lower_program(lowering *self) {
    program *code = self->code;
    debug_open(self);
    self->i1 = LLVMInt1TypeInContext(self->context);
    self->i8 = LLVMInt8TypeInContext(self->context);
    self->i32 = LLVMInt32TypeInContext(self->context);
    self->i64 = LLVMInt64TypeInContext(self->context);
    self->pointer = LLVMPointerTypeInContext(self->context, 0);
    self->table = ARENA_ARRAY(code->memory, lowered, code->inst_count + 1);
    for (size_t i = 0; i < code->functions.count; i++) {
        declare_function(self, code->functions.items[i], i == 0);
    }
    for (size_t i = 0; i < code->functions.count; i++) {
        lower_function(self, code->functions.items[i]);
    }
}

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
    add_attribute(self, made, "nounwind");
    if (!is_entry) {
        LLVMSetLinkage(made, LLVMInternalLinkage);
    }
}

static void lower_function(lowering *self, const function *lowered_function) {
    LLVMBuilderRef builder = self->builder;
    self->function = LLVMGetNamedFunction(self->module, lowered_function->name);
    LLVMBasicBlockRef entry = new_block(self), start = new_block(self);
    self->leave_function = new_block(self);
    LLVMPositionBuilderAtEnd(self->entry_builder, entry);
    LLVMPositionBuilderAtEnd(builder, start);
    scope_open(self);
    for (size_t i = 0; i < lowered_function->parameters.count; i++) {
        define(self, lowered_function->parameters.items[i], VIEW_NATURAL,
               LLVMGetParam(self->function, (unsigned)i));
    }
    self->error = new_variable(self, self->pointer);
    LLVMBuildStore(builder, LLVMConstNull(self->pointer), self->error);
    uint64_t slot_count = (uint64_t)lowered_function->slot_count;
    if (slot_count) {
        uint64_t bytes = slot_count * sizeof(buffer_slot);
        self->slots = new_variable(self, LLVMArrayType2(self->pointer, bytes / sizeof(void *)));
        LLVMBuildMemSet(builder, self->slots, LLVMConstNull(self->i8),
                        LLVMConstInt(self->i64, bytes, false), sizeof(void *));
    }
    lower_block(self, &lowered_function->body);
    continue_in(self, self->leave_function);
    if (slot_count) {
        call_named(self, "jibe_rt_release", machine_type(self, TYPE_VOID), 3,
                   (LLVMValueRef[]){lower_value(self, lowered_function->state), self->slots,
                                    LLVMConstInt(self->i64, slot_count, false)});
    }
    LLVMBuildRet(builder, read_variable(self, self->error));
    scope_close(self);
    LLVMBuildBr(self->entry_builder, start);
}

void lower_program(lowering *self) {
    program *code = self->code;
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

/* A function with a large stack frame is entered through a small one, which first checks that there
 * is room. Only code generation knows a frame's size, so the size is guessed, and LLVM is asked to
 * say if the guess was short. */
#include "jit/llvm/lower/lower.h"

#include <stdlib.h>
#include <string.h>

/* A few such frames fit in what jibe_rt_stack_floor holds in reserve. */
enum { SMALL_FRAME = 12 << 10, SMALL_VARIABLES = 10 << 10 };

static uint64_t variable_bytes(const lowering *self, LLVMValueRef function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(self->module);
    uint64_t bytes = 0;
    for (LLVMValueRef each = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); each;
         each = LLVMGetNextInstruction(each)) {
        if (LLVMIsAAllocaInst(each)) {
            bytes += LLVMABISizeOfType(layout, LLVMGetAllocatedType(each)) *
                     LLVMConstIntGetZExtValue(LLVMGetOperand(each, 0));
        }
    }
    return bytes;
}

bool has_small_variables(const lowering *self, LLVMValueRef function) {
    return variable_bytes(self, function) <= SMALL_VARIABLES;
}

static void check_before(lowering *self, LLVMValueRef large, uint64_t bytes) {
    arena *memory = self->code->memory;
    LLVMBuilderRef builder = self->builder;
    size_t length;
    const char *name = LLVMGetValueName2(large, &length);
    name = arena_copy_text(memory, name, length);
    LLVMSetValueName2(large, arena_format(memory, "%s.large", name), length + strlen(".large"));
    LLVMTypeRef type = LLVMGlobalGetValueType(large);
    LLVMValueRef small = self->function = LLVMAddFunction(self->module, name, type);
    LLVMSetLinkage(small, LLVMGetLinkage(large));
    LLVMSetLinkage(large, LLVMInternalLinkage);
    LLVMReplaceAllUsesWith(large, small);
    add_attribute(self, small, "nounwind");

    LLVMPositionBuilderAtEnd(builder, new_block(self));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef error = call_named(self, "jibe_rt_check_stack", self->pointer, 1,
                                    (LLVMValueRef[]){LLVMConstInt(self->i64, bytes, false)});
    LLVMBasicBlockRef refused = new_block(self);
    jump_if(self, LLVMBuildIsNotNull(builder, error, ""), refused);
    unsigned count = LLVMCountParams(small);
    LLVMValueRef *args = ARENA_ARRAY(memory, LLVMValueRef, count);
    LLVMGetParams(small, args);
    LLVMBuildRet(builder, LLVMBuildCall2(builder, type, large, args, count, ""));
    LLVMPositionBuilderAtEnd(builder, refused);
    LLVMBuildRet(builder, error);
}

void check_large_frames(lowering *self, uint64_t known_frame) {
    for (LLVMValueRef each = LLVMGetLastFunction(self->module); each;
         each = LLVMGetPreviousFunction(each)) {
        if (LLVMIsDeclaration(each)) {
            continue;
        }
        uint64_t variables = variable_bytes(self, each), guess = SMALL_FRAME;
        if (variables > SMALL_VARIABLES || known_frame) {
            guess += variables > known_frame ? variables : known_frame;
            check_before(self, each, guess);
        }
        LLVMAddTargetDependentFunctionAttr(
            each, "warn-stack-size",
            arena_format(self->code->memory, "%llu", (unsigned long long)guess));
    }
}

uint64_t frame_in_warning(const char *message) {
    static const char lead[] = "stack frame size (";
    const char *found = strstr(message, lead);
    return found ? strtoull(found + strlen(lead), NULL, 10) : 0;
}

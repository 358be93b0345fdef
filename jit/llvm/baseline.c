#include "jit/llvm/baseline.h"

#include "jit/ir/external.h"

#include <string.h>

void baseline_write_trailer(LLVMModuleRef module, text *trailer) {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    size_t length = LLVMGetBufferSize(bitcode);
    text_append(trailer, LLVMGetBufferStart(bitcode), length);
    text_append(trailer, (const char *)&length, sizeof length);
    LLVMDisposeMemoryBuffer(bitcode);
}

/* LLVM then removes all that led to the call, and all that followed from it. */
static void stop_counting(LLVMModuleRef module) {
    LLVMValueRef is_hot = LLVMGetNamedFunction(module, IS_HOT_NAME);
    LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(is_hot));
    LLVMReplaceAllUsesWith(call, LLVMConstNull(LLVMTypeOf(call)));
    LLVMInstructionEraseFromParent(call);
}

jibe_error *baseline_read_module(const text *object, LLVMContextRef context,
                                 LLVMModuleRef *module) {
    size_t length;
    const char *end = object->bytes + object->length - sizeof length;
    memcpy(&length, end, sizeof length);
    LLVMMemoryBufferRef bitcode =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(end - length, length, "jibe");
    bool failed = LLVMParseBitcodeInContext2(context, bitcode, module);
    LLVMDisposeMemoryBuffer(bitcode);
    if (failed) {
        return jibe_error_new(JIBE_ERROR_INTERNAL, "LLVM cannot read the bitcode that it wrote");
    }
    stop_counting(*module);
    return NULL;
}

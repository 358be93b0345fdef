/* An entry that C calls as it would any function: it returns the result, and not an error. */
#include "jit/llvm/lower/lower.h"

#include <string.h>

static void report_error(lowering *self, LLVMValueRef error, LLVMValueRef result) {
    LLVMBasicBlockRef after = new_block(self);
    jump_if_likely(self, LLVMBuildIsNull(self->builder, error, ""), after);
    (void)call_named(self, ON_ERROR_NAME, machine_type(self, TYPE_VOID), 2,
                     (LLVMValueRef[]){symbol_named(self, ERROR_CONTEXT_NAME), error});
    LLVMBuildStore(self->builder, LLVMConstNull(LLVMGetAllocatedType(result)), result);
    continue_in(self, after);
}

void lower_plain_entry(lowering *self, bool inlines) {
    static const char inner_name[] = ENTRY_NAME ".typed";
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef inner = LLVMGetNamedFunction(self->module, ENTRY_NAME);
    LLVMSetValueName2(inner, inner_name, strlen(inner_name));
    LLVMSetLinkage(inner, LLVMInternalLinkage);
    if (inlines) {
        add_attribute(self, inner, "alwaysinline");
    }

    /* Some compilers expect a narrow integer to come back widened. */
    jibe_kind kind = self->options->plain.result;
    bool is_void = kind == JIBE_NONE, is_narrow = !is_void && kind_bits(kind) < 32;
    LLVMTypeRef stored = is_void || kind == JIBE_BOOL ? self->i8 : machine_type(self, kind);
    LLVMTypeRef returned = is_narrow ? self->i32 : machine_type(self, kind);

    unsigned count = LLVMCountParams(inner);
    LLVMTypeRef *parameters = ARENA_ARRAY(self->code->memory, LLVMTypeRef, count);
    LLVMGetParamTypes(LLVMGlobalGetValueType(inner), parameters);
    self->function = LLVMAddFunction(self->module, ENTRY_NAME,
                                     LLVMFunctionType(returned, parameters, count - 1, false));
    add_attribute(self, self->function, "nounwind");
    LLVMPositionBuilderAtEnd(builder, new_block(self));
    LLVMSetCurrentDebugLocation2(builder, NULL);

    LLVMValueRef *args = ARENA_ARRAY(self->code->memory, LLVMValueRef, count);
    LLVMGetParams(self->function, args);
    LLVMValueRef result = args[count - 1] = LLVMBuildAlloca(builder, stored, "");
    report_error(self,
                 LLVMBuildCall2(builder, LLVMGlobalGetValueType(inner), inner, args, count, ""),
                 result);
    if (is_void) {
        LLVMBuildRetVoid(builder);
        return;
    }
    LLVMValueRef given = read_alloca(self, result);
    LLVMBuildRet(builder,
                 is_narrow ? LLVMBuildIntCast2(builder, given, returned, kind_is_signed(kind), "")
                           : given);
}

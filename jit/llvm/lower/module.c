/* The functions of a program. */
#include "jit/llvm/lower/lower.h"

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

static void lower_function(lowering *self, const function *source) {
    self->function = LLVMGetNamedFunction(self->module, source->name);
    add_attribute(self, self->function, "nounwind");
    /* A large frame must meet the stack's guard page, not step over it. */
    LLVMAddTargetDependentFunctionAttr(self->function, "probe-stack", "inline-asm");
    for (size_t i = 0; i < source->parameters.count; i++) {
        self->table[source->parameters.items[i]->id].value =
            LLVMGetParam(self->function, (unsigned)i);
    }
    debug_locate(self, NULL);
    LLVMPositionBuilderAtEnd(self->entry_builder, new_block(self));
    LLVMBasicBlockRef start = new_block(self);
    LLVMPositionBuilderAtEnd(self->builder, start);
    self->outermost = (lowered){.value = new_alloca(self, self->pointer)};
    LLVMBuildStore(self->builder, LLVMConstNull(self->pointer), self->outermost.value);
    lower_block(self, &source->body);
    debug_locate(self, NULL);
    continue_in(self, exit_of(self, NULL));
    LLVMBuildRet(self->builder, read_alloca(self, self->outermost.value));
    LLVMBuildBr(self->entry_builder, start);
}

lowering lowering_open(program *code, const codegen_options *options, LLVMContextRef context) {
    return (lowering){.code = code,
                      .options = options,
                      .context = context,
                      .builder = LLVMCreateBuilderInContext(context),
                      .entry_builder = LLVMCreateBuilderInContext(context),
                      .i1 = LLVMInt1TypeInContext(context),
                      .i8 = LLVMInt8TypeInContext(context),
                      .i32 = LLVMInt32TypeInContext(context),
                      .i64 = LLVMInt64TypeInContext(context),
                      .pointer = LLVMPointerTypeInContext(context, 0)};
}

void lowering_close(lowering *self) {
    LLVMDisposeBuilder(self->builder);
    LLVMDisposeBuilder(self->entry_builder);
}

void lower_program(lowering *self) {
    program *code = self->code;
    debug_open(self);
    for (const program *each = code; each; each = each->next) {
        for (size_t i = 0; i < each->functions.count; i++) {
            declare_function(self, each->functions.items[i], each == code && i == 0);
        }
    }
    for (self->code = code; self->code; self->code = self->code->next) {
        self->table = ARENA_ARRAY(code->memory, lowered, self->code->inst_count + 1);
        for (size_t i = 0; i < self->code->functions.count; i++) {
            lower_function(self, self->code->functions.items[i]);
        }
    }
    self->code = code;
}

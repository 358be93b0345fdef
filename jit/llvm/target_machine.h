/* LLVM's target machines, and its errors. */
#ifndef JIT_LLVM_TARGET_MACHINE_H
#define JIT_LLVM_TARGET_MACHINE_H

#include "jit/ir/host.h"
#include "jit/llvm/provider/api.h"

typedef struct target_machine {
    LLVMTargetMachineRef handle;
    char *key;
    struct target_machine *next;
} target_machine;

/* A machine is slow to make and serves one thread at a time, so idle ones are kept. Both of
 * these run under llvm_run. */
jibe_error *target_machine_take(const codegen_options *options, LLVMCodeGenOptLevel level,
                                target_machine **taken);
void target_machine_return(target_machine *taken);

/* Consumes LLVM's error, if there is one, and gives ours. */
jibe_error *error_from_llvm(LLVMErrorRef failure, jibe_error_kind kind, const char *doing);

#endif

/* LLVM's target machines, and its errors. */
#ifndef JIT_LLVM_MACHINE_H
#define JIT_LLVM_MACHINE_H

#include "jit/ir/host.h"
#include "jit/llvm/provider/api.h"

typedef struct machine {
    LLVMTargetMachineRef handle;
    char *key;
    struct machine *next;
} machine;

/* A machine is slow to make and serves one thread at a time, so idle ones are kept. Both of
 * these need backend_start, and run under llvm_run. */
jibe_error *machine_take(const char *cpu, const char *features, machine **taken);
void machine_return(machine *taken);

/* Consumes LLVM's error, if there is one, and gives ours. */
jibe_error *error_from_llvm(LLVMErrorRef failure, jibe_error_kind kind, const char *doing);

#endif

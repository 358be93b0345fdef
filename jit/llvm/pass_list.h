/* Running LLVM's passes, from Jibe's own list or a target's. */
#ifndef JIT_LLVM_PASS_LIST_H
#define JIT_LLVM_PASS_LIST_H

#include "jit/llvm/target_machine.h"

/* `passes` is in LLVM's pipeline syntax, or NULL for Jibe's own list. */
jibe_error *pass_list_run(LLVMModuleRef module, const char *passes, const target_machine *target);

/* Inlines the functions that are marked so, and maybe splits their aggregates into variables. */
jibe_error *pass_list_inline(LLVMModuleRef module, bool splits, const target_machine *target);

#endif

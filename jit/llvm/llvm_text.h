/* Overloads that are given in LLVM's language. */
#ifndef JIT_LLVM_LLVM_TEXT_H
#define JIT_LLVM_LLVM_TEXT_H

#include "jit/llvm/lower/lower.h"
#include "jit/llvm/target_machine.h"

jibe_error *llvm_text_check(const llvm_text *checked);

/* The size of the texts that a program calls, in the units of llvm_run. It is 0 if there is none.
 */
size_t llvm_text_operations(const program *code);

/* Copies each text that the module calls into it, and inlines the calls. */
jibe_error *llvm_text_inline(lowering *self, const target_machine *target);

#endif

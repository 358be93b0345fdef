/* A baseline object carries the module that it was made from, as bitcode, so that it can be
 * optimised with nothing else at hand. The bitcode and its length follow the object file, where a
 * linker ignores them. */
#ifndef JIT_LLVM_BASELINE_H
#define JIT_LLVM_BASELINE_H

#include "jit/llvm/provider/api.h"
#include "jit/support/text.h"

/* Call it before code generation, which changes the module. */
void baseline_write_trailer(LLVMModuleRef module, text *trailer);

/* The object's module, which no longer counts its work. The context owns it. */
jibe_error *baseline_read_module(const text *object, LLVMContextRef context, LLVMModuleRef *module);

#endif

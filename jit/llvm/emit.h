/* From typed IR, through LLVM's passes, to an object file or to text. */
#ifndef JIT_LLVM_EMIT_H
#define JIT_LLVM_EMIT_H

#include "jit/ir/backend.h"

/* Appends the output. Each call has an LLVM context of its own, so calls run in parallel. */
jibe_error *emit_program(struct program *code, const codegen_options *options,
                         backend_output wanted, text *out);

jibe_error *emit_optimised(const text *baseline, size_t operations, const codegen_options *options,
                           text *out);

jibe_error *emit_check_passes(const codegen_options *options);

#endif

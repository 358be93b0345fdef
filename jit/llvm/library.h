/* Opening libLLVM. */
#ifndef JIT_LLVM_LIBRARY_H
#define JIT_LLVM_LIBRARY_H

#include <jibe/error.h>

/* No function of LLVM's may be called unless this succeeds. Its error names what to install. */
jibe_error *llvm_library_check(void);

/* Lets the whole process see LLVM's symbols, at the risk that library.c describes. */
void llvm_library_make_global(void);

#endif

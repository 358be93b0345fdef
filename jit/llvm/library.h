/* Opening libLLVM. */
#ifndef JIT_LLVM_LIBRARY_H
#define JIT_LLVM_LIBRARY_H

#include <jibe/error.h>

/* No function of LLVM's may be called unless this succeeds. It fails if the library is missing,
 * naming what to install, and once the process's exit has come to LLVM. */
jibe_error *llvm_library_check(void);

/* Lets the whole process see LLVM's symbols, at the risk that library.c describes. */
void llvm_library_make_global(void);

#endif

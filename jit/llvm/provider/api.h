/* LLVM's C API, for the rest of Jibe. Include this, never a header of LLVM's.
 *
 * LLVM is linked statically into a library of its own, the provider, which hides its symbols. So it
 * cannot clash with another LLVM in the process, such as llvmlite's or Triton's. Each name in
 * functions.txt is a macro here, for the function in the provider's table. Any other is an
 * undefined reference until it is added to that list. */
#ifndef JIT_LLVM_PROVIDER_API_H
#define JIT_LLVM_PROVIDER_API_H

#include "jit/llvm/provider/table.h"

#include <jibe/error.h>

#include "llvm_macros.h" /* made from functions.txt */

/* NULL until provider_open succeeds. */
extern const llvm_table *_Atomic llvm;

/* Opens the provider that lies beside libjibe, for the life of the process. Any number of threads
 * may call this at once, and again after a failure. */
jibe_error *provider_open(void);

#endif

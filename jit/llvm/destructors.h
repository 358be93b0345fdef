/* Keeping a C++ library whole while the process exits. */
#ifndef JIT_LLVM_DESTRUCTORS_H
#define JIT_LLVM_DESTRUCTORS_H

/* Static objects that the library makes from now on are never destroyed. */
void destructors_forgo(void *library);

#endif

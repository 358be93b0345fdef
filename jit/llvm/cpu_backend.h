/* The back end for CPUs: LLVM makes an object file, and ORC loads it into this process. */
#ifndef JIT_LLVM_CPU_BACKEND_H
#define JIT_LLVM_CPU_BACKEND_H

#include "jit/ir/backend.h"

extern const backend cpu_backend;

#endif

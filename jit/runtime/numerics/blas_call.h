/* Calling OpenBLAS with what it takes for granted: a deep stack, address space, and a turn. */
#ifndef JIT_RUNTIME_NUMERICS_BLAS_CALL_H
#define JIT_RUNTIME_NUMERICS_BLAS_CALL_H

#include "jit/runtime/helpers/room.h"
#include "jit/runtime/numerics/blas.h"

/* What OpenBLAS needs, with a margin. Its threaded LU recurses through frames of 512 KiB. */
enum {
    BLAS_STACK_BYTES = 96 << 10,
    EIG_STACK_BYTES = 512 << 10,
    THREADED_LU_STACK_BYTES = 6 << 20
};

/* Opens the libraries and runs `work`: here if the stack has that much room, and otherwise on a new
 * thread, which it waits for. */
jibe_error *blas_call(blas_library needed, size_t stack_bytes, room_work work, void *context);

#endif

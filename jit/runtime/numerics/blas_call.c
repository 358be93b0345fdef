#include "jit/runtime/numerics/blas_call.h"

#include "jit/runtime/numerics/blas_callers.h"
#include "jit/runtime/threads/pool.h"
#include "jit/support/error.h"

#include <stdatomic.h>
#include <sys/resource.h>

/* OpenBLAS maps 128 MiB for each of its workers and callers, and if it cannot, it tries for ever.
 * The rest is for a worker's stack. */
enum { THREAD_MEBIBYTES = 144 };

static bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static jibe_error *check_room_for(long threads) {
    size_t mebibytes = (size_t)threads * THREAD_MEBIBYTES;
    return room_in_address_space(mebibytes << 20)
               ? NULL
               : jibe_error_new(JIBE_ERROR_MEMORY,
                                "OpenBLAS needs %zu MiB of address space, which cannot be had; "
                                "raise the process's limit, or lower OPENBLAS_NUM_THREADS",
                                mebibytes);
}

/* Asking for the limits costs as much as a small product, so they are read only until loading. */
static atomic_bool is_loaded, has_limit;

static jibe_error *open_if_room(blas_library needed) {
    if (!is_loaded) {
        has_limit = is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
        TRY(has_limit ? check_room_for(blas_expected_threads() + 1) : NULL); /* one for its code */
        TRY(blas_open(BLAS_ALONE));
        is_loaded = true;
    }
    return blas_open(needed);
}

/* Thread-local storage comes out of a new stack too, so it gets twice the greatest need. */
static jibe_error *call_with_stack(size_t bytes, room_work work, void *context) {
    return room_on_stack(bytes)
               ? work(context)
               : room_run_on_new_stack((size_t)2 * THREADED_LU_STACK_BYTES, work, context);
}

jibe_error *blas_call(blas_library needed, size_t stack_bytes, room_work work, void *context) {
    TRY(open_if_room(needed));
    pool_rest(); /* the library is about to use threads of its own */
    if (needed == BLAS_AND_LAPACK && !lapack_uses_openblas()) {
        return call_with_stack(stack_bytes, work, context);
    }
    int callers = blas_turn_begin();
    jibe_error *error = has_limit ? check_room_for(callers) : NULL;
    error = error ? error : call_with_stack(stack_bytes, work, context);
    blas_turn_end();
    return error;
}

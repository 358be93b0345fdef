/* The table of names that compiled code links against. Nothing else in the process is visible to
 * it, so another library's symbols can never change a kernel. */
#include "jit/runtime/helpers/helpers.h"

#include "jit/runtime/numerics/numerics.h"
#include "jit/runtime/numerics/pow_avx512.h"
#include "jit/runtime/threads/blocks.h"
#include "jit/runtime/threads/cancel.h"
#include "jit/runtime/values/array.h"
#include "jit/support/memory.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

double jibe_rt_true_divide(int64_t left, int64_t right) {
    __extension__ typedef unsigned __int128 wide;
    uint64_t top = left < 0 ? 0 - (uint64_t)left : (uint64_t)left;
    uint64_t bottom = right < 0 ? 0 - (uint64_t)right : (uint64_t)right;
    if (top == 0 || bottom == 0) {
        return (double)left / (double)right;
    }
    /* The quotient gets 64 bits or more, and the lowest records whether anything was left over. */
    int shift = 64 + __builtin_clzll(top);
    wide scaled = (wide)top << shift;
    double size = ldexp((double)(scaled / bottom | (scaled % bottom != 0)), -shift);
    return (left < 0) != (right < 0) ? -size : size;
}

typedef void (*any_function)(void);

#define HELPER(function) {#function, (any_function)(function)}

static const struct {
    const char *name;
    any_function address;
} helpers[] = {
    HELPER(jibe_rt_raise),
    HELPER(jibe_rt_trace),
    HELPER(jibe_rt_observe_enter),
    HELPER(jibe_rt_observe_leave),
    HELPER(jibe_rt_stack_floor),
    HELPER(jibe_rt_check_stack),
    HELPER(jibe_rt_watched),
    HELPER(jibe_rt_poll),
    HELPER(jibe_rt_true_divide),
    HELPER(jibe_rt_pow_512),
    HELPER(jibe_rt_powf_512),
    HELPER(jibe_rt_allocate),
    HELPER(jibe_rt_retain),
    HELPER(jibe_rt_keep),
    HELPER(jibe_rt_hold_value),
    HELPER(jibe_rt_return_array),
    HELPER(jibe_rt_release),
    HELPER(jibe_rt_copy),
    HELPER(jibe_rt_copy_block),
    HELPER(jibe_rt_sort),
    HELPER(jibe_rt_argsort),
    HELPER(jibe_rt_multiply_matrices),
    HELPER(jibe_rt_solve),
    HELPER(jibe_rt_determinant),
    HELPER(jibe_rt_cholesky),
    HELPER(jibe_rt_qr),
    HELPER(jibe_rt_svd),
    HELPER(jibe_rt_eigh),
    HELPER(jibe_rt_least_squares),
    HELPER(jibe_rt_random_seed),
    HELPER(jibe_rt_random_forget),
    HELPER(jibe_rt_random_integer),
    HELPER(jibe_rt_random_uniform),
    HELPER(jibe_rt_random_normal),
    HELPER(jibe_rt_fill_integers),
    HELPER(jibe_rt_fill_uniform),
    HELPER(jibe_rt_fill_normal),
    HELPER(jibe_rt_run_blocks),
    HELPER(array_describe),
    HELPER(jibe_array_retain),
    HELPER(jibe_value_copy),
    HELPER(jibe_value_release),
    HELPER(memset),
    HELPER(memcpy),
    HELPER(memmove),
};

static void *scalar_math, *vector_math;

static void open_scalar_math(void) {
    scalar_math = dlopen(LIBM_SO, RTLD_NOW | RTLD_LOCAL);
}

static void open_vector_math(void) {
    vector_math = dlopen(LIBMVEC_SO, RTLD_NOW | RTLD_LOCAL);
}

void *helpers_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        if (strcmp(helpers[i].name, name) == 0) {
            return (void *)helpers[i].address;
        }
    }
    static pthread_once_t scalar_once = PTHREAD_ONCE_INIT, vector_once = PTHREAD_ONCE_INIT;
    bool is_vector = strncmp(name, "_ZGV", 4) == 0;
    (void)pthread_once(is_vector ? &vector_once : &scalar_once,
                       is_vector ? open_vector_math : open_scalar_math);
    void *library = is_vector ? vector_math : scalar_math;
    return library ? dlsym(library, name) : NULL;
}

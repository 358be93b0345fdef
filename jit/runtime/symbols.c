/* The table of names that compiled code links against. Nothing else in the process is visible to
 * it, so another library's symbols can never change a kernel. */
#include "jit/runtime/helpers/helpers.h"

#include "jit/runtime/containers/hash.h"
#include "jit/runtime/containers/sharing.h"
#include "jit/runtime/containers/table.h"
#include "jit/runtime/numerics/numerics.h"
#include "jit/runtime/numerics/pow_avx512.h"
#include "jit/runtime/text/text.h"
#include "jit/runtime/threads/blocks.h"
#include "jit/runtime/threads/cancel.h"
#include "jit/runtime/values/array.h"
#include "jit/runtime/values/string.h"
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

/* The kind of value that stands for a C type in the typed IR, where JIBE_OBJECT is any pointer. */
// clang-format off
#define KIND_OF(type)                                                                    \
    _Generic((__typeof__(type) *)0, void *: JIBE_NONE, int *: JIBE_I32, int64_t *: JIBE_I64, \
             uint64_t *: JIBE_U64, float *: JIBE_F32, double *: JIBE_F64, default: JIBE_OBJECT)
#define KINDS_OF(a, b, c, d, e, f, g, ...) \
    {KIND_OF(a), KIND_OF(b), KIND_OF(c), KIND_OF(d), KIND_OF(e), KIND_OF(f), KIND_OF(g)}

/* It does not compile unless the function has this very prototype. */
#define HELPER(result, function, ...)                                                    \
    {#function, (any_function)_Generic(&(function), __typeof__(result (*)(__VA_ARGS__)): (function)), \
     &(const helper_signature){KIND_OF(result),                                          \
                               KINDS_OF(__VA_ARGS__, void, void, void, void, void, void, void)}}
#define BOXED_HELPER(function) HELPER(jibe_error *, function, const jibe_value *)
#define TEXT_HELPER(name, ...) HELPER(void, jibe_rt_text_##name, __VA_ARGS__),

/* One that the typed IR never calls, but the code that a back end makes of it may. */
#define BACKEND_HELPER(function) {#function, (any_function)(function), NULL}
// clang-format on

static const struct helper {
    const char *name;
    any_function address;
    const helper_signature *signature;
} helpers[] = {
    HELPER(jibe_error *, jibe_rt_raise, const char *, int64_t, int64_t, int64_t),
    HELPER(jibe_error *, jibe_rt_raise_text, const char *, const char *, int64_t),
    HELPER(jibe_error *, jibe_rt_hold_error, jibe_error *, held_error *),
    HELPER(int64_t, jibe_rt_error_is, const jibe_buffer *, const char *),
    HELPER(int64_t, jibe_rt_error_name_byte, const jibe_buffer *, int64_t),
    HELPER(jibe_error *, jibe_rt_raise_again, const jibe_buffer *),
    HELPER(jibe_error *, jibe_rt_trace, jibe_error *, const char *),
    HELPER(jibe_error *, jibe_rt_observe_enter, run_state *, jibe_op *, const jibe_value *, size_t,
           const char *),
    HELPER(void, jibe_rt_observe_leave, run_state *),
    HELPER(uintptr_t, jibe_rt_stack_floor, void),
    HELPER(jibe_error *, jibe_rt_check_stack, uint64_t),
    HELPER(jibe_cancel *, jibe_rt_watched, void),
    HELPER(jibe_error *, jibe_rt_poll, jibe_cancel *),
    HELPER(double, jibe_rt_true_divide, int64_t, int64_t),
    BACKEND_HELPER(jibe_rt_pow_512),
    BACKEND_HELPER(jibe_rt_powf_512),
    HELPER(jibe_error *, jibe_rt_allocate, run_state *, buffer_slot *, int64_t, int64_t, int64_t,
           buffer_slot *, int64_t),
    HELPER(jibe_error *, jibe_rt_container_renew, run_state *, int64_t, int64_t, int64_t, int64_t,
           container **, container **),
    HELPER(jibe_error *, jibe_rt_container_reserve, run_state *, int64_t, container *, int64_t),
    HELPER(jibe_error *, jibe_rt_container_splice, run_state *, int64_t, container *, int64_t,
           int64_t, int64_t),
    HELPER(jibe_error *, jibe_rt_container_extend, run_state *, int64_t, container *,
           const container *, int64_t, int64_t, int64_t),
    HELPER(jibe_error *, jibe_rt_container_fill, run_state *, int64_t, container *, const void *,
           int64_t),
    HELPER(jibe_error *, jibe_rt_container_permute, run_state *, int64_t, container *,
           const int64_t *),
    HELPER(jibe_error *, jibe_rt_container_link, run_state *, int64_t, container *, int64_t),
    HELPER(jibe_error *, jibe_rt_container_link_all, run_state *, int64_t, container *,
           const container *, int64_t),
    HELPER(jibe_error *, jibe_rt_container_unlink, run_state *, int64_t, container *, int64_t),
    HELPER(jibe_error *, jibe_rt_container_unlink_all, run_state *, int64_t, container *),
    HELPER(jibe_error *, jibe_rt_container_move, run_state *, int64_t, container *, int64_t,
           int64_t),
    HELPER(jibe_error *, jibe_rt_container_expect, run_state *, int64_t, container *, int64_t),
    HELPER(jibe_error *, jibe_rt_container_purge, run_state *, int64_t, container *),
    HELPER(int64_t, jibe_rt_table_probe, const container *, int64_t, int64_t),
    HELPER(int64_t, jibe_rt_hash_integer, uint64_t, int64_t),
    HELPER(int64_t, jibe_rt_hash_number, double, double, int64_t),
    HELPER(void, jibe_rt_drop, run_state *, jibe_buffer *),
    HELPER(void, jibe_rt_retain, jibe_buffer *),
    HELPER(void, jibe_rt_keep, run_state *, buffer_slot *, jibe_buffer *),
    HELPER(jibe_error *, jibe_rt_hold_value, jibe_value *, jibe_buffer **),
    HELPER(jibe_error *, jibe_rt_return_array, buffer_slot *, jibe_array *, jibe_value *),
    HELPER(void, jibe_rt_release, run_state *, buffer_slot *, int64_t),
    HELPER(void, jibe_rt_copy, const jibe_array *, const jibe_array *),
    BOXED_HELPER(jibe_rt_copy_block),
    BOXED_HELPER(jibe_rt_sort),
    BOXED_HELPER(jibe_rt_argsort),
    BOXED_HELPER(jibe_rt_multiply_matrices),
    BOXED_HELPER(jibe_rt_solve),
    BOXED_HELPER(jibe_rt_determinant),
    BOXED_HELPER(jibe_rt_cholesky),
    BOXED_HELPER(jibe_rt_qr),
    BOXED_HELPER(jibe_rt_svd),
    BOXED_HELPER(jibe_rt_eig),
    BOXED_HELPER(jibe_rt_eigh),
    BOXED_HELPER(jibe_rt_least_squares),
    BOXED_HELPER(jibe_rt_fourier_transform),
    HELPER(int64_t, jibe_rt_thread_number, void),
    HELPER(int64_t, jibe_rt_thread_count, void),
    HELPER(int64_t, jibe_rt_set_thread_count, int64_t),
    HELPER(void, jibe_rt_random_seed, void *, int64_t, uint64_t),
    HELPER(void, jibe_rt_random_seed_from_key, void *, const void *, int64_t),
    HELPER(void, jibe_rt_random_forget, void *, int64_t),
    BOXED_HELPER(jibe_rt_seed_twister),
    BOXED_HELPER(jibe_rt_save_twister),
    BOXED_HELPER(jibe_rt_restore_twister),
    HELPER(float, jibe_rt_random_single_normal, void *),
    HELPER(double, jibe_rt_random_uniform, void *, int64_t),
    HELPER(double, jibe_rt_random_normal, void *, int64_t),
    HELPER(double, jibe_rt_random_exponential, void *, int64_t),
    HELPER(uint64_t, jibe_rt_random_integer, void *, int64_t, uint64_t),
    HELPER(uint64_t, jibe_rt_random_narrow, void *, int64_t, uint64_t, int64_t),
    HELPER(uint64_t, jibe_rt_random_position, void *, int64_t, uint64_t),
    HELPER(uint64_t, jibe_rt_random_python_bits, int64_t),
    HELPER(double, jibe_rt_libm_acos, double),
    HELPER(double, jibe_rt_libm_cos, double),
    HELPER(double, jibe_rt_libm_exp, double),
    HELPER(double, jibe_rt_libm_expm1, double),
    HELPER(double, jibe_rt_libm_log, double),
    HELPER(double, jibe_rt_libm_log1p, double),
    HELPER(double, jibe_rt_libm_pow, double, double),
    BOXED_HELPER(jibe_rt_fill_exponential),
    BOXED_HELPER(jibe_rt_fill_integers),
    BOXED_HELPER(jibe_rt_fill_uniform),
    BOXED_HELPER(jibe_rt_fill_normal),
    HELPER(jibe_error *, jibe_rt_run_blocks, pool_task, const int64_t *, int64_t, double, int64_t,
           int64_t *, int64_t),
    HELPER(jibe_error *, jibe_rt_open_string, const jibe_value *, int64_t, string_units *),
    HELPER(void, jibe_rt_container_describe, container *, const stored_type *),
    HELPER(void, array_describe, jibe_array *),
    HELPER(jibe_error *, jibe_array_retain, const jibe_array *, jibe_array **),
    HELPER(jibe_error *, jibe_value_copy, const jibe_value *, jibe_value *),
    HELPER(void, jibe_value_release, jibe_value *),
    HELPER(void *, memset, void *, int, size_t),
    BACKEND_HELPER(memcpy),
    BACKEND_HELPER(memmove),
    HELPER(jibe_error *, jibe_rt_text_begin, run_state *, buffer_slot *, int64_t, int64_t, int64_t,
           buffer_slot *, int64_t),
    HELPER(jibe_error *, jibe_rt_text_print, run_state *, const string_view *, int64_t),
    TEXT_HELPERS(TEXT_HELPER)};

static void *scalar_math, *vector_math;

static void open_scalar_math(void) {
    scalar_math = dlopen(LIBM_SO, RTLD_NOW | RTLD_LOCAL);
}

static void open_vector_math(void) {
    vector_math = dlopen(LIBMVEC_SO, RTLD_NOW | RTLD_LOCAL);
}

static const struct helper *helper_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        if (strcmp(helpers[i].name, name) == 0) {
            return &helpers[i];
        }
    }
    return NULL;
}

const helper_signature *helpers_signature(const char *name) {
    const struct helper *found = helper_named(name);
    return found ? found->signature : NULL;
}

void *helpers_find(const char *name) {
    const struct helper *found = helper_named(name);
    if (found) {
        return (void *)found->address;
    }
    static pthread_once_t scalar_once = PTHREAD_ONCE_INIT, vector_once = PTHREAD_ONCE_INIT;
    bool is_vector = strncmp(name, "_ZGV", 4) == 0;
    (void)pthread_once(is_vector ? &vector_once : &scalar_once,
                       is_vector ? open_vector_math : open_scalar_math);
    void *library = is_vector ? vector_math : scalar_math;
    return library ? dlsym(library, name) : NULL;
}

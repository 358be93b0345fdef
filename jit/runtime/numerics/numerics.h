/* The C behind the standard operators for linear algebra, Fourier transforms and random numbers.
 *
 * Functions that take `args` are called through `p.runtime`, and the others through `p.call`. All
 * trust the operators in src/ops to have checked types and shapes. */
#ifndef JIT_RUNTIME_NUMERICS_NUMERICS_H
#define JIT_RUNTIME_NUMERICS_NUMERICS_H

#include <jibe/value.h>

/* (product, left, right): matrices of one float or complex type, none empty. The product is in C
 * order with under 2^31 columns, and the factors may have any strides. */
jibe_error *jibe_rt_multiply_matrices(const jibe_value *args);

/* Each of these takes stacks of matrices. `a` and `b` are scratch copies in double precision with
 * each matrix in Fortran order. Results are in C order, in either precision; None skips one. */
jibe_error *jibe_rt_solve(const jibe_value *args);         /* (a, b, x) */
jibe_error *jibe_rt_determinant(const jibe_value *args);   /* (a, sign, logarithm) */
jibe_error *jibe_rt_cholesky(const jibe_value *args);      /* (a, factor, is_upper) */
jibe_error *jibe_rt_qr(const jibe_value *args);            /* (a, q, r) */
jibe_error *jibe_rt_svd(const jibe_value *args);           /* (a, u, s, vh) */
jibe_error *jibe_rt_eig(const jibe_value *args);           /* (a, values, vectors) */
jibe_error *jibe_rt_eigh(const jibe_value *args);          /* (a, values, vectors, is_upper) */
jibe_error *jibe_rt_least_squares(const jibe_value *args); /* (a, b, rcond, s, rank), in `b` */

/* (input, output, is_forward, scale): arrays of three axes, as fft/provider.h describes them. */
jibe_error *jibe_rt_fourier_transform(const jibe_value *args);

/* `engine` is one of random_engines.h. `given` is its state at any alignment, or NULL for the
 * calling thread's twisters. A key is one or more uint32s. */
void jibe_rt_random_seed(void *given, int64_t engine, uint64_t seed); /* not for twisters */
void jibe_rt_random_seed_from_key(void *given, const void *key, int64_t length); /* PCG64 */
void jibe_rt_random_forget(void *given, int64_t engine);  /* the system seeds it; not for SFC64 */
jibe_error *jibe_rt_seed_twister(const jibe_value *args); /* (given, engine, a uint64 or a key) */

/* Between the thread's twister for `np.random` and (a bare_twister, a spare_normal). */
jibe_error *jibe_rt_save_twister(const jibe_value *args);
jibe_error *jibe_rt_restore_twister(const jibe_value *args);

double jibe_rt_random_uniform(void *given, int64_t engine);
double jibe_rt_random_normal(void *given, int64_t engine);
float jibe_rt_random_single_normal(void *given); /* PCG64 */
double jibe_rt_random_exponential(void *given, int64_t engine);

/* From 0 to `most`: as for a type of 32 or 64 bits, for one of `width` bits, and for a shuffle. */
uint64_t jibe_rt_random_integer(void *given, int64_t engine, uint64_t most);
uint64_t jibe_rt_random_narrow(void *given, int64_t engine, uint64_t most, int64_t width);
uint64_t jibe_rt_random_position(void *given, int64_t engine, uint64_t most);
uint64_t jibe_rt_random_python_bits(int64_t count); /* from 1 to 64 */

/* These fill a new array, and take (given, engine, out). Integers then take (least, span). */
jibe_error *jibe_rt_fill_integers(const jibe_value *args);
jibe_error *jibe_rt_fill_uniform(const jibe_value *args);
jibe_error *jibe_rt_fill_normal(const jibe_value *args);
jibe_error *jibe_rt_fill_exponential(const jibe_value *args);

double jibe_rt_libm_acos(double number);
double jibe_rt_libm_cos(double number);
double jibe_rt_libm_exp(double number);
double jibe_rt_libm_expm1(double number);
double jibe_rt_libm_log(double number);
double jibe_rt_libm_log1p(double number);
double jibe_rt_libm_pow(double base, double exponent);

#endif

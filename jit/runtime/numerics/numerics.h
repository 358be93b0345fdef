/* The C behind the standard operators for linear algebra and random numbers.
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

/* The `given` generator is four uint64s at any alignment. NULL, or None, means the calling
 * thread's. */
void jibe_rt_random_seed(void *given, uint64_t seed);
void jibe_rt_random_forget(void); /* the thread's next draw seeds it from the system */
uint64_t jibe_rt_random_integer(void *given, uint64_t most);
double jibe_rt_random_uniform(void *given);
double jibe_rt_random_normal(void *given);

/* These fill a new array with what as many of the calls above would give. */
jibe_error *jibe_rt_fill_integers(const jibe_value *args); /* (generator, out, least, span) */
jibe_error *jibe_rt_fill_uniform(const jibe_value *args);  /* (generator, out) */
jibe_error *jibe_rt_fill_normal(const jibe_value *args);   /* (generator, out) */

#endif

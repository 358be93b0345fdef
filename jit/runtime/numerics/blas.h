/* OpenBLAS and LAPACKE, opened when a kernel first needs them and kept for good. */
#ifndef JIT_RUNTIME_NUMERICS_BLAS_H
#define JIT_RUNTIME_NUMERICS_BLAS_H

#include <jibe/error.h>

#include <cblas.h>
#include <lapacke.h>
#include <stdbool.h>

_Static_assert(sizeof(lapack_int) == sizeof(int), "the libraries have 32-bit integers");

/* clang-format off */
#define BLAS_ROUTINES(X)                \
    X(sgemm) X(dgemm) X(cgemm) X(zgemm) \
    X(sgemv) X(dgemv) X(cgemv) X(zgemv) \
    X(ssyrk) X(dsyrk) X(cdotu_sub) X(zdotu_sub)

#define LAPACK_ROUTINES(X)                  \
    X(dgetrf) X(zgetrf) X(dgetrs) X(zgetrs) \
    X(dpotrf) X(zpotrf) X(dgeqrf) X(zgeqrf) \
    X(dorgqr) X(zungqr) X(dgesdd) X(zgesdd) \
    X(dsyevd) X(zheevd) X(dgelsd) X(zgelsd) \
    X(dgeev) X(zgeev)
/* clang-format on */

typedef struct blas_routines {
#define BLAS_FIELD(name) __typeof__(cblas_##name) *(name);
    BLAS_ROUTINES(BLAS_FIELD)
#undef BLAS_FIELD
} blas_routines;

/* LAPACKE's `_work` forms, which neither allocate nor print. */
typedef struct lapack_routines {
#define LAPACK_FIELD(name) __typeof__(LAPACKE_##name##_work) *(name);
    LAPACK_ROUTINES(LAPACK_FIELD)
#undef LAPACK_FIELD
} lapack_routines;

/* Each is filled in once its library is open. Call them only through blas_call. */
extern blas_routines blas;
extern lapack_routines lapack;

typedef enum blas_library { BLAS_ALONE, BLAS_AND_LAPACK } blas_library;

jibe_error *blas_open(blas_library needed);

/* LAPACKE calls whichever LAPACK the process already has, which may be MKL's. */
bool lapack_uses_openblas(void);

/* How many threads OpenBLAS will use once it is loaded. */
int blas_expected_threads(void);

#endif

/* Solvers and factorisations through LAPACK. As in NumPy, they work in double precision.
 *
 * A routine with a workspace is called twice: with a length of QUERY it reports what it needs. */
#include "jit/runtime/numerics/blas_call.h"
#include "jit/runtime/numerics/matrix_stack.h"
#include "jit/runtime/numerics/numerics.h"
#include "jit/runtime/numerics/small_lu.h"
#include "jit/support/error.h"

#include <complex.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { QUERY = -1 };

/* Calls the real or the complex routine, where the two take the same arguments. */
#define CALL(job, for_real, for_complex, ...)                              \
    ((job)->is_complex ? lapack.for_complex(LAPACK_COL_MAJOR, __VA_ARGS__) \
                       : lapack.for_real(LAPACK_COL_MAJOR, __VA_ARGS__))

typedef struct workspace {
    void *elements;
    double *reals; /* for complex routines alone */
    int *integers;
    int element_count, real_count, integer_count;
    double complex wanted_elements;
    double wanted_reals;
    int wanted_integers;
} workspace;

static void workspace_query(workspace *work) {
    *work = (workspace){.element_count = QUERY, .real_count = QUERY, .integer_count = QUERY};
    work->elements = &work->wanted_elements;
    work->reals = &work->wanted_reals;
    work->integers = &work->wanted_integers;
}

static jibe_error *workspace_allocate(matrix_job *job, workspace *work) {
    work->elements =
        job_scratch(job, (int64_t)creal(work->wanted_elements), job_element_bytes(job));
    work->reals = job_scratch(job, (int64_t)work->wanted_reals, sizeof(double));
    work->integers = job_scratch(job, work->wanted_integers, sizeof(int));
    TRY(job_scratch_error(job));
    work->element_count = (int)creal(work->wanted_elements);
    work->real_count = (int)work->wanted_reals;
    work->integer_count = work->wanted_integers;
    return NULL;
}

static jibe_error *fail_if(bool failed, const char *cause) {
    return failed ? jibe_error_new(JIBE_ERROR_LINALG, "%s", cause) : NULL;
}

static const jibe_array *argument(const matrix_job *job, int position) {
    return job->args[position].kind == JIBE_ARRAY ? job->args[position].as.array : NULL;
}

static int column_count(const jibe_array *stack) {
    return (int)stack->shape[stack->rank - 1];
}

static int at_least_one(int size) {
    return size ? size : 1;
}

static bool is_small(const matrix_job *job) {
    return job->rows <= SMALL_LU_MOST_ROWS;
}

typedef struct lu_factors {
    bool is_singular;
    int *pivots;
    int few_pivots[SMALL_LU_MOST_ROWS];
} lu_factors;

static jibe_error *factor_lu(matrix_job *job, lu_factors *factors) {
    int size = job->rows;
    factors->pivots = factors->few_pivots;
    if (is_small(job)) {
        factors->is_singular = size && (job->is_complex ? small_factor_complex : small_factor_real)(
                                           job->matrix, size, factors->pivots);
        return NULL;
    }
    factors->pivots = job_scratch(job, size, sizeof(int));
    TRY(job_scratch_error(job));
    factors->is_singular =
        CALL(job, dgetrf, zgetrf, size, size, job->matrix, size, factors->pivots) != 0;
    return NULL;
}

static jibe_error *solve(matrix_job *job) {
    lu_factors factors;
    TRY(factor_lu(job, &factors));
    TRY(fail_if(factors.is_singular, "Singular matrix"));
    void *sides = job_operand(job, argument(job, 1));
    int size = job->rows, count = column_count(argument(job, 1));
    if (is_small(job)) {
        (job->is_complex ? small_solve_complex : small_solve_real)(job->matrix, size,
                                                                   factors.pivots, sides, count);
    } else {
        CALL(job, dgetrs, zgetrs, 'N', size, count, job->matrix, size, factors.pivots, sides, size);
    }
    job_store_matrix(job, argument(job, 2), sides, job->leading, WHOLE_MATRIX);
    return NULL;
}

static jibe_error *determinant(matrix_job *job) {
    lu_factors factors;
    TRY(factor_lu(job, &factors));
    bool is_singular = factors.is_singular;
    double complex sign = is_singular ? 0 : 1;
    double logarithm = is_singular ? -INFINITY : 0;
    for (int64_t i = 0; i < job->rows && !is_singular; i++) {
        int64_t diagonal = i * job->rows + i;
        if (job->is_complex) {
            double complex pivot = ((double complex *)job->matrix)[diagonal];
            double size = cabs(pivot);
            sign *= pivot / size;
            logarithm += log(size);
        } else {
            double pivot = ((double *)job->matrix)[diagonal];
            sign = pivot < 0 ? -sign : sign;
            logarithm += log(fabs(pivot));
        }
        sign = factors.pivots[i] == i + 1 ? sign : -sign;
    }
    job_store_numbers(job, argument(job, 1), (double[]){creal(sign), cimag(sign)},
                      job->is_complex ? 2 : 1);
    job_store_numbers(job, argument(job, 2), &logarithm, 1);
    return NULL;
}

static jibe_error *cholesky(matrix_job *job) {
    bool is_upper = job->args[2].as.b;
    int info =
        CALL(job, dpotrf, zpotrf, is_upper ? 'U' : 'L', job->rows, job->matrix, job->leading);
    TRY(fail_if(info != 0, "Matrix is not positive definite"));
    job_store_matrix(job, argument(job, 1), job->matrix, job->leading,
                     is_upper ? UPPER_TRIANGLE : LOWER_TRIANGLE);
    return NULL;
}

/* Multiplies out the reflections that the job's matrix holds. */
static jibe_error *store_q(matrix_job *job, const jibe_array *result, void *scales) {
    int columns = column_count(result);
    void *basis = job->matrix;
    if (columns > job->columns) {
        basis = job_scratch(job, (int64_t)job->rows * columns, job_element_bytes(job));
        TRY(job_scratch_error(job));
        memcpy(basis, job->matrix, (size_t)job->rows * job->columns * job_element_bytes(job));
    }
    workspace work;
    workspace_query(&work);
#define EXPAND                                                                               \
    CALL(job, dorgqr, zungqr, job->rows, columns, job->shorter, basis, job->leading, scales, \
         work.elements, work.element_count)
    EXPAND;
    TRY(workspace_allocate(job, &work));
    EXPAND;
    job_store_matrix(job, result, basis, job->leading, WHOLE_MATRIX);
    return NULL;
}

static jibe_error *qr(matrix_job *job) {
    void *scales = job_scratch(job, job->shorter, job_element_bytes(job));
    workspace work;
    workspace_query(&work);
#define REFLECT                                                                           \
    CALL(job, dgeqrf, zgeqrf, job->rows, job->columns, job->matrix, job->leading, scales, \
         work.elements, work.element_count)
    if (job->shorter) {
        REFLECT;
        /* For a very wide matrix the answer overflows, so it may be under the least that works. */
        work.wanted_elements = fmax(creal(work.wanted_elements), job->columns);
        TRY(workspace_allocate(job, &work));
        REFLECT;
    }
    job_store_matrix(job, argument(job, 2), job->matrix, job->leading, UPPER_TRIANGLE);
    return argument(job, 1) ? store_q(job, argument(job, 1), scales) : NULL;
}

typedef struct singular_parts {
    char extent; /* 'N' for no vectors, 'S' for the shorter side's worth, 'A' for all */
    double *values;
    void *left, *right;
    int right_rows;
} singular_parts;

static int call_svd(const matrix_job *job, const singular_parts *parts, const workspace *work) {
#define SVD_ARGUMENTS                                                                            \
    LAPACK_COL_MAJOR, parts->extent, job->rows, job->columns, job->matrix, job->leading,         \
        parts->values, parts->left, job->leading, parts->right, at_least_one(parts->right_rows), \
        work->elements, work->element_count
    return job->is_complex ? lapack.zgesdd(SVD_ARGUMENTS, work->reals, work->integers)
                           : lapack.dgesdd(SVD_ARGUMENTS, work->integers);
}

static void set_identity(const matrix_job *job, double *square, int size) {
    memset(square, 0, (size_t)size * size * job_element_bytes(job));
    for (int64_t i = 0; i < size; i++) {
        square[(i * size + i) << job->is_complex] = 1;
    }
}

static jibe_error *svd(matrix_job *job) {
    TRY(fail_if(!job_is_finite(job, WHOLE_MATRIX),
                "SVD did not converge: the matrix holds NaN or infinity"));
    const jibe_array *left = argument(job, 1), *right = argument(job, 3);
    int left_columns = left ? column_count(left) : 0;
    singular_parts parts = {.extent = 'N'};
    if (right) {
        parts.right_rows = (int)right->shape[right->rank - 2];
        parts.extent = left_columns == parts.right_rows ? 'S' : 'A';
    }
    parts.values = job_scratch(job, job->shorter, sizeof(double));
    parts.left = job_scratch(job, (int64_t)job->rows * left_columns, job_element_bytes(job));
    parts.right =
        job_scratch(job, (int64_t)parts.right_rows * job->columns, job_element_bytes(job));
    workspace work;
    workspace_query(&work);
    call_svd(job, &parts, &work);
    /* The query leaves out these two, whose sizes the routine's manual gives. */
    double shorter = job->shorter, longer = (double)job->rows + job->columns - shorter;
    work.wanted_integers = 8 * job->shorter;
    if (job->is_complex) {
        work.wanted_reals =
            shorter * (right ? fmax(5 * shorter + 7, 2 * (longer + shorter) + 1) : 7);
    }
    TRY(workspace_allocate(job, &work));
    if (job->shorter) {
        TRY(fail_if(call_svd(job, &parts, &work) != 0, "SVD did not converge"));
    } else {
        set_identity(job, parts.left, left_columns);
        set_identity(job, parts.right, parts.right_rows);
    }
    job_store_numbers(job, argument(job, 2), parts.values, job->shorter);
    if (left && right) {
        job_store_matrix(job, left, parts.left, job->leading, WHOLE_MATRIX);
        job_store_matrix(job, right, parts.right, parts.right_rows, WHOLE_MATRIX);
    }
    return NULL;
}

static int call_eigh(const matrix_job *job, double *values, const workspace *work) {
#define EIGH_ARGUMENTS                                                                        \
    LAPACK_COL_MAJOR, argument(job, 2) ? 'V' : 'N', job->args[3].as.b ? 'U' : 'L', job->rows, \
        job->matrix, job->leading, values, work->elements, work->element_count
    return job->is_complex ? lapack.zheevd(EIGH_ARGUMENTS, work->reals, work->real_count,
                                           work->integers, work->integer_count)
                           : lapack.dsyevd(EIGH_ARGUMENTS, work->integers, work->integer_count);
}

static jibe_error *eigh(matrix_job *job) {
    TRY(fail_if(!job_is_finite(job, job->args[3].as.b ? UPPER_TRIANGLE : LOWER_TRIANGLE),
                "Eigenvalues did not converge: the matrix holds NaN or infinity"));
    double *values = job_scratch(job, job->rows, sizeof(double));
    workspace work;
    workspace_query(&work);
    call_eigh(job, values, &work);
    TRY(workspace_allocate(job, &work));
    TRY(fail_if(call_eigh(job, values, &work) != 0, "Eigenvalues did not converge"));
    job_store_numbers(job, argument(job, 1), values, job->rows);
    if (argument(job, 2)) {
        job_store_matrix(job, argument(job, 2), job->matrix, job->leading, WHOLE_MATRIX);
    }
    return NULL;
}

/* The real routine puts the imaginary parts of the values after all the real parts. */
static int call_eig(const matrix_job *job, double *values, void *vectors, const workspace *work) {
#define EIG_INPUT \
    LAPACK_COL_MAJOR, 'N', argument(job, 2) ? 'V' : 'N', job->rows, job->matrix, job->leading
#define EIG_OUTPUT NULL, 1, vectors, job->leading, work->elements, work->element_count
    return job->is_complex ? lapack.zgeev(EIG_INPUT, (void *)values, EIG_OUTPUT, work->reals)
                           : lapack.dgeev(EIG_INPUT, values, values + job->rows, EIG_OUTPUT);
}

static jibe_error *eig(matrix_job *job) {
    TRY(fail_if(!job_is_finite(job, WHOLE_MATRIX), "Array must not contain infs or NaNs"));
    int64_t size = job->rows;
    double *values = job_scratch(job, 2 * size, sizeof(double));
    void *vectors = job_scratch(job, argument(job, 2) ? size * size : 0, job_element_bytes(job));
    TRY(job_scratch_error(job));
    workspace work;
    workspace_query(&work);
    call_eig(job, values, vectors, &work);
    work.wanted_reals = 2.0 * job->rows;
    TRY(workspace_allocate(job, &work));
    TRY(fail_if(call_eig(job, values, vectors, &work) != 0, "Eigenvalues did not converge"));
    for (int64_t i = 0; i < size && !job->is_complex; i++) {
        if (values[size + i] != 0) {
            return jibe_error_new(JIBE_ERROR_VALUE,
                                  "the result is complex, so the argument must be too: "
                                  "pass a.astype(np.complex128)");
        }
    }
    job_store_numbers(job, argument(job, 1), values, job->rows << job->is_complex);
    if (argument(job, 2)) {
        job_store_matrix(job, argument(job, 2), vectors, job->leading, WHOLE_MATRIX);
    }
    return NULL;
}

static int call_least_squares(const matrix_job *job, double *values, int *rank,
                              const workspace *work) {
    const jibe_array *sides = argument(job, 1);
#define LEAST_SQUARES_ARGUMENTS                                                                \
    LAPACK_COL_MAJOR, job->rows, job->columns, column_count(sides), job->matrix, job->leading, \
        sides->data, (int)sides->shape[0], values, job->args[2].as.f64, rank, work->elements,  \
        work->element_count
    return job->is_complex ? lapack.zgelsd(LEAST_SQUARES_ARGUMENTS, work->reals, work->integers)
                           : lapack.dgelsd(LEAST_SQUARES_ARGUMENTS, work->integers);
}

static jibe_error *least_squares(matrix_job *job) {
    /* The complex routine counts about 80 numbers of workspace for each, in 32 bits. */
    enum { MOST_COMPLEX_SIDES = 1 << 24 };
    if (job->is_complex && column_count(argument(job, 1)) > MOST_COMPLEX_SIDES) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "LAPACK's complex least squares is limited to %d right-hand sides",
                              MOST_COMPLEX_SIDES);
    }
    TRY(fail_if(!job_is_finite(job, WHOLE_MATRIX),
                "SVD did not converge in Linear Least Squares: the matrix holds NaN or infinity"));
    double *values = job_scratch(job, job->shorter, sizeof(double));
    int *rank = argument(job, 4)->data;
    workspace work;
    workspace_query(&work);
    call_least_squares(job, values, rank, &work);
    TRY(workspace_allocate(job, &work));
    TRY(fail_if(call_least_squares(job, values, rank, &work) != 0,
                "SVD did not converge in Linear Least Squares"));
    job_store_numbers(job, argument(job, 3), values, job->shorter);
    return NULL;
}

/* LAPACK works out the size of a workspace, up to about five times the matrix, in 32 bits. */
#define MOST_WITH_WORKSPACE (INT64_C(1) << 28)

static size_t stack_for_lu(const jibe_value *args) {
    enum { MOST_UNTHREADED_ROWS = 64 };
    int size = column_count(args[0].as.array);
    if (size <= SMALL_LU_MOST_ROWS) {
        return NEEDS_NO_LIBRARY;
    }
    return size <= MOST_UNTHREADED_ROWS ? BLAS_STACK_BYTES : THREADED_LU_STACK_BYTES;
}

#define DEFINE_HELPER(name, ...)                                           \
    jibe_error *jibe_rt_##name(const jibe_value *args) {                   \
        return for_each_matrix(args, (matrix_routine){name, __VA_ARGS__}); \
    }
DEFINE_HELPER(solve, 3, INT_MAX, stack_for_lu(args))
DEFINE_HELPER(determinant, 3, INT_MAX, stack_for_lu(args))
DEFINE_HELPER(cholesky, 3, INT_MAX, BLAS_STACK_BYTES)
DEFINE_HELPER(qr, 3, MOST_WITH_WORKSPACE, BLAS_STACK_BYTES)
DEFINE_HELPER(svd, 4, MOST_WITH_WORKSPACE, BLAS_STACK_BYTES)
DEFINE_HELPER(eig, 3, MOST_WITH_WORKSPACE, EIG_STACK_BYTES)
DEFINE_HELPER(eigh, 4, MOST_WITH_WORKSPACE, BLAS_STACK_BYTES)
DEFINE_HELPER(least_squares, 5, MOST_WITH_WORKSPACE, BLAS_STACK_BYTES)

/* Running a LAPACK routine over a stack of matrices: scratch memory in, results out. */
#ifndef JIT_RUNTIME_NUMERICS_MATRIX_STACK_H
#define JIT_RUNTIME_NUMERICS_MATRIX_STACK_H

#include <jibe/value.h>

enum { MOST_SCRATCH_BLOCKS = 8, NEEDS_NO_LIBRARY = 0 };

/* The work on one matrix of a stack. */
typedef struct matrix_job {
    const jibe_value *args;
    int64_t position; /* in the stack */
    void *matrix;     /* in Fortran order; free to overwrite */
    int rows, columns, shorter;
    int leading; /* `rows`, or 1 for none, as LAPACK asks */
    bool is_complex;
    int scratch_count;
    void *scratch[MOST_SCRATCH_BLOCKS];
    bool out_of_memory;
} matrix_job;

/* Which elements of a matrix count, the diagonal included. */
typedef enum matrix_part { WHOLE_MATRIX, LOWER_TRIANGLE, UPPER_TRIANGLE } matrix_part;

typedef struct matrix_routine {
    jibe_error *(*work)(matrix_job *job);
    int argument_count;
    int64_t most_elements; /* of a matrix among the arguments */
    size_t stack_bytes;    /* for blas_call, or NEEDS_NO_LIBRARY */
} matrix_routine;

/* Runs the routine for each matrix of `args[0]`, until one fails. */
jibe_error *for_each_matrix(const jibe_value *args, matrix_routine routine);

/* The job's matrix in another stack. */
void *job_operand(const matrix_job *job, const jibe_array *stack);

/* Room for `count` items, until this matrix is done. Check job_scratch_error before use. */
void *job_scratch(matrix_job *job, int64_t count, size_t item_bytes);
jibe_error *job_scratch_error(const matrix_job *job);

static inline size_t job_element_bytes(const matrix_job *job) {
    return (job->is_complex ? 2 : 1) * sizeof(double);
}

bool job_is_finite(const matrix_job *job, matrix_part part);

/* Writes a matrix in Fortran order to the job's place in `result`, with zeros outside `part`. */
void job_store_matrix(const matrix_job *job, const jibe_array *result, const void *matrix,
                      int leading, matrix_part part);

/* Writes `count` doubles to the job's place in `result`, where a complex element takes two. */
void job_store_numbers(const matrix_job *job, const jibe_array *result, const double *numbers,
                       int count);

#endif

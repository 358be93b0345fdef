#include "jit/runtime/numerics/matrix_stack.h"

#include "jit/runtime/numerics/blas_call.h"
#include "jit/runtime/values/kind.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* Transposing this many columns at a time keeps the lines being read in the cache. */
enum { STRIP_COLUMNS = 32 };

static int64_t matrix_size(const jibe_array *stack) {
    return stack->shape[stack->rank - 2] * stack->shape[stack->rank - 1];
}

static jibe_error *check_sizes(const jibe_value *args, int count, int64_t most_elements) {
    for (int i = 0; i < count; i++) {
        if (args[i].kind == JIBE_ARRAY && args[i].as.array->rank == args[0].as.array->rank &&
            matrix_size(args[i].as.array) > most_elements) {
            return jibe_error_new(JIBE_ERROR_VALUE,
                                  "this LAPACK routine is limited to matrices of %" PRId64
                                  " elements",
                                  most_elements);
        }
    }
    return NULL;
}

typedef struct stack_call {
    const jibe_value *args;
    jibe_error *(*work)(matrix_job *job);
} stack_call;

static jibe_error *run_jobs(void *context) {
    const stack_call *call = context;
    const jibe_array *stack = call->args[0].as.array;
    int64_t count = 1;
    for (int axis = 0; axis < stack->rank - 2; axis++) {
        count *= stack->shape[axis];
    }
    int rows = (int)stack->shape[stack->rank - 2], columns = (int)stack->shape[stack->rank - 1];
    matrix_job job = {.args = call->args,
                      .rows = rows,
                      .columns = columns,
                      .shorter = rows < columns ? rows : columns,
                      .leading = rows ? rows : 1,
                      .is_complex = stack->dtype == JIBE_C128};
    jibe_error *error = NULL;
    for (; job.position < count && !error; job.position++) {
        job.matrix = job_operand(&job, stack);
        error = call->work(&job);
        while (job.scratch_count) {
            memory_free(job.scratch[--job.scratch_count]);
        }
    }
    return error;
}

jibe_error *for_each_matrix(const jibe_value *args, matrix_routine routine) {
    TRY(check_sizes(args, routine.argument_count, routine.most_elements));
    stack_call call = {args, routine.work};
    return routine.stack_bytes == NEEDS_NO_LIBRARY
               ? run_jobs(&call)
               : blas_call(BLAS_AND_LAPACK, routine.stack_bytes, run_jobs, &call);
}

void *job_operand(const matrix_job *job, const jibe_array *stack) {
    return (char *)stack->data + job->position * matrix_size(stack) * dtype_bytes(stack->dtype);
}

void *job_scratch(matrix_job *job, int64_t count, size_t item_bytes) {
    void *block =
        count >= 0 && count < INT_MAX ? memory_allocate((size_t)(count + 1) * item_bytes) : NULL;
    job->scratch[job->scratch_count++] = block;
    job->out_of_memory |= !block;
    return block;
}

jibe_error *job_scratch_error(const matrix_job *job) {
    return job->out_of_memory ? error_out_of_memory() : NULL;
}

static bool is_within(matrix_part part, int64_t row, int64_t column) {
    return part == WHOLE_MATRIX || (part == LOWER_TRIANGLE ? row >= column : row <= column);
}

bool job_is_finite(const matrix_job *job, matrix_part part) {
    const double *number = job->matrix;
    bool finite = true;
    for (int64_t j = 0; j < job->columns; j++) {
        for (int64_t i = 0; i < (int64_t)job->rows << job->is_complex; i++, number++) {
            finite &= isfinite(*number) || !is_within(part, i >> job->is_complex, j);
        }
    }
    return finite;
}

static void put_number(jibe_dtype dtype, void *data, int64_t index, double number) {
    if (dtype == JIBE_F32 || dtype == JIBE_C64) {
        ((float *)data)[index] = (float)number;
    } else {
        ((double *)data)[index] = number;
    }
}

/* Inlined for each element type, so that its loops test nothing. */
static inline __attribute__((always_inline)) void store_as(jibe_dtype dtype, void *data,
                                                           int64_t rows, int64_t columns,
                                                           const double *numbers, int leading,
                                                           matrix_part part) {
    int64_t parts = dtype == JIBE_C64 || dtype == JIBE_C128 ? 2 : 1;
    for (int64_t strip = 0; strip < columns; strip += STRIP_COLUMNS) {
        int64_t strip_end = strip + STRIP_COLUMNS < columns ? strip + STRIP_COLUMNS : columns;
        for (int64_t i = 0; i < rows; i++) {
            int64_t first = part == UPPER_TRIANGLE && i > strip ? i : strip;
            int64_t end = part == LOWER_TRIANGLE && i < strip_end ? i + 1 : strip_end;
            for (int64_t j = first; j < end; j++) {
                for (int64_t k = 0; k < parts; k++) {
                    put_number(dtype, data, (i * columns + j) * parts + k,
                               numbers[(j * leading + i) * parts + k]);
                }
            }
        }
    }
}

void job_store_matrix(const matrix_job *job, const jibe_array *result, const void *matrix,
                      int leading, matrix_part part) {
    void *data = job_operand(job, result);
    int64_t rows = result->shape[result->rank - 2], columns = result->shape[result->rank - 1];
    if (part != WHOLE_MATRIX) {
        memset(data, 0, (size_t)(rows * columns * dtype_bytes(result->dtype)));
    }
    switch (result->dtype) {
    case JIBE_F32: store_as(JIBE_F32, data, rows, columns, matrix, leading, part); break;
    case JIBE_F64: store_as(JIBE_F64, data, rows, columns, matrix, leading, part); break;
    case JIBE_C64: store_as(JIBE_C64, data, rows, columns, matrix, leading, part); break;
    default: store_as(JIBE_C128, data, rows, columns, matrix, leading, part);
    }
}

void job_store_numbers(const matrix_job *job, const jibe_array *result, const double *numbers,
                       int count) {
    for (int i = 0; i < count; i++) {
        put_number(result->dtype, result->data, job->position * count + i, numbers[i]);
    }
}

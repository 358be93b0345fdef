/* Matrix products through BLAS. An operand whose strides BLAS cannot describe is copied a tile at a
 * time, so scratch memory is bounded, and tiles also keep sizes within BLAS's 32-bit integers. */
#include "jit/runtime/helpers/helpers.h"
#include "jit/runtime/numerics/blas_call.h"
#include "jit/runtime/numerics/numerics.h"
#include "jit/runtime/values/kind.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { COPIED_TILE = 512, DIRECT_TILE = 1 << 30, MIRROR_TILE = 32 };

/* A matrix as BLAS takes it. */
typedef struct operand {
    void *data;
    int rows, columns;
    int leading; /* elements from one row to the next, or if transposed from column to column */
    enum CBLAS_TRANSPOSE order;
} operand;

static int64_t least(int64_t left, int64_t right) {
    return left < right ? left : right;
}

/* The leading dimension if elements are adjacent along `inner`, and otherwise 0. */
static int leading_along(const jibe_array *matrix, int inner) {
    int64_t bytes = dtype_bytes(matrix->dtype), length = matrix->shape[inner];
    int64_t step = matrix->shape[!inner] == 1 ? length * bytes : matrix->strides[!inner];
    bool fits = (length == 1 || matrix->strides[inner] == bytes) && step % bytes == 0 &&
                step >= length * bytes && step / bytes <= INT_MAX;
    return fits ? (int)(step / bytes) : 0;
}

static bool describe(const jibe_array *matrix, operand *described) {
    int by_rows = leading_along(matrix, 1);
    *described = (operand){matrix->data, (int)matrix->shape[0], (int)matrix->shape[1],
                           by_rows ? by_rows : leading_along(matrix, 0),
                           by_rows ? CblasNoTrans : CblasTrans};
    size_t alignment = (size_t)least(dtype_bytes(matrix->dtype), sizeof(double));
    return described->leading && (uintptr_t)matrix->data % alignment == 0;
}

static operand transposed(operand matrix) {
    return (operand){matrix.data, matrix.columns, matrix.rows, matrix.leading,
                     matrix.order == CblasTrans ? CblasNoTrans : CblasTrans};
}

static int step_down(operand column) {
    return column.order == CblasTrans ? 1 : column.leading;
}

/* Calls the routine for the element type. ARGUMENTS(alpha, beta) gives its argument list. */
#define CALL_BY_TYPE(dtype, routine, ARGUMENTS, adds)                                  \
    switch (dtype) {                                                                   \
    case JIBE_F32: blas.s##routine(ARGUMENTS(1, adds)); break;                         \
    case JIBE_F64: blas.d##routine(ARGUMENTS(1, adds)); break;                         \
    case JIBE_C64: blas.c##routine(ARGUMENTS((float[2]){1}, (float[2]){adds})); break; \
    default: blas.z##routine(ARGUMENTS((double[2]){1}, (double[2]){adds})); break;     \
    }

static void multiply_vector(jibe_dtype dtype, operand product, operand matrix, operand vector,
                            bool adds) {
    operand stored = matrix.order == CblasTrans ? transposed(matrix) : matrix;
#define GEMV(alpha, beta)                                                                         \
    CblasRowMajor, matrix.order, stored.rows, stored.columns, alpha, matrix.data, matrix.leading, \
        vector.data, step_down(vector), beta, product.data, step_down(product)
    CALL_BY_TYPE(dtype, gemv, GEMV, adds)
}

static void multiply_general(jibe_dtype dtype, operand product, operand left, operand right,
                             bool adds) {
#define GEMM(alpha, beta)                                                                  \
    CblasRowMajor, left.order, right.order, left.rows, right.columns, left.columns, alpha, \
        left.data, left.leading, right.data, right.leading, beta, product.data, product.leading
    CALL_BY_TYPE(dtype, gemm, GEMM, adds)
}

static inline void mirror_upper_triangle(operand square, size_t bytes) {
    char *data = square.data;
    size_t size = (size_t)square.rows, leading = (size_t)square.leading;
    for (size_t first = 0; first < size; first += MIRROR_TILE) {
        for (size_t i = first; i < size; i++) {
            for (size_t j = first; j < first + MIRROR_TILE && j < i; j++) {
                memcpy(data + (i * leading + j) * bytes, data + (j * leading + i) * bytes, bytes);
            }
        }
    }
}

/* `a @ a.T` takes half the work, and comes out exactly symmetric. */
static void multiply_by_transpose(jibe_dtype dtype, operand product, operand left) {
#define SYRK                                                                                       \
    CblasRowMajor, CblasUpper, left.order, left.rows, left.columns, 1, left.data, left.leading, 0, \
        product.data, product.leading
    if (dtype == JIBE_F32) {
        blas.ssyrk(SYRK);
        mirror_upper_triangle(product, sizeof(float));
    } else {
        blas.dsyrk(SYRK);
        mirror_upper_triangle(product, sizeof(double));
    }
}

static void multiply(jibe_dtype dtype, operand product, operand left, operand right, bool adds) {
    if (left.rows == 1 && right.columns == 1 && !adds && kind_letter(dtype) == 'c') {
        (dtype == JIBE_C64 ? blas.cdotu_sub
                           : blas.zdotu_sub)(left.columns, left.data, step_down(transposed(left)),
                                             right.data, step_down(right), product.data);
    } else if (right.columns == 1) {
        multiply_vector(dtype, product, left, right, adds);
    } else if (left.rows == 1) {
        multiply_vector(dtype, transposed(product), transposed(right), transposed(left), adds);
    } else if (left.data == right.data && left.order != right.order && !adds &&
               left.leading == right.leading && left.rows == right.columns &&
               kind_letter(dtype) == 'f') {
        multiply_by_transpose(dtype, product, left);
    } else {
        multiply_general(dtype, product, left, right, adds);
    }
}

/* The part of a matrix that starts at `row` and `column`, copied to `scratch` if it must be. */
static operand take_tile(const jibe_array *whole, int64_t row, int64_t column, int64_t size,
                         void *scratch) {
    jibe_array tile = *whole;
    tile.data = (char *)whole->data + row * whole->strides[0] + column * whole->strides[1];
    tile.shape[0] = least(size, whole->shape[0] - row);
    tile.shape[1] = least(size, whole->shape[1] - column);
    operand described;
    if (describe(&tile, &described)) {
        return described;
    }
    jibe_array copy = tile;
    int inner = llabs(tile.strides[1]) <= llabs(tile.strides[0]);
    copy.data = scratch;
    copy.strides[inner] = dtype_bytes(tile.dtype);
    copy.strides[!inner] = copy.strides[inner] * tile.shape[inner];
    jibe_rt_copy(&copy, &tile);
    describe(&copy, &described);
    return described;
}

static size_t scratch_bytes(const jibe_array *matrix) {
    operand described;
    return describe(matrix, &described)
               ? 0
               : (size_t)(least(matrix->shape[0], COPIED_TILE) *
                          least(matrix->shape[1], COPIED_TILE) * dtype_bytes(matrix->dtype));
}

static jibe_error *multiply_by_tiles(void *arguments) {
    const jibe_value *args = arguments;
    const jibe_array *product = args[0].as.array, *left = args[1].as.array;
    const jibe_array *right = args[2].as.array;
    size_t left_bytes = scratch_bytes(left), bytes = left_bytes + scratch_bytes(right);
    char *scratch = bytes ? memory_allocate(bytes) : NULL;
    if (bytes && !scratch) {
        return error_out_of_memory();
    }
    int64_t size = bytes ? COPIED_TILE : DIRECT_TILE;
    for (int64_t i = 0; i < left->shape[0]; i += size) {
        for (int64_t k = 0; k < left->shape[1]; k += size) {
            operand left_tile = take_tile(left, i, k, size, scratch);
            for (int64_t j = 0; j < right->shape[1]; j += size) {
                multiply(product->dtype, take_tile(product, i, j, size, NULL), left_tile,
                         take_tile(right, k, j, size, bytes ? scratch + left_bytes : NULL), k > 0);
            }
        }
    }
    memory_free(scratch);
    return NULL;
}

jibe_error *jibe_rt_multiply_matrices(const jibe_value *args) {
    return blas_call(BLAS_ALONE, BLAS_STACK_BYTES, multiply_by_tiles, (void *)args);
}

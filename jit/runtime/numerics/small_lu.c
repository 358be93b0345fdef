#include "jit/runtime/numerics/small_lu.h"

#include <complex.h>
#include <math.h>
#include <stddef.h>

static double complex_size(double complex number) {
    return fabs(creal(number)) + fabs(cimag(number));
}

/* A NaN wins and stays, so that it spreads and is not taken for a column of zeros. */
static bool is_better(double size, double best) {
    return size > best || isnan(size);
}

#define SWAP(left, right)               \
    do {                                \
        __typeof__(left) kept = (left); \
        (left) = (right);               \
        (right) = kept;                 \
    } while (0)

/* NOLINTBEGIN(bugprone-macro-parentheses): `element` is a type */
#define DEFINE_LU(sort, element, size_of)                                                          \
    bool small_factor_##sort(void *matrix, int size, int *pivots) {                                \
        element(*columns)[size] = matrix;                                                          \
        for (int k = 0; k < size; k++) {                                                           \
            int pivot = k;                                                                         \
            for (int i = k + 1; i < size; i++) {                                                   \
                pivot = is_better(size_of(columns[k][i]), size_of(columns[k][pivot])) ? i : pivot; \
            }                                                                                      \
            if (columns[k][pivot] == 0) {                                                          \
                return true;                                                                       \
            }                                                                                      \
            pivots[k] = pivot + 1;                                                                 \
            for (int j = 0; j < size; j++) {                                                       \
                SWAP(columns[j][k], columns[j][pivot]);                                            \
            }                                                                                      \
            for (int i = k + 1; i < size; i++) {                                                   \
                columns[k][i] /= columns[k][k];                                                    \
                for (int j = k + 1; j < size; j++) {                                               \
                    columns[j][i] -= columns[k][i] * columns[j][k];                                \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
        return false;                                                                              \
    }                                                                                              \
                                                                                                   \
    void small_solve_##sort(const void *factors, int size, const int *pivots, void *sides,         \
                            int count) {                                                           \
        const element *entries = factors;                                                          \
        for (element *side = sides; count-- > 0; side += size) {                                   \
            for (ptrdiff_t i = 0; i < size; i++) {                                                 \
                SWAP(side[i], side[pivots[i] - 1]);                                                \
                element rest = side[i];                                                            \
                for (ptrdiff_t k = 0; k < i; k++) {                                                \
                    rest -= entries[k * size + i] * side[k];                                       \
                }                                                                                  \
                side[i] = rest;                                                                    \
            }                                                                                      \
            for (ptrdiff_t i = size - 1; i >= 0; i--) {                                            \
                element rest = side[i];                                                            \
                for (ptrdiff_t k = size - 1; k > i; k--) {                                         \
                    rest -= entries[k * size + i] * side[k];                                       \
                }                                                                                  \
                side[i] = rest / entries[i * size + i];                                            \
            }                                                                                      \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_LU(real, double, fabs)
DEFINE_LU(complex, double complex, complex_size)

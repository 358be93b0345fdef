/* LU factors of matrices so small that entering OpenBLAS, which takes a lock and may wake its
 * threads, would cost more than the arithmetic. The layout and pivots are as in LAPACK's getrf. */
#ifndef JIT_RUNTIME_NUMERICS_SMALL_LU_H
#define JIT_RUNTIME_NUMERICS_SMALL_LU_H

#include <stdbool.h>

enum { SMALL_LU_MOST_ROWS = 8 };

/* These tell whether the matrix is singular. */
bool small_factor_real(void *matrix, int size, int *pivots);
bool small_factor_complex(void *matrix, int size, int *pivots);

/* These replace each of `count` columns with its solution. */
void small_solve_real(const void *factors, int size, const int *pivots, void *sides, int count);
void small_solve_complex(const void *factors, int size, const int *pivots, void *sides, int count);

#endif

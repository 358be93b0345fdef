/* Taking turns inside OpenBLAS.
 *
 * It crashes when too many threads are in it at once. It also stops its workers at a fork, and
 * unmaps their memory at exit, whether or not a call is using them; so both wait for every turn. */
#ifndef JIT_RUNTIME_NUMERICS_BLAS_CALLERS_H
#define JIT_RUNTIME_NUMERICS_BLAS_CALLERS_H

#include <stdbool.h>

/* Call it once, after loading OpenBLAS, so that a fork comes here first. It can lack memory. */
bool blas_turns_start(int most_at_once, bool fork_waits);

/* Waits for a turn, and gives the number of threads that then have one. */
int blas_turn_begin(void);
void blas_turn_end(void);

#endif

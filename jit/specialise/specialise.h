/* Kernel IR to typed IR, for one call.
 *
 * The specialiser runs a kernel on symbolic values, and what it cannot decide becomes typed IR. So
 * constant branches are never typed, loops over tuples unroll, and calls are inlined.
 *
 * Each of its folders has one header, and uses only the folders below it:
 *
 *     evaluation/   expressions, statements, calls, classes and the library, which nest in one
 * another boundary/     values as C code and signatures have them merging/      where paths meet
 *     arrays/       views, and lazy element-wise operations
 *     scalars/      conversion and arithmetic
 *     core/         the state, values, and failure
 */
#ifndef JIT_SPECIALISE_SPECIALISE_H
#define JIT_SPECIALISE_SPECIALISE_H

#include "jit/specialise/core/job.h"

/* Throws through `memory`, which holds the result. */
specialisation *specialise_call(arena *memory, const specialise_job *job);

#endif

/* Arrays, for code inside the library that fills in their fields itself. */
#ifndef JIT_RUNTIME_ARRAY_H
#define JIT_RUNTIME_ARRAY_H

#include <jibe/array.h>

#include <stdbool.h>

/* Sets the contiguity flags and type_code from the other fields, which it trusts. The code is
 * `dtype | flags << 4 | (rank + 1) << 8`: 12 bits, and never under 256. */
void array_describe(jibe_array *array);

/* Makes a described, counted copy of `layout`, which retains layout->owner. */
jibe_error *array_share(const jibe_array *layout, jibe_array **counted);

#endif

/* Arrays, for code inside the library that fills in their fields itself. */
#ifndef JIT_RUNTIME_VALUES_ARRAY_H
#define JIT_RUNTIME_VALUES_ARRAY_H

#include "jit/runtime/values/kind.h"

enum { ARRAY_BUFFER_FLAGS = JIBE_ARRAY_MEMORYVIEW | JIBE_ARRAY_SEQUENCE | JIBE_ARRAY_BYTES };

/* Sets the contiguity flags and type_code from the other fields, which it trusts. The code is
 * `dtype | flags << 4 | (rank + 1) << 8`: 12 bits, and never under 256. A Python buffer's type does
 * not fit, and its code is 1. */
void array_describe(jibe_array *array);

/* An array that is contiguous both ways counts as in C order. */
static inline value_traits array_traits(const jibe_value *value) {
    const jibe_array *array = value->as.array;
    unsigned order =
        array->flags & JIBE_ARRAY_C_CONTIGUOUS ? JIBE_ARRAY_C_CONTIGUOUS : JIBE_ARRAY_F_CONTIGUOUS;
    unsigned kept = JIBE_ARRAY_READONLY | ARRAY_BUFFER_FLAGS | order;
    return (value_traits){.dtype = (uint8_t)array->dtype,
                          .rank = (uint8_t)array->rank,
                          .flags = (uint8_t)(array->flags & kept)};
}

/* Makes a described, counted copy of `layout`, which retains layout->owner. */
jibe_error *array_share(const jibe_array *layout, jibe_array **counted);

#endif

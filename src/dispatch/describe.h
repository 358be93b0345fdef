/* Values described by type and shape, without their elements. */
#ifndef SRC_DISPATCH_DESCRIBE_H
#define SRC_DISPATCH_DESCRIBE_H

#include "jit/support/text.h"

#include <jibe/value.h>

/* Writes a checked value like `int`, `f64[3,4]`, `fake f32[5]`, `(int, 'full')` or `<Quantity>`. */
void describe_value(text *out, const jibe_value *value);

/* Writes `[3,4]`. */
void describe_numbers(text *out, const int64_t *numbers, int count);

#endif

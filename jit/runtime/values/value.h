/* Values, for code inside the library.
 *
 * An owned string is one block from memory_allocate, and so are an owned tuple's items. The names
 * of a tuple that jibe_value_copy made are in that same block. */
#ifndef JIT_RUNTIME_VALUES_VALUE_H
#define JIT_RUNTIME_VALUES_VALUE_H

#include "jit/support/text.h"

#include <jibe/value.h>

/* How deeply tuples may nest, and how many items they may hold between them. */
enum { VALUE_MAX_DEPTH = 64, VALUE_MAX_ITEMS = 1 << 20 };

/* All that is known of an operator below the registry: its struct begins with its qualified name,
 * as a `const char *`. */
static inline const char *value_operator_name(const jibe_op *op) {
    return *(const char *const *)op;
}

/* Refuses unknown kinds, NULL contents and tuples that nest too deeply. */
jibe_error *value_check(const jibe_value *value);

/* A copy of a named tuple's names takes fields_size bytes at `place`. */
size_t fields_size(const jibe_fields *fields, size_t count);
const jibe_fields *fields_copy(const jibe_fields *fields, size_t count, void *place);

/* Appends a checked value as a Python literal. */
jibe_error *value_print(text *out, const jibe_value *value);

/* Appends the punctuation and names that come before item `index` of a tuple. An `index` of `count`
 * closes the tuple. */
void value_print_tuple_joint(text *out, const jibe_fields *fields, size_t index, size_t count);

#endif

/* Values, for code inside the library. An owned string is one block from memory_allocate. */
#ifndef JIT_RUNTIME_VALUES_VALUE_H
#define JIT_RUNTIME_VALUES_VALUE_H

#include "jit/runtime/values/kind.h"
#include "jit/support/text.h"

/* How deeply tuples may nest, and how many items they may hold between them. */
enum { VALUE_MAX_DEPTH = 64, VALUE_MAX_ITEMS = 1 << 20 };

/* All that is known of an operator below the registry: its struct begins with its qualified name,
 * as a `const char *`. */
static inline const char *value_operator_name(const jibe_op *op) {
    return *(const char *const *)op;
}

/* Refuses unknown kinds, NULL contents and tuples that nest too deeply. */
jibe_error *value_check(const jibe_value *value);

jibe_error *value_malformed(const char *fault);

/* These three run a function of the value's row; see kind_row. */

static inline jibe_error *value_check_part(const jibe_value *value, value_extent *walked) {
    if (kind_is_plain(value->kind)) {
        return NULL;
    }
    return (unsigned)value->kind < KIND_COUNT && kind_rows[value->kind].check
               ? kind_rows[value->kind].check(value, walked)
               : value_malformed("an unknown kind");
}

static inline jibe_error *value_own(jibe_value *value) {
    return kind_rows[value->kind].own ? kind_rows[value->kind].own(value) : NULL;
}

static inline void value_drop(jibe_value *value) {
    if (!kind_is_plain(value->kind) && (unsigned)value->kind < KIND_COUNT &&
        kind_rows[value->kind].release) {
        kind_rows[value->kind].release(value);
    }
}

/* Whether a checked value is of this kind, or has an item that is, outside any container. */
bool value_holds_kind(const jibe_value *value, jibe_kind kind);

/* Appends a checked value as a Python literal. */
jibe_error *value_print(text *out, const jibe_value *value);

/* Appends the punctuation and names that come before item `index` of a tuple. An `index` of `count`
 * closes the tuple. */
void value_print_tuple_joint(text *out, const jibe_fields *fields, size_t index, size_t count);

#endif

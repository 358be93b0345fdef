/* Tuples, and the lists and slices that are held like them.
 *
 * An owned tuple's items are one block from memory_allocate. The names of a tuple that
 * jibe_value_copy made are in that same block. */
#ifndef JIT_RUNTIME_VALUES_TUPLE_H
#define JIT_RUNTIME_VALUES_TUPLE_H

#include "jit/runtime/values/kind.h"

/* The functions of their rows; see kind_row. */
jibe_error *tuple_check(const jibe_value *tuple, value_extent *walked);
jibe_error *slice_check(const jibe_value *slice, value_extent *walked);
jibe_error *tuple_own(jibe_value *tuple);
void tuple_release(jibe_value *tuple);

static inline value_traits tuple_traits(const jibe_value *tuple) {
    return (value_traits){
        .count = tuple->count, .items = tuple->as.tuple.items, .fields = tuple->as.tuple.fields};
}

/* True when two tuples of `count` items have the same names, or none. */
bool fields_equal(const jibe_fields *left, const jibe_fields *right, size_t count);

/* A copy of a named tuple's names takes fields_size bytes at `place`. */
size_t fields_size(const jibe_fields *fields, size_t count);
const jibe_fields *fields_copy(const jibe_fields *fields, size_t count, void *place);

#endif

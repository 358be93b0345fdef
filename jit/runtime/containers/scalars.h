/* Converting and comparing the values that go into containers. */
#ifndef JIT_RUNTIME_CONTAINERS_SCALARS_H
#define JIT_RUNTIME_CONTAINERS_SCALARS_H

#include <jibe/value.h>

/* To a kind of the same sort or a later one. An integer must keep its value. */
jibe_error *number_convert(const jibe_value *given, jibe_kind kind, jibe_value *converted);

/* A long double holds every 64-bit integer and every double. */
typedef struct wide_number {
    long double real, imaginary;
} wide_number;

wide_number number_widen(const jibe_value *scalar);

/* As Python's `==` on keys. */
bool keys_equal(const jibe_value *left, const jibe_value *right);

/* A host's instance is a named tuple with a space in its class's name. NULL for any other value. */
const char *instance_class(const jibe_value *value);

#endif

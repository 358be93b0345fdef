/* Containers as values. */
#ifndef JIT_RUNTIME_CONTAINERS_HANDLE_H
#define JIT_RUNTIME_CONTAINERS_HANDLE_H

#include "jit/runtime/values/kind.h"
#include "jit/support/text.h"

/* The functions of their row; see kind_row. */
jibe_error *container_check(const jibe_value *value, value_extent *walked);
jibe_error *container_own(jibe_value *value);
void container_disown(jibe_value *value);
value_traits container_traits(const jibe_value *value);

/* As a Python literal. */
jibe_error *container_print(text *out, const jibe_container *printed);

#endif

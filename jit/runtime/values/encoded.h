/* Values of the kind JIBE_ENCODED, which are held as a pair: a spelling, and the plain content. */
#ifndef JIT_RUNTIME_VALUES_ENCODED_H
#define JIT_RUNTIME_VALUES_ENCODED_H

#include "jit/runtime/values/kind.h"

/* Whether the content fits the spelling is checked when the type is worked out. */
jibe_error *encoded_check(const jibe_value *encoded, value_extent *walked);

static inline value_traits encoded_traits(const jibe_value *encoded) {
    const jibe_value *parts = encoded->as.tuple.items;
    return (value_traits){.string = parts[0].as.string, .count = 1, .items = &parts[1]};
}

#endif

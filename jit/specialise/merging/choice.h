/* Functions that differ merge into a *choice*: an object of the number of one of its options, and
 * the tuple of those. */
#ifndef JIT_SPECIALISE_MERGING_CHOICE_H
#define JIT_SPECIALISE_MERGING_CHOICE_H

#include "jit/specialise/core/core.h"

#define CHOICE_CLASS "function"

static inline bool is_choice(const value *tested) {
    return is_object_of(tested, CHOICE_CLASS);
}

#endif

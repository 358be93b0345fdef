/* A dict with constant strings as keys and values of unlike types, which nothing changes. It is an
 * object with a tuple of each, and a named tuple outside a kernel. One that a kernel's display made
 * has `held`, as a list that is still a tuple does, and becomes a container if that needs memory.
 */
#ifndef JIT_SPECIALISE_CORE_FIXED_DICT_H
#define JIT_SPECIALISE_CORE_FIXED_DICT_H

#include "jit/specialise/core/core.h"

#define FIXED_DICT "fixeddict"

static inline bool is_fixed_dict(const value *tested) {
    return is_object_of(tested, FIXED_DICT);
}

bool holds_fixed_dict(const value *tested);

/* Both leave any other value as it is. */
const value *fixed_dict_from_tuple(typer *self, const value *tuple);
const value *fixed_dict_as_tuple(typer *self, const value *object);

#endif

/* NumPy's `RandomState` and `Polynomial`. Outside a kernel, each is a named tuple of its fields
 * whose class name starts with "numpy.". Any source can make such a tuple, so the classes check
 * their fields before they trust them. */
#ifndef JIT_SPECIALISE_CORE_NUMPY_OBJECTS_H
#define JIT_SPECIALISE_CORE_NUMPY_OBJECTS_H

#include "jit/specialise/core/core.h"

/* Each gives any other value back as it is. */
const value *numpy_object_from_tuple(typer *self, const value *tuple);
const value *numpy_object_as_tuple(typer *self, const value *object);

#endif

/* Jibe's arrays as NumPy's, and the references that keep the memory of either alive. */
#ifndef PYTHON_ARRAYS_H
#define PYTHON_ARRAYS_H

#include "core.h"

/* What to do with an array that borrows memory which no Python object is known to hold. */
typedef enum unknown_memory { COPY_UNKNOWN_MEMORY, VIEW_UNKNOWN_MEMORY } unknown_memory;

/* Borrows `array`. */
PyObject *array_to_python(const jibe_array *array, unknown_memory policy);

/* A NumPy array that takes over the reference to another library's tensor, also on failure. `pin`,
 * which may be None, is called before Python gets a view of it, and its result is kept. */
PyObject *tensor_view(jibe_array *array, PyObject *pin);

/* Takes over one reference to a real array that has an owner, also on failure. */
PyObject *array_give_to_python(jibe_array *array);

/* Whether the object is a NumPy array with the very same elements. */
bool array_is_of(const jibe_array *array, PyObject *object);

/* Makes a counted array that holds `source`, whose memory `layout` describes. */
bool adopt_array(const jibe_array *layout, PyObject *source, jibe_array **array);

/* An object that takes over one reference to `array`, also on failure. */
PyObject *array_keeper(jibe_array *array);

#endif

/* NumPy's records, dates, durations and float16s, as pairs of a spelling and plain content. */
#ifndef PYTHON_ENCODED_H
#define PYTHON_ENCODED_H

#include "core.h"

/* For an array, a scalar or a data type: such a pair, or None if kernels lack its type. The content
 * of an array or a record is a view. */
PyObject *encoded_to_parts(PyObject *object);

/* Takes over the reference to the pair, which may be NULL after a failure. */
PyObject *encoded_from_parts(PyObject *parts);

#endif

/* `jibe.FakeArray`: a shape, strides and a data type, with no data. */
#ifndef PYTHON_FAKE_ARRAY_H
#define PYTHON_FAKE_ARRAY_H

#include "core.h"

typedef struct fake_array {
    PyObject_HEAD jibe_array layout;
} fake_array;

extern PyTypeObject fake_array_type;
PyObject *fake_array_like(const jibe_array *layout);

#endif

/* Registering targets and asking about them. */
#ifndef PYTHON_TARGET_H
#define PYTHON_TARGET_H

#include "core.h"

/* A converter for PyArg_ParseTuple's "O&", from a name to a `jibe_target *`. */
int to_target(PyObject *name, void *target);

#endif

/* Values as Python objects. */
#ifndef PYTHON_TO_PYTHON_H
#define PYTHON_TO_PYTHON_H

#include "arrays.h"

/* Borrows `value`. */
PyObject *to_python(const jibe_value *value, unknown_memory policy);

/* The plugin's object that to_python put in `object`, or NULL. */
const jibe_value *foreign_value_of(PyObject *object);

/* The outcome of a library call as a Python object. Each frees what the call gave. */
PyObject *text_outcome(jibe_error *error, char *text);
PyObject *value_outcome(jibe_error *error, jibe_value *value);

#endif

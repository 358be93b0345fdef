/* Calls whose results are Python's numbers in place of NumPy's scalars, as Numba's are. */
#ifndef PYTHON_PLAIN_NUMBERS_H
#define PYTHON_PLAIN_NUMBERS_H

#include "core.h"

/* A vectorcall function, like call_operator. */
PyObject *call_for_plain_numbers(PyObject *self, PyObject *const *args, size_t flags,
                                 PyObject *names);

#endif

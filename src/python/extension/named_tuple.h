/* The classes of named tuples, which the library knows only by their name and fields. */
#ifndef PYTHON_NAMED_TUPLE_H
#define PYTHON_NAMED_TUPLE_H

#include "core.h"

/* The pair of its class's name and fields. For any other kind of tuple, NULL with no exception. */
PyObject *named_tuple_key(PyObject *tuple);

/* Makes the class the one that `key` finds. Gives 1; 0 if it redefines a field; or -1. */
int named_tuple_accept(PyObject *key, PyTypeObject *type);

/* The items of `tuple`, in the class that was last passed in with those names, or in a new one. */
PyObject *named_tuple_from(PyObject *tuple, const jibe_fields *fields);

#endif

/* Operators as Python callables. */
#ifndef PYTHON_OPERATOR_H
#define PYTHON_OPERATOR_H

#include "binding.h"

typedef struct operator_object {
    PyObject_HEAD vectorcallfunc vectorcall;
    jibe_op *op;
    uint64_t epoch;     /* the bindings_epoch at which `bindings` was gathered */
    PyObject *bindings; /* a tuple of all the bindings that its code may depend on */
    PyObject *module;   /* keeps `op` alive, or is None */
} operator_object;

extern PyTypeObject operator_type;

/* The Python object for an operator. */
PyObject *operator_for(jibe_op *op);

/* A converter for PyArg_ParseTuple's "O&" that writes a `jibe_op *`. */
int to_op(PyObject *object, void *op);

bool operator_refresh(operator_object *self);

/* Drops any code that the operator could run, and that was compiled for older bindings. */
static inline bool operator_ensure_fresh(operator_object *self) {
    if (!LIKELY(self->epoch == bindings_epoch)) {
        return operator_refresh(self);
    }
    /* Looking at a class's attribute can run Python code, which may replace the tuple. */
    PyObject *bindings = Py_NewRef(self->bindings);
    Py_ssize_t unchecked = PyTuple_GET_SIZE(bindings);
    while (unchecked > 0 && binding_holds((binding *)PyTuple_GET_ITEM(bindings, unchecked - 1))) {
        unchecked--;
    }
    Py_DECREF(bindings);
    return LIKELY(unchecked == 0) || operator_refresh(self);
}

#endif

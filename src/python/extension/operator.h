/* Operators as Python callables. */
#ifndef PYTHON_OPERATOR_H
#define PYTHON_OPERATOR_H

#include "watchlist.h"

typedef struct operator_object {
    PyObject_HEAD vectorcallfunc vectorcall;
    jibe_op *op;
    uint64_t epoch;     /* the bindings_epoch at which `bindings` was gathered */
    watchlist bindings; /* all that its code may depend on */
    PyObject *module;   /* keeps `op` alive, or is None and `op` is a handle */
    PyObject *body;     /* the module that has its current `def`, at first the same */
} operator_object;

extern PyTypeObject operator_type;

/* The Python object for an operator. */
PyObject *operator_for(jibe_op *op);

/* A converter for PyArg_ParseTuple's "O&" that writes a `jibe_op *`. */
int to_op(PyObject *object, void *op);

bool operator_refresh(operator_object *self);

/* Drops any code that the operator could run, and that was compiled for older bindings. */
static inline bool operator_ensure_fresh(operator_object *self) {
    return LIKELY(self->epoch == bindings_epoch && watchlist_holds(&self->bindings)) ||
           operator_refresh(self);
}

#endif

#include "plain_numbers.h"

#include "arrays.h"
#include "call.h"

#include <numpy/arrayscalars.h>

static PyObject *as_plain(PyObject *result);

/* What nothing else refers to was made by the call. The rest is the caller's own, and stays. */
static bool convert_items(PyObject *sequence) {
    PyObject **items = PySequence_Fast_ITEMS(sequence);
    for (Py_ssize_t i = 0; Py_REFCNT(sequence) == 1 && i < Py_SIZE(sequence); i++) {
        items[i] = as_plain(items[i]);
        if (!items[i]) {
            return false;
        }
    }
    return true;
}

/* Takes over the reference. */
static PyObject *as_plain(PyObject *result) {
    if (Py_IS_TYPE(result, &PyDoubleArrType_Type)) {
        Py_SETREF(result, PyFloat_FromDouble(PyArrayScalar_VAL(result, Double)));
    } else if (Py_IS_TYPE(result, &PyLongArrType_Type)) {
        Py_SETREF(result, PyLong_FromLong(PyArrayScalar_VAL(result, Long)));
    } else if (PyTuple_Check(result) || PyList_CheckExact(result)) {
        if (!convert_items(result)) {
            Py_CLEAR(result);
        }
    } else if (PyArray_IsScalar(result, Bool) ||
               (PyArray_IsScalar(result, Number) && !PyArray_IsScalar(result, Timedelta))) {
        Py_SETREF(result, PyObject_CallMethod(result, "item", NULL));
    }
    return result;
}

PyObject *call_for_plain_numbers(PyObject *self, PyObject *const *args, size_t flags,
                                 PyObject *names) {
    PyObject *result = call_operator(self, args, flags, names);
    return result && result != Py_None && !PyArray_CheckExact(result) ? as_plain(result) : result;
}

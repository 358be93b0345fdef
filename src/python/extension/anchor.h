/* How the library's callbacks find the Python object that owns them.
 *
 * The collector cannot see references that the library holds, so one to the owner would never be
 * dropped. An anchor holds none: the owner empties it when it goes, and the library frees it. */
#ifndef PYTHON_ANCHOR_H
#define PYTHON_ANCHOR_H

#include "core.h"

typedef struct anchor {
    PyObject *callback; /* borrowed from the owner, or NULL; read and written with the GIL */
} anchor;

static inline anchor *anchor_new(PyObject *callback) {
    anchor *made = PyMem_RawMalloc(sizeof *made);
    if (made) {
        made->callback = callback;
    } else {
        PyErr_NoMemory();
    }
    return made;
}

/* Takes over the reference to `argument`, which may be NULL after a failure. */
static inline PyObject *anchor_call(const anchor *held, PyObject *argument) {
    PyObject *callback = Py_XNewRef(held->callback);
    if (argument && !callback) {
        PyErr_SetString(PyExc_ReferenceError, "the kernel or retarget no longer exists");
    }
    PyObject *result = argument && callback ? PyObject_CallOneArg(callback, argument) : NULL;
    Py_XDECREF(callback);
    Py_XDECREF(argument);
    return result;
}

#endif

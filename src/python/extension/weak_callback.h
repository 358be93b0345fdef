/* How the library's callbacks find the Python object that owns them.
 *
 * The collector cannot see references that the library holds, so one to the owner would never be
 * dropped. A weak callback holds none: the owner empties it when it goes, and the library frees it.
 */
#ifndef PYTHON_WEAK_CALLBACK_H
#define PYTHON_WEAK_CALLBACK_H

#include "core.h"

typedef struct weak_callback {
    PyObject *callback; /* borrowed from the owner, or NULL; read and written with the GIL */
} weak_callback;

static inline weak_callback *weak_callback_new(PyObject *callback) {
    weak_callback *made = PyMem_RawMalloc(sizeof *made);
    if (made) {
        made->callback = callback;
    } else {
        PyErr_NoMemory();
    }
    return made;
}

/* Takes over the reference to `argument`, which may be NULL after a failure. */
static inline PyObject *weak_callback_call(const weak_callback *held, PyObject *argument) {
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

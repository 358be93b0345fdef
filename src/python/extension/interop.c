/* Other libraries' arrays, which `jibe._interop` turns into NumPy's. */
#include "arrays.h"

/* from_dlpack(capsule, pin) consumes a capsule from `__dlpack__`. One that is refused stays its
 * producer's to free. */
static PyObject *from_dlpack(PyObject *Py_UNUSED(core), PyObject *args) {
    PyObject *capsule, *pin;
    if (!PyArg_UnpackTuple(args, "from_dlpack", 2, 2, &capsule, &pin)) {
        return NULL;
    }
    bool legacy = PyCapsule_IsValid(capsule, "dltensor");
    if (!legacy && !PyCapsule_IsValid(capsule, "dltensor_versioned")) {
        return PyErr_Format(PyExc_BufferError, "its __dlpack__ gave %R, not an unused tensor",
                            capsule);
    }
    void *tensor = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    jibe_array *array;
    if (!succeeded(legacy ? jibe_array_from_dlpack_legacy(tensor, &array)
                          : jibe_array_from_dlpack(tensor, &array))) {
        return NULL;
    }
    PyCapsule_SetName(capsule, legacy ? "used_dltensor" : "used_dltensor_versioned");
    return tensor_view(array, pin);
}

static PyObject *has_buffer(PyObject *Py_UNUSED(core), PyObject *object) {
    return PyBool_FromLong(PyObject_CheckBuffer(object));
}

static PyMethodDef functions[] = {
    {"from_dlpack", from_dlpack, METH_VARARGS, NULL},
    {"has_buffer", has_buffer, METH_O, NULL},
    {0},
};

bool add_interop(PyObject *core) {
    return PyModule_AddFunctions(core, functions) == 0;
}

/* Other libraries' arrays, which `jibe._interop` turns into NumPy's. */
#include "arrays.h"

static const char tensor_name[] = "jibe.tensor";

/* The producer's deleter may run Python code, which must not meet a pending exception. */
static void release_tensor(PyObject *holder) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    jibe_array_release(PyCapsule_GetPointer(holder, tensor_name));
    PyErr_Restore(type, exception, traceback);
}

/* Consumes a capsule from `__dlpack__`. One that is refused stays its producer's to free. */
static PyObject *from_dlpack(PyObject *Py_UNUSED(core), PyObject *capsule) {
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
    PyObject *holder = PyCapsule_New(array, tensor_name, release_tensor);
    if (!holder) {
        PyErr_Clear();
        jibe_array_release(array);
        return PyErr_NoMemory();
    }
    return array_view(array, holder);
}

static PyObject *has_buffer(PyObject *Py_UNUSED(core), PyObject *object) {
    return PyBool_FromLong(PyObject_CheckBuffer(object));
}

static PyMethodDef functions[] = {
    {"from_dlpack", from_dlpack, METH_O, NULL},
    {"has_buffer", has_buffer, METH_O, NULL},
    {0},
};

bool add_interop(PyObject *core) {
    return PyModule_AddFunctions(core, functions) == 0;
}

/* The number of threads that loops may use. */
#include "core.h"

static PyObject *set_num_threads(PyObject *Py_UNUSED(core), PyObject *args) {
    int count;
    return PyArg_ParseTuple(args, "i", &count) && succeeded(jibe_set_num_threads(count))
               ? Py_NewRef(Py_None)
               : NULL;
}

static PyObject *get_num_threads(PyObject *Py_UNUSED(core), PyObject *Py_UNUSED(args)) {
    return PyLong_FromLong(jibe_get_num_threads());
}

static PyMethodDef functions[] = {
    {"set_num_threads", set_num_threads, METH_VARARGS,
     "Sets how many threads a loop may use, for the whole process. 0 restores the default."},
    {"get_num_threads", get_num_threads, METH_NOARGS, "How many threads a loop may use."},
    {0},
};

bool add_threads(PyObject *core) {
    return PyModule_AddFunctions(core, functions) == 0;
}

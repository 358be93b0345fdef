#include "classes.h"

typedef struct python_class {
    jibe_class of_class;
    PyTypeObject *type;
} python_class;

const jibe_class opaque_class = {"object", NULL, retain_object, release_object};
const jibe_class wrapped_array_class = {"wrapped array", NULL, retain_object, release_object};
PyObject *tuple_classes;
PyObject *fields_name;

static PyObject *classes; /* from a Python class to the address of its jibe_class */
static PyObject *dispatch_name;

bool is_wrapped_array_type(PyTypeObject *type) {
    return PyObject_HasAttr((PyObject *)type, dispatch_name);
}

bool class_associate(PyTypeObject *type, const jibe_class *of_class) {
    PyObject *address = PyLong_FromVoidPtr((void *)of_class);
    bool stored = address && PyDict_SetItem(classes, (PyObject *)type, address) == 0;
    Py_XDECREF(address);
    return stored;
}

static bool find_parent(PyTypeObject *type, const jibe_class **parent) {
    *parent = is_wrapped_array_type(type) ? &wrapped_array_class : NULL;
    for (Py_ssize_t i = 0; *parent && i < PyTuple_GET_SIZE(type->tp_bases); i++) {
        PyTypeObject *base = (PyTypeObject *)PyTuple_GET_ITEM(type->tp_bases, i);
        if (is_wrapped_array_type(base)) {
            *parent = class_for(base);
            return *parent != NULL;
        }
    }
    return true;
}

const jibe_class *class_for(PyTypeObject *type) {
    PyObject *address = PyDict_GetItemWithError(classes, (PyObject *)type);
    if (address) {
        return PyLong_AsVoidPtr(address);
    }
    const jibe_class *parent;
    if (PyErr_Occurred() || !find_parent(type, &parent)) {
        return NULL;
    }
    /* The name is copied, since a class can be renamed. */
    python_class *made = PyMem_RawMalloc(sizeof *made + strlen(type->tp_name) + 1);
    if (!made) {
        PyErr_NoMemory();
        return NULL;
    }
    const char *name = memcpy(made + 1, type->tp_name, strlen(type->tp_name) + 1);
    *made = (python_class){{name, parent, retain_object, release_object}, type};
    if (!class_associate(type, &made->of_class)) {
        PyMem_RawFree(made);
        return NULL;
    }
    return &made->of_class;
}

PyObject *class_python_type(const jibe_class *of_class) {
    return (PyObject *)((const python_class *)of_class)->type;
}

bool add_classes(PyObject *Py_UNUSED(core)) {
    classes = PyDict_New();
    tuple_classes = PyDict_New();
    dispatch_name = PyUnicode_InternFromString("__jibe_dispatch__");
    fields_name = PyUnicode_InternFromString("_fields");
    return classes && tuple_classes && dispatch_name && fields_name;
}

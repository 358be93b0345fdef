#include "classes.h"

typedef struct python_class {
    jibe_class of_class;
    PyTypeObject *type;
} python_class;

const jibe_class opaque_class = {"object", NULL, retain_object, release_object};
const jibe_class wrapped_array_class = {"wrapped array", NULL, retain_object, release_object};

static PyObject *classes; /* from a weak reference to a Python class, to its jibe_class's address */
static PyObject *forget;  /* `classes.pop`, which those references call when their class goes */
static PyObject *dispatch_name;

bool is_wrapped_array_type(PyTypeObject *type) {
    return PyObject_HasAttr((PyObject *)type, dispatch_name);
}

bool class_associate(PyTypeObject *type, const jibe_class *of_class) {
    PyObject *key = PyWeakref_NewRef((PyObject *)type, forget);
    PyObject *address = key ? PyLong_FromVoidPtr((void *)of_class) : NULL;
    bool stored = address && PyDict_SetItem(classes, key, address) == 0;
    Py_XDECREF(address);
    Py_XDECREF(key);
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
    PyObject *key = PyWeakref_NewRef((PyObject *)type, NULL);
    PyObject *address = key ? PyDict_GetItemWithError(classes, key) : NULL;
    Py_XDECREF(key);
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
    forget = classes ? PyObject_GetAttrString(classes, "pop") : NULL;
    dispatch_name = forget ? PyUnicode_InternFromString("__jibe_dispatch__") : NULL;
    return dispatch_name != NULL;
}

#include "named_tuple.h"

static PyObject *tuple_classes; /* by key */
static PyObject *fields_name;

static bool are_field_names(PyObject *names, Py_ssize_t count) {
    bool are = names && PyTuple_Check(names) && PyTuple_GET_SIZE(names) == count;
    for (Py_ssize_t i = 0; are && i < count; i++) {
        are = c_string_of(PyTuple_GET_ITEM(names, i)) != NULL;
    }
    return are;
}

PyObject *named_tuple_key(PyObject *tuple) {
    PyTypeObject *type = Py_TYPE(tuple);
    PyObject *names = PyObject_GetAttr((PyObject *)type, fields_name);
    if (!are_field_names(names, PyTuple_GET_SIZE(tuple))) {
        PyErr_Clear();
        Py_XDECREF(names);
        return NULL;
    }
    return Py_BuildValue("(NN)", PyType_GetName(type), names);
}

int named_tuple_accept(PyObject *key, PyTypeObject *type) {
    PyObject *known = PyDict_GetItemWithError(tuple_classes, key);
    if (known == (PyObject *)type) {
        return 1;
    }
    PyObject *redefines =
        PyErr_Occurred() ? NULL
                         : call_hook("is_more_than_fields", "(OO)", type, PyTuple_GET_ITEM(key, 1));
    int accepted = redefines ? redefines == Py_False : -1;
    Py_XDECREF(redefines);
    return accepted == 1 && PyDict_SetItem(tuple_classes, key, (PyObject *)type) < 0 ? -1
                                                                                     : accepted;
}

static PyObject *new_class_key(const jibe_fields *fields, uint32_t count) {
    PyObject *names = PyTuple_New(count);
    for (uint32_t i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(fields->names[i]);
        PyTuple_SET_ITEM(names, i, name);
        if (!name) {
            Py_CLEAR(names);
        }
    }
    return Py_BuildValue("(sN)", fields->class_name, names);
}

/* Text that is not ASCII is never found equal, which only costs a new key. */
static bool is_spelled(PyObject *text, const char *spelling) {
    return PyUnicode_IS_ASCII(text) && strcmp(PyUnicode_DATA(text), spelling) == 0;
}

static bool is_key_of(PyObject *key, const jibe_fields *fields, uint32_t count) {
    PyObject *names = PyTuple_GET_ITEM(key, 1);
    bool same = PyTuple_GET_SIZE(names) == count &&
                is_spelled(PyTuple_GET_ITEM(key, 0), fields->class_name);
    for (uint32_t i = 0; same && i < count; i++) {
        same = is_spelled(PyTuple_GET_ITEM(names, i), fields->names[i]);
    }
    return same;
}

/* Making a key costs far more than a call, so the latest are kept. */
static PyObject *class_key(const jibe_fields *fields, uint32_t count) {
    enum { KEPT_KEYS = 8 };
    static PyObject *kept[KEPT_KEYS];
    static size_t made;
    for (size_t i = 0; i < KEPT_KEYS && kept[i]; i++) {
        if (is_key_of(kept[i], fields, count)) {
            return Py_NewRef(kept[i]);
        }
    }
    PyObject *key = new_class_key(fields, count);
    if (key) {
        size_t oldest = made++ % KEPT_KEYS;
        Py_XSETREF(kept[oldest], Py_NewRef(key));
    }
    return key;
}

static PyObject *tuple_class(const jibe_fields *fields, uint32_t count) {
    PyObject *key = class_key(fields, count);
    PyObject *type = key ? Py_XNewRef(PyDict_GetItemWithError(tuple_classes, key)) : NULL;
    if (!type && !PyErr_Occurred()) {
        type = call_hook("make_tuple_class", "O", key);
        if (type && PyDict_SetItem(tuple_classes, key, type) < 0) {
            Py_CLEAR(type);
        }
    }
    Py_XDECREF(key);
    return type;
}

/* As a named tuple's `_make` does, without running `__new__`. Only a final class, which C code made
 * and may have given more fields, is called. */
static PyObject *with_class(PyObject *tuple, PyObject *type) {
    if (!PyType_Check(type) || !PyType_HasFeature((PyTypeObject *)type, Py_TPFLAGS_BASETYPE)) {
        return PyObject_Call(type, tuple, NULL);
    }
    PyObject *args = PyTuple_Pack(1, tuple);
    PyObject *named = args ? PyTuple_Type.tp_new((PyTypeObject *)type, args, NULL) : NULL;
    Py_XDECREF(args);
    return named;
}

PyObject *named_tuple_from(PyObject *tuple, const jibe_fields *fields) {
    if (strncmp(fields->class_name, "numpy.", strlen("numpy.")) == 0) {
        return call_hook("object_from_parts", "(sO)", fields->class_name, tuple);
    }
    if (strstr(fields->class_name, "::")) { /* It stands for a value of a class of Python's. */
        PyObject *key = class_key(fields, (uint32_t)PyTuple_GET_SIZE(tuple));
        PyObject *made = key ? call_hook("instance_from", "(OOO)", PyTuple_GET_ITEM(key, 0),
                                         PyTuple_GET_ITEM(key, 1), tuple)
                             : NULL;
        Py_XDECREF(key);
        return made;
    }
    PyObject *type = tuple_class(fields, (uint32_t)PyTuple_GET_SIZE(tuple));
    PyObject *named = type ? with_class(tuple, type) : NULL;
    Py_XDECREF(type);
    return named;
}

bool add_named_tuples(PyObject *Py_UNUSED(core)) {
    tuple_classes = PyDict_New();
    fields_name = tuple_classes ? PyUnicode_InternFromString("_fields") : NULL;
    return fields_name != NULL;
}

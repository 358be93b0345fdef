#include "fixed_dicts.h"

#include "call.h"

static bool is_number(PyObject *object) {
    return PyLong_Check(object) || PyFloat_Check(object) || PyComplex_Check(object) ||
           PyArray_IsScalar(object, Number) || PyArray_IsScalar(object, Bool);
}

/* Whether one container holds both as they are, as far as a glance tells. */
static bool are_alike(PyObject *left, PyObject *right, bool mixes_numbers, int depth) {
    enum { MAX_DEPTH = 2 };
    if (left == Py_None || right == Py_None || depth > MAX_DEPTH) {
        return true;
    }
    if (!Py_IS_TYPE(left, Py_TYPE(right))) {
        return mixes_numbers && is_number(left) && is_number(right);
    }
    if (PyArray_Check(left)) {
        PyArrayObject *first = (PyArrayObject *)left, *second = (PyArrayObject *)right;
        return PyArray_NDIM(first) == PyArray_NDIM(second) &&
               PyArray_TYPE(first) == PyArray_TYPE(second);
    }
    if (PyList_Check(left) && PyList_GET_SIZE(left) && PyList_GET_SIZE(right)) {
        return are_alike(PyList_GET_ITEM(left, 0), PyList_GET_ITEM(right, 0), mixes_numbers,
                         depth + 1);
    }
    bool alike = !PyTuple_Check(left) || PyTuple_GET_SIZE(left) == PyTuple_GET_SIZE(right);
    for (Py_ssize_t i = 0;
         alike && PyTuple_Check(left) && i < PyTuple_GET_SIZE(left) && i < JIBE_MAX_FIXED_KEYS;
         i++) {
        alike = are_alike(PyTuple_GET_ITEM(left, i), PyTuple_GET_ITEM(right, i), mixes_numbers,
                          depth + 1);
    }
    return alike;
}

bool dict_is_fixed(PyObject *dict, bool is_in_container) {
    PyObject *key, *item, *first = Py_None;
    bool alike = true;
    for (Py_ssize_t position = 0; PyDict_GET_SIZE(dict) <= JIBE_MAX_FIXED_KEYS &&
                                  PyDict_Next(dict, &position, &key, &item);) {
        if (!PyUnicode_CheckExact(key) || !c_string_of(key)) {
            PyErr_Clear();
            return false;
        }
        alike = alike && are_alike(first, item, is_in_container, 0);
        first = first == Py_None ? item : first;
    }
    return !alike;
}

bool value_is_fixed_dict(const jibe_value *value) {
    return value->kind == JIBE_TUPLE && value->as.tuple.fields &&
           strcmp(value->as.tuple.fields->class_name, JIBE_FIXED_DICT) == 0;
}

PyObject *fixed_dict_to_python(const jibe_value *value, unknown_memory policy) {
    const jibe_fields *fields = value->as.tuple.fields;
    for (const python_call *call = innermost_call; call; call = call->outer) {
        for (const lent_dict *each = call->arguments.dicts; each; each = each->next) {
            if (&each->fields == fields) {
                return Py_NewRef(each->source);
            }
        }
    }
    PyObject *dict = PyDict_New();
    for (uint32_t i = 0; dict && i < value->count; i++) {
        PyObject *item = to_python(&value->as.tuple.items[i], policy);
        if (!item || PyDict_SetItemString(dict, fields->names[i], item) < 0) {
            Py_CLEAR(dict);
        }
        Py_XDECREF(item);
    }
    return dict;
}

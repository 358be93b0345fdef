/* Values as Python objects. */
#include "classes.h"
#include "operator.h"
#include "values.h"

#include <numpy/arrayscalars.h>

static const char foreign_name[] = "jibe.object";

static PyObject *numpy_scalar(const jibe_value *value) {
    /* The usual results skip PyArray_Scalar, which costs as much as the rest of a call. */
    if (value->kind == JIBE_F64 || value->kind == JIBE_F32 || value->kind == JIBE_I64) {
        PyTypeObject *type = descr_of_dtype[value->kind]->typeobj;
        PyObject *scalar = type->tp_alloc(type, 0);
        if (scalar && value->kind == JIBE_F64) {
            PyArrayScalar_ASSIGN(scalar, Double, value->as.f64);
        } else if (scalar && value->kind == JIBE_F32) {
            PyArrayScalar_ASSIGN(scalar, Float, value->as.f32);
        } else if (scalar) {
            PyArrayScalar_ASSIGN(scalar, Long, value->as.i64);
        }
        return scalar;
    }
    return PyArray_Scalar((void *)&value->as, descr_of_dtype[value->kind], NULL);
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

/* A key of `tuple_classes`. Making one costs far more than a call, so the latest are kept. */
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

/* The class of that name and those fields that was last passed in, or else a new one. */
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

static PyObject *tuple_to_python(const jibe_value *value, unknown_memory policy) {
    PyObject *tuple = PyTuple_New(value->count);
    for (uint32_t i = 0; tuple && i < value->count; i++) {
        PyObject *item = to_python(&value->as.tuple.items[i], policy);
        PyTuple_SET_ITEM(tuple, i, item);
        if (!item) {
            Py_CLEAR(tuple);
        }
    }
    if (tuple && value->as.tuple.fields) {
        PyObject *type = tuple_class(value->as.tuple.fields, value->count);
        Py_SETREF(tuple, type ? with_class(tuple, type) : NULL);
        Py_XDECREF(type);
    }
    return tuple;
}

static void release_foreign(PyObject *capsule) {
    jibe_value *held = PyCapsule_GetPointer(capsule, foreign_name);
    jibe_value_release(held);
    PyMem_Free(held);
}

/* A plugin's object is a capsule, which Python can only pass back. */
static PyObject *foreign_to_python(const jibe_value *value) {
    jibe_value *held = PyMem_Malloc(sizeof *held);
    if (!held) {
        return PyErr_NoMemory();
    }
    *held = jibe_none();
    PyObject *capsule = PyCapsule_New(held, foreign_name, release_foreign);
    if (!capsule) {
        PyMem_Free(held);
    } else if (!succeeded(jibe_value_copy(value, held))) {
        Py_CLEAR(capsule);
    }
    return capsule;
}

const jibe_value *foreign_value_of(PyObject *object) {
    return PyCapsule_IsValid(object, foreign_name) ? PyCapsule_GetPointer(object, foreign_name)
                                                   : NULL;
}

PyObject *to_python(const jibe_value *value, unknown_memory policy) {
    switch (value->kind) {
    case JIBE_NONE: Py_RETURN_NONE;
    case JIBE_PY_BOOL: return PyBool_FromLong(value->as.b);
    case JIBE_PY_INT: return PyLong_FromLongLong(value->as.i64);
    case JIBE_PY_FLOAT: return PyFloat_FromDouble(value->as.f64);
    case JIBE_PY_COMPLEX: return PyComplex_FromDoubles(value->as.c128[0], value->as.c128[1]);
    case JIBE_ARRAY: return array_to_python(value->as.array, policy);
    case JIBE_TUPLE: return tuple_to_python(value, policy);
    case JIBE_STRING: return PyUnicode_FromString(value->as.string);
    case JIBE_DTYPE: return Py_NewRef(descr_of_dtype[value->as.dtype]);
    case JIBE_OP: return operator_for(value->as.op);
    case JIBE_OBJECT:
        return class_is_pythons(value->as.object.of_class) ? Py_NewRef(value->as.object.pointer)
                                                           : foreign_to_python(value);
    default: return numpy_scalar(value);
    }
}

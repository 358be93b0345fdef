#include "to_python.h"

#include "call.h"
#include "classes.h"
#include "collections.h"
#include "dtypes.h"
#include "encoded.h"
#include "fixed_dicts.h"
#include "named_tuple.h"
#include "operator.h"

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

static PyObject *tuple_to_python(const jibe_value *value, unknown_memory policy) {
    if (value_is_fixed_dict(value)) {
        return fixed_dict_to_python(value, policy);
    }
    PyObject *tuple = PyTuple_New(value->count);
    for (uint32_t i = 0; tuple && i < value->count; i++) {
        PyObject *item = to_python(&value->as.tuple.items[i], policy);
        PyTuple_SET_ITEM(tuple, i, item);
        if (!item) {
            Py_CLEAR(tuple);
        }
    }
    if (tuple && value->as.tuple.fields) {
        Py_SETREF(tuple, named_tuple_from(tuple, value->as.tuple.fields));
    }
    if (tuple && value->kind == JIBE_LIST) {
        Py_SETREF(tuple, PySequence_List(tuple));
    }
    if (tuple && value->kind == JIBE_SLICE) {
        Py_SETREF(tuple, PyObject_CallObject((PyObject *)&PySlice_Type, tuple));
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
    case JIBE_ARRAY:
        return (value->as.array->flags & JIBE_ARRAY_BYTES) &&
                       !may_copy_text(value->as.array->shape[0])
                   ? NULL
                   : array_to_python(value->as.array, policy);
    case JIBE_LIST:
    case JIBE_SLICE:
    case JIBE_TUPLE: return tuple_to_python(value, policy);
    case JIBE_ENCODED: return encoded_from_parts(tuple_to_python(value, policy));
    case JIBE_STRING:
        return may_copy_text((int64_t)strlen(value->as.string))
                   ? PyUnicode_FromString(value->as.string)
                   : NULL;
    case JIBE_CONTAINER: return container_to_python(value->as.container);
    case JIBE_TEXT:
        return may_copy_text(value->as.text.length * value->count)
                   ? PyUnicode_FromKindAndData((int)value->count, value->as.text.characters,
                                               value->as.text.length)
                   : NULL;
    case JIBE_DTYPE: return Py_NewRef(descr_of_dtype[value->as.dtype]);
    case JIBE_OP: return operator_for(value->as.op);
    case JIBE_OBJECT:
        return class_is_pythons(value->as.object.of_class) ? Py_NewRef(value->as.object.pointer)
                                                           : foreign_to_python(value);
    default: return numpy_scalar(value);
    }
}

PyObject *text_outcome(jibe_error *error, char *text) {
    if (error) {
        return raise_error(error);
    }
    PyObject *outcome = PyUnicode_FromString(text);
    jibe_text_free(text);
    return outcome;
}

PyObject *value_outcome(jibe_error *error, jibe_value *value) {
    if (error) {
        return raise_error(error);
    }
    PyObject *outcome = to_python(value, COPY_UNKNOWN_MEMORY);
    jibe_value_release(value);
    return outcome;
}

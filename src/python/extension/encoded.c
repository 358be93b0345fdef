#include "encoded.h"

#include "dtypes.h"
#include "to_python.h"

#include <numpy/arrayscalars.h>

/* Asking the Python layer costs far more than a call, so the latest answers are kept. A record's
 * fields can be renamed in place, which replaces their tuple. */
typedef struct known_element {
    PyArray_Descr *descr;
    PyObject *names, *spelling;
} known_element;

enum { KNOWN_COUNT = 32 };
static known_element known[KNOWN_COUNT];

static void remember(PyArray_Descr *descr, PyObject *spelling) {
    static size_t made;
    known_element *oldest = &known[made++ % KNOWN_COUNT], dropped = *oldest;
    *oldest = (known_element){(PyArray_Descr *)Py_NewRef(descr),
                              Py_XNewRef(PyDataType_NAMES(descr)), Py_NewRef(spelling)};
    Py_XDECREF(dropped.descr);
    Py_XDECREF(dropped.names);
    Py_XDECREF(dropped.spelling);
}

static bool is_current(const known_element *each) {
    return each->names == PyDataType_NAMES(each->descr);
}

/* Each array of times has a descriptor of its own. */
static bool is_same_time(PyArray_Descr *left, PyArray_Descr *right) {
    if (!PyDataType_ISDATETIME(left) || left->type_num != right->type_num ||
        left->byteorder != right->byteorder) {
        return false;
    }
    const PyArray_DatetimeDTypeMetaData *first = (void *)PyDataType_C_METADATA(left),
                                        *second = (void *)PyDataType_C_METADATA(right);
    return first->meta.base == second->meta.base && first->meta.num == second->meta.num;
}

static PyObject *spelling_of(PyArray_Descr *descr) {
    for (const known_element *each = known; each < known + KNOWN_COUNT && each->descr; each++) {
        if ((each->descr == descr && is_current(each)) || is_same_time(each->descr, descr)) {
            return Py_NewRef(each->spelling);
        }
    }
    PyObject *spelling = call_hook("spell_element", "(O)", descr);
    if (spelling && spelling != Py_None) {
        remember(descr, spelling);
    }
    return spelling;
}

static PyArray_Descr *descr_of(PyObject *spelling) {
    for (const known_element *each = known; each < known + KNOWN_COUNT && each->descr; each++) {
        if (is_current(each) && PyUnicode_Compare(each->spelling, spelling) == 0) {
            return (PyArray_Descr *)Py_NewRef(each->descr);
        }
    }
    PyArray_Descr *descr = (PyArray_Descr *)call_hook("dtype_of_element", "(O)", spelling);
    if (descr) {
        remember(descr, spelling);
    }
    return descr;
}

static jibe_dtype holder_of(const PyArray_Descr *descr) {
    return descr->type_num == NPY_VOID   ? JIBE_U8
           : descr->type_num == NPY_HALF ? JIBE_U16
                                         : JIBE_I64;
}

typedef struct memory_view {
    void *data;
    int rank, flags;
    npy_intp shape[NPY_MAXDIMS + 1], strides[NPY_MAXDIMS + 1];
} memory_view;

static void describe_memory(PyArrayObject *array, memory_view *view) {
    view->data = PyArray_DATA(array);
    view->rank = PyArray_NDIM(array);
    view->flags = PyArray_FLAGS(array) & NPY_ARRAY_WRITEABLE;
    for (int axis = 0; axis < view->rank; axis++) {
        view->shape[axis] = PyArray_DIM(array, axis);
        view->strides[axis] = PyArray_STRIDE(array, axis);
    }
}

static PyObject *array_over(const memory_view *view, PyArray_Descr *descr, PyObject *base) {
    Py_INCREF(descr);
    PyObject *array = PyArray_NewFromDescr(&PyArray_Type, descr, view->rank, view->shape,
                                           view->strides, view->data, view->flags, NULL);
    if (array && PyArray_SetBaseObject((PyArrayObject *)array, Py_NewRef(base)) < 0) {
        Py_CLEAR(array);
    }
    return array;
}

/* None for an array of records with no axis, or with too many. */
static PyObject *content_of(PyObject *object, PyArray_Descr *descr) {
    bool is_record = descr->type_num == NPY_VOID;
    memory_view view;
    if (PyArray_Check(object)) {
        describe_memory((PyArrayObject *)object, &view);
        if (view.rank + is_record > JIBE_MAX_RANK || (is_record && !view.rank)) {
            Py_RETURN_NONE;
        }
    } else if (is_record) {
        view.data = ((PyVoidScalarObject *)object)->obval;
        view.flags = ((PyVoidScalarObject *)object)->flags & NPY_ARRAY_WRITEABLE;
        view.rank = 0;
    } else {
        jibe_value bits = jibe_value_of_kind(holder_of(descr));
        PyArray_ScalarAsCtype(object, &bits.as);
        return to_python(&bits, COPY_UNKNOWN_MEMORY);
    }
    if (is_record) {
        view.shape[view.rank] = PyDataType_ELSIZE(descr);
        view.strides[view.rank++] = 1;
    }
    return array_over(&view, descr_of_dtype[holder_of(descr)], object);
}

PyObject *encoded_to_parts(PyObject *object) {
    bool is_dtype = PyArray_DescrCheck(object);
    PyArray_Descr *descr = (PyArray_Descr *)(is_dtype ? Py_NewRef(object)
                                             : PyArray_Check(object)
                                                 ? Py_NewRef(PyArray_DESCR((PyArrayObject *)object))
                                                 : (PyObject *)PyArray_DescrFromScalar(object));
    PyObject *spelling = descr ? spelling_of(descr) : NULL;
    PyObject *content = !spelling                         ? NULL
                        : is_dtype || spelling == Py_None ? Py_NewRef(Py_None)
                                                          : content_of(object, descr);
    PyObject *parts = !content ? NULL
                      : spelling == Py_None || (content == Py_None && !is_dtype)
                          ? Py_NewRef(Py_None)
                          : PyTuple_Pack(2, spelling, content);
    Py_XDECREF(descr);
    Py_XDECREF(spelling);
    Py_XDECREF(content);
    return parts;
}

static PyObject *array_of(PyArrayObject *content, PyArray_Descr *descr) {
    memory_view view;
    describe_memory(content, &view);
    bool is_record = descr->type_num == NPY_VOID;
    view.rank -= is_record;
    if (PyArray_TYPE(content) != descr_of_dtype[holder_of(descr)]->type_num ||
        (is_record && (view.rank < 0 || view.shape[view.rank] != PyDataType_ELSIZE(descr) ||
                       (view.strides[view.rank] != 1 && view.shape[view.rank] > 1)))) {
        return PyErr_Format(PyExc_TypeError, "this array does not hold elements of %R", descr);
    }
    PyObject *array = array_over(&view, descr, (PyObject *)content);
    if (array && is_record && !view.rank) {
        Py_SETREF(array, PyArray_Scalar(view.data, descr, array));
    } else if (array && is_record && descr->typeobj != &PyVoidArrType_Type) {
        Py_SETREF(array, call_hook("as_recarray", "(O)", array));
    }
    return array;
}

static PyObject *from_content(PyObject *content, PyArray_Descr *descr) {
    if (content == Py_None) {
        return Py_NewRef(descr);
    }
    if (PyArray_Check(content)) {
        return array_of((PyArrayObject *)content, descr);
    }
    if (descr->type_num == NPY_VOID || !PyIndex_Check(content)) {
        return PyErr_Format(PyExc_TypeError, "a kernel cannot give %R as %R", content, descr);
    }
    int64_t bits = PyLong_AsLongLong(content); /* little-endian */
    return bits == -1 && PyErr_Occurred() ? NULL : PyArray_Scalar(&bits, descr, NULL);
}

PyObject *encoded_from_parts(PyObject *parts) {
    PyArray_Descr *descr = parts ? descr_of(PyTuple_GET_ITEM(parts, 0)) : NULL;
    PyObject *made = descr ? from_content(PyTuple_GET_ITEM(parts, 1), descr) : NULL;
    Py_XDECREF(descr);
    Py_XDECREF(parts);
    return made;
}

static PyObject *describe_element(PyObject *Py_UNUSED(core), PyObject *spelling) {
    const char *element = PyUnicode_AsUTF8(spelling);
    jibe_value description;
    return element ? value_outcome(jibe_element_describe(element, &description), &description)
                   : NULL;
}

static PyMethodDef functions[] = {{"describe_element", describe_element, METH_O, NULL}, {0}};

bool add_encoded(PyObject *core) {
    return PyModule_AddFunctions(core, functions) == 0;
}

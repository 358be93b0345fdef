#include "fake_array.h"

#include "dtypes.h"
#include "lend.h"

static PyObject *fake_array_make(jibe_dtype dtype, int rank, const int64_t *shape,
                                 const int64_t *strides, unsigned flags) {
    fake_array *made = PyObject_New(fake_array, &fake_array_type);
    if (made && !succeeded(jibe_array_init(&made->layout, NULL, dtype, rank, shape, strides,
                                           JIBE_ARRAY_FAKE | flags))) {
        Py_CLEAR(made);
    }
    return (PyObject *)made;
}

PyObject *fake_array_like(const jibe_array *layout) {
    return fake_array_make(layout->dtype, layout->rank, layout->shape, layout->strides,
                           layout->flags & JIBE_ARRAY_READONLY);
}

static PyObject *fake_array_new(PyTypeObject *Py_UNUSED(type), PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"shape", "dtype", "strides", NULL};
    PyObject *shape_given, *dtype_given = Py_None, *strides_given = Py_None;
    PyArray_Descr *descr;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "O|OO:FakeArray", keywords, &shape_given,
                                     &dtype_given, &strides_given) ||
        !PyArray_DescrConverter(dtype_given, &descr)) {
        return NULL;
    }
    int dtype = dtype_of_descr(descr);
    if (dtype == NO_DTYPE) {
        raise_refusal((PyObject *)descr);
    }
    Py_DECREF(descr);
    npy_intp shape[JIBE_MAX_RANK], strides[JIBE_MAX_RANK];
    int rank = dtype == NO_DTYPE ? -1 : PyArray_IntpFromSequence(shape_given, shape, JIBE_MAX_RANK);
    if (rank < 0) {
        return NULL;
    }
    bool has_strides = strides_given != Py_None;
    if (has_strides && PyArray_IntpFromSequence(strides_given, strides, JIBE_MAX_RANK) != rank) {
        return PyErr_Occurred()
                   ? NULL
                   : PyErr_Format(PyExc_ValueError, "the shape has %d axes, but the strides are %R",
                                  rank, strides_given);
    }
    return fake_array_make((jibe_dtype)dtype, rank, shape, has_strides ? strides : NULL, 0);
}

static PyObject *like(PyObject *Py_UNUSED(type), PyObject *array) {
    lender from;
    lender_open(&from, false);
    const jibe_value *value = lend_each(&from, &array, 1);
    PyObject *made = NULL;
    if (value && value->kind == JIBE_ARRAY) {
        made = fake_array_like(value->as.array);
    } else if (value && from.refused) {
        raise_refusal(from.refused);
    } else if (value) {
        PyErr_Format(PyExc_TypeError, "expected an array, not %s", Py_TYPE(array)->tp_name);
    }
    lender_close(&from);
    return made;
}

static const jibe_array *layout_of(PyObject *self) {
    return &((fake_array *)self)->layout;
}

static PyObject *get_shape(PyObject *self, void *Py_UNUSED(closure)) {
    return PyArray_IntTupleFromIntp(layout_of(self)->rank, layout_of(self)->shape);
}

static PyObject *get_strides(PyObject *self, void *Py_UNUSED(closure)) {
    return PyArray_IntTupleFromIntp(layout_of(self)->rank, layout_of(self)->strides);
}

static PyObject *get_dtype(PyObject *self, void *Py_UNUSED(closure)) {
    return Py_NewRef(descr_of_dtype[layout_of(self)->dtype]);
}

static PyObject *get_ndim(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromLong(layout_of(self)->rank);
}

static PyObject *get_size(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromLongLong(jibe_array_size(layout_of(self)));
}

static PyObject *reduce(PyObject *self, PyObject *Py_UNUSED(args)) {
    return Py_BuildValue("(O(NNN))", &fake_array_type, get_shape(self, NULL), get_dtype(self, NULL),
                         get_strides(self, NULL));
}

static PyObject *fake_array_repr(PyObject *self) {
    PyObject *shape = get_shape(self, NULL);
    PyObject *strides = shape ? get_strides(self, NULL) : NULL;
    PyObject *text = strides
                         ? PyUnicode_FromFormat("FakeArray(%R, '%s', strides=%R)", shape,
                                                jibe_dtype_name(layout_of(self)->dtype), strides)
                         : NULL;
    Py_XDECREF(strides);
    Py_XDECREF(shape);
    return text;
}

static PyGetSetDef attributes[] = {
    {.name = "shape", .get = get_shape}, {.name = "strides", .get = get_strides},
    {.name = "dtype", .get = get_dtype}, {.name = "ndim", .get = get_ndim},
    {.name = "size", .get = get_size},   {0},
};

static PyMethodDef methods[] = {
    {"like", like, METH_O | METH_CLASS, "A fake with the shape, strides and type of an array."},
    {"__reduce__", reduce, METH_NOARGS, NULL},
    {0},
};

PyTypeObject fake_array_type = {
    TYPE_HEAD,
    .tp_name = "jibe.FakeArray",
    .tp_doc = "FakeArray(shape, dtype=None, strides=None)\n--\n\n"
              "An array with no data. Strides are in bytes, and by default in C order.",
    .tp_basicsize = sizeof(fake_array),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = fake_array_new,
    .tp_repr = fake_array_repr,
    .tp_getset = attributes,
    .tp_methods = methods,
};

bool add_fake_array(PyObject *core) {
    return PyModule_AddType(core, &fake_array_type) == 0;
}

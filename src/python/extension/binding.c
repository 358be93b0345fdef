#include "binding.h"

#include "dtypes.h"

uint64_t bindings_epoch = 1;

/* The version of a holder that has none. It never equals `version_checked`, which starts as 0. */
static const uint64_t unversioned = 1;

#if PY_VERSION_HEX < 0x030C0000

static const uint64_t *version_of_dict(PyObject *dict) {
    return &((PyDictObject *)dict)->ma_version_tag;
}

#else

static uint64_t dict_changes = 1;

static int count_change(PyDict_WatchEvent Py_UNUSED(event), PyObject *Py_UNUSED(dict),
                        PyObject *Py_UNUSED(key), PyObject *Py_UNUSED(value)) {
    dict_changes++;
    return 0;
}

static const uint64_t *version_of_dict(PyObject *dict) {
    static int watcher = -1;
    if (watcher < 0) {
        watcher = PyDict_AddWatcher(count_change);
    }
    if (watcher < 0 || PyDict_Watch(watcher, dict) < 0) {
        PyErr_Clear(); /* A process has only a few watchers. */
        return &unversioned;
    }
    return &dict_changes;
}

#endif

/* What code that uses an array has built in, and `resize` or setting an attribute can change. */
typedef struct layout {
    void *data;
    int dtype, rank;
    bool is_writeable;
    npy_intp shape[JIBE_MAX_RANK], strides[JIBE_MAX_RANK];
} layout;

static PyObject *record_layout(PyArrayObject *array) {
    layout recorded;
    memset(&recorded, 0, sizeof recorded);
    recorded.data = PyArray_DATA(array);
    recorded.dtype = dtype_of_descr(PyArray_DESCR(array));
    recorded.rank = PyArray_NDIM(array);
    recorded.is_writeable = PyArray_ISWRITEABLE(array);
    for (int axis = 0; axis < recorded.rank && axis < JIBE_MAX_RANK; axis++) {
        recorded.shape[axis] = PyArray_DIM(array, axis);
        recorded.strides[axis] = PyArray_STRIDE(array, axis);
    }
    return PyBytes_FromStringAndSize((const char *)&recorded, sizeof recorded);
}

static bool has_layout(PyArrayObject *array, PyObject *bytes) {
    const layout *recorded = (const void *)PyBytes_AS_STRING(bytes);
    bool same = recorded->data == PyArray_DATA(array) && recorded->rank == PyArray_NDIM(array) &&
                recorded->dtype == dtype_of_descr(PyArray_DESCR(array)) &&
                recorded->is_writeable == PyArray_ISWRITEABLE(array);
    for (int axis = 0; same && axis < recorded->rank && axis < JIBE_MAX_RANK; axis++) {
        same = recorded->shape[axis] == PyArray_DIM(array, axis) &&
               recorded->strides[axis] == PyArray_STRIDE(array, axis);
    }
    return same;
}

/* Gives NULL, with no exception, for a name that is unbound. */
static PyObject *current_value(const binding *self) {
    if (PyCell_Check(self->holder)) {
        return Py_XNewRef(PyCell_GET(self->holder));
    }
    if (PyDict_Check(self->holder)) {
        return Py_XNewRef(PyDict_GetItemWithError(self->holder, self->name));
    }
    if (PyList_Check(self->holder)) {
        return PyList_AsTuple(self->holder);
    }
    if (PyArray_Check(self->holder)) {
        return record_layout((PyArrayObject *)self->holder);
    }
    PyObject *value = PyObject_GetAttr(self->holder, self->name);
    PyErr_Clear();
    return value;
}

static bool has_same_items(PyObject *list, PyObject *tuple) {
    Py_ssize_t count = PyList_GET_SIZE(list);
    return count == PyTuple_GET_SIZE(tuple) &&
           (count == 0 || memcmp((const void *)&PyList_GET_ITEM(list, 0),
                                 (const void *)&PyTuple_GET_ITEM(tuple, 0),
                                 (size_t)count * sizeof(PyObject *)) == 0);
}

bool binding_recheck(binding *checked) {
    if (PyList_Check(checked->holder)) {
        return has_same_items(checked->holder, checked->value);
    }
    /* The first tests spare other holders the last, which is slow to fail. */
    if (checked->value && PyBytes_CheckExact(checked->value) && PyArray_Check(checked->holder)) {
        return has_layout((PyArrayObject *)checked->holder, checked->value);
    }
    PyObject *value = current_value(checked);
    bool holds = value == checked->value;
    if (holds && checked->version != &unversioned) {
        checked->version_checked = *checked->version;
    }
    Py_XDECREF(value);
    return holds;
}

static PyObject *binding_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(kwargs)) {
    PyObject *holder, *name;
    binding *self = PyArg_ParseTuple(args, "OU:Binding", &holder, &name)
                        ? (binding *)type->tp_alloc(type, 0)
                        : NULL;
    if (self) {
        self->holder = Py_NewRef(holder);
        self->name = Py_NewRef(name);
        PyUnicode_InternInPlace(&self->name);
        self->version = PyDict_Check(holder) ? version_of_dict(holder) : &unversioned;
        self->value = current_value(self);
    }
    if (PyErr_Occurred()) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static int binding_traverse(PyObject *object, visitproc visit, void *arg) {
    binding *self = (binding *)object;
    Py_VISIT(self->holder);
    Py_VISIT(self->value);
    return 0;
}

static void binding_dealloc(PyObject *object) {
    binding *self = (binding *)object;
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->holder);
    Py_XDECREF(self->name);
    Py_XDECREF(self->value);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *holds(PyObject *self, PyObject *Py_UNUSED(args)) {
    return PyBool_FromLong(binding_holds((binding *)self));
}

static PyObject *get(PyObject *self, PyObject *fallback) {
    PyObject *value = ((binding *)self)->value;
    return Py_NewRef(value ? value : fallback);
}

static PyObject *note_new_dependency(PyObject *Py_UNUSED(core), PyObject *Py_UNUSED(args)) {
    bindings_epoch++;
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"holds", holds, METH_NOARGS, NULL},
    {"get", get, METH_O, NULL},
    {0},
};

PyTypeObject binding_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.Binding",
    .tp_basicsize = sizeof(binding),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = binding_new,
    .tp_traverse = binding_traverse,
    .tp_dealloc = binding_dealloc,
    .tp_methods = methods,
};

static PyMethodDef functions[] = {
    {"note_new_dependency", note_new_dependency, METH_NOARGS, NULL},
    {0},
};

bool add_bindings(PyObject *core) {
    return PyModule_AddType(core, &binding_type) == 0 &&
           PyModule_AddFunctions(core, functions) == 0;
}

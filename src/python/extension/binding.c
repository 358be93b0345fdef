#include "binding.h"

#include "collections.h"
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

static bool has_same_layout(binding *checked) {
    PyArrayObject *array = (PyArrayObject *)checked->holder;
    const layout *recorded = (const void *)PyBytes_AS_STRING(checked->value);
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
    PyObject *value = PyObject_GetAttr(self->holder, self->name);
    PyErr_Clear();
    return value;
}

static bool has_same_items(binding *checked) {
    PyObject *list = checked->holder, *tuple = checked->value;
    Py_ssize_t count = PyList_GET_SIZE(list);
    return count == PyTuple_GET_SIZE(tuple) &&
           (count == 0 || memcmp((const void *)&PyList_GET_ITEM(list, 0),
                                 (const void *)&PyTuple_GET_ITEM(tuple, 0),
                                 (size_t)count * sizeof(PyObject *)) == 0);
}

/* A dict's items, or else the collection's, by identity. */
static bool has_same_members(binding *checked) {
    PyObject *found = collection_snapshot(checked->holder);
    Py_ssize_t count = found ? PyTuple_GET_SIZE(found) : -1;
    bool same = found && count == PyTuple_GET_SIZE(checked->value) &&
                memcmp((const void *)&PyTuple_GET_ITEM(found, 0),
                       (const void *)&PyTuple_GET_ITEM(checked->value, 0),
                       (size_t)count * sizeof(PyObject *)) == 0;
    if (same && checked->version != &unversioned) {
        checked->version_checked = *checked->version;
    }
    Py_XDECREF(found);
    PyErr_Clear();
    return same;
}

static PyObject *or_none(PyObject *object) {
    return object ? object : Py_None;
}

static PyObject *record_function(PyObject *function) {
    return PyTuple_Pack(3, PyFunction_GET_CODE(function),
                        or_none(PyFunction_GET_DEFAULTS(function)),
                        or_none(PyFunction_GET_KW_DEFAULTS(function)));
}

static bool is_same_function(binding *checked) {
    PyObject *function = checked->holder, *recorded = checked->value;
    return PyFunction_GET_CODE(function) == PyTuple_GET_ITEM(recorded, 0) &&
           or_none(PyFunction_GET_DEFAULTS(function)) == PyTuple_GET_ITEM(recorded, 1) &&
           or_none(PyFunction_GET_KW_DEFAULTS(function)) == PyTuple_GET_ITEM(recorded, 2);
}

/* Most exporters keep a buffer in place while it is held, but `ctypes.resize` does not. */
typedef struct buffer_extent {
    void *data;
    Py_ssize_t length; /* -1 if there is no buffer */
} buffer_extent;

static buffer_extent extent_of(PyObject *exporter) {
    Py_buffer view;
    if (PyObject_GetBuffer(exporter, &view, PyBUF_FULL_RO) < 0) {
        PyErr_Clear();
        return (buffer_extent){NULL, -1};
    }
    buffer_extent found = {view.buf, view.len};
    PyBuffer_Release(&view);
    return found;
}

static bool has_same_buffer(binding *checked) {
    const buffer_extent *recorded = (const void *)PyBytes_AS_STRING(checked->value);
    buffer_extent found = extent_of(checked->holder);
    return found.data == recorded->data && found.length == recorded->length;
}

static bool has_same_description(binding *checked) {
    PyObject *found = PyObject_CallOneArg(checked->probe, checked->holder);
    bool same = found && PyObject_RichCompareBool(found, checked->value, Py_EQ) == 1;
    Py_XDECREF(found);
    PyErr_Clear();
    return same;
}

static bool has_same_value(binding *checked) {
    PyObject *value = current_value(checked);
    bool holds = value == checked->value;
    if (holds && checked->version != &unversioned) {
        checked->version_checked = *checked->version;
    }
    Py_XDECREF(value);
    return holds;
}

size_t binding_words(const binding *watched, const binding_word *words[MAX_BINDING_WORDS]) {
    _Static_assert(sizeof(PyObject *) == sizeof(binding_word), "a pointer is read as a word");
    size_t count = 0;
    if (watched->version != &unversioned) {
        words[count++] = watched->version;
    } else if (PyCell_Check(watched->holder)) {
        words[count++] = (const binding_word *)&((PyCellObject *)watched->holder)->ob_ref;
    } else if (watched->recheck == is_same_function) {
        const PyFunctionObject *function = (PyFunctionObject *)watched->holder;
        const PyCodeObject *code = (PyCodeObject *)PyTuple_GET_ITEM(watched->value, 0);
        words[count++] = (const binding_word *)&function->func_code;
        if (code->co_argcount) {
            words[count++] = (const binding_word *)&function->func_defaults;
        }
        if (code->co_kwonlyargcount) {
            words[count++] = (const binding_word *)&function->func_kwdefaults;
        }
    }
    return count;
}

/* Chooses how the binding is checked, and gives what that compares with. */
static PyObject *start_watching(binding *self) {
    PyObject *holder = self->holder;
    if (PyUnicode_GET_LENGTH(self->name) > 0) {
        self->recheck = has_same_value;
        return current_value(self);
    }
    if (self->probe) {
        self->recheck = has_same_description;
        return PyObject_CallOneArg(self->probe, holder);
    }
    if (PyList_Check(holder)) {
        self->recheck = has_same_items;
        return PyList_AsTuple(holder);
    }
    if (PyDict_Check(holder) || collection_class(holder, &(jibe_container_class){0})) {
        self->recheck = has_same_members;
        return collection_snapshot(holder);
    }
    if (PyArray_Check(holder)) {
        self->recheck = has_same_layout;
        return record_layout((PyArrayObject *)holder);
    }
    if (PyFunction_Check(holder)) {
        self->recheck = is_same_function;
        return record_function(holder);
    }
    self->recheck = has_same_buffer;
    buffer_extent found = extent_of(holder);
    return PyBytes_FromStringAndSize((const char *)&found, sizeof found);
}

static PyObject *binding_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(kwargs)) {
    PyObject *holder, *name, *probe = NULL;
    binding *self = PyArg_ParseTuple(args, "OU|O:Binding", &holder, &name, &probe)
                        ? (binding *)type->tp_alloc(type, 0)
                        : NULL;
    if (self) {
        self->holder = Py_NewRef(holder);
        self->name = Py_NewRef(name);
        PyUnicode_InternInPlace(&self->name);
        /* A version tells nothing of a dict's attributes, or of an OrderedDict's order. */
        self->version = PyDict_Check(holder) && !probe && !PyODict_Check(holder)
                            ? version_of_dict(holder)
                            : &unversioned;
        self->probe = Py_XNewRef(probe);
        self->value = start_watching(self);
    }
    if (PyErr_Occurred()) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static int binding_traverse(PyObject *object, visitproc visit, void *arg) {
    binding *self = (binding *)object;
    Py_VISIT(self->holder);
    Py_VISIT(self->probe);
    Py_VISIT(self->value);
    return 0;
}

static void binding_dealloc(PyObject *object) {
    binding *self = (binding *)object;
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->holder);
    Py_XDECREF(self->name);
    Py_XDECREF(self->probe);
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

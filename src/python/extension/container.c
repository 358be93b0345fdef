#include "container.h"

#include "collections.h"
#include "to_python.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct wrapper {
    PyObject_HEAD jibe_container *container;
    UT_hash_handle hh;
} wrapper;

static PyTypeObject wrapper_type;
static wrapper *wrappers;

jibe_container *wrapped_container(PyObject *object) {
    return PyObject_TypeCheck(object, &wrapper_type) ? ((wrapper *)object)->container : NULL;
}

static jibe_container *container_of(PyObject *self) {
    return ((wrapper *)self)->container;
}

static PyObject *wrap(PyTypeObject *type, jibe_container *container) {
    wrapper *self = (wrapper *)type->tp_alloc(type, 0);
    if (!self) {
        return NULL;
    }
    self->container = container;
    jibe_container_retain(container);
    HASH_ADD_PTR(wrappers, container, self);
    if (!self->hh.tbl) {
        Py_DECREF(self);
        return PyErr_NoMemory();
    }
    return (PyObject *)self;
}

PyObject *wrapper_for(jibe_container *container) {
    wrapper *known;
    HASH_FIND_PTR(wrappers, &container, known);
    if (known && Py_REFCNT(known) > 0) {
        return Py_NewRef(known);
    }
    PyObject *type = call_hook("container_class", "(i)", jibe_container_get_class(container));
    PyObject *made = type ? wrap((PyTypeObject *)type, container) : NULL;
    Py_XDECREF(type);
    return made;
}

static void wrapper_dealloc(PyObject *object) {
    wrapper *self = (wrapper *)object;
    if (self->hh.tbl) {
        HASH_DEL(wrappers, self);
    }
    jibe_container_release(self->container);
    Py_TYPE(object)->tp_free(object);
}

/* ---- Steps that take Python's objects ---- */

typedef struct step_input {
    jibe_container *container;
    const jibe_value *values;
    size_t count;
    long long first, second;
    jibe_value result; /* owned */
} step_input;

static PyObject *run_step(jibe_error *(*step)(step_input *), step_input input,
                          PyObject *const *objects) {
    lender from;
    lender_open(&from, true);
    input.result = jibe_none();
    jibe_value *values = lender_allocate(&from, input.count * sizeof *values);
    PyObject *outcome = NULL;
    if (values && lend_items(&from, objects, input.count, values)) {
        input.values = values;
        outcome =
            from.refused ? raise_refusal(from.refused) : value_outcome(step(&input), &input.result);
    }
    lender_close(&from);
    return outcome;
}

static PyObject *run_on_tuple(jibe_error *(*step)(step_input *), step_input input,
                              PyObject *tuple) {
    input.count = (size_t)PyTuple_GET_SIZE(tuple);
    return run_step(step, input, &PyTuple_GET_ITEM(tuple, 0));
}

static jibe_error *get_step(step_input *in) {
    return jibe_container_get(in->container, in->values[0], &in->result);
}

static jibe_error *remove_step(step_input *in) {
    return jibe_container_remove(in->container, in->values[0]);
}

static jibe_error *contains_step(step_input *in) {
    in->result = jibe_bool(false);
    return jibe_container_contains(in->container, in->values[0], &in->result.as.b);
}

static jibe_error *append_step(step_input *in) {
    return jibe_container_append(in->container, in->values[0]);
}

static jibe_error *set_step(step_input *in) {
    return jibe_container_set(in->container, in->values[0], in->values[1]);
}

/* A negative start stands for the end, wherever that is once the lock is held. */
static jibe_error *splice_step(step_input *in) {
    JIBE_TRY(jibe_containers_lock(true));
    int64_t start = in->first;
    jibe_error *error = start < 0 ? jibe_container_length(in->container, &start) : NULL;
    error = error ? error
                  : jibe_container_splice(in->container, start, in->second, in->values, in->count);
    jibe_containers_unlock();
    return error;
}

#define METHOD_OF_ONE(name)                                                                  \
    static PyObject *name##_method(PyObject *self, PyObject *object) {                       \
        return run_step(name##_step, (step_input){container_of(self), .count = 1}, &object); \
    }
METHOD_OF_ONE(get)
METHOD_OF_ONE(remove)
METHOD_OF_ONE(contains)
METHOD_OF_ONE(append)

static PyObject *set_method(PyObject *self, PyObject *args) {
    PyObject *pair[2];
    return PyArg_UnpackTuple(args, "_set", 2, 2, &pair[0], &pair[1])
               ? run_step(set_step, (step_input){container_of(self), .count = 2}, pair)
               : NULL;
}

static PyObject *splice_method(PyObject *self, PyObject *args) {
    step_input input = {.container = container_of(self)};
    PyObject *items;
    return PyArg_ParseTuple(args, "LLO!", &input.first, &input.second, &PyTuple_Type, &items)
               ? run_on_tuple(splice_step, input, items)
               : NULL;
}

/* ---- The others ---- */

/* _next(cursor) gives the next cursor, a key and an item. */
static PyObject *next_method(PyObject *self, PyObject *position) {
    int64_t cursor = PyLong_AsLongLong(position);
    jibe_value step[] = {jibe_none(), jibe_none(), jibe_none()};
    if (PyErr_Occurred() ||
        !succeeded(jibe_container_next(container_of(self), &cursor, &step[1], &step[2]))) {
        return NULL;
    }
    step[0] = jibe_int(cursor);
    jibe_value all = jibe_tuple(step, 3);
    PyObject *outcome = to_python(&all, COPY_UNKNOWN_MEMORY);
    jibe_value_release(&step[1]);
    jibe_value_release(&step[2]);
    return outcome;
}

static PyObject *items_method(PyObject *self, PyObject *Py_UNUSED(args)) {
    return container_items(container_of(self));
}

static PyObject *clear_method(PyObject *self, PyObject *Py_UNUSED(args)) {
    return succeeded(jibe_container_clear(container_of(self))) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *bound_method(PyObject *self, PyObject *args) {
    long long bound = -2;
    if (!PyArg_ParseTuple(args, "|L", &bound) ||
        (bound != -2 && !succeeded(jibe_container_set_bound(container_of(self), bound)))) {
        return NULL;
    }
    return PyLong_FromLongLong(jibe_container_get_bound(container_of(self)));
}

static Py_ssize_t length(PyObject *self) {
    int64_t count;
    return succeeded(jibe_container_length(container_of(self), &count)) ? count : -1;
}

static jibe_container *container_from(jibe_container_class class, PyObject *items) {
    lender from;
    lender_open(&from, true);
    size_t count = (size_t)PyTuple_GET_SIZE(items);
    jibe_value *values = lender_allocate(&from, count * sizeof *values);
    jibe_container *made = NULL;
    if (values && lend_items(&from, &PyTuple_GET_ITEM(items, 0), count, values)) {
        if (from.refused) {
            raise_refusal(from.refused);
        } else if (!succeeded(jibe_container_from_values(class, values, count, 0, &made))) {
            made = NULL;
        }
    }
    lender_close(&from);
    return made;
}

/* Container(spelling) is empty, and Container(class, items) takes its type from the items. */
static PyObject *wrapper_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(kwargs)) {
    jibe_container *made = NULL;
    const char *spelling;
    int class;
    PyObject *items;
    if (PyTuple_GET_SIZE(args) == 1) {
        if (!PyArg_ParseTuple(args, "s", &spelling) ||
            !succeeded(jibe_container_new(spelling, &made))) {
            return NULL;
        }
    } else if (PyArg_ParseTuple(args, "iO!", &class, &PyTuple_Type, &items)) {
        made = container_from((jibe_container_class)class, items);
    }
    PyObject *self = made ? wrap(type, made) : NULL;
    jibe_container_release(made);
    return self;
}

static PyMethodDef methods[] = {
    {"_get", get_method, METH_O, NULL},
    {"_set", set_method, METH_VARARGS, NULL},
    {"_remove", remove_method, METH_O, NULL},
    {"_contains", contains_method, METH_O, NULL},
    {"_append", append_method, METH_O, NULL},
    {"_splice", splice_method, METH_VARARGS, NULL},
    {"_next", next_method, METH_O, NULL},
    {"_items", items_method, METH_NOARGS, NULL},
    {"_bound", bound_method, METH_VARARGS, NULL},
    {"clear", clear_method, METH_NOARGS, NULL},
    {0},
};

static PyTypeObject wrapper_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.Container",
    .tp_basicsize = sizeof(wrapper),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = wrapper_new,
    .tp_dealloc = wrapper_dealloc,
    .tp_as_sequence = &(PySequenceMethods){.sq_length = length},
    .tp_methods = methods,
};

static void *release_gil_if_held(void) {
    return Py_IsInitialized() && PyGILState_Check() ? PyEval_SaveThread() : NULL;
}

static void retake_gil(void *thread) {
    if (thread) {
        PyEval_RestoreThread(thread);
    }
}

bool add_containers(PyObject *core) {
    static const jibe_blocking around_waits = {release_gil_if_held, retake_gil};
    jibe_containers_set_blocking(&around_waits);
    return PyModule_AddType(core, &wrapper_type) == 0;
}

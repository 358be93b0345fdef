/* Choosing the target: retargets, scopes and defaults. */
#include "context_layer.h"
#include "gil.h"
#include "operator.h"
#include "registry.h"
#include "target.h"
#include "weak_callback.h"

typedef struct retarget_object {
    PyObject_HEAD jibe_retarget *retarget;
    weak_callback *weak;
    PyObject *callback;
} retarget_object;

/* The default retargets that have been asked for, by the name of their target. */
static PyObject *default_retargets;

static jibe_error *replace_kernel(void *context, jibe_op *kernel, jibe_op **replacement) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return python_has_ended();
    }
    PyObject *answer = weak_callback_call(context, operator_for(kernel));
    jibe_error *error = answer && to_op(answer, (void *)replacement) ? NULL : capture_exception();
    Py_XDECREF(answer);
    PyGILState_Release(gil);
    return error;
}

static bool make_retarget(retarget_object *self, jibe_target *target, PyObject *function) {
    if (function == Py_None) {
        return succeeded(jibe_retarget_new(target, NULL, &self->retarget));
    }
    /* The hook's wrapper keeps each answer alive for as long as the library remembers it. */
    self->callback = call_hook("keep_replacements", "(O)", function);
    jibe_retarget_callback callback = {
        replace_kernel, self->callback ? weak_callback_new(self->callback) : NULL, PyMem_RawFree};
    if (!callback.context || !succeeded(jibe_retarget_new(target, &callback, &self->retarget))) {
        PyMem_RawFree(callback.context);
        return false;
    }
    self->weak = callback.context;
    return true;
}

static PyObject *retarget_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"target", "callback", NULL};
    jibe_target *target;
    PyObject *function = Py_None;
    PyObject *self = PyArg_ParseTupleAndKeywords(args, kwargs, "O&|O:Retarget", keywords, to_target,
                                                 &target, &function)
                         ? type->tp_alloc(type, 0)
                         : NULL;
    if (self && !make_retarget((retarget_object *)self, target, function)) {
        Py_CLEAR(self);
    }
    return self;
}

static int retarget_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(((retarget_object *)self)->callback);
    return 0;
}

static void retarget_dealloc(PyObject *object) {
    retarget_object *self = (retarget_object *)object;
    PyObject_GC_UnTrack(self);
    if (self->weak) {
        self->weak->callback = NULL;
    }
    jibe_retarget_free(self->retarget);
    Py_XDECREF(self->callback);
    Py_TYPE(self)->tp_free(self);
}

static jibe_retarget *retarget_of(PyObject *self) {
    return ((retarget_object *)self)->retarget;
}

static jibe_error *open_scope(context_layer *inside) {
    return jibe_scope_enter_in(&inside->context, &inside->scope, retarget_of(inside->opener));
}

static PyObject *retarget_enter(PyObject *self, PyObject *Py_UNUSED(args)) {
    context_layer *inside = layer_new(LAYER_SCOPE, self);
    return inside && layer_enter(inside, open_scope(inside), open_scope) ? Py_NewRef(self) : NULL;
}

static PyObject *retarget_exit(PyObject *self, PyObject *const *Py_UNUSED(args),
                               Py_ssize_t Py_UNUSED(count)) {
    return layer_exit(self);
}

static PyObject *retarget_stats(PyObject *self, PyObject *Py_UNUSED(args)) {
    jibe_retarget_stats stats = jibe_retarget_get_stats(retarget_of(self));
    return Py_BuildValue("{sKsK}", "hit", (unsigned long long)stats.hits, "miss",
                         (unsigned long long)stats.misses);
}

static PyObject *get_entries(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromSize_t(jibe_retarget_get_stats(retarget_of(self)).entries);
}

static PyObject *get_target(PyObject *self, void *Py_UNUSED(closure)) {
    return PyUnicode_FromString(jibe_target_name(jibe_retarget_target(retarget_of(self))));
}

static PyObject *retarget_repr(PyObject *self) {
    return PyUnicode_FromFormat("<jibe.Retarget to %s>",
                                jibe_target_name(jibe_retarget_target(retarget_of(self))));
}

static PyMethodDef retarget_methods[] = {
    {"__enter__", retarget_enter, METH_NOARGS, NULL},
    {"__exit__", (PyCFunction)(void (*)(void))retarget_exit, METH_FASTCALL, NULL},
    {"stats", retarget_stats, METH_NOARGS, "How often a kernel was met again, and met anew."},
    {0},
};

static PyGetSetDef retarget_attributes[] = {
    {.name = "target", .get = get_target, .doc = "The name of the target."},
    {.name = "entries", .get = get_entries, .doc = "The number of kernels in the cache."},
    {0},
};

static PyTypeObject retarget_type = {
    TYPE_HEAD,
    .tp_name = "jibe.Retarget",
    .tp_doc = "Retarget(target, callback=None)\n--\n\n"
              "What a scope is entered with. `callback` is given each kernel that is called in\n"
              "the scope, once, and returns the kernel to use there.",
    .tp_basicsize = sizeof(retarget_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = retarget_new,
    .tp_traverse = retarget_traverse,
    .tp_dealloc = retarget_dealloc,
    .tp_repr = retarget_repr,
    .tp_methods = retarget_methods,
    .tp_getset = retarget_attributes,
};

static PyObject *switch_target(PyObject *Py_UNUSED(core), PyObject *chosen) {
    if (Py_IS_TYPE(chosen, &retarget_type)) {
        return Py_NewRef(chosen);
    }
    PyObject *retarget = PyUnicode_Check(chosen) ? PyDict_GetItem(default_retargets, chosen) : NULL;
    if (retarget) {
        return Py_NewRef(retarget);
    }
    jibe_target *target;
    retarget = to_target(chosen, (void *)&target) ? PyType_GenericAlloc(&retarget_type, 0) : NULL;
    if (retarget) {
        ((retarget_object *)retarget)->retarget = jibe_default_retarget(target);
        if (PyDict_SetItem(default_retargets, chosen, retarget) < 0) {
            Py_CLEAR(retarget);
        }
    }
    return retarget;
}

static PyObject *current_target(PyObject *Py_UNUSED(core), PyObject *Py_UNUSED(args)) {
    PyObject *innermost;
    if (!current_layer(&innermost)) {
        return NULL;
    }
    const char *name = jibe_target_name(jibe_current_target(layer_context(innermost)));
    Py_DECREF(innermost);
    return PyUnicode_FromString(name);
}

static bool read_default(PyObject *args, jibe_target **target, jibe_reach *reach) {
    PyObject *name;
    int thread_only;
    if (!PyArg_ParseTuple(args, "Op", &name, &thread_only)) {
        return false;
    }
    *target = NULL;
    *reach = thread_only ? JIBE_FOR_THREAD : JIBE_FOR_PROCESS;
    return name == Py_None || to_target(name, (void *)target);
}

static PyObject *set_default_target(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_target *target;
    jibe_reach reach;
    return read_default(args, &target, &reach) && succeeded(jibe_set_default_target(target, reach))
               ? Py_NewRef(Py_None)
               : NULL;
}

static PyObject *register_default_target(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_target *target;
    jibe_reach reach;
    if (!read_default(args, &target, &reach)) {
        return NULL;
    }
    jibe_registration *made = NULL;
    jibe_error *error = jibe_register_default_target(target, reach, &made);
    return registration_outcome(error, made, NULL);
}

static PyMethodDef functions[] = {
    {"switch_target", switch_target, METH_O,
     "switch_target(name_or_retarget, /)\n--\n\n"
     "A context manager, inside which kernels are compiled for a target and run on it."},
    {"current_target", current_target, METH_NOARGS,
     "current_target()\n--\n\nThe name of the target that a call would use now."},
    {"set_default_target", set_default_target, METH_VARARGS, NULL},
    {"register_default_target", register_default_target, METH_VARARGS, NULL},
    {0},
};

bool add_scopes(PyObject *core) {
    default_retargets = PyDict_New();
    return default_retargets &&
           PyModule_AddObjectRef(core, "default_retargets", default_retargets) == 0 &&
           PyModule_AddType(core, &retarget_type) == 0 &&
           PyModule_AddFunctions(core, functions) == 0;
}

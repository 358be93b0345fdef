/* Modes, and the blocks that put them in place. */
#include "classes.h"
#include "context_layer.h"
#include "handler.h"
#include "to_python.h"

/* The library's side of a Python mode, or of a class of wrapped array that serves as one. It holds
 * no reference to that object, which each layer that uses it does. */
typedef struct mode_handle {
    PyObject_HEAD jibe_mode *mode; /* `own`, or a shipped mode */
    jibe_mode own;
} mode_handle;

static void mode_handle_dealloc(PyObject *object) {
    mode_handle *self = (mode_handle *)object;
    if (self->mode != &self->own) {
        jibe_mode_free(self->mode);
    }
    Py_TYPE(self)->tp_free(self);
}

static PyObject *report(jibe_error *(*writer)(const jibe_mode *, char **), PyObject *self) {
    char *text = NULL;
    jibe_error *error = writer(((mode_handle *)self)->mode, &text);
    return text_outcome(error, text);
}

static PyObject *profile_table(PyObject *self, PyObject *Py_UNUSED(args)) {
    return report(jibe_profile_table, self);
}

static PyObject *profile_json(PyObject *self, PyObject *Py_UNUSED(args)) {
    return report(jibe_profile_json, self);
}

static PyMethodDef handle_methods[] = {
    {"profile_table", profile_table, METH_NOARGS, NULL},
    {"profile_json", profile_json, METH_NOARGS, NULL},
    {0},
};

static PyTypeObject mode_handle_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.ModeHandle",
    .tp_basicsize = sizeof(mode_handle),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = mode_handle_dealloc,
    .tp_methods = handle_methods,
};

/* python_mode(mode, observes), where the mode may be a class of wrapped array. */
static PyObject *python_mode(PyObject *Py_UNUSED(core), PyObject *args) {
    PyObject *mode;
    int observes;
    if (!PyArg_ParseTuple(args, "Op", &mode, &observes)) {
        return NULL;
    }
    bool is_class = PyType_Check(mode);
    const jibe_class *of_class = class_for(is_class ? (PyTypeObject *)mode : Py_TYPE(mode));
    mode_handle *made = of_class ? PyObject_New(mode_handle, &mode_handle_type) : NULL;
    if (made) {
        made->own =
            (jibe_mode){of_class, is_class ? NULL : call_mode, mode,
                        observes ? call_enter_nested : NULL, observes ? call_leave_nested : NULL};
        made->mode = &made->own;
    }
    return (PyObject *)made;
}

static void write_trace_line(void *mode, const char *line) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return;
    }
    PyObject *answer = PyObject_CallMethod(mode, "_write", "s", line);
    if (!answer) {
        PyErr_WriteUnraisable(mode);
    }
    Py_XDECREF(answer);
    PyGILState_Release(gil);
}

static jibe_error *new_shipped(const char *name, PyObject *owner, jibe_mode **mode) {
    if (strcmp(name, "trace") == 0) {
        return jibe_trace_mode_new(write_trace_line, owner, mode);
    }
    if (strcmp(name, "profile") == 0) {
        return jibe_profile_mode_new(mode);
    }
    return strcmp(name, "fake") == 0 ? jibe_fake_mode_new(mode) : jibe_passthrough_mode_new(mode);
}

/* shipped_mode(name, owner, cls): rules for `cls` become rules for that kind of mode. */
static PyObject *shipped_mode(PyObject *Py_UNUSED(core), PyObject *args) {
    const char *name;
    PyObject *owner;
    PyTypeObject *type;
    jibe_mode *mode;
    if (!PyArg_ParseTuple(args, "sOO!", &name, &owner, &PyType_Type, &type) ||
        !succeeded(new_shipped(name, owner, &mode))) {
        return NULL;
    }
    mode_handle *made =
        class_associate(type, mode->of_class) ? PyObject_New(mode_handle, &mode_handle_type) : NULL;
    if (made) {
        made->mode = mode;
    } else {
        jibe_mode_free(mode);
    }
    return (PyObject *)made;
}

/* A converter for "O&" from a handle, or None, to a `const jibe_mode *`. */
static int to_mode(PyObject *object, void *mode) {
    if (object != Py_None && !Py_IS_TYPE(object, &mode_handle_type)) {
        PyErr_SetString(PyExc_TypeError, "expected the handle of a mode");
        return 0;
    }
    *(const jibe_mode **)mode = object == Py_None ? NULL : ((mode_handle *)object)->mode;
    return 1;
}

static context_layer *new_mode_layer(PyObject *opener, PyObject *owner, const jibe_mode *mode) {
    context_layer *inside = layer_new(LAYER_MODE, opener);
    if (inside) {
        inside->mode = Py_XNewRef(owner);
        inside->mode_handle = mode;
    }
    return inside;
}

/* `inside` may be NULL after a failure. */
static PyObject *enter(context_layer *inside, layer_opener open) {
    return inside && layer_enter(inside, open(inside), open) ? Py_NewRef(Py_None) : NULL;
}

/* For arguments (opener, mode, handle). */
static PyObject *enter_with_mode(PyObject *args, layer_opener open) {
    PyObject *opener, *owner;
    const jibe_mode *mode;
    return PyArg_ParseTuple(args, "OOO&", &opener, &owner, to_mode, &mode)
               ? enter(new_mode_layer(opener, owner, mode), open)
               : NULL;
}

static jibe_error *open_push(context_layer *inside) {
    return jibe_mode_push(&inside->context, &inside->mode_scope, inside->mode_handle);
}

static PyObject *push_mode(PyObject *Py_UNUSED(core), PyObject *args) {
    return enter_with_mode(args, open_push);
}

static jibe_error *reopen_enable(context_layer *inside) {
    return jibe_mode_enable(&inside->context, &inside->mode_scope, inside->mode_handle, NULL, true);
}

/* enable_mode(opener, mode, handle, handle_to_replace, ignore_active) */
static PyObject *enable_mode(PyObject *Py_UNUSED(core), PyObject *args) {
    PyObject *opener, *owner;
    const jibe_mode *mode, *replace;
    int ignore_active;
    context_layer *inside = PyArg_ParseTuple(args, "OOO&O&p", &opener, &owner, to_mode, &mode,
                                             to_mode, &replace, &ignore_active)
                                ? new_mode_layer(opener, owner, mode)
                                : NULL;
    if (!inside) {
        return NULL;
    }
    jibe_error *error =
        jibe_mode_enable(&inside->context, &inside->mode_scope, mode, replace, ignore_active);
    return layer_enter(inside, error, reopen_enable) ? Py_NewRef(Py_None) : NULL;
}

static jibe_error *open_guard(context_layer *inside) {
    return jibe_mode_guard(&inside->context, &inside->mode_scope);
}

static PyObject *guard_modes(PyObject *Py_UNUSED(core), PyObject *opener) {
    return enter(new_mode_layer(opener, NULL, NULL), open_guard);
}

/* The innermost scope of `mode` that is on the stack, or with `handling` whose handler runs. */
static const jibe_mode_scope *find_scope(const context_layer *each, const jibe_mode *mode,
                                         bool handling) {
    for (; each; each = each->outer) {
        const jibe_mode_scope *scope = NULL;
        if (each->kind == LAYER_HANDLER) {
            scope = each->handled_by;
        } else if (each->kind == LAYER_MODE && !handling) {
            scope = &each->mode_scope;
        }
        if (scope && scope->mode == mode) {
            return scope;
        }
    }
    return NULL;
}

static jibe_error *open_reinstate(context_layer *inside) {
    jibe_invocation call = {.mode_scope = find_scope(inside->outer, inside->mode_handle, true)};
    return jibe_mode_reinstate(&inside->context, &inside->mode_scope, &call);
}

static PyObject *reinstate_mode(PyObject *Py_UNUSED(core), PyObject *args) {
    return enter_with_mode(args, open_reinstate);
}

/* mode_beneath(handle), or with None the active mode. */
static PyObject *mode_beneath(PyObject *Py_UNUSED(core), PyObject *handle) {
    const jibe_mode *above;
    PyObject *innermost;
    if (!to_mode(handle, (void *)&above) || !current_layer(&innermost)) {
        return NULL;
    }
    const jibe_mode *wanted = jibe_active_mode(layer_context(innermost));
    if (above) {
        const jibe_mode_scope *scope = find_scope((context_layer *)innermost, above, false);
        wanted = scope && scope->beneath ? scope->beneath->mode : NULL;
    }
    const jibe_mode_scope *scope =
        wanted ? find_scope((context_layer *)innermost, wanted, false) : NULL;
    Py_DECREF(innermost);
    return layer_find_mode(scope);
}

static PyObject *leave_modes(PyObject *Py_UNUSED(core), PyObject *opener) {
    return layer_exit(opener);
}

static PyMethodDef functions[] = {
    {"python_mode", python_mode, METH_VARARGS, NULL},
    {"shipped_mode", shipped_mode, METH_VARARGS, NULL},
    {"push_mode", push_mode, METH_VARARGS, NULL},
    {"enable_mode", enable_mode, METH_VARARGS, NULL},
    {"guard_modes", guard_modes, METH_O, NULL},
    {"reinstate_mode", reinstate_mode, METH_VARARGS, NULL},
    {"mode_beneath", mode_beneath, METH_O, NULL},
    {"leave_modes", leave_modes, METH_O, NULL},
    {0},
};

bool add_modes(PyObject *core) {
    static const jibe_callback handler = {.function = call_wrapped_class,
                                          .label = "__jibe_dispatch__"};
    return PyModule_AddType(core, &mode_handle_type) == 0 &&
           PyModule_AddFunctions(core, functions) == 0 &&
           succeeded(jibe_register_wrapper(&wrapped_array_class, &handler, NULL));
}

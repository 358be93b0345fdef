#include "module.h"

#include "gil.h"
#include "lend.h"
#include "to_python.h"
#include "weak_callback.h"

typedef struct module_object {
    PyObject_HEAD jibe_module *module; /* NULL once unloaded */
    weak_callback *weak;
    PyObject *look_up; /* from a name to (kind of symbol, value), or None */
    int64_t memory_limit;
} module_object;

static PyTypeObject module_type;

/* As an error of the library's own, which it places in the source. */
static jibe_error *refuse_global(const char *name) {
    jibe_error *cause = capture_exception();
    if (jibe_error_get_kind(cause) != JIBE_ERROR_TYPING) {
        return cause;
    }
    jibe_error *error =
        jibe_error_new(JIBE_ERROR_TYPING, "`%s` cannot be used: %s", name, jibe_error_cause(cause));
    jibe_error_free(cause);
    return error;
}

static jibe_error *look_up(void *context, const char *name, jibe_symbol *symbol) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return python_has_ended();
    }
    PyObject *answer = weak_callback_call(context, PyUnicode_FromString(name));
    PyObject *value;
    int kind;
    jibe_error *error = NULL;
    if (!answer || !PyArg_ParseTuple(answer, "iO", &kind, &value)) {
        error = capture_exception();
    } else if (!to_owned_value(value, AS_CONSTANT, &symbol->value)) {
        error = refuse_global(name);
    } else {
        symbol->kind = (jibe_symbol_kind)kind;
    }
    Py_XDECREF(answer);
    PyGILState_Release(gil);
    return error;
}

static PyObject *module_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"source",      "look_up",      "file",    "first_line",
                               "name",        "replace",      "trusted", "look_up_first",
                               "import_path", "memory_limit", NULL};
    jibe_module_options options = {.release = PyMem_RawFree};
    const char *source;
    Py_ssize_t length;
    PyObject *callback, *file = NULL, *import_path = NULL;
    int replace = 0, trusted = 0, look_up_first = 0;
    long long memory_limit = 0;
    if (!PyArg_ParseTupleAndKeywords(
            args, kwargs, "s#OO&|$izpppO&L:Module", keywords, &source, &length, &callback,
            PyUnicode_FSConverter, &file, &options.first_line, &options.name, &replace, &trusted,
            &look_up_first, PyUnicode_FSConverter, &import_path, &memory_limit)) {
        return NULL;
    }
    options.file = PyBytes_AS_STRING(file);
    options.import_path =
        import_path && PyBytes_GET_SIZE(import_path) ? PyBytes_AS_STRING(import_path) : NULL;
    options.look_up = callback == Py_None ? NULL : look_up;
    options.replace = replace;
    options.trusted = trusted;
    options.look_up_first = look_up_first;
    options.memory_limit = memory_limit;
    module_object *self = (module_object *)type->tp_alloc(type, 0);
    options.context = self ? weak_callback_new(callback) : NULL;
    bool is_loaded = options.context && succeeded(jibe_module_from_text(source, (size_t)length,
                                                                        &options, &self->module));
    Py_DECREF(file);
    Py_XDECREF(import_path);
    if (!is_loaded) {
        PyMem_RawFree(options.context);
        Py_XDECREF(self);
        return NULL;
    }
    self->weak = options.context;
    self->memory_limit = memory_limit;
    self->look_up = Py_NewRef(callback);
    return (PyObject *)self;
}

static int module_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(((module_object *)self)->look_up);
    return 0;
}

static void unload(module_object *self) {
    jibe_module *module = self->module;
    if (module) {
        self->module = NULL;
        self->weak->callback = NULL;
        jibe_module_free(module);
    }
}

static void module_dealloc(PyObject *object) {
    module_object *self = (module_object *)object;
    PyObject_GC_UnTrack(self);
    unload(self);
    Py_XDECREF(self->look_up);
    Py_TYPE(self)->tp_free(self);
}

bool module_find(PyObject *module, const char *name, jibe_op **op) {
    if (!PyObject_TypeCheck(module, &module_type)) {
        PyErr_SetString(PyExc_TypeError, "kernels are made by jibe.jit and jibe.compile");
        return false;
    }
    return succeeded(jibe_module_find(((module_object *)module)->module, name, op));
}

int64_t module_memory_limit(PyObject *module) {
    return PyObject_TypeCheck(module, &module_type) ? ((module_object *)module)->memory_limit : 0;
}

static PyObject *list_kernels(PyObject *self, PyObject *Py_UNUSED(args)) {
    jibe_value names;
    return value_outcome(jibe_module_list(((module_object *)self)->module, &names), &names);
}

/* invalidate(recorded) also empties that dict, so that no thread sees only one of the two done. */
static PyObject *invalidate(PyObject *self, PyObject *recorded) {
    PyObject *dropped = PyDict_Copy(recorded);
    if (!dropped) {
        return NULL;
    }
    PyDict_Clear(recorded);
    jibe_module_invalidate(((module_object *)self)->module);
    Py_DECREF(dropped);
    Py_RETURN_NONE;
}

static PyObject *unload_named(PyObject *self, PyObject *Py_UNUSED(args)) {
    unload((module_object *)self);
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"list_kernels", list_kernels, METH_NOARGS, NULL},
    {"invalidate", invalidate, METH_O, NULL},
    {"unload_named", unload_named, METH_NOARGS, NULL},
    {0},
};

static PyTypeObject module_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.Module",
    .tp_basicsize = sizeof(module_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = module_new,
    .tp_traverse = module_traverse,
    .tp_dealloc = module_dealloc,
    .tp_methods = methods,
};

static PyObject *import_module(PyObject *Py_UNUSED(core), PyObject *args) {
    const char *name;
    if (!PyArg_ParseTuple(args, "s", &name) || !succeeded(jibe_import_module(name, NULL, NULL))) {
        return NULL;
    }
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {{"import_module", import_module, METH_VARARGS, NULL}, {0}};

bool add_modules(PyObject *core) {
    return PyModule_AddType(core, &module_type) == 0 && PyModule_AddFunctions(core, functions) == 0;
}

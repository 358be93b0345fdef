#include "target.h"

#include "gil.h"
#include "registry.h"
#include "to_python.h"

int to_target(PyObject *name, void *target) {
    const char *text;
    if (!PyUnicode_Check(name)) {
        PyErr_Format(PyExc_TypeError, "a target is named by a string, not %R", name);
        return 0;
    }
    return PyArg_Parse(name, "s", &text) &&
           succeeded(jibe_target_find(text, (jibe_target **)target));
}

static jibe_error *check_kernel(void *hook, const jibe_kernel_info *kernel) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return python_has_ended();
    }
    PyObject *answer = PyObject_CallFunction(hook, "ssyiiii", kernel->name, kernel->argument_types,
                                             kernel->file, kernel->line, kernel->fastmath,
                                             kernel->boundscheck, kernel->parallel);
    jibe_error *error = answer ? NULL : capture_exception();
    Py_XDECREF(answer);
    PyGILState_Release(gil);
    return error;
}

/* The options borrow from `pairs`. Free them with PyMem_Free. */
static jibe_option *read_options(PyObject *pairs) {
    jibe_option *options = PyMem_Calloc((size_t)PyTuple_GET_SIZE(pairs) + 1, sizeof *options);
    if (!options) {
        PyErr_NoMemory();
    }
    for (Py_ssize_t i = 0; options && i < PyTuple_GET_SIZE(pairs); i++) {
        if (!PyArg_Parse(PyTuple_GET_ITEM(pairs, i), "(ss)", &options[i].name, &options[i].value)) {
            PyMem_Free(options);
            return NULL;
        }
    }
    return options;
}

static PyObject *register_target(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_target_spec spec = {0};
    PyObject *pairs, *hook;
    if (!PyArg_ParseTuple(args, "sszziO!zzIO", &spec.name, &spec.parent, &spec.cpu, &spec.features,
                          &spec.vector_bits, &PyTuple_Type, &pairs, &spec.passes, &spec.version,
                          &spec.refused_dtypes, &hook)) {
        return NULL;
    }
    jibe_option *options = read_options(pairs);
    if (!options) {
        return NULL;
    }
    spec.options = options;
    spec.option_count = (size_t)PyTuple_GET_SIZE(pairs);
    if (hook != Py_None) {
        spec.check_kernel = check_kernel;
        spec.context = hook;
        spec.release = release_object;
    }
    jibe_registration *made = NULL;
    jibe_error *error = jibe_register_target(&spec, &made);
    PyMem_Free(options);
    return registration_outcome(error, made, spec.context);
}

static PyObject *options_of(const jibe_target_info *info) {
    PyObject *options = PyDict_New();
    for (size_t i = 0; options && i < info->option_count; i++) {
        PyObject *value = PyUnicode_FromString(info->options[i].value);
        if (!value || PyDict_SetItemString(options, info->options[i].name, value) < 0) {
            Py_CLEAR(options);
        }
        Py_XDECREF(value);
    }
    return options;
}

static PyObject *target_info(PyObject *Py_UNUSED(core), PyObject *name) {
    jibe_target *target;
    if (!to_target(name, (void *)&target)) {
        return NULL;
    }
    const jibe_target_info *info = jibe_target_get_info(target);
    return Py_BuildValue("{ss sz sz sz sz sz si sI sN sN}", "name", info->name, "parent",
                         jibe_target_name(info->parent), "cpu", info->cpu, "features",
                         info->features, "passes", info->passes, "version", info->version,
                         "vector_bits", info->vector_bits, "dtypes", info->dtypes, "options",
                         options_of(info), "runs_here", PyBool_FromLong(info->runs_here));
}

static PyObject *list_targets(PyObject *Py_UNUSED(core), PyObject *Py_UNUSED(args)) {
    jibe_value names;
    return value_outcome(jibe_list_targets(&names), &names);
}

static PyObject *list_target_ops(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_target *target;
    int inherited;
    jibe_value names;
    return PyArg_ParseTuple(args, "O&p", to_target, &target, &inherited)
               ? value_outcome(jibe_list_target_ops(target, inherited, &names), &names)
               : NULL;
}

static PyMethodDef functions[] = {
    {"register_target", register_target, METH_VARARGS, NULL},
    {"target_info", target_info, METH_O, NULL},
    {"list_targets", list_targets, METH_NOARGS, NULL},
    {"list_target_ops", list_target_ops, METH_VARARGS, NULL},
    {0},
};

bool add_targets(PyObject *core) {
    jibe_target
        *cpu; /* Finding it fails if the provider is missing, which is best said on import. */
    jibe_error *error = jibe_target_find("cpu", &cpu);
    if (error) {
        PyErr_SetString(PyExc_ImportError, jibe_error_message(error));
        jibe_error_free(error);
        return false;
    }
    return PyModule_AddFunctions(core, functions) == 0;
}

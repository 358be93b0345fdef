#include "registry.h"

#include "classes.h"
#include "handler.h"
#include "operator.h"
#include "to_python.h"

typedef struct registration_handle {
    PyObject_HEAD jibe_registration *registration;
} registration_handle;

static PyObject *release(PyObject *object, PyObject *Py_UNUSED(args)) {
    registration_handle *self = (registration_handle *)object;
    jibe_registration *registration = self->registration;
    self->registration = NULL;
    jibe_registration_release(registration);
    Py_RETURN_NONE;
}

static PyMethodDef handle_methods[] = {{"release", release, METH_NOARGS, NULL}, {0}};

/* Dropping a handle leaves the registration in place. */
static PyTypeObject registration_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.RegistrationHandle",
    .tp_basicsize = sizeof(registration_handle),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_methods = handle_methods,
};

PyObject *registration_outcome(jibe_error *error, jibe_registration *registration,
                               PyObject *context) {
    if (error) {
        return raise_error(error);
    }
    Py_XINCREF(context);
    registration_handle *made = PyObject_New(registration_handle, &registration_type);
    if (made) {
        made->registration = registration;
    } else {
        jibe_registration_release(registration);
    }
    return (PyObject *)made;
}

static PyObject *register_overload(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_op *op, *kernel;
    const char *target;
    if (!PyArg_ParseTuple(args, "O&zO&", to_op, &op, &target, to_op, &kernel)) {
        return NULL;
    }
    jibe_registration *made = NULL;
    jibe_error *error = jibe_register_overload(op, target, kernel, &made);
    return registration_outcome(error, made, NULL);
}

static PyObject *register_function(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_op *op;
    const char *target;
    jibe_callback callback = {.function = call_function, .release = release_object};
    if (!PyArg_ParseTuple(args, "O&zOs", to_op, &op, &target, &callback.context, &callback.label)) {
        return NULL;
    }
    jibe_registration *made = NULL;
    jibe_error *error = jibe_register_host_function(op, target, &callback, &made);
    return registration_outcome(error, made, callback.context);
}

static PyObject *register_fake(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_op *op;
    jibe_callback callback = {.function = call_function, .release = release_object};
    if (!PyArg_ParseTuple(args, "O&Os", to_op, &op, &callback.context, &callback.label)) {
        return NULL;
    }
    jibe_registration *made = NULL;
    jibe_error *error = jibe_register_fake(op, &callback, &made);
    return registration_outcome(error, made, callback.context);
}

/* A converter for "O&" from a Python class to a `const jibe_class *`. */
static int to_class(PyObject *type, void *of_class) {
    if (!PyType_Check(type)) {
        PyErr_Format(PyExc_TypeError, "expected a class, not %R", type);
        return 0;
    }
    *(const jibe_class **)of_class = class_for((PyTypeObject *)type);
    return *(const jibe_class **)of_class != NULL;
}

static PyObject *register_rule(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_op *op;
    const jibe_class *of_class;
    jibe_callback callback = {.function = call_rule, .release = release_object};
    if (!PyArg_ParseTuple(args, "O&O&Os", to_op, &op, to_class, &of_class, &callback.context,
                          &callback.label)) {
        return NULL;
    }
    jibe_registration *made = NULL;
    jibe_error *error = jibe_register_rule(op, of_class, &callback, &made);
    return registration_outcome(error, made, callback.context);
}

/* Gives a Python rule itself, and a plugin's by its label. */
static PyObject *find_rule(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_op *op;
    const jibe_class *of_class;
    jibe_callback rule;
    if (!PyArg_ParseTuple(args, "O&O&", to_op, &op, to_class, &of_class)) {
        return NULL;
    }
    if (!jibe_find_rule(op, of_class, &rule)) {
        Py_RETURN_NONE;
    }
    return rule.function == call_rule ? Py_NewRef(rule.context)
                                      : PyUnicode_FromString(rule.label ? rule.label : "rule");
}

static PyObject *is_registered(PyObject *Py_UNUSED(core), PyObject *args) {
    const char *name;
    return PyArg_ParseTuple(args, "s", &name) ? PyBool_FromLong(jibe_op_is_registered(name)) : NULL;
}

static PyObject *list_ops(PyObject *Py_UNUSED(core), PyObject *args) {
    const char *prefix;
    jibe_value names;
    return PyArg_ParseTuple(args, "s", &prefix)
               ? value_outcome(jibe_list_ops(prefix, &names), &names)
               : NULL;
}

static PyObject *load_library(PyObject *Py_UNUSED(core), PyObject *args) {
    PyObject *path;
    if (!PyArg_ParseTuple(args, "O&", PyUnicode_FSConverter, &path)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    jibe_error *error = jibe_load_library(PyBytes_AS_STRING(path));
    PyEval_RestoreThread(thread);
    Py_DECREF(path);
    return succeeded(error) ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef functions[] = {
    {"register_overload", register_overload, METH_VARARGS, NULL},
    {"register_function", register_function, METH_VARARGS, NULL},
    {"register_fake", register_fake, METH_VARARGS, NULL},
    {"register_rule", register_rule, METH_VARARGS, NULL},
    {"find_rule", find_rule, METH_VARARGS, NULL},
    {"is_registered", is_registered, METH_VARARGS, NULL},
    {"list_ops", list_ops, METH_VARARGS, NULL},
    {"load_library", load_library, METH_VARARGS, NULL},
    {0},
};

bool add_registry(PyObject *core) {
    return PyModule_AddType(core, &registration_type) == 0 &&
           PyModule_AddFunctions(core, functions) == 0;
}

/* Choosers, natives and foreign functions from Python, and kernels as plain C functions. */
#include "context_layer.h"
#include "gil.h"
#include "lend.h"
#include "operator.h"
#include "registry.h"
#include "to_python.h"

static PyObject *tuple_of_values(const jibe_value *values, size_t count) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *item = to_python(&values[i], VIEW_UNKNOWN_MEMORY);
        if (item) {
            PyTuple_SET_ITEM(tuple, (Py_ssize_t)i, item);
        } else {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

/* ---- Choosers ---- */

/* For each argument: its type, its keyword and its constant value. */
static PyObject *describe_call(const jibe_typed_call *call) {
    PyObject *rows = PyTuple_New((Py_ssize_t)call->count);
    for (size_t i = 0; rows && i < call->count; i++) {
        PyObject *row =
            Py_BuildValue("(szN)", call->types[i], call->keywords ? call->keywords[i] : NULL,
                          to_python(&call->constants[i], COPY_UNKNOWN_MEMORY));
        if (row) {
            PyTuple_SET_ITEM(rows, (Py_ssize_t)i, row);
        } else {
            Py_CLEAR(rows);
        }
    }
    return rows;
}

/* The chooser gives None, the mask of the constants that it needs, or an operator that it keeps. */
static bool read_choice(PyObject *answer, jibe_choice *choice) {
    if (PyLong_Check(answer)) {
        choice->needs_constants = PyLong_AsUnsignedLongLong(answer);
        return !PyErr_Occurred();
    }
    return answer == Py_None || to_op(answer, (void *)&choice->op);
}

static jibe_error *choose(void *chooser, const jibe_typed_call *call, jibe_choice *choice) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return python_has_ended();
    }
    PyObject *described = describe_call(call);
    PyObject *answer = described ? PyObject_CallOneArg(chooser, described) : NULL;
    jibe_error *error = answer && read_choice(answer, choice) ? NULL : capture_exception();
    Py_XDECREF(answer);
    Py_XDECREF(described);
    PyGILState_Release(gil);
    return error;
}

static PyObject *register_chooser(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_op *op;
    const char *target;
    jibe_chooser chooser = {.function = choose, .release = release_object};
    if (!PyArg_ParseTuple(args, "O&zOs", to_op, &op, &target, &chooser.context, &chooser.label)) {
        return NULL;
    }
    jibe_registration *made = NULL;
    jibe_error *error = jibe_register_chooser(op, target, &chooser, &made);
    return registration_outcome(error, made, chooser.context);
}

/* ---- Calls out of kernels ---- */

static jibe_error *call_python(void *function, const jibe_value *args, size_t count,
                               jibe_value *result) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return python_has_ended();
    }
    PyObject *objects = tuple_of_values(args, count);
    PyObject *answer = objects ? PyObject_Call(function, objects, NULL) : NULL;
    jibe_error *error =
        answer && to_owned_value(answer, AS_ARGUMENT, result) ? NULL : capture_exception();
    Py_XDECREF(answer);
    Py_XDECREF(objects);
    PyGILState_Release(gil);
    return error;
}

static PyObject *register_native(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_op *op;
    jibe_native native = {.function = call_python, .release = release_object};
    if (!PyArg_ParseTuple(args, "O&ssO", to_op, &op, &native.parameters, &native.result,
                          &native.context)) {
        return NULL;
    }
    jibe_registration *made = NULL;
    jibe_error *error = jibe_register_native(op, NULL, &native, &made);
    return registration_outcome(error, made, native.context);
}

/* register_foreign(op, target, parameters, result, address, llvm_text, llvm_name, pure) */
static PyObject *register_foreign(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_op *op;
    const char *target;
    unsigned long long address;
    int pure;
    jibe_foreign foreign = {0};
    if (!PyArg_ParseTuple(args, "O&zssKzzp", to_op, &op, &target, &foreign.parameters,
                          &foreign.result, &address, &foreign.llvm_text, &foreign.llvm_name,
                          &pure)) {
        return NULL;
    }
    memcpy((void *)&foreign.function, &address, sizeof foreign.function);
    foreign.pure = pure;
    jibe_registration *made = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    jibe_error *error = jibe_register_foreign(op, target, &foreign, &made);
    PyEval_RestoreThread(thread);
    return registration_outcome(error, made, NULL);
}

/* ---- Calls into kernels ---- */

typedef struct plain_function {
    PyObject_HEAD jibe_function *function;
    PyObject *label; /* a string, for reports of errors */
} plain_function;

static void report_unraisable(void *label, jibe_error *error) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        jibe_error_free(error);
        return;
    }
    PyObject *type, *pending, *traceback;
    PyErr_Fetch(&type, &pending, &traceback);
    raise_error(error);
    PyErr_WriteUnraisable(label);
    PyErr_Restore(type, pending, traceback);
    PyGILState_Release(gil);
}

/* PlainFunction(op, parameters, result, label) */
static PyObject *plain_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(kwargs)) {
    PyObject *called, *label, *layer;
    const char *parameters, *result;
    if (!PyArg_ParseTuple(args, "O!ssU", &operator_type, &called, &parameters, &result, &label) ||
        !operator_ensure_fresh((operator_object *)called) || !current_layer(&layer)) {
        return NULL;
    }
    plain_function *self = (plain_function *)type->tp_alloc(type, 0);
    if (self) {
        self->label = Py_NewRef(label);
        PyThreadState *thread = PyEval_SaveThread();
        jibe_error *error =
            jibe_function_new_plain(layer_context(layer), ((operator_object *)called)->op,
                                    parameters, result, report_unraisable, label, &self->function);
        PyEval_RestoreThread(thread);
        if (!succeeded(error)) {
            Py_CLEAR(self);
        }
    }
    Py_DECREF(layer);
    return (PyObject *)self;
}

static void plain_dealloc(PyObject *object) {
    plain_function *self = (plain_function *)object;
    jibe_function_free(self->function);
    Py_XDECREF(self->label);
    Py_TYPE(object)->tp_free(object);
}

static PyObject *get_address(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromSize_t(
        (uintptr_t)jibe_function_get_pointer(((plain_function *)self)->function));
}

static PyGetSetDef plain_attributes[] = {{.name = "address", .get = get_address}, {0}};

static PyTypeObject plain_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.PlainFunction",
    .tp_basicsize = sizeof(plain_function),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = plain_new,
    .tp_dealloc = plain_dealloc,
    .tp_getset = plain_attributes,
};

static PyMethodDef functions[] = {
    {"register_chooser", register_chooser, METH_VARARGS, NULL},
    {"register_native", register_native, METH_VARARGS, NULL},
    {"register_foreign", register_foreign, METH_VARARGS, NULL},
    {0},
};

bool add_foreign(PyObject *core) {
    return PyModule_AddType(core, &plain_type) == 0 && PyModule_AddFunctions(core, functions) == 0;
}

#include "operator.h"

#include "call.h"
#include "context_layer.h"
#include "module.h"
#include "plain_numbers.h"
#include "to_python.h"

bool operator_refresh(operator_object *self) {
    uint64_t epoch = bindings_epoch;
    PyObject *bindings = PyObject_CallMethod((PyObject *)self, "_refresh", NULL);
    bool filled = bindings && watchlist_fill(&self->bindings, bindings);
    self->epoch = filled ? epoch : 0;
    Py_XDECREF(bindings);
    return filled;
}

PyObject *operator_for(jibe_op *op) {
    const python_call *call = innermost_call;
    if (call && ((operator_object *)call->callee)->op == op) {
        return Py_NewRef(call->callee);
    }
    return call_hook("operator_at", "(Ns)", PyLong_FromVoidPtr(op), jibe_op_name(op));
}

int to_op(PyObject *object, void *op) {
    if (!PyObject_TypeCheck(object, &operator_type)) {
        PyErr_Format(PyExc_TypeError, "expected a kernel or an operator, not %s",
                     Py_TYPE(object)->tp_name);
        return 0;
    }
    *(jibe_op **)op = ((operator_object *)object)->op;
    return 1;
}

/* _show(stage, types, samples) goes by the sample arguments when `types` is None. */
static PyObject *show(PyObject *self, PyObject *args) {
    int stage;
    const char *types;
    PyObject *samples, *layer;
    if (!PyArg_ParseTuple(args, "izO!", &stage, &types, &PyTuple_Type, &samples) ||
        !operator_ensure_fresh((operator_object *)self) || !current_layer(&layer)) {
        return NULL;
    }
    lender from;
    lender_open(&from, false);
    size_t count = (size_t)PyTuple_GET_SIZE(samples);
    const jibe_value *values = lend_each(&from, &PyTuple_GET_ITEM(samples, 0), count);
    PyObject *outcome = NULL;
    if (values && from.refused) {
        raise_refusal(from.refused);
    } else if (values) {
        const jibe_context *context = layer_context(layer);
        jibe_op *op = ((operator_object *)self)->op;
        char *text = NULL;
        PyThreadState *thread = PyEval_SaveThread();
        jibe_error *error =
            types ? jibe_show(context, op, types, (jibe_stage)stage, &text)
                  : jibe_show_call(context, op, values, count, NULL, (jibe_stage)stage, &text);
        PyEval_RestoreThread(thread);
        outcome = text_outcome(error, text);
    }
    lender_close(&from);
    Py_DECREF(layer);
    return outcome;
}

static PyObject *list(jibe_error *(*lister)(jibe_op *, jibe_value *), PyObject *self) {
    jibe_value items;
    return value_outcome(lister(((operator_object *)self)->op, &items), &items);
}

static PyObject *list_signatures(PyObject *self, PyObject *Py_UNUSED(args)) {
    return operator_ensure_fresh((operator_object *)self) ? list(jibe_list_signatures, self) : NULL;
}

static PyObject *list_overloads(PyObject *self, PyObject *Py_UNUSED(args)) {
    return list(jibe_list_overloads, self);
}

static PyObject *describe(PyObject *self, PyObject *Py_UNUSED(args)) {
    return list(jibe_op_describe, self);
}

static PyObject *give_plain_numbers(PyObject *self, PyObject *Py_UNUSED(args)) {
    ((operator_object *)self)->vectorcall = call_for_plain_numbers;
    Py_RETURN_NONE;
}

static PyObject *get_name(PyObject *self, void *Py_UNUSED(closure)) {
    return PyUnicode_FromString(jibe_op_name(((operator_object *)self)->op));
}

static PyObject *get_address(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromVoidPtr(((operator_object *)self)->op);
}

static PyObject *get_module(PyObject *self, void *Py_UNUSED(closure)) {
    return Py_NewRef(((operator_object *)self)->module);
}

static PyObject *get_body(PyObject *self, void *Py_UNUSED(closure)) {
    return Py_NewRef(((operator_object *)self)->body);
}

/* _redefine(module, name) also sets `_body`, so that no thread sees only one of the two done. */
static PyObject *redefine(PyObject *object, PyObject *args) {
    operator_object *self = (operator_object *)object;
    PyObject *module;
    const char *name;
    jibe_op *kernel;
    if (!PyArg_ParseTuple(args, "Os", &module, &name) || !module_find(module, name, &kernel) ||
        !succeeded(jibe_replace_definition(self->op, kernel))) {
        return NULL;
    }
    bindings_epoch++;
    Py_SETREF(self->body, Py_NewRef(module));
    Py_RETURN_NONE;
}

/* Operator(module, name): a `def` of the module or, if that is None, an entry of the registry. */
static PyObject *operator_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(kwargs)) {
    PyObject *module;
    const char *name;
    jibe_op *op;
    if (!PyArg_ParseTuple(args, "Os:Operator", &module, &name) ||
        !(module == Py_None ? succeeded(jibe_op_find(name, &op))
                            : module_find(module, name, &op))) {
        return NULL;
    }
    /* Before Python 3.12, a class written in Python does not inherit this flag. */
    if (PY_VERSION_HEX < 0x030C0000 && type->tp_call == PyVectorcall_Call) {
        type->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
    }
    operator_object *self = (operator_object *)type->tp_alloc(type, 0);
    if (self) {
        self->vectorcall = call_operator;
        self->op = op;
        self->module = Py_NewRef(module);
        self->body = Py_NewRef(module);
    } else if (module == Py_None) {
        jibe_op_release(op);
    }
    return (PyObject *)self;
}

static int operator_traverse(PyObject *object, visitproc visit, void *arg) {
    operator_object *self = (operator_object *)object;
    Py_VISIT(self->bindings.guarded);
    Py_VISIT(self->bindings.unguarded);
    Py_VISIT(self->module);
    Py_VISIT(self->body);
    return 0;
}

static int operator_clear(PyObject *object) {
    operator_object *self = (operator_object *)object;
    self->epoch = 0;
    watchlist_clear(&self->bindings);
    return 0;
}

static void operator_dealloc(PyObject *object) {
    PyObject_GC_UnTrack(object);
    operator_clear(object);
    operator_object *self = (operator_object *)object;
    if (self->module == Py_None) {
        jibe_op_release(self->op);
    }
    Py_XDECREF(self->module);
    Py_XDECREF(self->body);
    Py_TYPE(object)->tp_free(object);
}

static PyMethodDef methods[] = {
    {"_check_fake", (PyCFunction)(void (*)(void))call_check_fake, METH_FASTCALL | METH_KEYWORDS,
     NULL},
    {"_show", show, METH_VARARGS, NULL},
    {"_list_signatures", list_signatures, METH_NOARGS, NULL},
    {"_list_overloads", list_overloads, METH_NOARGS, NULL},
    {"_describe", describe, METH_NOARGS, NULL},
    {"_give_plain_numbers", give_plain_numbers, METH_NOARGS, NULL},
    {"_redefine", redefine, METH_VARARGS, NULL},
    {0},
};

static PyGetSetDef attributes[] = {
    {.name = "name", .get = get_name, .doc = "`namespace::name`, or a kernel's bare name."},
    {.name = "_address", .get = get_address},
    {.name = "_module", .get = get_module},
    {.name = "_body", .get = get_body},
    {0},
};

PyTypeObject operator_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.Operator",
    .tp_basicsize = sizeof(operator_object),
    .tp_flags =
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_new = operator_new,
    .tp_vectorcall_offset = offsetof(operator_object, vectorcall),
    .tp_call = PyVectorcall_Call,
    .tp_traverse = operator_traverse,
    .tp_clear = operator_clear,
    .tp_dealloc = operator_dealloc,
    .tp_methods = methods,
    .tp_getset = attributes,
};

static PyObject *spell_type(PyObject *Py_UNUSED(core), PyObject *object) {
    jibe_value value;
    if (!to_owned_value(object, AS_ARGUMENT, &value)) {
        return NULL;
    }
    char *text = NULL;
    jibe_error *error = jibe_value_format_type(&value, &text);
    jibe_value_release(&value);
    return text_outcome(error, text);
}

static PyMethodDef functions[] = {{"spell_type", spell_type, METH_O, NULL}, {0}};

bool add_operators(PyObject *core) {
    return PyModule_AddType(core, &operator_type) == 0 &&
           PyModule_AddFunctions(core, functions) == 0;
}

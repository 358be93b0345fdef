#include "operator.h"

#include "frame.h"
#include "module.h"
#include "values.h"

_Thread_local python_call *innermost_call __attribute__((tls_model("initial-exec")));

bool operator_refresh(operator_object *self) {
    uint64_t epoch = bindings_epoch;
    PyObject *bindings = PyObject_CallMethod((PyObject *)self, "_refresh", NULL);
    bool well_typed = bindings && PyTuple_CheckExact(bindings);
    for (Py_ssize_t i = 0; well_typed && i < PyTuple_GET_SIZE(bindings); i++) {
        well_typed = Py_IS_TYPE(PyTuple_GET_ITEM(bindings, i), &binding_type);
    }
    if (well_typed) {
        self->epoch = epoch;
        Py_XSETREF(self->bindings, bindings);
    } else if (bindings) {
        Py_DECREF(bindings);
        PyErr_SetString(PyExc_TypeError, "_refresh must give a tuple of bindings");
    }
    return well_typed;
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

/* A name, or NULL, for each of `count` arguments, the last of which are named by `names`. */
static const char **lend_keywords(lender *from, PyObject *names, size_t count) {
    const char **keywords = (const char **)lender_allocate(from, count * sizeof *keywords);
    size_t positional = count - (size_t)PyTuple_GET_SIZE(names);
    for (size_t i = 0; keywords && i < count; i++) {
        keywords[i] =
            i < positional ? NULL : PyUnicode_AsUTF8(PyTuple_GET_ITEM(names, i - positional));
        if (i >= positional && !keywords[i]) {
            return NULL;
        }
    }
    return keywords;
}

static bool same_value(const jibe_value *left, const jibe_value *right) {
    if (left->kind != right->kind || left->count != right->count) {
        return false;
    }
    if (left->kind != JIBE_TUPLE) {
        return left->kind == JIBE_STRING ? strcmp(left->as.string, right->as.string) == 0
                                         : memcmp((const char *)&left->as, (const char *)&right->as,
                                                  sizeof left->as) == 0;
    }
    for (uint32_t i = 0; i < left->count; i++) {
        if (!same_value(&left->as.tuple.items[i], &right->as.tuple.items[i])) {
            return false;
        }
    }
    return true;
}

/* The library sees only an opaque object where the lender knows what is wrong with it. */
static PyObject *raise_call_error(const python_call *call, jibe_error *error) {
    if (call->arguments.refused && !carries_exception(error) &&
        jibe_error_get_kind(error) == JIBE_ERROR_TYPING) {
        jibe_error_free(error);
        return raise_refusal(call->arguments.refused);
    }
    return raise_error(error);
}

static inline PyObject *take_result(const python_call *call, jibe_value *result) {
    bool is_answer = call->answer && same_value(&call->answer_value, result);
    if (!is_answer && result->kind == JIBE_ARRAY && result->as.array->owner &&
        !(result->as.array->flags & JIBE_ARRAY_FAKE)) {
        return array_give_to_python(result->as.array);
    }
    PyObject *outcome =
        is_answer ? Py_NewRef(call->answer) : to_python(result, COPY_UNKNOWN_MEMORY);
    if (result->kind > JIBE_NONE) {
        jibe_value_release(result);
    }
    return outcome;
}

/* Something done with an operator and arguments, shaped like jibe_call_in. */
typedef jibe_error *(*call_action)(const jibe_context *context, jibe_op *op, const jibe_value *args,
                                   size_t count, const char *const *keywords, jibe_value *result);

static inline __attribute__((always_inline)) PyObject *
act(call_action action, PyObject *self, PyObject *const *args, size_t count, PyObject *names) {
    PyObject *frame;
    if (!operator_ensure_fresh((operator_object *)self) || !current_frame(&frame)) {
        return NULL;
    }
    count += names ? (size_t)PyTuple_GET_SIZE(names) : 0;
    python_call call;
    call.callee = self;
    call.objects = args;
    call.answer = NULL;
    lender_open(&call.arguments, false);
    call.values = lend_each(&call.arguments, args, count);
    const char **keywords =
        names && call.values ? lend_keywords(&call.arguments, names, count) : NULL;

    PyObject *outcome = NULL;
    if (call.values && (keywords || !names)) {
        call.outer = innermost_call;
        innermost_call = &call;
        jibe_value result;
        jibe_error *error = action(frame_context(frame), ((operator_object *)self)->op, call.values,
                                   count, keywords, &result);
        outcome = error ? raise_call_error(&call, error) : take_result(&call, &result);
        innermost_call = call.outer;
    }
    if (call.answer) {
        Py_DECREF(call.answer);
        jibe_value_release(&call.answer_value);
    }
    lender_close(&call.arguments);
    Py_DECREF(frame);
    return outcome;
}

static PyObject *operator_call(PyObject *self, PyObject *const *args, size_t flags,
                               PyObject *names) {
    return act(jibe_call_in, self, args, (size_t)PyVectorcall_NARGS(flags), names);
}

/* The checker has no context parameter, so the thread's stands in for Python's. */
static jibe_error *check_fake_in(const jibe_context *context, jibe_op *op, const jibe_value *args,
                                 size_t count, const char *const *keywords, jibe_value *result) {
    jibe_context *threads = jibe_thread_context();
    jibe_context saved = *threads;
    *threads = *context;
    jibe_error *error = jibe_check_fake(op, args, count, keywords, result);
    *threads = saved;
    return error;
}

static PyObject *check_fake(PyObject *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *names) {
    return act(check_fake_in, self, args, (size_t)count, names);
}

/* _show(stage, types, samples) goes by the sample arguments when `types` is None. */
static PyObject *show(PyObject *self, PyObject *args) {
    int stage;
    const char *types;
    PyObject *samples, *frame;
    if (!PyArg_ParseTuple(args, "izO!", &stage, &types, &PyTuple_Type, &samples) ||
        !operator_ensure_fresh((operator_object *)self) || !current_frame(&frame)) {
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
        const jibe_context *context = frame_context(frame);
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
    Py_DECREF(frame);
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

static PyObject *get_name(PyObject *self, void *Py_UNUSED(closure)) {
    return PyUnicode_FromString(jibe_op_name(((operator_object *)self)->op));
}

static PyObject *get_address(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromVoidPtr(((operator_object *)self)->op);
}

static PyObject *get_module(PyObject *self, void *Py_UNUSED(closure)) {
    return Py_NewRef(((operator_object *)self)->module);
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
        self->vectorcall = operator_call;
        self->op = op;
        self->module = Py_NewRef(module);
    }
    return (PyObject *)self;
}

static int operator_traverse(PyObject *object, visitproc visit, void *arg) {
    operator_object *self = (operator_object *)object;
    Py_VISIT(self->bindings);
    Py_VISIT(self->module);
    return 0;
}

static int operator_clear(PyObject *object) {
    operator_object *self = (operator_object *)object;
    self->epoch = 0;
    Py_CLEAR(self->bindings);
    return 0;
}

static void operator_dealloc(PyObject *object) {
    PyObject_GC_UnTrack(object);
    operator_clear(object);
    Py_XDECREF(((operator_object *)object)->module);
    Py_TYPE(object)->tp_free(object);
}

static PyMethodDef methods[] = {
    {"_check_fake", (PyCFunction)(void (*)(void))check_fake, METH_FASTCALL | METH_KEYWORDS, NULL},
    {"_show", show, METH_VARARGS, NULL},
    {"_list_signatures", list_signatures, METH_NOARGS, NULL},
    {"_list_overloads", list_overloads, METH_NOARGS, NULL},
    {"_describe", describe, METH_NOARGS, NULL},
    {0},
};

static PyGetSetDef attributes[] = {
    {.name = "name", .get = get_name, .doc = "`namespace::name`, or a kernel's bare name."},
    {.name = "_address", .get = get_address},
    {.name = "_module", .get = get_module},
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
    if (!to_owned_value(object, true, &value)) {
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

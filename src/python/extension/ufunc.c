/* NumPy's ufuncs with kernels as their inner loops, and other ufuncs' loops as natives. */
#include "call.h"
#include "context_layer.h"
#include "dtypes.h"
#include "gil.h"
#include "operator.h"
#include "registry.h"

#include <fenv.h>
#include <numpy/ufuncobject.h>

enum { MAX_OPERANDS = 32 };

/* ---- Running a kernel as an inner loop ---- */

/* The kernel gets an array for each operand: one axis for the loop, and then the core dimensions.
 */
typedef struct inner_loop {
    const PyUFuncObject *ufunc;
    jibe_op *op;
    jibe_dtype dtypes[MAX_OPERANDS];
    uint32_t readonly; /* a bit for each operand */
} inner_loop;

/* NumPy gives a loop no context, and takes no error from it. */
typedef struct ufunc_run {
    jibe_context context;
    jibe_error *error;

    /* The last operands, which NumPy usually gives again with other data. */
    const inner_loop *described;
    jibe_array *arrays;
} ufunc_run;

static _Thread_local ufunc_run *innermost_run __attribute__((tls_model("initial-exec")));

/* NumPy may have let go of the GIL already. */
static void *release_if_held(void) {
    return PyGILState_Check() ? PyEval_SaveThread() : NULL;
}

static void retake(void *thread) {
    if (thread) {
        PyEval_RestoreThread(thread);
    }
}

static const jibe_blocking without_any_gil = {release_if_held, retake};

static bool has_layout(const jibe_array *tested, int rank, const int64_t *shape,
                       const int64_t *strides) {
    bool is_same = true;
    for (int axis = 0; axis < rank; axis++) {
        is_same &= tested->shape[axis] == shape[axis] && tested->strides[axis] == strides[axis];
    }
    return is_same;
}

static jibe_error *call_loop(const inner_loop *loop, ufunc_run *run, char **data,
                             const npy_intp *dimensions, const npy_intp *steps) {
    const PyUFuncObject *ufunc = loop->ufunc;
    jibe_value args[MAX_OPERANDS], result;
    for (int i = 0; i < ufunc->nargs; i++) {
        int64_t shape[JIBE_MAX_RANK], strides[JIBE_MAX_RANK];
        shape[0] = dimensions[0];
        strides[0] = steps[i];
        int core_rank = ufunc->core_enabled ? ufunc->core_num_dims[i] : 0;
        for (int axis = 0; axis < core_rank; axis++) {
            int position = ufunc->core_offsets[i] + axis;
            shape[1 + axis] = dimensions[1 + ufunc->core_dim_ixs[position]];
            strides[1 + axis] = steps[ufunc->nargs + position];
        }
        jibe_array *array = &run->arrays[i];
        if (run->described == loop && has_layout(array, 1 + core_rank, shape, strides)) {
            array->data = data[i];
        } else {
            JIBE_TRY(jibe_array_init(array, data[i], loop->dtypes[i], 1 + core_rank, shape, strides,
                                     loop->readonly >> i & 1 ? JIBE_ARRAY_READONLY : 0));
        }
        args[i] = jibe_array_value(array);
    }
    run->described = loop;
    JIBE_TRY(jibe_call_in(&run->context, loop->op, args, (size_t)ufunc->nargs, NULL, &result));
    if (result.kind != JIBE_NONE) {
        jibe_value_release(&result);
    }
    return NULL;
}

/* For a ufunc that was called other than through run_ufunc. */
static void raise_from_loop(jibe_error *error) {
    PyGILState_STATE gil = PyGILState_Ensure();
    if (PyErr_Occurred()) {
        jibe_error_free(error);
    } else {
        raise_error(error);
    }
    PyGILState_Release(gil);
}

static void run_within(ufunc_run *run, char **data, const npy_intp *dimensions,
                       const npy_intp *steps, const inner_loop *loop) {
    ufunc_run *outer = innermost_run;
    innermost_run = NULL;
    run->error = call_loop(loop, run, data, dimensions, steps);
    innermost_run = outer;
    /* Kernels give no warnings, and their vector code may set flags for lanes that it discards. */
    int flags = fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
    if (flags) {
        (void)feclearexcept(flags);
    }
}

static void run_loop(char **data, const npy_intp *dimensions, const npy_intp *steps, void *loop) {
    if (innermost_run) {
        if (!innermost_run->error) {
            run_within(innermost_run, data, dimensions, steps, loop);
        }
        return;
    }
    jibe_array arrays[MAX_OPERANDS];
    ufunc_run own = {.context.blocking = &without_any_gil, .arrays = arrays};
    run_within(&own, data, dimensions, steps, loop);
    if (own.error) {
        raise_from_loop(own.error);
    }
}

/* run_ufunc(method, operators, *args, **kwargs), where the operators are the ufunc's loops. */
static PyObject *run_ufunc(PyObject *Py_UNUSED(core), PyObject *const *args, Py_ssize_t count,
                           PyObject *names) {
    if (count < 2 || !PyTuple_Check(args[1])) {
        return PyErr_Format(PyExc_TypeError, "run_ufunc takes a method and a tuple of operators");
    }
    PyObject *operators = args[1], *layer;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(operators); i++) {
        jibe_op *op;
        PyObject *each = PyTuple_GET_ITEM(operators, i);
        if (!to_op(each, (void *)&op) || !operator_ensure_fresh((operator_object *)each)) {
            return NULL;
        }
    }
    if (!current_layer(&layer)) {
        return NULL;
    }
    jibe_array arrays[MAX_OPERANDS];
    ufunc_run run = {.context = *layer_context(layer), .arrays = arrays}, *outer = innermost_run;
    run.context.blocking = &without_any_gil;
    innermost_run = &run;
    PyObject *result = PyObject_Vectorcall(args[0], args + 2, (size_t)count - 2, names);
    innermost_run = outer;
    Py_DECREF(layer);
    if (run.error) {
        Py_CLEAR(result);
        PyErr_Clear();
        raise_error(run.error);
    }
    return result;
}

/* ---- Making a ufunc ---- */

static bool read_loop(PyObject *pair, int operands, inner_loop *loop, char *type_numbers) {
    PyObject *dtypes;
    if (!PyArg_ParseTuple(pair, "O!O&", &PyTuple_Type, &dtypes, to_op, &loop->op)) {
        return false;
    }
    for (int i = 0; i < operands; i++) {
        PyObject *each = i < PyTuple_GET_SIZE(dtypes) ? PyTuple_GET_ITEM(dtypes, i) : Py_None;
        int dtype = PyArray_DescrCheck(each) ? dtype_of_descr((PyArray_Descr *)each) : NO_DTYPE;
        if (dtype == NO_DTYPE) {
            PyErr_Format(PyExc_TypeError, "a compiled ufunc has no loop for %R", each);
            return false;
        }
        loop->dtypes[i] = (jibe_dtype)dtype;
        type_numbers[i] = (char)descr_of_dtype[dtype]->type_num;
    }
    return true;
}

static bool fits_kernels(const PyUFuncObject *ufunc) {
    for (int i = 0; ufunc->core_enabled && i < ufunc->nargs; i++) {
        if (ufunc->core_num_dims[i] >= JIBE_MAX_RANK) {
            PyErr_Format(PyExc_ValueError, "an operand has at most %d core dimensions",
                         JIBE_MAX_RANK - 1);
            return false;
        }
    }
    return true;
}

/* make_ufunc(name, inputs, outputs, layout, identity, loops, readonly, written_inputs). Each loop
 * is a pair of its operands' data types and its operator, and the last two are masks of operands.
 */
static PyObject *make_ufunc(PyObject *Py_UNUSED(core), PyObject *args) {
    const char *name, *layout;
    int inputs, outputs;
    unsigned readonly, written;
    PyObject *identity, *pairs;
    if (!PyArg_ParseTuple(args, "siizOO!II", &name, &inputs, &outputs, &layout, &identity,
                          &PyTuple_Type, &pairs, &readonly, &written)) {
        return NULL;
    }
    if (inputs < 1 || outputs < 0 || inputs > MAX_OPERANDS - outputs) {
        return PyErr_Format(PyExc_ValueError, "a ufunc has an input, and at most %d operands",
                            MAX_OPERANDS);
    }
    size_t count = (size_t)PyTuple_GET_SIZE(pairs), operands = (size_t)inputs + (size_t)outputs;
    size_t bytes = count * (sizeof(inner_loop) + 2 * sizeof(void *) + operands);
    PyObject *storage = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)bytes);
    PyObject *kept = storage ? Py_BuildValue("(NO)", storage, args) : NULL;
    if (!kept) {
        return NULL;
    }
    inner_loop *loops = (inner_loop *)PyByteArray_AS_STRING(storage);
    void **contexts = (void **)(loops + count);
    PyUFuncGenericFunction *functions = (PyUFuncGenericFunction *)(contexts + count);
    char *types = (char *)(functions + count);
    for (size_t i = 0; i < count; i++) {
        if (!read_loop(PyTuple_GET_ITEM(pairs, (Py_ssize_t)i), (int)operands, &loops[i],
                       types + i * operands)) {
            Py_DECREF(kept);
            return NULL;
        }
        loops[i].readonly = readonly;
        contexts[i] = &loops[i];
        functions[i] = run_loop;
    }
    int sort = identity == Py_None         ? PyUFunc_None
               : PyUnicode_Check(identity) ? PyUFunc_ReorderableNone
                                           : PyUFunc_IdentityValue;
    PyUFuncObject *made = (PyUFuncObject *)PyUFunc_FromFuncAndDataAndSignatureAndIdentity(
        functions, contexts, types, (int)count, inputs, outputs, sort, name, NULL, 0, layout,
        sort == PyUFunc_IdentityValue ? identity : NULL);
    if (!made) {
        Py_DECREF(kept);
        return NULL;
    }
    made->obj = kept;
    if (!PyObject_GC_IsTracked((PyObject *)made)) {
        PyObject_GC_Track(made);
    }
    for (size_t i = 0; i < count; i++) {
        loops[i].ufunc = made;
    }
    for (int i = 0; i < inputs; i++) {
        made->op_flags[i] = written >> i & 1 ? NPY_ITER_READWRITE | NPY_ITER_UPDATEIFCOPY : 0;
    }
    if (!fits_kernels(made)) {
        Py_CLEAR(made);
    }
    return (PyObject *)made;
}

/* ---- Calls of an operator that is a ufunc too ---- */

static PyObject *call_through_python(PyObject *self, PyObject *const *args, size_t flags,
                                     PyObject *names) {
    static PyObject *name;
    name = name ? name : PyUnicode_InternFromString("_call");
    PyObject *method = name ? PyObject_GetAttr(self, name) : NULL;
    PyObject *result = method ? PyObject_Vectorcall(method, args, flags, names) : NULL;
    Py_XDECREF(method);
    return result;
}

static PyObject *call_directly_if_plain(PyObject *self, PyObject *const *args, size_t flags,
                                        PyObject *names) {
    bool is_plain = !names;
    for (Py_ssize_t i = 0; is_plain && i < PyVectorcall_NARGS(flags); i++) {
        PyObject *each = args[i];
        is_plain = PyArray_CheckExact(each) || PyFloat_CheckExact(each) ||
                   PyLong_CheckExact(each) || PyArray_IsScalar(each, Number);
    }
    return (is_plain ? call_operator : call_through_python)(self, args, flags, names);
}

/* redirect_calls(operator, always) sends its calls to its method `_call`: all of them, or those
 * that have anything but arrays and numbers by position. */
static PyObject *redirect_calls(PyObject *Py_UNUSED(core), PyObject *args) {
    operator_object *redirected;
    int always;
    if (!PyArg_ParseTuple(args, "O!p", &operator_type, &redirected, &always)) {
        return NULL;
    }
    redirected->vectorcall = always ? call_through_python : call_directly_if_plain;
    Py_RETURN_NONE;
}

/* call_directly(operator, *args, **kwargs) */
static PyObject *call_directly(PyObject *Py_UNUSED(core), PyObject *const *args, Py_ssize_t count,
                               PyObject *names) {
    jibe_op *op;
    return to_op(count ? args[0] : Py_None, (void *)&op)
               ? call_operator(args[0], args + 1, (size_t)count - 1, names)
               : NULL;
}

/* ---- Another library's ufunc, on one element ---- */

typedef struct borrowed_loop {
    PyUFuncObject *ufunc;
    int index;
    jibe_dtype results[MAX_OPERANDS];
} borrowed_loop;

static jibe_error *call_borrowed(void *context, const jibe_value *args, size_t count,
                                 jibe_value *result) {
    static const npy_intp one = 1, no_steps[MAX_OPERANDS];
    const borrowed_loop *loop = context;
    const PyUFuncObject *ufunc = loop->ufunc;
    jibe_value outputs[MAX_OPERANDS];
    char *data[MAX_OPERANDS];
    for (size_t i = 0; i < count; i++) {
        data[i] = (char *)&args[i].as;
    }
    for (int i = 0; i < ufunc->nout; i++) {
        outputs[i] = jibe_value_of_kind(loop->results[i]);
        data[ufunc->nin + i] = (char *)&outputs[i].as;
    }
    ufunc->functions[loop->index](data, &one, no_steps,
                                  ufunc->data ? ufunc->data[loop->index] : NULL);
    jibe_value all = ufunc->nout == 1 ? outputs[0] : jibe_tuple(outputs, (uint32_t)ufunc->nout);
    return jibe_value_copy(&all, result);
}

static void free_borrowed(void *context) {
    release_object(((borrowed_loop *)context)->ufunc);
    PyMem_RawFree(context);
}

/* register_ufunc_loop(op, parameters, result, ufunc, index) */
static PyObject *register_ufunc_loop(PyObject *Py_UNUSED(core), PyObject *args) {
    jibe_op *op;
    jibe_native native = {.function = call_borrowed, .release = free_borrowed, .pure = true};
    borrowed_loop loop = {0};
    if (!PyArg_ParseTuple(args, "O&ssO!i", to_op, &op, &native.parameters, &native.result,
                          &PyUFunc_Type, &loop.ufunc, &loop.index)) {
        return NULL;
    }
    const PyUFuncObject *ufunc = loop.ufunc;
    if (ufunc->core_enabled || ufunc->nargs > MAX_OPERANDS || loop.index < 0 ||
        loop.index >= ufunc->ntypes || !ufunc->functions || !ufunc->functions[loop.index]) {
        return PyErr_Format(PyExc_TypeError, "a kernel cannot call this loop of %R", loop.ufunc);
    }
    for (int i = 0; i < ufunc->nout; i++) {
        PyArray_Descr *descr =
            PyArray_DescrFromType(ufunc->types[loop.index * ufunc->nargs + ufunc->nin + i]);
        loop.results[i] = (jibe_dtype)(descr ? dtype_of_descr(descr) : NO_DTYPE);
        Py_XDECREF(descr);
    }
    borrowed_loop *kept = native.context = PyMem_RawMalloc(sizeof loop);
    if (!kept) {
        return PyErr_NoMemory();
    }
    *kept = loop;
    jibe_registration *made = NULL;
    jibe_error *error = jibe_register_native(op, NULL, &native, &made);
    if (error) {
        PyMem_RawFree(kept);
    }
    return registration_outcome(error, made, (PyObject *)loop.ufunc);
}

static PyMethodDef functions[] = {
    {"call_directly", (PyCFunction)(void (*)(void))call_directly, METH_FASTCALL | METH_KEYWORDS,
     NULL},
    {"make_ufunc", make_ufunc, METH_VARARGS, NULL},
    {"redirect_calls", redirect_calls, METH_VARARGS, NULL},
    {"register_ufunc_loop", register_ufunc_loop, METH_VARARGS, NULL},
    {"run_ufunc", (PyCFunction)(void (*)(void))run_ufunc, METH_FASTCALL | METH_KEYWORDS, NULL},
    {0},
};

bool add_ufuncs(PyObject *core) {
    return PyUFunc_ImportUFuncAPI() == 0 && PyModule_AddFunctions(core, functions) == 0;
}

/* The module `jibe._core`. */
#define DEFINES_NUMPY_API
#include "lend.h"

static PyObject *hooks; /* the module `jibe._hooks` */

PyObject *call_hook(const char *name, const char *format, ...) {
    va_list list;
    va_start(list, format);
    PyObject *args = Py_VaBuildValue(format, list);
    va_end(list);

    if (args && !hooks) {
        PyErr_SetString(PyExc_ImportError, "jibe has not finished importing");
    }
    PyObject *hook = args && hooks ? PyObject_GetAttrString(hooks, name) : NULL;
    PyObject *result = hook ? PyObject_Call(hook, args, NULL) : NULL;
    Py_XDECREF(hook);
    Py_XDECREF(args);
    return result;
}

/* The package hands them over, since nothing can be imported while Python shuts down. */
static PyObject *set_hooks(PyObject *Py_UNUSED(core), PyObject *module) {
    Py_XSETREF(hooks, Py_NewRef(module));
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {{"set_hooks", set_hooks, METH_O, NULL}, {0}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "jibe._core",
    .m_doc = "Jibe's C API, as the rest of the package uses it.",
    .m_size = -1,
    .m_methods = functions,
};

#define ADD_CONSTANT(core, name) (PyModule_AddIntConstant(core, #name, JIBE_##name) == 0)

static bool add_constants(PyObject *core) {
    return ADD_CONSTANT(core, SYMBOL_MISSING) && ADD_CONSTANT(core, SYMBOL_VALUE) &&
           ADD_CONSTANT(core, SYMBOL_LIBRARY) && ADD_CONSTANT(core, SYMBOL_NAMESPACE) &&
           ADD_CONSTANT(core, SYMBOL_INTEGER) && ADD_CONSTANT(core, SYMBOL_TUPLE_CLASS) &&
           ADD_CONSTANT(core, SYMBOL_EXCEPTION) && ADD_CONSTANT(core, STAGE_IR) &&
           ADD_CONSTANT(core, STAGE_RESULT_TYPE) && ADD_CONSTANT(core, STAGE_TYPED) &&
           ADD_CONSTANT(core, STAGE_EXPLAIN) && ADD_CONSTANT(core, STAGE_PASSES) &&
           ADD_CONSTANT(core, STAGE_LLVM) && ADD_CONSTANT(core, STAGE_ASM) &&
           ADD_CONSTANT(core, NO_VECTORS) && ADD_CONSTANT(core, MAX_RANK) &&
           PyModule_AddIntMacro(core, MAX_TUPLE_DEPTH) == 0 &&
           PyModule_AddIntMacro(core, MAX_TUPLE_ITEMS) == 0 &&
           PyModule_AddStringConstant(core, "VERSION", PACKAGE_VERSION) == 0;
}

PyMODINIT_FUNC PyInit__core(void); // NOLINT(misc-use-internal-linkage): Python finds it by name

PyMODINIT_FUNC PyInit__core(void) {
    static bool (*const parts[])(PyObject *) = {
        add_arrays,  add_bindings,     add_classes,        add_constants,  add_dtypes,
        add_encoded, add_fake_array,   add_context_layers, add_interop,    add_modes,
        add_modules, add_named_tuples, add_operators,      add_printer,    add_registry,
        add_scopes,  add_signals,      add_collections,    add_containers, add_targets,
        add_threads, add_foreign,      add_ufuncs,
    };
    PyObject *core = PyArray_ImportNumPyAPI() < 0 ? NULL : PyModule_Create(&definition);
    for (size_t i = 0; core && i < sizeof parts / sizeof *parts; i++) {
        if (!parts[i](core)) {
            Py_CLEAR(core);
        }
    }
    return core;
}

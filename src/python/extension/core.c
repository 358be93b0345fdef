/* The module `jibe._core`. */
#define DEFINES_NUMPY_API
#include "core.h"

PyObject *call_hook(const char *name, const char *format, ...) {
    va_list list;
    va_start(list, format);
    PyObject *args = Py_VaBuildValue(format, list);
    va_end(list);

    static PyObject *hooks;
    if (args && !hooks) {
        hooks = PyImport_ImportModule("jibe._hooks");
    }
    PyObject *hook = args && hooks ? PyObject_GetAttrString(hooks, name) : NULL;
    PyObject *result = hook ? PyObject_Call(hook, args, NULL) : NULL;
    Py_XDECREF(hook);
    Py_XDECREF(args);
    return result;
}

void retain_object(void *object) {
    PyGILState_STATE gil = PyGILState_Ensure();
    Py_INCREF(object);
    PyGILState_Release(gil);
}

void release_object(void *object) {
    /* Once the interpreter is shutting down, the GIL can no longer be asked for. */
    if (Py_IsInitialized()) {
        PyGILState_STATE gil = PyGILState_Ensure();
        Py_DECREF(object);
        PyGILState_Release(gil);
    }
}

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "jibe._core",
    .m_doc = "Jibe's C API, as the rest of the package uses it.",
    .m_size = -1,
};

#define ADD_CONSTANT(core, name) (PyModule_AddIntConstant(core, #name, JIBE_##name) == 0)

static bool add_constants(PyObject *core) {
    return ADD_CONSTANT(core, SYMBOL_MISSING) && ADD_CONSTANT(core, SYMBOL_VALUE) &&
           ADD_CONSTANT(core, SYMBOL_LIBRARY) && ADD_CONSTANT(core, SYMBOL_NAMESPACE) &&
           ADD_CONSTANT(core, SYMBOL_INTEGER) && ADD_CONSTANT(core, SYMBOL_TUPLE_CLASS) &&
           ADD_CONSTANT(core, STAGE_IR) && ADD_CONSTANT(core, STAGE_RESULT_TYPE) &&
           ADD_CONSTANT(core, STAGE_TYPED) && ADD_CONSTANT(core, STAGE_EXPLAIN) &&
           ADD_CONSTANT(core, STAGE_LLVM) && ADD_CONSTANT(core, STAGE_ASM) &&
           ADD_CONSTANT(core, NO_VECTORS) && ADD_CONSTANT(core, MAX_RANK) &&
           PyModule_AddStringConstant(core, "VERSION", PACKAGE_VERSION) == 0;
}

PyMODINIT_FUNC PyInit__core(void); // NOLINT(misc-use-internal-linkage): Python finds it by name

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *core = PyArray_ImportNumPyAPI() < 0 ? NULL : PyModule_Create(&definition);
    if (core &&
        !(add_arrays(core) && add_bindings(core) && add_classes(core) && add_constants(core) &&
          add_dtypes(core) && add_fake_array(core) && add_frames(core) && add_modes(core) &&
          add_modules(core) && add_operators(core) && add_registry(core) && add_scopes(core) &&
          add_signals(core) && add_targets(core) && add_threads(core))) {
        Py_CLEAR(core);
    }
    return core;
}

/* What every file of the extension shares. Functions need the GIL unless they say otherwise, and
 * report failure as CPython's do: NULL or false, with an exception set. */
#ifndef PYTHON_CORE_H
#define PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL jibe_numpy_api
#ifndef DEFINES_NUMPY_API
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include <jibe/jibe.h>

#define TYPE_HEAD .ob_base = {.ob_base = PyObject_HEAD_INIT(NULL).ob_size = 0}
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

/* Calls a function of `jibe._hooks`, with arguments as Py_BuildValue takes a tuple. */
PyObject *call_hook(const char *name, const char *format, ...);

/* NULL, with no exception, for text that a C string cannot hold. */
static inline const char *c_string_of(PyObject *text) {
    Py_ssize_t length;
    const char *string = PyUnicode_Check(text) ? PyUnicode_AsUTF8AndSize(text, &length) : NULL;
    if (!string) {
        PyErr_Clear();
    }
    return string && strlen(string) == (size_t)length ? string : NULL;
}

/* Raises the exception that stands for `error`, which it frees. Always NULL. */
PyObject *raise_error(jibe_error *error);

/* True if `error` is NULL. Otherwise raises it. */
static inline bool succeeded(jibe_error *error) {
    if (error) {
        raise_error(error);
    }
    return !error;
}

/* Takes the pending exception, to travel through the library and be raised again beyond it. */
jibe_error *capture_exception(void);
bool carries_exception(const jibe_error *error);

/* Each file that has types or functions adds them to the module. */
bool add_arrays(PyObject *core);
bool add_bindings(PyObject *core);
bool add_classes(PyObject *core);
bool add_collections(PyObject *core);
bool add_containers(PyObject *core);
bool add_dtypes(PyObject *core);
bool add_encoded(PyObject *core);
bool add_fake_array(PyObject *core);
bool add_foreign(PyObject *core);
bool add_context_layers(PyObject *core);
bool add_interop(PyObject *core);
bool add_modes(PyObject *core);
bool add_modules(PyObject *core);
bool add_named_tuples(PyObject *core);
bool add_operators(PyObject *core);
bool add_printer(PyObject *core);
bool add_registry(PyObject *core);
bool add_scopes(PyObject *core);
bool add_signals(PyObject *core);
bool add_targets(PyObject *core);
bool add_threads(PyObject *core);
bool add_ufuncs(PyObject *core);

#endif

/* A kernel's `print` writes to `sys.stdout`. */
#include "gil.h"

static bool write_to(PyObject *stream, const char *text, size_t length, bool flush) {
    PyObject *string = PyUnicode_DecodeUTF8(text, (Py_ssize_t)length, "surrogatepass");
    PyObject *outcome = string ? PyObject_CallMethod(stream, "write", "(O)", string) : NULL;
    if (outcome && flush) {
        Py_SETREF(outcome, PyObject_CallMethod(stream, "flush", NULL));
    }
    bool is_written = outcome != NULL;
    Py_XDECREF(outcome);
    Py_XDECREF(string);
    return is_written;
}

static jibe_error *print(const char *text, size_t length, bool flush) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return python_has_ended();
    }
    PyObject *stream = Py_XNewRef(PySys_GetObject("stdout"));
    jibe_error *error = !stream || stream == Py_None || write_to(stream, text, length, flush)
                            ? NULL
                            : capture_exception();
    Py_XDECREF(stream);
    PyGILState_Release(gil);
    return error;
}

/* A host that embeds Python keeps its own printer. */
bool add_printer(PyObject *Py_UNUSED(core)) {
    jibe_printer earlier = jibe_set_printer(print);
    if (earlier) {
        jibe_set_printer(earlier);
    }
    return true;
}

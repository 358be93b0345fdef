/* Errors to exceptions, and back. */
#include "gil.h"

#include <frameobject.h>

static PyObject *take_exception(void) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback) {
        PyException_SetTraceback(exception, traceback);
    }
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return exception;
}

static jibe_error_kind kind_named(const char *name) {
#define MATCH(kind, spelling)          \
    if (strcmp(name, spelling) == 0) { \
        return kind;                   \
    }
    JIBE_ERROR_KINDS(MATCH)
#undef MATCH
    return JIBE_ERROR_EXCEPTION;
}

jibe_error *capture_exception(void) {
    PyObject *exception = take_exception();
    PyObject *summary = call_hook("summarize_exception", "(O)", exception);
    const char *kind_name = "Exception", *cause = Py_TYPE(exception)->tp_name;
    if (!summary || !PyArg_ParseTuple(summary, "sy", &kind_name, &cause)) {
        PyErr_Clear();
    }
    jibe_error *error = jibe_error_new(kind_named(kind_name), "%s", cause);
    Py_XDECREF(summary);
    jibe_error_set_payload(error, exception, release_object);
    return error;
}

bool carries_exception(const jibe_error *error) {
    return jibe_error_payload(error, release_object) != NULL;
}

/* Puts a line of a kernel in the traceback, as if Python had run it. */
static void add_to_traceback(PyObject *exception, const jibe_frame *where) {
    PyCodeObject *code = PyCode_NewEmpty(where->file, where->function, where->line);
    PyObject *globals = code ? PyDict_New() : NULL;
    PyFrameObject *frame = globals ? PyFrame_New(PyThreadState_Get(), code, globals, NULL) : NULL;
    PyObject *inner = PyException_GetTraceback(exception);
    PyObject *traceback =
        frame ? PyObject_CallFunction((PyObject *)&PyTraceBack_Type, "OOii",
                                      inner ? inner : Py_None, frame, 0, where->line)
              : NULL;
    if (!traceback || PyException_SetTraceback(exception, traceback) < 0) {
        PyErr_Clear();
    }
    Py_XDECREF(traceback);
    Py_XDECREF(inner);
    Py_XDECREF(frame);
    Py_XDECREF(globals);
    Py_XDECREF(code);
}

static PyObject *new_exception(const jibe_error *error) {
    const jibe_frame *origin = jibe_error_frame(error, 0);
    PyObject *where =
        origin ? Py_BuildValue("(yiiy)", origin->file, origin->line, origin->column, origin->text)
               : Py_NewRef(Py_None);
    return call_hook("make_exception", "(ssyiyyN)", jibe_error_name(error),
                     jibe_error_builtin_name(error), jibe_error_cause(error),
                     jibe_error_lists_arguments(error), jibe_error_state(error),
                     jibe_error_message(error), where);
}

PyObject *raise_error(jibe_error *error) {
    PyObject *carried = jibe_error_payload(error, release_object);
    PyObject *exception = carried ? Py_NewRef(carried) : new_exception(error);
    for (size_t i = 0; exception && jibe_error_frame(error, i); i++) {
        const jibe_frame *where = jibe_error_frame(error, i);
        if (where->line > 0 && *where->function) {
            add_to_traceback(exception, where);
        }
    }
    jibe_error_free(error);
    if (carried) {
        /* Raising it anew would replace its context. */
        PyErr_Restore(Py_NewRef(Py_TYPE(exception)), exception,
                      PyException_GetTraceback(exception));
    } else if (exception) {
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
        Py_DECREF(exception);
    }
    return NULL;
}

#include "gil.h"

#include "call.h"

/* While Python shuts down, it still runs finalisers, and its threads still have their states. */
bool gil_take(PyGILState_STATE *gil) {
    bool lives = Py_IsInitialized() || PyGILState_GetThisThreadState();
    if (lives) {
        *gil = PyGILState_Ensure();
    }
    return lives;
}

jibe_error *python_has_ended(void) {
    return jibe_error_new(JIBE_ERROR_RUNTIME, "Python has shut down");
}

void retain_object(void *object) {
    PyGILState_STATE gil;
    if (gil_take(&gil)) {
        Py_INCREF(object);
        PyGILState_Release(gil);
    }
}

void release_object(void *object) {
    /* During shutdown, asking for the GIL could end a thread in the middle of the library's work.
     */
    if (Py_IsInitialized()) {
        PyGILState_STATE gil = PyGILState_Ensure();
        Py_DECREF(object);
        PyGILState_Release(gil);
    }
}

static void *release_gil(void) {
    /* A plugin's handler may pass a call on from a thread of its own, which has no GIL. */
    return innermost_call ? PyEval_SaveThread() : NULL;
}

static void retake_gil(void *thread) {
    if (thread) {
        PyEval_RestoreThread(thread);
    }
}

const jibe_blocking without_gil = {release_gil, retake_gil};

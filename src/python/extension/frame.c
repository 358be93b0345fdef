#include "frame.h"

#include "gil.h"

PyObject *frame_variable;

static int frame_traverse(PyObject *object, visitproc visit, void *arg) {
    frame *self = (frame *)object;
    Py_VISIT(self->outer);
    Py_VISIT(self->opener);
    Py_VISIT(self->mode);
    return 0;
}

static void frame_dealloc(PyObject *object) {
    frame *self = (frame *)object;
    PyObject_GC_UnTrack(self);
    Py_TRASHCAN_BEGIN(self, frame_dealloc);
    Py_XDECREF(self->outer);
    Py_XDECREF(self->opener);
    Py_XDECREF(self->mode);
    PyObject_GC_Del(self);
    Py_TRASHCAN_END;
}

static PyTypeObject frame_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.Frame",
    .tp_basicsize = sizeof(frame),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = frame_traverse,
    .tp_dealloc = frame_dealloc,
};

frame *frame_new(frame_kind kind, PyObject *opener) {
    PyObject *outer;
    if (!current_frame(&outer)) {
        return NULL;
    }
    frame *made = PyObject_GC_New(frame, &frame_type);
    if (!made) {
        Py_DECREF(outer);
        return NULL;
    }
    made->context = *frame_context(outer);
    made->outer = (frame *)outer;
    made->opener = Py_XNewRef(opener);
    made->mode = NULL;
    made->kind = kind;
    PyObject_GC_Track(made);
    return made;
}

static bool make_current(frame *innermost) {
    PyObject *token = PyContextVar_Set(frame_variable, (PyObject *)innermost);
    Py_XDECREF(token);
    return token != NULL;
}

bool frame_enter(frame *entered, jibe_error *error) {
    bool done = succeeded(error) && make_current(entered);
    Py_DECREF(entered);
    return done;
}

PyObject *frame_exit(PyObject *opener) {
    PyObject *innermost;
    if (!current_frame(&innermost)) {
        return NULL;
    }
    bool in_order = ((frame *)innermost)->opener == opener;
    bool done = in_order && make_current(((frame *)innermost)->outer);
    Py_DECREF(innermost);
    if (!in_order) {
        PyErr_SetString(PyExc_RuntimeError,
                        "a scope or mode was left out of order: it is not the innermost one of "
                        "this thread or task");
    }
    return done ? Py_NewRef(Py_None) : NULL;
}

PyObject *frame_find_mode(const jibe_mode_scope *scope) {
    PyObject *innermost;
    if (!current_frame(&innermost)) {
        return NULL;
    }
    const frame *each = (frame *)innermost;
    while (each->outer && &each->mode_scope != scope) {
        each = each->outer;
    }
    PyObject *mode = Py_NewRef(each->mode ? each->mode : Py_None);
    Py_DECREF(innermost);
    return mode;
}

bool add_frames(PyObject *Py_UNUSED(core)) {
    frame *root =
        PyType_Ready(&frame_type) < 0 ? NULL : (frame *)PyType_GenericAlloc(&frame_type, 0);
    if (root) {
        root->context.blocking = &without_gil;
        frame_variable = PyContextVar_New("jibe", (PyObject *)root);
        Py_DECREF(root);
    }
    return frame_variable != NULL;
}

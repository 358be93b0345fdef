/* Python's stack of scopes and modes.
 *
 * A context variable holds the innermost frame. Frames never change, so a task or a thread that
 * inherits one is not affected when its parent leaves the `with` block. */
#ifndef PYTHON_FRAME_H
#define PYTHON_FRAME_H

#include "core.h"

typedef enum frame_kind { FRAME_ROOT, FRAME_SCOPE, FRAME_MODE, FRAME_HANDLER } frame_kind;

typedef struct frame {
    PyObject_HEAD jibe_context context;
    struct frame *outer; /* NULL in the root */
    PyObject *opener;    /* the context manager that made it, or NULL */
    PyObject *mode;      /* FRAME_MODE: the Python mode that it put in place, or NULL */
    frame_kind kind;
    union {
        jibe_scope scope;
        jibe_mode_scope mode_scope;
        const jibe_mode_scope *handled_by; /* FRAME_HANDLER: as in its jibe_invocation */
    };
} frame;

extern PyObject *frame_variable;

/* Gives a new reference. */
static inline bool current_frame(PyObject **innermost) {
    return PyContextVar_Get(frame_variable, NULL, innermost) == 0;
}

static inline const jibe_context *frame_context(PyObject *innermost) {
    return &((frame *)innermost)->context;
}

/* A frame inside the current one, with a copy of its context, that is not yet entered. */
frame *frame_new(frame_kind kind, PyObject *opener);

/* Makes the frame current, unless preparing it gave `error`. Takes over the reference. */
bool frame_enter(frame *entered, jibe_error *error);

/* Ends the innermost frame, which `opener` must have made. Gives None. */
PyObject *frame_exit(PyObject *opener);

/* The Python mode behind a scope of the current stack, or None. */
PyObject *frame_find_mode(const jibe_mode_scope *scope);

#endif

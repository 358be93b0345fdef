/* Python's stack of scopes and modes.
 *
 * A context variable holds the innermost frame. Frames never change, so a task or a thread that
 * inherits one is not affected when its parent leaves the `with` block. A block that ends before
 * those inside it is taken out by making their frames again without it. */
#ifndef PYTHON_FRAME_H
#define PYTHON_FRAME_H

#include "block.h"

typedef enum frame_kind { FRAME_ROOT, FRAME_SCOPE, FRAME_MODE, FRAME_HANDLER } frame_kind;

struct frame;

/* Applies a block to the frame's context. */
typedef jibe_error *(*frame_opener)(struct frame *inside);

typedef struct frame {
    PyObject_HEAD jibe_context context;
    uint64_t revocations_seen;
    struct frame *outer; /* NULL in the root */
    PyObject *opener;    /* the context manager that made it, or NULL */
    block *block;        /* NULL in the root and for a handler */
    frame_opener reopen;
    PyObject *mode;               /* FRAME_MODE: the Python mode that it put in place, or NULL */
    const jibe_mode *mode_handle; /* the library's side of `mode` */
    frame_kind kind;
    union {
        jibe_scope scope;
        jibe_mode_scope mode_scope;
        const jibe_mode_scope *handled_by; /* FRAME_HANDLER: as in its jibe_invocation */
    };
} frame;

extern PyObject *frame_variable;

/* Takes over the reference to the current frame, and gives the one that replaces it. */
PyObject *frame_drop_revoked(PyObject *innermost);

/* Gives a new reference. */
static inline bool current_frame(PyObject **innermost) {
    if (PyContextVar_Get(frame_variable, NULL, innermost) < 0) {
        return false;
    }
    if (!LIKELY(((frame *)*innermost)->revocations_seen == block_revocations)) {
        *innermost = frame_drop_revoked(*innermost);
    }
    return *innermost != NULL;
}

static inline const jibe_context *frame_context(PyObject *innermost) {
    return &((frame *)innermost)->context;
}

/* A frame inside the current one, with a copy of its context, that is not yet entered. */
frame *frame_new(frame_kind kind, PyObject *opener);

/* Gives the context variable's token. */
PyObject *frame_set_current(frame *innermost);

/* Makes the frame current, unless preparing it gave `error`. Takes over the reference. `reopen`
 * prepares a copy, should an outer block end first. */
bool frame_enter(frame *entered, jibe_error *error, frame_opener reopen);

/* Ends a block of `opener`, wherever it was entered and whatever is open inside it. Gives None. */
PyObject *frame_exit(PyObject *opener);

/* The Python mode behind a scope of the current stack, or None. */
PyObject *frame_find_mode(const jibe_mode_scope *scope);

#endif

/* Python's stack of scopes and modes.
 *
 * A context variable holds the innermost layer. Layers never change, so a task or a thread that
 * inherits one is not affected when its parent leaves the `with` block. A block that ends before
 * those inside it is taken out by making their layers again without it. */
#ifndef PYTHON_CONTEXT_LAYER_H
#define PYTHON_CONTEXT_LAYER_H

#include "block.h"

typedef enum layer_kind { LAYER_ROOT, LAYER_SCOPE, LAYER_MODE, LAYER_HANDLER } layer_kind;

struct context_layer;

/* Applies a block to the layer's context. */
typedef jibe_error *(*layer_opener)(struct context_layer *inside);

typedef struct context_layer {
    PyObject_HEAD jibe_context context;
    uint64_t revocations_seen;
    struct context_layer *outer; /* NULL in the root */
    PyObject *opener;            /* the context manager that made it, or NULL */
    block *block;                /* NULL in the root and for a handler */
    layer_opener reopen;
    PyObject *mode;               /* LAYER_MODE: the Python mode that it put in place, or NULL */
    const jibe_mode *mode_handle; /* the library's side of `mode` */
    layer_kind kind;
    union {
        jibe_scope scope;
        jibe_mode_scope mode_scope;
        const jibe_mode_scope *handled_by; /* LAYER_HANDLER: as in its jibe_invocation */
    };
} context_layer;

extern PyObject *layer_variable;

/* Takes over the reference to the current layer, and gives the one that replaces it. */
PyObject *layer_drop_revoked(PyObject *innermost);

/* Gives a new reference. */
static inline bool current_layer(PyObject **innermost) {
    if (PyContextVar_Get(layer_variable, NULL, innermost) < 0) {
        return false;
    }
    if (!LIKELY(((context_layer *)*innermost)->revocations_seen == block_revocations)) {
        *innermost = layer_drop_revoked(*innermost);
    }
    return *innermost != NULL;
}

static inline const jibe_context *layer_context(PyObject *innermost) {
    return &((context_layer *)innermost)->context;
}

/* A layer inside the current one, with a copy of its context, that is not yet entered. */
context_layer *layer_new(layer_kind kind, PyObject *opener);

/* Gives the context variable's token. */
PyObject *layer_set_current(context_layer *innermost);

/* Makes the layer current, unless preparing it gave `error`. Takes over the reference. `reopen`
 * prepares a copy, should an outer block end first. */
bool layer_enter(context_layer *entered, jibe_error *error, layer_opener reopen);

/* Ends a block of `opener`, wherever it was entered and whatever is open inside it. Gives None. */
PyObject *layer_exit(PyObject *opener);

/* The Python mode behind a scope of the current stack, or None. */
PyObject *layer_find_mode(const jibe_mode_scope *scope);

#endif

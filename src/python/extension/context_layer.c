#include "context_layer.h"

#include "gil.h"

PyObject *layer_variable;

/* Nonzero while allocating for a new stack. Before Python 3.12 that can run the collector, and so
 * end a generator's block, which the new stack would bring back unless it is revoked. */
static int changes_under_way;

static int layer_traverse(PyObject *object, visitproc visit, void *arg) {
    context_layer *self = (context_layer *)object;
    Py_VISIT(self->outer);
    Py_VISIT(self->opener);
    Py_VISIT(self->mode);
    return 0;
}

static void layer_dealloc(PyObject *object) {
    context_layer *self = (context_layer *)object;
    PyObject_GC_UnTrack(self);
    Py_TRASHCAN_BEGIN(self, layer_dealloc);
    block_release(self->block);
    Py_XDECREF(self->outer);
    Py_XDECREF(self->opener);
    Py_XDECREF(self->mode);
    PyObject_GC_Del(self);
    Py_TRASHCAN_END;
}

static PyTypeObject layer_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.ContextLayer",
    .tp_basicsize = sizeof(context_layer),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = layer_traverse,
    .tp_dealloc = layer_dealloc,
};

static context_layer *new_inside(context_layer *outer, layer_kind kind, PyObject *opener) {
    changes_under_way++;
    context_layer *made = PyObject_GC_New(context_layer, &layer_type);
    changes_under_way--;
    if (made) {
        made->context = outer->context;
        made->revocations_seen = outer->revocations_seen;
        made->outer = (context_layer *)Py_NewRef(outer);
        made->opener = Py_XNewRef(opener);
        made->block = NULL;
        made->mode = NULL;
        made->mode_handle = NULL;
        made->kind = kind;
        PyObject_GC_Track(made);
    }
    return made;
}

context_layer *layer_new(layer_kind kind, PyObject *opener) {
    PyObject *outer;
    if (!current_layer(&outer)) {
        return NULL;
    }
    context_layer *made = new_inside((context_layer *)outer, kind, opener);
    Py_DECREF(outer);
    return made;
}

PyObject *layer_set_current(context_layer *innermost) {
    changes_under_way++;
    PyObject *token = PyContextVar_Set(layer_variable, (PyObject *)innermost);
    changes_under_way--;
    return token;
}

static bool make_current(context_layer *innermost) {
    PyObject *token = layer_set_current(innermost);
    Py_XDECREF(token);
    return token != NULL;
}

bool layer_enter(context_layer *entered, jibe_error *error, layer_opener reopen) {
    entered->reopen = reopen;
    entered->block = succeeded(error) ? block_new(entered->opener) : NULL;
    bool done = entered->block && make_current(entered);
    if (done) { /* A thread has no context until it first sets a variable. */
        entered->block->context = PyThreadState_Get()->context;
    } else if (entered->block) {
        block_end(entered->block, BLOCK_LEFT);
    }
    Py_DECREF(entered);
    return done;
}

/* A layer for the same block as `original`, inside another one. */
static context_layer *reopen_inside(context_layer *outer, const context_layer *original) {
    context_layer *made = new_inside(outer, original->kind, original->opener);
    if (made) {
        made->block = original->block;
        made->block->references++;
        made->reopen = original->reopen;
        made->mode = Py_XNewRef(original->mode);
        made->mode_handle = original->mode_handle;
        /* It fails if the ended block hid an earlier push of this mode, which then serves. */
        made->mode_scope.mode = NULL;
        jibe_error_free(made->reopen(made));
    }
    return made;
}

/* Makes current, and gives, the stack without `left` (which may be NULL) and the revoked blocks. A
 * running handler keeps the blocks of its call, so those beneath it stay until it returns. */
static context_layer *remove_blocks(context_layer *innermost, const block *left) {
    uint64_t revocations = block_revocations;
    context_layer *kept = innermost;
    size_t depth = 0, count = 0;
    for (const context_layer *each = innermost; each->block; each = each->outer) {
        depth++;
        if (each->block == left || each->block->state == BLOCK_REVOKED) {
            kept = each->outer;
            count = depth;
        }
    }
    const context_layer **inner = PyMem_New(const context_layer *, count);
    if (!inner) {
        return (context_layer *)PyErr_NoMemory();
    }
    for (size_t i = 0; i < count; i++) {
        inner[i] = i ? inner[i - 1]->outer : innermost;
    }
    kept->revocations_seen = revocations;
    Py_INCREF(kept);
    for (size_t i = count; kept && i-- > 0;) {
        if (inner[i]->block != left && inner[i]->block->state != BLOCK_REVOKED) {
            Py_SETREF(kept, reopen_inside(kept, inner[i]));
        }
    }
    PyMem_Free((void *)inner);
    if (kept && count && !make_current(kept)) {
        Py_CLEAR(kept);
    }
    return kept;
}

PyObject *layer_drop_revoked(PyObject *innermost) {
    context_layer *kept = remove_blocks((context_layer *)innermost, NULL);
    Py_DECREF(innermost);
    return (PyObject *)kept;
}

/* The innermost open block of `opener` on a stack that `runner` entered, or with NULL that any did.
 */
static block *find_on_stack(const context_layer *each, const PyObject *opener, const void *runner) {
    for (; each; each = each->outer) {
        if (each->opener == opener && each->block->state == BLOCK_OPEN &&
            (!runner || each->block->runner == runner)) {
            return each->block;
        }
    }
    return NULL;
}

static block *find_block_to_end(const context_layer *innermost, const PyObject *opener) {
    const void *runner = block_current_runner();
    block *found = find_on_stack(innermost, opener, runner);
    found = found ? found : block_find(opener, runner);
    /* An ExitStack, say, may be filled in one place and closed in another. */
    found = found ? found : find_on_stack(innermost, opener, NULL);
    return found ? found : block_find(opener, NULL);
}

/* Whether this context entered the block, and no handler has started since. */
static bool is_within_reach(const context_layer *each, const block *wanted) {
    while (each->block && each->block != wanted) {
        each = each->outer;
    }
    return each->block && wanted->context == PyThreadState_Get()->context;
}

static bool leave(context_layer *innermost, block *left) {
    if (changes_under_way || !is_within_reach(innermost, left)) {
        block_end(left, BLOCK_REVOKED);
        return true;
    }
    block_end(left, BLOCK_LEFT);
    if (innermost->block == left) {
        return make_current(innermost->outer);
    }
    context_layer *kept = remove_blocks(innermost, left);
    Py_XDECREF(kept);
    return kept != NULL;
}

PyObject *layer_exit(PyObject *opener) {
    PyObject *innermost;
    if (!current_layer(&innermost)) {
        return NULL;
    }
    block *left = find_block_to_end((context_layer *)innermost, opener);
    if (!left) {
        PyErr_Format(PyExc_RuntimeError, "%R has no open block here to leave", opener);
    }
    bool done = left && leave((context_layer *)innermost, left);
    Py_DECREF(innermost);
    return done ? Py_NewRef(Py_None) : NULL;
}

PyObject *layer_find_mode(const jibe_mode_scope *scope) {
    PyObject *innermost;
    if (!current_layer(&innermost)) {
        return NULL;
    }
    const context_layer *each = (context_layer *)innermost;
    while (each->outer && &each->mode_scope != scope) {
        each = each->outer;
    }
    PyObject *mode = Py_NewRef(each->mode ? each->mode : Py_None);
    Py_DECREF(innermost);
    return mode;
}

bool add_context_layers(PyObject *Py_UNUSED(core)) {
    context_layer *root =
        PyType_Ready(&layer_type) < 0 ? NULL : (context_layer *)PyType_GenericAlloc(&layer_type, 0);
    if (root) {
        root->context.blocking = &without_gil;
        root->context.borrows_in_results = true;
        layer_variable = PyContextVar_New("jibe", (PyObject *)root);
        Py_DECREF(root);
    }
    return layer_variable != NULL;
}

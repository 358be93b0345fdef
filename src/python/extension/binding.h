/* Bindings: what a name meant when a kernel was compiled. Every call checks them. */
#ifndef PYTHON_BINDING_H
#define PYTHON_BINDING_H

#include "core.h"

typedef struct binding {
    PyObject_HEAD const uint64_t *version; /* changes whenever the name might have been rebound */
    uint64_t version_checked;
    PyObject *holder; /* a dict, a cell, a class, a list or an array */
    PyObject *name;
    PyObject *value; /* NULL if unbound; a list's items as a tuple; an array's layout as bytes */
} binding;

extern PyTypeObject binding_type;

/* Goes up whenever the set of bindings behind some operator may have grown. */
extern uint64_t bindings_epoch;

bool binding_recheck(binding *checked);

/* Sets no exception. */
static inline bool binding_holds(binding *checked) {
    return LIKELY(*checked->version == checked->version_checked) || binding_recheck(checked);
}

#endif

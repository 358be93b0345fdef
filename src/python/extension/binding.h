/* Bindings: what a name meant when a kernel was compiled. Every call checks them. */
#ifndef PYTHON_BINDING_H
#define PYTHON_BINDING_H

#include "core.h"

typedef struct binding {
    PyObject_HEAD const uint64_t *version; /* changes whenever the name might have been rebound */
    uint64_t version_checked;
    bool (*recheck)(struct binding *checked);
    PyObject *holder; /* what has the name, or with no name an object that can change in place */
    PyObject *name;
    PyObject *probe; /* NULL, or a function that describes the holder */
    PyObject *value; /* NULL if unbound; for an object, a record of its state */
} binding;

extern PyTypeObject binding_type;

/* Goes up whenever the set of bindings behind some operator may have grown. */
extern uint64_t bindings_epoch;

/* A version or a pointer, inside the holder. */
typedef uint64_t __attribute__((may_alias)) binding_word;
enum { MAX_BINDING_WORDS = 3 };

/* Writes the words of which one changes whenever the binding ceases to hold, and gives their
 * number. That is 0 if there are no such words. */
size_t binding_words(const binding *watched, const binding_word *words[MAX_BINDING_WORDS]);

/* Sets no exception. */
static inline bool binding_holds(binding *checked) {
    return LIKELY(*checked->version == checked->version_checked) || checked->recheck(checked);
}

#endif

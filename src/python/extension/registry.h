/* Handles to registrations. */
#ifndef PYTHON_REGISTRY_H
#define PYTHON_REGISTRY_H

#include "core.h"

/* The handle for what a `jibe_register_` function gave. It undoes the registration on failure.
 * `context`, which may be NULL, is the Python object that the library now holds a reference to. */
PyObject *registration_outcome(jibe_error *error, jibe_registration *registration,
                               PyObject *context);

#endif

/* The base of jibe.List, jibe.Dict and jibe.Set, which hold a container in Jibe's own form. */
#ifndef PYTHON_CONTAINER_H
#define PYTHON_CONTAINER_H

#include "core.h"

/* The container of such an object, or NULL. */
jibe_container *wrapped_container(PyObject *object);

/* The one object for a container. */
PyObject *wrapper_for(jibe_container *container);

#endif

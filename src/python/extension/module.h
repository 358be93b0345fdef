/* Kernel source that is loaded, with globals that Python looks up. */
#ifndef PYTHON_MODULE_H
#define PYTHON_MODULE_H

#include "core.h"

bool module_find(PyObject *module, const char *name, jibe_op **op);

#endif

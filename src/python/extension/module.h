/* Kernel source that is loaded, with globals that Python looks up. */
#ifndef PYTHON_MODULE_H
#define PYTHON_MODULE_H

#include "core.h"

bool module_find(PyObject *module, const char *name, jibe_op **op);

/* 0 if it has none, or is no module. */
int64_t module_memory_limit(PyObject *module);

#endif

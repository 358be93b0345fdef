/* The library's classes that stand for Python's. */
#ifndef PYTHON_CLASSES_H
#define PYTHON_CLASSES_H

#include "gil.h"

/* The class of every Python object that is neither a kernel's value nor a wrapped array. */
extern const jibe_class opaque_class;

/* The class for a class of mode or of wrapped array. It lasts as long as the process, since rules
 * are found by its address, but it does not keep `type` alive. */
const jibe_class *class_for(PyTypeObject *type);

/* Says that the library has its own class for `type`, as it does for a shipped mode. */
bool class_associate(PyTypeObject *type, const jibe_class *of_class);

/* The Python class behind one that class_for made, while that is in use. Borrowed. */
PyObject *class_python_type(const jibe_class *of_class);

bool is_wrapped_array_type(PyTypeObject *type);

/* Whether the objects of a class are Python's. */
static inline bool class_is_pythons(const jibe_class *of_class) {
    return of_class->release == release_object;
}

/* The ancestor of all classes of wrapped array. */
extern const jibe_class wrapped_array_class;

#endif

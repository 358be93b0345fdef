/* The exception classes that a kernel can name: Python's built-in ones, and LinAlgError. */
#ifndef JIT_SUPPORT_EXCEPTION_H
#define JIT_SUPPORT_EXCEPTION_H

#include <jibe/error.h>

#include <stdbool.h>

typedef struct exception_class {
    const char *name;
    jibe_error_kind kind; /* its own, or that of the nearest base class that has one */
    /* Of the user's class that derives from it, or NULL. Each line after the first is an id: that
     * of the class itself, and then those of its bases. */
    const char *own_name;
} exception_class;

/* The name that it gives is static, and is "OSError" for that class's aliases. */
bool exception_find(const char *name, size_t length, exception_class *found);

/* Whether the built-in class `base` is the class `name` or one of its bases. */
bool exception_derives(const char *name, const char *base);

/* Whether `except` with a class of this id catches it. A built-in class's id is its name. */
bool exception_matches(exception_class raised, const char *id);

#endif

/* Dicts with a few strings as keys and values of unlike types, which kernels take as named tuples.
 */
#ifndef PYTHON_FIXED_DICTS_H
#define PYTHON_FIXED_DICTS_H

#include "lend.h"
#include "to_python.h"

/* Such a value, with the dict that it stands for. */
typedef struct lent_dict {
    struct lent_dict *next;
    jibe_fields fields;
    PyObject *source;
    const char *keys[];
} lent_dict;

/* In a container, unlike numbers leave a dict a container too, as its neighbours may be. */
bool dict_is_fixed(PyObject *dict, bool is_in_container);

bool value_is_fixed_dict(const jibe_value *value);

/* The dict that it was made from, or else a new one. */
PyObject *fixed_dict_to_python(const jibe_value *value, unknown_memory policy);

#endif

/* Python's lists, dicts, sets and deques, which are converted for each call. */
#ifndef PYTHON_COLLECTIONS_H
#define PYTHON_COLLECTIONS_H

#include "lend.h"

/* Whether the object is exactly of a jibe_container_class. */
bool collection_class(PyObject *object, jibe_container_class *class);

/* A tuple of its items: for a dict, each key and then its item. */
PyObject *collection_snapshot(PyObject *object);

/* Makes a private container of its items, once for each object. */
bool lend_collection(lender *from, PyObject *object, jibe_container_class class, jibe_value *value);

/* Brings each object up to date with its container. It keeps any pending exception. */
bool collections_write_back(lender *from);

/* The object that it was made from, or else a new one. */
PyObject *container_to_python(jibe_container *container);

/* Its items in a list: for a dict, each key and then its item. */
PyObject *container_items(jibe_container *container);

/* An instance of a class of Python's is a list of one named tuple, its record. */
bool names_instance(const char *tuple_class);
bool lend_instance(lender *from, PyObject *object, PyObject *record, jibe_value *value);

#endif

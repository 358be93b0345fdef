/* Calls from Python into the library. */
#ifndef PYTHON_CALL_H
#define PYTHON_CALL_H

#include "lend.h"

/* A call from Python that is in progress. */
typedef struct python_call {
    struct python_call *outer;
    PyObject *callee;
    const jibe_value *values;
    PyObject *const *objects; /* what `values` were made from */
    size_t count;

    /* What a Python handler last gave, and its value, so that the caller gets that very object. */
    PyObject *answer;
    jibe_value answer_value;

    /* Once the kernel has ended: the bytes of text copied for Python, and the longest's. */
    bool has_ended;
    int64_t text_copied, longest_text;

    lender arguments;
} python_call;

extern _Thread_local python_call *innermost_call __attribute__((tls_model("initial-exec")));

/* Counts a copy of text for Python against the memory limit of the kernel that gave it. */
bool may_copy_text(int64_t bytes);

/* The vectorcall function of every operator. */
PyObject *call_operator(PyObject *self, PyObject *const *args, size_t flags, PyObject *names);

/* The method `_check_fake`. */
PyObject *call_check_fake(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names);

#endif

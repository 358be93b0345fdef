/* The namespaces of the standard operators, and the operator that a dotted path names. */
#ifndef JIT_KERNEL_NAMESPACE_H
#define JIT_KERNEL_NAMESPACE_H

#include "jit/support/arena.h"

/* Of those up to NAMESPACE_RANDOM, the first that defines a name gives it the short form
 * `std::name`. */
typedef enum standard_namespace {
    NAMESPACE_STD,
    NAMESPACE_NUMPY,
    NAMESPACE_LINALG,
    NAMESPACE_FFT,
    NAMESPACE_RANDOM,
    NAMESPACE_MATH,
    NAMESPACE_CMATH,
    NAMESPACE_BUILTINS,
    NAMESPACE_PYTHON_RANDOM,
    NAMESPACE_OTHER,
} standard_namespace;

const char *namespace_name(standard_namespace space);

/* The longest that a dotted path starts with: NAMESPACE_LINALG for `numpy.linalg.norm`. */
standard_namespace namespace_of_path(const char *path);

/* That of a qualified name, such as `numpy.linalg::norm`. */
standard_namespace namespace_of_operator(const char *name);

/* Whether a module may not have this name, since its operators would be standard ones. */
bool namespace_is_reserved(const char *name);

/* `numpy.linalg.norm` is `numpy.linalg::norm`, and `jibe.ops.ns.name` is `ns::name`. NULL for a
 * path that names no operator. */
const char *namespace_operator_at(arena *memory, const char *path);

#endif

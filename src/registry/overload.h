/* An operator's kernels, natives and choosers. Everything here needs the registry lock. */
#ifndef SRC_REGISTRY_OVERLOAD_H
#define SRC_REGISTRY_OVERLOAD_H

#include "jit/ir/host.h"
#include "src/core/registration.h"
#include "src/registry/op.h"

#include <jibe/registry.h>

typedef struct overload {
    jibe_registration registration;
    jibe_op *op;
    const char *target;
    const kernel *kernel; /* NULL for a native or a chooser */
    native_callee native;
    jibe_chooser chooser;
    bool is_definition; /* the operator's own `def`, which its annotations do not narrow */
    struct overload *prev, *next;
} overload;

/* These add an overload that lasts until its operator's module, or its kernel's, is unloaded.
 * `added` may be NULL. */
jibe_error *overload_add_kernel(jibe_op *op, const char *target, const kernel *implementation,
                                bool is_definition, overload **added);
jibe_error *overload_add_native(jibe_op *op, const char *target, const jibe_native *native,
                                overload **added);

/* Adds one with no kernel. `fill` describes it, and may throw on its registration's arena. */
jibe_error *overload_add_other(jibe_op *op, const char *target,
                               void (*fill)(overload *added, const void *given), const void *given,
                               overload **added);

/* Sets the name and the types of its `native`. */
void overload_describe_native(overload *added, const char *parameters, const char *result);

/* The operator's own `def`, or NULL. */
const kernel *overload_definition(const jibe_op *op);

/* A `def` with an empty body. It runs only while its operator has no implementation. */
bool overload_only_declares(const overload *asked);
bool overload_is_standard(const overload *asked);
void overload_print(text *out, const overload *printed);

/* Writes `(a, /, b: int = 1, *rest)`. */
void overload_print_parameters(text *out, const kernel *printed);

#endif

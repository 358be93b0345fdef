/* Loading the `std::` operators on demand. */
#ifndef SRC_DISPATCH_REGISTRY_STANDARD_H
#define SRC_DISPATCH_REGISTRY_STANDARD_H

#include <jibe/op.h>

/* Whether a standard file defines a qualified name, or a bare one. These load nothing. */
bool standard_defines(const char *name);
bool standard_defines_bare(const char *name);

/* Loads the files that define the operator, if any do. Needs the registry lock. */
jibe_error *standard_load(jibe_op *op);

#endif

/* Finding the standard operators by name, and loading their files on demand. */
#ifndef SRC_MODULES_STANDARD_H
#define SRC_MODULES_STANDARD_H

#include <jibe/module.h>

/* Names that NumPy binds to one function, such as `mod` for `remainder`. A NULL alias ends them. */
typedef struct standard_alias {
    const char *alias, *name;
} standard_alias;

extern const standard_alias standard_aliases[];

/* The NAME for which `std::NAME` is the same operator as a qualified name, or NULL. */
const char *standard_short_name(const char *qualified);

/* Whether a standard file defines a public operator of that qualified name. */
bool standard_defines(const char *qualified);

/* The rest load files, and need the registry lock. */

/* Loads the file that defines the operator, if one does. */
jibe_error *standard_load(jibe_op *op);

/* The file at a dotted path such as "numpy.views", or NULL. */
jibe_error *standard_module(const char *path, jibe_module **module);

/* A private `def` that the compiler calls, such as `_read_indexed`, or NULL. */
jibe_error *standard_helper(const char *name, jibe_op **helper);

#endif

/* Finding and loading the modules that a module imports. These need the registry lock, and throw on
 * `memory`. */
#ifndef SRC_MODULES_IMPORT_H
#define SRC_MODULES_IMPORT_H

#include "src/modules/module.h"

/* The module with a dotted name, or NULL: from the resolver, from a file, or one already named so
 * that the importer may use. */
jibe_module *import_module(arena *memory, jibe_module *importer, const char *name);

/* Whether the name is that of a directory that the importer could load modules from. */
bool import_is_package(arena *memory, const jibe_module *importer, const char *name);

/* The file for a dotted name in a colon-separated list of directories, or NULL. */
const char *import_find_file(arena *memory, const char *directories, const char *name);

#endif

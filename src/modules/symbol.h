/* What a module's global names stand for. These need the registry lock, and throw on `memory`. */
#ifndef SRC_MODULES_SYMBOL_H
#define SRC_MODULES_SYMBOL_H

#include "src/modules/module.h"
#include "src/registry/code.h"

/* Answers for a dotted name without asking the module's `look_up`. `user`, unless NULL, comes to
 * depend on each module that the search passes through. */
symbol symbol_find(arena *memory, jibe_module *module, const char *name, size_t before, code *user);

/* Makes code depend on a module's globals, and keep its memory. */
jibe_error *symbol_use_module(code *user, jibe_module *module);

/* The operator that a name stands for, through aliases and library paths. */
jibe_op *symbol_find_op(arena *memory, jibe_module *module, const char *name, size_t before);

/* Loads the files that an import leads to, if there are any. */
void symbol_load_import(arena *memory, jibe_module *module, const binding *import);

/* A constant or a native that the host gave the module, or NULL. */
const jibe_value *symbol_host_global(const jibe_module *module, const char *name);

/* Spells an expression that is a name or a dotted name; NULL for any other. */
const char *symbol_dotted_name(arena *memory, const expr *spelled);

#endif

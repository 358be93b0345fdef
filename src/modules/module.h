/* A module's name and life. The functions need the registry lock.
 *
 * A module stays loaded while the host holds it or a loaded module imports it. Its memory stays
 * longer, for as long as any code that was compiled from it. */
#ifndef SRC_MODULES_MODULE_H
#define SRC_MODULES_MODULE_H

#include "jit/kernel/kernel.h"
#include "src/core/reclaim.h"
#include "src/registry/op.h"

/* Where a module came from. Each field may be NULL. */
typedef struct module_origin {
    const char *real_path;
    const char *directory;   /* searched first for its imports */
    const char *import_name; /* under which the resolver gave its source */
    jibe_module *root;       /* for a private import: the module whose options it follows */
    const char *standard;    /* for a file of the standard operators: its namespace */
} module_origin;

typedef struct module_import {
    const char *name;
    jibe_module *module;
} module_import;

/* Scratch for the search for modules that nothing needs. */
typedef struct module_search {
    bool is_suspect;
    size_t suspect_importers;
    jibe_module *next, *next_cleared;
} module_search;

struct jibe_module {
    shared shared; /* one reference while loaded, one for each hold, and one for each user */
    arena memory;
    unit *unit;
    module_origin origin;        /* `root` is the module itself unless it is a private import */
    jibe_module_options options; /* its `constants` include the natives, as operators */
    jibe_native *natives;        /* `options.native_count` of them, to release */
    jibe_op **ops;               /* for each binding of the unit that is a kernel */
    struct {
        jibe_op **items;
        size_t count;
    } private_ops;
    struct kept_op *kept_ops; /* other modules' operators, which its computed constants hold */

    struct {
        module_import *items;
        size_t count;
    } imports;
    size_t holds, importers;
    bool loaded;
    event unloaded;
    event changed; /* its globals may mean something else now */
    module_search search;
    jibe_module *prev, *next; /* among the loaded modules */
    jibe_module *members;     /* of a root: those of them that have it as theirs */
    jibe_module *previous_of_root, *next_of_root;
};

static inline jibe_module *module_of(const kernel *member) {
    return member->unit->owner;
}

/* An empty module for the unit, with one hold; or NULL without memory. */
jibe_module *module_new(unit *source, const module_origin *origin);

/* Makes its name stand for it, in place of any other module. */
jibe_error *module_take_name(jibe_module *module);
jibe_module *module_named(const char *name);

/* A module from that file, or from the resolver under that name, that the root's imports may share:
 * one with the same root, or a named one. NULL if there is none. */
jibe_module *module_shared_by(const jibe_module *root, const char *real_path,
                              const char *import_name);

/* The operator that a type's spelling names: a private one of `nearest`, which may be NULL, else
 * the registry's, else the only private one of that name. */
jibe_error *module_find_operator(const jibe_module *nearest, const char *name, jibe_op **op);

/* Whether its source may use a namespace, given as the first `length` bytes of `name`. */
bool module_may_use(const jibe_module *module, const char *name, size_t length);

/* Keeps the operators in a type from being freed before the module is. */
jibe_error *module_keep_ops_in(jibe_module *module, const type *held);

/* Turns the old module's importers to its successor, and unloads it whoever holds it. */
void module_replace(jibe_module *old, jibe_module *successor);

void module_hold(jibe_module *module);

/* Drops a hold, and unloads what is then out of reach. The caller must follow it with
 * shared_release. */
void module_drop_hold(jibe_module *module);

#endif

/* A module's life, from a unit to its operators and back. The functions need the registry lock.
 *
 * A module stays loaded while the host holds it or a loaded module imports it. Its memory stays
 * longer, for as long as any code that was compiled from it. */
#ifndef SRC_DISPATCH_REGISTRY_MODULE_H
#define SRC_DISPATCH_REGISTRY_MODULE_H

#include "jit/ir/kernel.h"
#include "src/dispatch/core/reclaim.h"
#include "src/dispatch/registry/op.h"

/* Where a module came from. Each field may be NULL. */
typedef struct module_origin {
    const char *real_path;
    const char *directory;   /* searched first for its imports */
    const char *import_name; /* under which the resolver gave its source */
    jibe_module *root;       /* for a private import: the module whose options it follows */
    bool standard;
} module_origin;

typedef struct module_import {
    const char *name;
    jibe_module *module;
} module_import;

struct jibe_module {
    shared shared; /* one reference while loaded, one for each hold, and one for each user */
    arena memory;
    unit *unit;
    module_origin origin;        /* `root` is the module itself unless it is a private import */
    jibe_module_options options; /* its `constants` include the natives, as operators */
    jibe_op **ops;               /* for each binding of the unit that is a kernel */
    struct {
        jibe_op **items;
        size_t count;
    } private_ops;

    struct {
        module_import *items;
        size_t count;
    } imports;
    size_t holds;
    bool loaded, ever_imported, reached;
    event unloaded;
    event changed; /* its globals may mean something else now */
    jibe_module *prev, *next, *next_to_visit;
};

static inline jibe_module *module_of(const kernel *member) {
    return member->unit->owner;
}

/* The loaded modules, newest first; `next` leads to the rest. */
jibe_module *module_first(void);
jibe_module *module_named(const char *name);

/* Takes the unit, even on failure, and gives a module with one hold. */
jibe_error *module_load(unit *source, const jibe_module_options *options,
                        const module_origin *origin, jibe_module **loaded);

void module_hold(jibe_module *module);

/* Drops a hold, and unloads what is then out of reach. The caller must follow it with
 * shared_release. */
void module_let_go(jibe_module *module);

#endif

/* Operators and their names. Everything here needs the registry lock, but for the atomic fields,
 * which may be read in a critical section. */
#ifndef SRC_REGISTRY_OP_H
#define SRC_REGISTRY_OP_H

#include "jit/support/hash.h"
#include "src/core/watch.h"

#include <jibe/module.h>

#include <stdatomic.h>

struct jibe_op {
    const char *name;
    _Atomic(struct table *) table; /* its specialisations; never NULL */
    _Atomic(struct callback *) callbacks;
    _Atomic(struct pinned_mask *) pinned_masks;
    struct table_entry *entries;
    size_t counted_entries;
    struct overload *overloads;
    event changed; /* an overload or a host function came or went */

    jibe_module *owner; /* the module that it is freed with; NULL for one in the registry */
    bool standard;      /* a standard file defines it, loaded or not */
    bool standard_loaded;
    UT_hash_handle hh;
};

/* Makes the entry if need be. */
jibe_error *op_intern(const char *name, jibe_op **op);

/* NULL if there is no entry. */
jibe_op *op_look_up(const char *name);

/* The first entry; `hh.next` leads to the rest. */
jibe_op *op_first(void);

/* An operator outside the registry. */
void op_init_private(jibe_op *op, const char *name, jibe_module *owner);

bool op_is_implemented(const jibe_op *op);

/* Whether it is in a standard namespace, or is a private helper of a standard file. */
bool op_is_of_library(const jibe_op *op);

/* Makes `dependent` watch for the end of a private operator. It is an error if that has come. */
jibe_error *op_watch_lifetime(jibe_op *op, watcher *dependent);

#endif

/* Operators and their names. Everything here needs the registry lock, but for the atomic fields,
 * which may be read in a critical section.
 *
 * An entry of the registry stays while the host has a handle to it, something is registered for it,
 * or code mentions it. A standard one stays for good. */
#ifndef SRC_REGISTRY_OP_H
#define SRC_REGISTRY_OP_H

#include "jit/support/hash.h"
#include "jit/types/type.h"
#include "src/core/reclaim.h"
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

    /* The rest is for an entry of the registry. */
    bool removed;
    size_t handles;
    shared mentions;      /* a reference for each piece of code; it may rise from 0 again */
    size_t mention_spans; /* the times that it has risen from 0, less those that it has fallen */
    shared memory;        /* retired on removal */
    UT_hash_handle hh;
};

/* Makes the entry if need be. Before releasing the lock, give it a use or call op_remove_if_unused.
 */
jibe_error *op_intern(const char *name, jibe_op **op);
void op_remove_if_unused(jibe_op *op);

/* Counts a handle, which the host may give back with jibe_op_release. */
void op_add_handle(jibe_op *op);

/* For an operator that a callback or a result shows to the host, which may keep the pointer. If
 * the host has no handle to it yet, that becomes one. */
void op_reveal(jibe_op *op);
void op_reveal_in(const type *shown);

/* A new reference that keeps the operator's memory, and its place in the registry. NULL if it needs
 * none. It must not have been removed. */
shared *op_retain(jibe_op *op);

/* NULL if there is no entry. */
jibe_op *op_look_up(const char *name);

/* The first entry; `hh.next` leads to the rest. */
jibe_op *op_first(void);

/* An operator outside the registry. */
void op_init_private(jibe_op *op, const char *name, jibe_module *owner);

bool op_is_implemented(const jibe_op *op);

/* Whether an operator of that name is implemented, which needs no entry for a standard one. */
bool op_is_registered(const char *name);

/* Whether it is in a standard namespace, or is a private helper of a standard file. */
bool op_is_of_library(const jibe_op *op);

/* Makes `dependent` watch for the end of a private operator. It is an error if any operator has
 * already ended. */
jibe_error *op_watch_lifetime(jibe_op *op, watcher *dependent);

#endif

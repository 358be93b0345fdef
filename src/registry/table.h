/* An operator's specialisations: an open-addressed table that is read in a critical section, with
 * no lock, and written with the lock held.
 *
 * Each piece of code has one primary entry, under a long key. Other entries lead to the same code
 * by a short key or by another route, and all of them go when it goes stale. */
#ifndef SRC_REGISTRY_TABLE_H
#define SRC_REGISTRY_TABLE_H

#include "src/registry/code.h"
#include "src/registry/key.h"
#include "src/registry/op.h"

/* How a call came: the address of the scope's retarget, or with no scope of the default target,
 * plus these bits for the special forms of code. */
typedef uintptr_t route;
enum { ROUTE_OBSERVED = 1, ROUTE_SHAPES_ONLY = 2 };

/* All but the first are primary. */
typedef enum entry_role {
    ENTRY_SHORTCUT,
    ENTRY_UNCOUNTED, /* for a kernel that is an argument, with which it goes */
    ENTRY_KEPT,      /* this and the next count towards JIBE_MAX_SPECIALISATIONS */
    ENTRY_DROPPABLE,
} entry_role;

typedef struct table_entry {
    short_key key; /* or the hash of `words` */
    route route;
    boxed_entry run;
    int64_t brief_extent;
    entry_role role;
    code *code;
    jibe_op *op;
    shared shared;
    watcher lifetime;
    struct table_entry *prev, *next; /* among the operator's, oldest first */
    size_t word_count;
    uint64_t words[];
} table_entry;

typedef struct table {
    shared shared;
    size_t mask, live, used; /* `used` counts the slots of removed entries too */
    _Atomic(table_entry *) slots[];
} table;

table *table_empty(void);

static inline size_t table_first_slot(short_key key, route by) {
    uint64_t mixed = (key.first ^ key.second * 3 ^ by) * UINT64_C(0x9e3779b97f4a7c15);
    return mixed >> 40 ^ mixed >> 52;
}

static inline table_entry *table_find_short(const jibe_op *op, short_key key, route by) {
    table *searched = atomic_load_explicit(&op->table, memory_order_acquire);
    for (size_t slot = table_first_slot(key, by);; slot++) {
        table_entry *entry =
            atomic_load_explicit(&searched->slots[slot & searched->mask], memory_order_acquire);
        if (__builtin_expect(!entry || (short_key_equal(entry->key, key) && entry->route == by),
                             1)) {
            return entry;
        }
    }
}

/* Tries each set of arguments that some code has pinned. */
table_entry *table_find_pinned(const jibe_op *op, long_key *key, route by);

/* Tries the types alone first. */
table_entry *table_find_long(const jibe_op *op, long_key *key, route by);

/* Enters code that is not stale. It is removed when that changes, or `until` fires. */
jibe_error *table_add_short(jibe_op *op, short_key key, route by, code *added, event *until);
jibe_error *table_add_long(jibe_op *op, long_key *key, route by, code *added, event *until,
                           entry_role role);

/* For an operator that has no entries left, and that no thread can reach. */
void table_free(jibe_op *op);

#endif

/* The hash tables behind dicts and sets: a container of entries, and an index into them.
 *
 * An entry's columns are its key, a dict's value, and the key's hash (hash.h), which is its last 8
 * bytes. A dict's entries are in order of insertion, and a removed one stays for a while as zeros
 * with the hash TABLE_REMOVED. A set has no such holes. Its order is that of its index, which is
 * probed and resized as CPython's is. A new container is an empty table of either sort.
 *
 * Nothing here compares keys, which is left to the caller; see containers/table.py in src/ops. */
#ifndef JIT_RUNTIME_CONTAINERS_TABLE_H
#define JIT_RUNTIME_CONTAINERS_TABLE_H

#include "jit/runtime/containers/container.h"

#include <string.h>

enum { TABLE_REMOVED = -1 };

/* The container's counters. */
enum {
    TABLE_HOLES, /* removed entries */
    TABLE_MASK,  /* one less than the number of slots */
    TABLE_FIRST, /* a dict's first live entry; the slot at which a set's `pop` starts to look */
};

/* A table that has entries has one. */
typedef struct table_index {
    int64_t filled;      /* slots that are not empty */
    uint64_t multiplier; /* the top bits of a hash times this are a dict's first slot for it */
    /* Whether every key is an integer in the slot of that number, as small ones tend to be. Then
     * looking up an integer needs no probing, and reads no entry. */
    int64_t is_direct;
    bool is_set;
    /* Zero if empty. The bits of the mask hold an entry's position plus one, or zero once it is
     * removed. The others repeat some of its hash, so that most probes read no entry. */
    uint32_t slots[];
} table_index;

static inline int64_t table_length(const container *table) {
    return table->length - table->counters[TABLE_HOLES];
}

static inline int64_t table_hash_at(const container *table, int64_t position) {
    int64_t hash;
    memcpy(&hash, table->counted.data + (position + 1) * table->item_bytes - sizeof hash,
           sizeof hash);
    return hash;
}

/* The position of the next entry in Python's order, or -1. `*cursor` starts at 0. */
int64_t table_next(const container *table, int64_t *cursor);

/* The position of the next entry with this hash, or -1. `*probe` starts at -1. */
int64_t table_next_match(const container *table, int64_t hash, int64_t *probe);

/* The next probe after this one whose slot may be for the hash, or -1. A probe's low bits are its
 * slot. It is safe to go on from one after the table has changed. */
int64_t jibe_rt_table_probe(const container *table, int64_t hash, int64_t probe);

/* Those that change a table take `state` and `limit` as the functions of container.h do. */

/* Indexes the entry that was just appended, whose key must be new. It is still the last afterwards,
 * but others may have moved. After an error it has been dropped. */
jibe_error *jibe_rt_container_link(run_state *state, int64_t limit, container *table,
                                   int64_t is_set);

/* The same for an empty table that was just given all the entries of `source`. With `is_exact` it
 * gets the same index too, and otherwise that of CPython's `set.update`. */
jibe_error *jibe_rt_container_link_all(run_state *state, int64_t limit, container *table,
                                       const container *source, int64_t is_exact);

/* These two never fail. Removing from a set moves its last entry. */
jibe_error *jibe_rt_container_unlink(run_state *state, int64_t limit, container *table,
                                     int64_t position);
jibe_error *jibe_rt_container_unlink_all(run_state *state, int64_t limit, container *table);

/* Makes a dict's entry its last, or else its first. */
jibe_error *jibe_rt_container_move(run_state *state, int64_t limit, container *table,
                                   int64_t position, int64_t to_end);

/* Resize a set where CPython does: before it adds `count` keys at once, and after it removes many.
 */
jibe_error *jibe_rt_container_expect(run_state *state, int64_t limit, container *table,
                                     int64_t count);
jibe_error *jibe_rt_container_purge(run_state *state, int64_t limit, container *table);

#endif

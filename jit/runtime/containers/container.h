/* The counted, growable memory behind lists, dicts, sets and instances of classes.
 *
 * Only compiled code and the type of a handle know what the items are. The runtime knows their
 * size, and that each starts with the pointers to the buffers that it keeps alive. Its other parts
 * follow, in order, each at its natural alignment. */
#ifndef JIT_RUNTIME_CONTAINERS_CONTAINER_H
#define JIT_RUNTIME_CONTAINERS_CONTAINER_H

#include "jit/runtime/values/buffer.h"
#include "jit/runtime/values/state.h"

enum { CONTAINER_COUNTERS = 3 };

typedef struct container {
    jibe_buffer counted; /* its `data` is the first item */
    int64_t length, room;
    int64_t counters[CONTAINER_COUNTERS]; /* for its class to use; zero at first */
    struct table_index *index;            /* a dict's or a set's; see table.h */
    int32_t item_bytes, owner_count;

    /* For one that C code has seen; see sharing.h. */
    _Atomic(const struct stored_type *) type;
    atomic_uint flags;

    /* For jibe_container_was_replaced. Any item after the first `tracked` counts as replaced. */
    uint32_t tracked;
    bool *replaced;

    /* The first few items may follow, which saves a small container an allocation. */
} container;

static inline void container_replace_from(container *changed, int64_t start) {
    changed->tracked = start < changed->tracked ? (uint32_t)start : changed->tracked;
}

/* In each of these, `state` is charged for the memory if there is a `limit`. With none it may be
 * NULL. After an error, the container is as it was. */

jibe_error *jibe_rt_container_new(run_state *state, int64_t limit, int64_t item_bytes,
                                  int64_t owner_count, int64_t room, container **made);

/* The same, for a place that runs again. If nothing else holds the small container that it made
 * last, in `previous`, that one is emptied and taken instead. */
jibe_error *jibe_rt_container_renew(run_state *state, int64_t limit, int64_t item_bytes,
                                    int64_t owner_count, int64_t room, container **previous,
                                    container **made);

/* Makes room for `count` items in all, and for more if it has to grow at all. */
jibe_error *jibe_rt_container_reserve(run_state *state, int64_t limit, container *grown,
                                      int64_t count);

/* Puts `inserted` items of zeros in the place of `removed` ones, which must exist. */
jibe_error *jibe_rt_container_splice(run_state *state, int64_t limit, container *changed,
                                     int64_t start, int64_t removed, int64_t inserted);

/* Appends items of a container with the same type, which may be `grown` itself. */
jibe_error *jibe_rt_container_extend(run_state *state, int64_t limit, container *grown,
                                     const container *source, int64_t start, int64_t step,
                                     int64_t count);

/* Gives an empty container a copy of items that own nothing. */
jibe_error *jibe_rt_container_fill(run_state *state, int64_t limit, container *filled,
                                   const void *items, int64_t count);

/* Puts the items in the order that `positions` names them in, each once. */
jibe_error *jibe_rt_container_permute(run_state *state, int64_t limit, container *changed,
                                      const int64_t *positions);

/* For memory that a container has beside its items. `bytes` is negative when some is freed. */
jibe_error *container_check_budget(const run_state *state, int64_t limit, int64_t bytes);
void container_charge(run_state *state, int64_t limit, container *holder, int64_t bytes);

/* Releases what these items own, and leaves their bytes. */
void container_drop_items(run_state *state, const container *holder, int64_t start, int64_t count);

/* Gives up a reference to a buffer of any kind, and credits `state` with all that this frees. Both
 * may be NULL. */
void jibe_rt_drop(run_state *state, jibe_buffer *held);

#endif

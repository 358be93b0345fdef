/* Between a container's items and values. The layout is that of container.h, which the specialiser
 * follows too (jit/specialise/merging/container.c). Callers hold the lock. */
#ifndef JIT_RUNTIME_CONTAINERS_ITEMS_H
#define JIT_RUNTIME_CONTAINERS_ITEMS_H

#include "jit/runtime/containers/container.h"
#include "jit/runtime/containers/stored_type.h"

static inline container *container_of(const jibe_container *handle) {
    return (container *)handle;
}

static inline jibe_container *handle_of(container *holder) {
    return (jibe_container *)holder;
}

static inline char *item_place(const container *holder, int64_t position) {
    return holder->counted.data + position * holder->item_bytes;
}

enum { VALUES_FOR_AN_ARRAY = (sizeof(jibe_array) + sizeof(jibe_value) - 1) / sizeof(jibe_value) };

/* Works out a container's `item_bytes` and `owner_count`. */
void items_lay_out(stored_type *holder);

/* How many values item_read writes: one for each column, and then what those refer to. */
static inline size_t item_value_count(const stored_type *holder) {
    return holder->count + holder->items[0]->value_count +
           (holder->count > 1 ? holder->items[1]->value_count : 0);
}

/* The values borrow from the item. A container among them gets its type, if it had none yet. */
void item_read(const stored_type *holder, const char *item, jibe_value *values);

/* Memory that the strings of many items share, which saves an allocation for each. */
typedef struct string_pool {
    jibe_buffer *block;
    int64_t used;
} string_pool;

/* Writes one checked value for each column over `item_bytes` of zeros. After an error the item owns
 * nothing. `pool` may be NULL; otherwise release its block at the end. */
jibe_error *item_write(const stored_type *holder, const jibe_value *values, char *item,
                       string_pool *pool);

/* Releases what a written item owns. */
void item_drop(const stored_type *holder, char *item);

#endif

/* Where each class of container keeps its items, for C code. The classes in src/ops keep them in
 * the same way. A position is that of an item in the block. Callers hold the lock. */
#ifndef JIT_RUNTIME_CONTAINERS_ENTRIES_H
#define JIT_RUNTIME_CONTAINERS_ENTRIES_H

#include "jit/runtime/containers/items.h"

/* How many int64 columns follow those of the type. */
int entries_own_words(jibe_container_class class);

int64_t entries_length(const container *holder);

/* The position of the next item in order, or -1. `*cursor` is 0 at first. */
int64_t entries_next(const container *holder, int64_t *cursor);

/* That of a key, or of an integer index, or -1. */
jibe_error *entries_find(const container *holder, const jibe_value *key, int64_t *position);

/* These take one value for each column. After an error, the container is as it was. Adding a key
 * that is there already replaces its item. */
jibe_error *entries_add(container *holder, const jibe_value *values, string_pool *pool);
jibe_error *entries_replace(container *holder, int64_t position, const jibe_value *values);
jibe_error *entries_splice(container *holder, int64_t start, int64_t removed,
                           const jibe_value *items, int64_t count);

jibe_error *entries_reserve(container *holder, int64_t more);
jibe_error *entries_remove(container *holder, int64_t position);
void entries_clear(container *holder);

/* A deque's, or else -1. */
int64_t entries_bound(const container *holder);
void entries_set_bound(container *holder, int64_t bound);

/* Swaps the items and types of two containers. */
jibe_error *entries_exchange(container *left, container *right);

/* `position` counts the entries in their order. */
bool entries_was_replaced(const container *holder, int64_t position);

#endif

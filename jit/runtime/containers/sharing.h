/* Containers that C code and kernels both see: their types, their flags and the lock around a call.
 */
#ifndef JIT_RUNTIME_CONTAINERS_SHARING_H
#define JIT_RUNTIME_CONTAINERS_SHARING_H

#include "jit/runtime/containers/items.h"
#include "jit/support/text.h"

/* Above the jibe_container_flags, a container has the generation in which it got its type. */
enum { GENERATION_SHIFT = 8, PUBLIC_FLAGS = (1 << GENERATION_SHIFT) - 1 };

static inline bool container_needs_lock(const container *holder) {
    return !(holder->flags & (JIBE_CONTAINER_PRIVATE | JIBE_CONTAINER_FROZEN));
}

/* One that compiled code made has no type until it leaves. */
void jibe_rt_container_describe(container *holder, const stored_type *type);

/* An empty one. */
jibe_error *container_new_of_type(const stored_type *type, unsigned flags, container **made);

/* Makes it and all that it holds fit a type, or else fails. Only an unknown is filled in, unless it
 * has JIBE_CONTAINER_WIDENS. It needs the lock. */
jibe_error *container_conform(container *holder, const stored_type *wanted);

/* Fills in what its inner containers have learnt of their types since. It takes the lock. */
jibe_error *containers_refresh(const jibe_value *value);

/* Changes the flags of each container in a value, and of those inside one that is not plain. */
void containers_mark(const jibe_value *value, unsigned set, unsigned cleared);

/* Does that to all of them, with JIBE_CONTAINER_FROZEN. It takes the lock. */
jibe_error *containers_freeze(const jibe_value *value);

/* The first argument that is the same container as this one. That is part of a call's key. */
static inline size_t containers_first_alias(const jibe_value *args, size_t position) {
    size_t first = args[position].kind == JIBE_CONTAINER ? 0 : position;
    while (first < position && (args[first].kind != JIBE_CONTAINER ||
                                args[first].as.container != args[position].as.container)) {
        first++;
    }
    return first;
}

/* What code does with one of the containers that it is passed. */
typedef struct container_use {
    const stored_type *type;
    bool is_changed; /* it, or one inside it */
} container_use;

/* A call's, in the order of its arguments and the items of its tuples. */
typedef struct container_uses {
    container_use *items;
    size_t count;
} container_uses;

typedef struct shared_call {
    container_uses uses;
    const jibe_value *args;
    size_t count;
    bool borrows; /* see jibe_context */

    bool is_locked, changes_shared;
    text receivers; /* the containers that might be left with a borrowed array, retained */
} shared_call;

/* Around a run. The second follows only if the first succeeds, and gets NULL for a run that failed.
 * If it fails itself, it releases the result. */
jibe_error *containers_enter(shared_call *call);
jibe_error *containers_leave(shared_call *call, jibe_value *result);

#endif

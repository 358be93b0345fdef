/* Containers: lists, dicts, sets and deques in the form that compiled code uses. A call takes one
 * by reference, as jibe_container_value, and its changes stay.
 *
 * All items have one type. A number is converted to it if that keeps its value, or only rounds a
 * float. Strings and borrowed arrays are copied in; other arrays and containers are shared. Each
 * `jibe_container **` and each `jibe_value *` that is written is the caller's to release.
 *
 * Everything here is safe across threads, by one lock that all containers share. A call that takes
 * a container holds it throughout, along with other calls unless it may change one. A callback of
 * such a call can read containers, but gets an error if it tries to change any. */
#ifndef JIBE_CONTAINER_H
#define JIBE_CONTAINER_H

#include <jibe/context.h>
#include <jibe/value.h>

JIBE_BEGIN_DECLS

typedef enum jibe_container_class {
    JIBE_CONTAINER_LIST,
    JIBE_CONTAINER_DICT,
    JIBE_CONTAINER_SET,
    JIBE_CONTAINER_DEQUE,

    /* Kernels give these their own methods. To the functions here, each is a set or a dict. */
    JIBE_CONTAINER_FROZENSET,
    JIBE_CONTAINER_COUNTER,
    JIBE_CONTAINER_ORDERED_DICT,
    JIBE_CONTAINER_DEFAULT_NONE, /* this and the rest are defaultdicts, by their factories */
    JIBE_CONTAINER_DEFAULT_INT,
    JIBE_CONTAINER_DEFAULT_FLOAT,
    JIBE_CONTAINER_DEFAULT_LIST,
    JIBE_CONTAINER_DEFAULT_SET,
    JIBE_CONTAINER_DEFAULT_DICT,
} jibe_container_class;

/* A dict with a few constant strings as keys and values of unlike types is no container. It is a
 * named tuple of this class, which a kernel can read but not change. */
#define JIBE_FIXED_DICT "builtins.dict"
enum { JIBE_MAX_FIXED_KEYS = 64 };

typedef enum jibe_container_flags {
    /* For a binding that converts its own containers for one call. The first kernel that takes it
     * may widen its items, as from int to float. */
    JIBE_CONTAINER_WIDENS = 1,

    /* Only one thread uses it, so it takes no lock. This ends once it meets one that is shared. */
    JIBE_CONTAINER_PRIVATE = 2,

    JIBE_CONTAINER_CHANGED = 4, /* something has changed it since it was made, or may have */
    JIBE_CONTAINER_FROZEN = 8,  /* a kernel has it as a global, so nothing can change it again */
} jibe_container_flags;

/* Makes an empty one of a type such as "list[int]" or "dict[str, list[float]]". With just "list",
 * the first item or kernel settles the type. */
JIBE_API jibe_error *jibe_container_new(const char *type, jibe_container **container);

/* Makes one with the narrowest type that holds `count` values. For a dict those are a key, its
 * item, the next key and so on. `flags` may hold the first two above. */
JIBE_API jibe_error *jibe_container_from_values(jibe_container_class of_class,
                                                const jibe_value *values, size_t count,
                                                unsigned flags, jibe_container **container);

/* Both ignore NULL. */
JIBE_API void jibe_container_retain(jibe_container *container);
JIBE_API void jibe_container_release(jibe_container *container);

/* For NULL they give 0. The first gives one of the four plain classes. */
JIBE_API jibe_container_class jibe_container_get_class(const jibe_container *container);
JIBE_API jibe_container_class jibe_container_get_exact_class(const jibe_container *container);
JIBE_API unsigned jibe_container_get_flags(const jibe_container *container);

/* For a binding that writes back a list, deque or dict with JIBE_CONTAINER_WIDENS: whether a kernel
 * has put another item at this position. If not, one that is still equal was only widened. */
JIBE_API bool jibe_container_was_replaced(const jibe_container *container, int64_t position);

JIBE_API jibe_error *jibe_container_length(const jibe_container *container, int64_t *length);

/* `key` is a dict's key, a set's item or else an index, which counts from the end if it is
 * negative. One that is absent is a key error or an index error, but setting adds a key to a dict.
 */
JIBE_API jibe_error *jibe_container_get(const jibe_container *container, jibe_value key,
                                        jibe_value *item);
JIBE_API jibe_error *jibe_container_set(jibe_container *container, jibe_value key, jibe_value item);
JIBE_API jibe_error *jibe_container_remove(jibe_container *container, jibe_value key);

/* Whether a dict has the key, or a set the item. */
JIBE_API jibe_error *jibe_container_contains(const jibe_container *container, jibe_value key,
                                             bool *found);

/* Adds an item to a set, or to the end of a list or a deque. */
JIBE_API jibe_error *jibe_container_append(jibe_container *container, jibe_value item);

/* Puts `count` items in the place of `removed` ones from `start` on, in a list or a deque. */
JIBE_API jibe_error *jibe_container_splice(jibe_container *container, int64_t start,
                                           int64_t removed, const jibe_value *items, size_t count);

JIBE_API jibe_error *jibe_container_clear(jibe_container *container);

/* The most items that a deque keeps, or -1. A bound cannot be under the length. */
JIBE_API int64_t jibe_container_get_bound(const jibe_container *deque);
JIBE_API jibe_error *jibe_container_set_bound(jibe_container *deque, int64_t bound);

/* Calls `visit` for each item in order, until it gives an error. `key` is NULL except in a dict.
 * The values are borrowed, so a string is a JIBE_TEXT; jibe_value_copy makes a JIBE_STRING of it.
 */
typedef jibe_error *(*jibe_visitor)(void *context, const jibe_value *key, const jibe_value *item);
JIBE_API jibe_error *jibe_container_visit(const jibe_container *container, jibe_visitor visit,
                                          void *context);

/* Steps through the items, with `*cursor` 0 at first, and makes it -1 when there is none left.
 * `key` gets None except in a dict, and either output may be NULL. Changes in between are safe, but
 * may make it skip or repeat an item. */
JIBE_API jibe_error *jibe_container_next(const jibe_container *container, int64_t *cursor,
                                         jibe_value *key, jibe_value *item);

/* Holds the lock, so that several steps are one to other threads. They nest, but a thread that
 * holds it only to read cannot go on to change a container. */
JIBE_API jibe_error *jibe_containers_lock(bool to_change);
JIBE_API void jibe_containers_unlock(void);

/* For a host with a global lock of its own: hooks that run around each wait for this one, on any
 * thread. They must stay in place. */
JIBE_API void jibe_containers_set_blocking(const jibe_blocking *hooks);

JIBE_END_DECLS

#endif

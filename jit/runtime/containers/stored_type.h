/* The types of containers and their items, for C code that reads and writes them.
 *
 * There is one descriptor for each, which lasts as long as the process, so they compare by pointer
 * and a container names its own with no counting. */
#ifndef JIT_RUNTIME_CONTAINERS_STORED_TYPE_H
#define JIT_RUNTIME_CONTAINERS_STORED_TYPE_H

#include <jibe/container.h>

typedef struct stored_type {
    /* A plain kind, or that of a text, array, data type, tuple, slice, container, optional or
     * unknown. */
    jibe_kind kind;
    jibe_dtype dtype;
    uint32_t rank, flags; /* an array's, as in value_traits but for being read-only */
    jibe_container_class class, exact_class; /* the first is one of the plain four */
    uint32_t count;
    const struct stored_type *const *items;
    const jibe_fields *fields;

    /* These follow from the rest. */
    uint32_t kinds;       /* a bit for its own and each that is inside it, however deep */
    uint32_t depth, size; /* in types */
    uint32_t value_count; /* that reading one takes beside itself, for items and arrays */
    int32_t item_bytes, owner_count; /* a container's */
} stored_type;

#define ENCODED_ITEMS_REFUSAL                                                                      \
    "outside a kernel, no container holds records, dates or float16s; use an array or a tuple of " \
    "them"

static inline bool stored_type_holds(const stored_type *searched, jibe_kind kind) {
    return searched->kinds >> kind & 1;
}

/* Whether a container's items have a container or an array in them. */
bool stored_items_hold(const stored_type *holder, jibe_kind kind);

const char *container_class_name(jibe_container_class class);
bool container_class_named(const char *name, jibe_container_class *class);

enum { CONTAINER_CLASS_COUNT = JIBE_CONTAINER_DEFAULT_DICT + 1 };

static inline jibe_container_class class_as_plain(jibe_container_class class) {
    return class <= JIBE_CONTAINER_DEQUE       ? class
           : class == JIBE_CONTAINER_FROZENSET ? JIBE_CONTAINER_SET
                                               : JIBE_CONTAINER_DICT;
}

static inline bool class_is_hashed(jibe_container_class class) {
    return class == JIBE_CONTAINER_DICT || class == JIBE_CONTAINER_SET;
}

/* A plain kind's, a text's or an unknown's. */
const stored_type *stored_type_simple(jibe_kind kind);

jibe_error *stored_type_intern(const stored_type *draft, const stored_type **interned);

/* Widens `*known` to hold a checked value too, or another type's values. */
jibe_error *stored_type_learn(const stored_type **known, const jibe_value *value);
jibe_error *stored_type_join(const stored_type **known, const stored_type *other);

/* Whether the same bytes mean the same in both, as they do in list[float] and list[f64]. With
 * `fills`, an unknown in `given` is like anything. */
bool stored_types_alike(const stored_type *given, const stored_type *wanted, bool fills);

/* An error whose format has a `%s` for each type. The second may be NULL. */
jibe_error *stored_type_error(const char *format, const stored_type *first,
                              const stored_type *second);

#endif

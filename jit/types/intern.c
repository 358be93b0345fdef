/* The one descriptor of each type. The common types are static. The rest are counted, in a table
 * that all threads share: an arena holds a reference, and so does a type to each of its parts. */
#include "jit/types/type.h"

#include "jit/runtime/values/tuple.h"
#include "jit/support/error.h"
#include "jit/support/fork.h"

#define HASH_KEYCMP(left, right, length) (!same_content(left, right))
#include "jit/support/hash.h"

#include <string.h>

/* clang-format off */
#define PLAIN(plain_kind, ...) [plain_kind] = {.kind = (plain_kind)},
static const type plain_types[] = {
    JIBE_DTYPES(PLAIN)
    PLAIN(JIBE_PY_BOOL, ) PLAIN(JIBE_PY_INT, ) PLAIN(JIBE_PY_FLOAT, ) PLAIN(JIBE_PY_COMPLEX, )
    PLAIN(JIBE_NONE, )
};

#define ARRAY(element, axes, order, constant) \
    {JIBE_ARRAY, element, .rank = (axes), .layout = (order), .readonly = (constant)}
#define ACCESSES(element, axes, order) \
    [order] = {ARRAY(element, axes, order, false), ARRAY(element, axes, order, true)}
#define LAYOUTS(element, axes) \
    {ACCESSES(element, axes, LAYOUT_ANY), ACCESSES(element, axes, LAYOUT_C), \
     ACCESSES(element, axes, LAYOUT_F)}
#define RANKS(element, ...) \
    [element] = {LAYOUTS(element, 0), LAYOUTS(element, 1), \
                 LAYOUTS(element, 2), LAYOUTS(element, 3)},
/* clang-format on */

enum { STATIC_RANKS = 4 };
static const type array_types[JIBE_DTYPE_COUNT][STATIC_RANKS][LAYOUT_F + 1][2] = {
    JIBE_DTYPES(RANKS)};

const type *type_plain(jibe_kind kind) {
    return &plain_types[kind];
}

/* NULL for a type that is counted. */
static const type *static_type_like(const type *draft) {
    if (draft->kind == JIBE_ARRAY && draft->rank < STATIC_RANKS && draft->class == CLASS_NDARRAY &&
        !draft->device && !draft->record) {
        return &array_types[draft->dtype][draft->rank][draft->layout][draft->readonly];
    }
    return kind_is_plain(draft->kind) ? type_plain(draft->kind) : NULL;
}

/* One block, in which the descriptor's lists and names follow it. */
typedef struct entry {
    type described;
    size_t references;
    struct entry *next_unused;
    UT_hash_handle hh;
} entry;

static entry *table;
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static bool same_string(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static bool same_bytes(const void *left, const void *right, size_t size) {
    return !size || memcmp(left, right, size) == 0;
}

bool type_same_elements(const type *left, const type *right) {
    return left->dtype == right->dtype && left->record == right->record &&
           left->rank == right->rank && same_string(left->device, right->device);
}

static size_t offsets_size(const type *sized) {
    return sized->offsets ? sized->count * sizeof *sized->offsets : 0;
}

static size_t items_size(const type *sized) {
    return sized->count * sizeof(const type *);
}

/* The parts are interned already, so this goes no deeper. */
static bool same_content(const type *left, const type *right) {
    return left->kind == right->kind && type_same_elements(left, right) &&
           left->layout == right->layout && left->readonly == right->readonly &&
           left->class == right->class && left->op == right->op && left->size == right->size &&
           left->alignment == right->alignment && left->count == right->count &&
           left->is_list == right->is_list && same_string(left->string, right->string) &&
           same_bytes((const void *)left->items, (const void *)right->items, items_size(left)) &&
           same_bytes(left->offsets, right->offsets, offsets_size(left)) &&
           fields_equal(left->fields, right->fields, left->count);
}

static uint64_t hash_string(const char *string, uint64_t seed) {
    return string ? XXH3_64bits_withSeed(string, strlen(string), seed) : seed;
}

static unsigned hash_content(const type *hashed) {
    const uint64_t words[] = {hashed->kind,  hashed->dtype,         (uint64_t)hashed->rank,
                              hashed->size,  hashed->layout,        (uintptr_t)hashed->record,
                              hashed->class, (uintptr_t)hashed->op, hashed->readonly};
    uint64_t hash = XXH3_64bits(words, sizeof words);
    hash = XXH3_64bits_withSeed((const void *)hashed->items, items_size(hashed), hash);
    hash = XXH3_64bits_withSeed(hashed->offsets, offsets_size(hashed), hash);
    hash = hash_string(hashed->device, hash_string(hashed->string, hash));
    for (size_t i = 0; hashed->fields && i < hashed->count; i++) {
        hash = hash_string(hashed->fields->names[i], hash);
    }
    return (unsigned)hash_string(hashed->fields ? hashed->fields->class_name : NULL, hash);
}

static size_t string_size(const char *string) {
    return string ? strlen(string) + 1 : 0;
}

/* Copies to `*next` and moves that on. Gives NULL for no bytes. */
static void *place(char **next, const void *bytes, size_t size) {
    void *copy = size ? memcpy(*next, bytes, size) : NULL;
    *next += size;
    return copy;
}

static entry *entry_new(const type *draft) {
    size_t names_size = draft->fields ? fields_size(draft->fields, draft->count) : 0;
    size_t padding = -offsets_size(draft) % _Alignof(jibe_fields);
    entry *made =
        memory_allocate(sizeof *made + items_size(draft) + offsets_size(draft) + padding +
                        names_size + string_size(draft->string) + string_size(draft->device));
    if (!made) {
        return NULL;
    }
    *made = (entry){.described = *draft};
    type *copy = &made->described;
    char *next = (char *)(made + 1);
    copy->items = (const type *const *)place(&next, (const void *)draft->items, items_size(draft));
    copy->offsets = place(&next, draft->offsets, offsets_size(draft));
    next += padding;
    copy->fields = draft->fields ? fields_copy(draft->fields, draft->count, next) : NULL;
    next += names_size;
    copy->string = place(&next, draft->string, string_size(draft->string));
    copy->device = place(&next, draft->device, string_size(draft->device));
    return made;
}

/* The entry of a type's item, or of its record when `index` is its count. NULL if there is none. */
static entry *part_entry(const type *whole, size_t index) {
    const type *part = index < whole->count ? whole->items[index] : whole->record;
    return part && !static_type_like(part) ? (entry *)part : NULL;
}

/* Needs the lock. NULL when memory runs out. */
static entry *find_or_add(const type *draft, unsigned hash) {
    entry *found;
    HASH_FIND_BYHASHVALUE(hh, table, draft, sizeof *draft, hash, found);
    if (found) {
        return found;
    }
    found = entry_new(draft);
    if (!found) {
        return NULL;
    }
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, table, &found->described, sizeof *draft, hash, found);
    if (!found->hh.tbl) {
        memory_free(found);
        return NULL;
    }
    for (size_t i = 0; i <= draft->count; i++) {
        entry *part = part_entry(draft, i);
        if (part) {
            part->references++;
        }
    }
    return found;
}

static void drop_reference(entry *dropped, entry **unused) {
    if (dropped && --dropped->references == 0) {
        dropped->next_unused = *unused;
        *unused = dropped;
    }
}

/* It does not recurse, as the last holder may be a thread with little stack. */
static void release(void *held) {
    fork_safe_lock(&table_lock);
    entry *unused = NULL;
    drop_reference(held, &unused);
    while (unused) {
        entry *freed = unused;
        unused = freed->next_unused;
        for (size_t i = 0; i <= freed->described.count; i++) {
            drop_reference(part_entry(&freed->described, i), &unused);
        }
        HASH_DEL(table, freed); /* NOLINT(clang-analyzer-core.NullDereference): it is in there */
        memory_free(freed);
    }
    fork_safe_unlock(&table_lock);
}

const type *type_intern(arena *memory, const type *draft) {
    const type *common = static_type_like(draft);
    if (common) {
        return common;
    }
    unsigned hash = hash_content(draft);
    void **held = arena_hold(memory, release);
    fork_safe_lock(&table_lock);
    entry *found = *held = find_or_add(draft, hash);
    if (found) {
        found->references++;
    }
    fork_safe_unlock(&table_lock);
    if (!found) {
        arena_throw(memory, error_out_of_memory());
    }
    return &found->described;
}

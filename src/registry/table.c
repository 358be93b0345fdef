#include "src/registry/table.h"

#include "jit/support/error.h"

#include <string.h>
#include <utlist.h>

/* At most one slot in this many is used, so that nearly every search ends at its first. */
enum { SPARSENESS = 16 };

typedef struct pinned_mask {
    pin_set mask;
    struct pinned_mask *next;
} pinned_mask;

/* Stands in the slot of a removed entry, and matches no call. */
static table_entry removed = {.route = UINTPTR_MAX};

table *table_empty(void) {
    static union {
        table table;
        char with_one_slot[sizeof(table) + sizeof(void *)];
    } empty;
    return &empty.table;
}

static table_entry *find_exactly(const jibe_op *op, const long_key *key, route by) {
    table *searched = atomic_load_explicit(&op->table, memory_order_acquire);
    short_key hash = long_key_hash(key);
    for (size_t slot = table_first_slot(hash, by); !key->failed; slot++) {
        table_entry *entry =
            atomic_load_explicit(&searched->slots[slot & searched->mask], memory_order_acquire);
        if (!entry || (short_key_equal(entry->key, hash) && entry->route == by &&
                       entry->word_count == key->count &&
                       memcmp(entry->words, key->words, key->count * sizeof *key->words) == 0)) {
            return entry;
        }
    }
    return NULL;
}

table_entry *table_find_pinned(const jibe_op *op, long_key *key, route by) {
    table_entry *entry = NULL;
    const pinned_mask *pinned = atomic_load_explicit(&op->pinned_masks, memory_order_acquire);
    for (; pinned && !entry; pinned = pinned->next) {
        long_key_pin(key, pinned->mask);
        entry = find_exactly(op, key, by);
    }
    return entry;
}

table_entry *table_find_long(const jibe_op *op, long_key *key, route by) {
    long_key_pin(key, (pin_set){0});
    table_entry *entry = find_exactly(op, key, by);
    return entry ? entry : table_find_pinned(op, key, by);
}

/* The first slot on the entry's path that holds `content`. */
static _Atomic(table_entry *) *slot_with(table *searched, const table_entry *entry,
                                         const table_entry *content) {
    size_t slot = table_first_slot(entry->key, entry->route);
    while (searched->slots[slot & searched->mask] != content) {
        slot++;
    }
    return &searched->slots[slot & searched->mask];
}

static void place(table *into, table_entry *entry) {
    *slot_with(into, entry, NULL) = entry;
    into->live++;
    into->used++;
}

static void destroy_table(shared *object) {
    memory_free(object);
}

static void replace_table(jibe_op *op, table *replacement) {
    table *old = atomic_exchange(&op->table, replacement);
    if (old != table_empty()) {
        shared_retire(&old->shared);
    }
}

static jibe_error *make_room(jibe_op *op) {
    const table *old = op->table;
    if ((old->used + 1) * SPARSENESS <= old->mask + 1) {
        return NULL;
    }
    size_t capacity = 2 * SPARSENESS;
    while (capacity < 2 * old->live * SPARSENESS) {
        capacity *= 2;
    }
    table *grown = memory_zeroed(sizeof *grown + capacity * sizeof *grown->slots);
    if (!grown) {
        return error_out_of_memory();
    }
    shared_init(&grown->shared, destroy_table);
    grown->mask = capacity - 1;
    table_entry *entry;
    DL_FOREACH(op->entries, entry) {
        place(grown, entry);
    }
    replace_table(op, grown);
    return NULL;
}

static void destroy_entry(shared *object) {
    table_entry *entry = CONTAINER_OF(object, table_entry, shared);
    shared_release(&entry->code->shared);
    memory_free(entry);
}

static bool is_counted(const table_entry *entry) {
    return entry->role == ENTRY_KEPT || entry->role == ENTRY_DROPPABLE;
}

static void remove_entry(watcher *lifetime) {
    table_entry *entry = CONTAINER_OF(lifetime, table_entry, lifetime);
    table *from = entry->op->table;
    *slot_with(from, entry, entry) = &removed;
    DL_DELETE(entry->op->entries, entry);
    entry->op->counted_entries -= is_counted(entry);
    if (--from->live == 0) {
        replace_table(entry->op, table_empty());
    }
    shared_retire(&entry->shared);
}

static jibe_error *add(const table_entry *model, const uint64_t *words, event *until) {
    table_entry *entry = memory_allocate(sizeof *entry + model->word_count * sizeof *words);
    if (!entry) {
        return error_out_of_memory();
    }
    *entry = *model;
    for (size_t i = 0; i < model->word_count; i++) {
        entry->words[i] = words[i];
    }
    entry->run = (boxed_entry)entry->code->compiled->loaded.entry;
    entry->brief_extent = entry->code->compiled->brief_extent;
    entry->lifetime.notify = remove_entry;
    jibe_error *error = watch(&entry->lifetime, &entry->code->went_stale);
    if (!error && until) {
        error = watch(&entry->lifetime, until);
    }
    if (!error) {
        error = make_room(entry->op);
    }
    if (error) {
        watch_nothing(&entry->lifetime);
        memory_free(entry);
        return error;
    }
    shared_init(&entry->shared, destroy_entry);
    shared_retain(&entry->code->shared);
    DL_APPEND(entry->op->entries, entry);
    entry->op->counted_entries += is_counted(entry);
    place(entry->op->table, entry);
    return NULL;
}

jibe_error *table_add_short(jibe_op *op, short_key key, route by, code *added, event *until) {
    if (table_find_short(op, key, by)) {
        return NULL;
    }
    return add(&(table_entry){.key = key, .route = by, .code = added, .op = op}, NULL, until);
}

static jibe_error *remember_mask(jibe_op *op, pin_set mask) {
    const pinned_mask *known = atomic_load(&op->pinned_masks);
    while (known && (known->mask.whole != mask.whole || known->mask.strings != mask.strings)) {
        known = known->next;
    }
    if (pins_anything(mask) && !known) {
        pinned_mask *added = memory_allocate(sizeof *added);
        if (!added) {
            return error_out_of_memory();
        }
        *added = (pinned_mask){mask, op->pinned_masks};
        op->pinned_masks = added;
    }
    return NULL;
}

jibe_error *table_add_long(jibe_op *op, long_key *key, route by, code *added, event *until,
                           entry_role role) {
    TRY(remember_mask(op, added->compiled->pins));
    long_key_pin(key, added->compiled->pins);
    if (key->failed) {
        return error_out_of_memory();
    }
    if (find_exactly(op, key, by)) {
        return NULL;
    }
    return add(&(table_entry){.key = long_key_hash(key),
                              .route = by,
                              .role = role,
                              .code = added,
                              .op = op,
                              .word_count = key->count},
               key->words, until);
}

void table_free(jibe_op *op) {
    for (pinned_mask *pinned = op->pinned_masks, *following; pinned; pinned = following) {
        following = pinned->next;
        memory_free(pinned);
    }
    if (op->table != table_empty()) {
        memory_free(op->table);
    }
}

#include "jit/runtime/containers/table.h"

#include "jit/runtime/containers/probing.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

enum { MANY_KEYS = 50000 };

#define MOST_SLOTS (INT64_C(1) << 31)
#define VACATED (UINT32_C(1) << 31)
#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

/* ---- Finding and placing ---- */

int64_t jibe_rt_table_probe(const container *table, int64_t hash, int64_t probe) {
    if (!table->length) {
        return -1;
    }
    uint64_t mask = (uint64_t)mask_of(table), packed = (uint64_t)probe;
    uint32_t tag = tag_of(table, hash);
    prober next = {packed & mask, packed >> 32 & 0xFF, packed >> 40};
    for (;;) {
        advance(&next, hash, mask);
        uint32_t slot = table->index->slots[next.slot];
        if (!slot) {
            return -1;
        }
        if ((slot ^ tag) - 1 < mask) {
            return (int64_t)(next.slot | next.offset << 32 | next.shift << 40);
        }
    }
}

int64_t table_next_match(const container *table, int64_t hash, int64_t *probe) {
    while (table->length) {
        *probe = *probe < 0 ? (int64_t)first_probe(table, hash).slot
                            : jibe_rt_table_probe(table, hash, *probe);
        if (*probe < 0 || !table->index->slots[*probe & mask_of(table)]) {
            break;
        }
        int64_t position = position_in(table->index, mask_of(table), *probe);
        if (position >= 0 && table_hash_at(table, position) == hash) {
            return position;
        }
    }
    return -1;
}

int64_t table_next(const container *table, int64_t *cursor) {
    bool is_set = table->length && table->index->is_set;
    while (*cursor < (is_set ? mask_of(table) + 1 : table->length)) {
        int64_t next = (*cursor)++;
        int64_t position = is_set ? position_in(table->index, mask_of(table), next) : next;
        if (position >= 0 && table_hash_at(table, position) != TABLE_REMOVED) {
            return position;
        }
    }
    return -1;
}

static uint32_t *slot_of(const container *table, int64_t position) {
    int64_t hash = table_hash_at(table, position), mask = mask_of(table);
    prober probe = first_probe(table, hash);
    while (position_in(table->index, mask, (int64_t)probe.slot) != position) {
        advance(&probe, hash, (uint64_t)mask);
    }
    return &table->index->slots[probe.slot];
}

static char *entry_at(const container *table, int64_t position) {
    return table->counted.data + position * table->item_bytes;
}

/* An integer key comes right after the owners, and if it differs from its hash then so does its
 * lowest byte. What this says of other keys is never used. */
static bool is_slot_number(const container *table, int64_t position) {
    int64_t hash = table_hash_at(table, position);
    const char *key = entry_at(table, position) + table->owner_count * sizeof(void *);
    return hash >= 0 && hash <= mask_of(table) && (uint8_t)*key == (uint8_t)hash;
}

/* A set takes the last vacated slot on the way, if there is one, and a dict takes the first. */
static inline uint32_t *place(const container *table, int64_t position) {
    table_index *index = table->index;
    int64_t hash = table_hash_at(table, position);
    uint64_t mask = (uint64_t)mask_of(table);
    uint32_t *taken = NULL;
    prober probe = first_probe(table, hash);
    const uint32_t *home = &index->slots[probe.slot];
    for (; index->slots[probe.slot] && (index->is_set || !taken); advance(&probe, hash, mask)) {
        taken = index->slots[probe.slot] == VACATED ? &index->slots[probe.slot] : taken;
    }
    index->filled += !taken || !index->is_set;
    taken = taken ? taken : &index->slots[probe.slot];
    *taken = tag_of(table, hash) | (uint32_t)(position + 1);
    index->is_direct = index->is_direct && taken == home && is_slot_number(table, position);
    return taken;
}

/* ---- Resizing ---- */

static int64_t index_bytes(int64_t slots) {
    return (int64_t)(sizeof(table_index) + (size_t)slots * sizeof(uint32_t));
}

static void free_index(run_state *state, int64_t limit, container *table, table_index *index,
                       int64_t mask) {
    int64_t bytes = index ? index_bytes(mask + 1) : 0, charged = table->counted.charged;
    container_charge(state, limit, table, bytes < charged ? -bytes : -charged);
    memory_free(index);
}

/* It works in batches, so that the entries load together and no branch depends on a slot. */
static void place_set(const container *table, const table_index *order, int64_t order_mask) {
    enum { BATCH = 64 };
    for (int64_t slot = 0; order && slot <= order_mask;) {
        int64_t positions[BATCH], count = 0;
        for (int i = 0; i < BATCH && slot <= order_mask; i++) {
            positions[count] = position_in(order, order_mask, slot++);
            count += positions[count] >= 0;
        }
        for (int64_t i = 0; i < count; i++) {
            __builtin_prefetch(
                &table->index->slots[table_hash_at(table, positions[i]) & mask_of(table)]);
        }
        for (int64_t i = 0; i < count; i++) {
            place(table, positions[i]);
        }
    }
}

/* Gives the table more than `exceeded` slots. A set's keys move there, and a dict's are left out.
 */
static jibe_error *resize(run_state *state, int64_t limit, container *table, int64_t exceeded,
                          bool is_set) {
    if (exceeded >= MOST_SLOTS) {
        return jibe_error_new(JIBE_ERROR_MEMORY, "a dict or set cannot hold so many keys");
    }
    int64_t slots = LEAST_SLOTS, old_mask = mask_of(table);
    while (slots <= exceeded) {
        slots *= 2;
    }
    TRY(container_check_budget(state, limit, index_bytes(slots)));
    table_index *old = table->index, *fresh = memory_zeroed((size_t)index_bytes(slots));
    if (!fresh) {
        return error_out_of_memory();
    }
    container_charge(state, limit, table, index_bytes(slots));
    fresh->multiplier = 1;
    fresh->is_direct = fresh->is_set = is_set;
    table->index = fresh;
    table->counters[TABLE_MASK] = slots - 1;
    place_set(table, is_set ? old : NULL, old_mask);
    free_index(state, limit, table, old, old_mask);
    return NULL;
}

static int64_t room_for(int64_t keys) {
    return keys * (keys > MANY_KEYS ? 2 : 4);
}

/* ---- Dicts ---- */

static void copy_entry(const container *table, int64_t to, int64_t from) {
    memcpy(entry_at(table, to), entry_at(table, from), (size_t)table->item_bytes);
}

static void make_hole(container *table, int64_t position) {
    memset(entry_at(table, position), 0, (size_t)table->item_bytes);
    memset(entry_at(table, position + 1) - sizeof(int64_t), TABLE_REMOVED, sizeof(int64_t));
    table->counters[TABLE_HOLES]++;
}

/* For an entry that owns nothing any more. The first and the last are then live again. */
static void bury(container *table, int64_t position) {
    int64_t *first = &table->counters[TABLE_FIRST];
    make_hole(table, position);
    while (table->length && table_hash_at(table, table->length - 1) == TABLE_REMOVED) {
        table->length--;
        table->counters[TABLE_HOLES]--;
    }
    *first = table->length ? *first : 0;
    while (table->length && table_hash_at(table, *first) == TABLE_REMOVED) {
        ++*first;
    }
}

/* A dict's order does not depend on its slots, so it scatters any keys but small integers. */
static void choose_multiplier(const container *table, int64_t first) {
    table_index *index = table->index;
    index->is_direct = true;
    for (int64_t position = first; index->is_direct && position < table->length; position++) {
        index->is_direct = is_slot_number(table, position);
    }
    uint64_t to_top_bits = UINT64_C(1) << __builtin_clzll((uint64_t)mask_of(table));
    index->multiplier = index->is_direct ? to_top_bits + 1 : GOLDEN_RATIO;
}

/* Closes the holes, opens `gap` new ones at the front, and fills an empty index. */
static void place_dict(container *table, int64_t gap) {
    int64_t count = table_length(table);
    for (int64_t from = 0, to = 0; count < table->length && to < count; from++) {
        if (table_hash_at(table, from) != TABLE_REMOVED && to++ != from) {
            copy_entry(table, to - 1, from);
        }
    }
    if (gap) {
        memmove(entry_at(table, gap), entry_at(table, 0), (size_t)(count * table->item_bytes));
    }
    table->length = gap + count;
    table->counters[TABLE_HOLES] = 0;
    /* Holes count as filled, so that every position fits the mask. */
    table->counters[TABLE_FIRST] = table->index->filled = gap;
    for (int64_t position = 0; position < gap; position++) {
        make_hole(table, position);
    }
    choose_multiplier(table, gap);
    for (int64_t position = gap; position < table->length; position++) {
        place(table, position);
    }
}

static bool dict_is_full(const container *table) {
    return !table->index || 2 * table->index->filled > mask_of(table);
}

static jibe_error *resize_dict(run_state *state, int64_t limit, container *table, int64_t count) {
    return resize(state, limit, table, room_for(count) + count, false);
}

static jibe_error *link_to_dict(run_state *state, int64_t limit, container *table) {
    int64_t last = table->length - 1;
    if (!dict_is_full(table) &&
        (table->index->multiplier == GOLDEN_RATIO || is_slot_number(table, last))) {
        place(table, last);
        return NULL;
    }
    TRY(resize_dict(state, limit, table, table_length(table) + 1));
    place_dict(table, 0);
    return NULL;
}

static jibe_error *move_to_end(run_state *state, int64_t limit, container *table,
                               int64_t position) {
    bool is_full = dict_is_full(table);
    TRY(jibe_rt_container_reserve(state, limit, table, table->length + 1));
    if (is_full) {
        TRY(resize_dict(state, limit, table, table_length(table)));
    } else {
        *slot_of(table, position) = VACATED;
    }
    copy_entry(table, table->length++, position);
    bury(table, position);
    if (is_full) {
        place_dict(table, 0);
    } else {
        place(table, table->length - 1);
    }
    return NULL;
}

static void repoint(const container *table, int64_t from, int64_t to) {
    *slot_of(table, from) += (uint32_t)(to - from);
    copy_entry(table, to, from);
}

static jibe_error *move_to_front(run_state *state, int64_t limit, container *table,
                                 int64_t position) {
    if (table->counters[TABLE_FIRST] == 0) {
        int64_t count = table_length(table), gap = count / 2 + 1, rank = 0;
        TRY(jibe_rt_container_reserve(state, limit, table, count + gap));
        TRY(resize_dict(state, limit, table, count + gap));
        for (int64_t earlier = 0; earlier < position; earlier++) {
            rank += table_hash_at(table, earlier) != TABLE_REMOVED;
        }
        place_dict(table, gap);
        position = gap + rank;
    }
    repoint(table, position, --table->counters[TABLE_FIRST]);
    table->counters[TABLE_HOLES]--;
    bury(table, position);
    return NULL;
}

jibe_error *jibe_rt_container_move(run_state *state, int64_t limit, container *table,
                                   int64_t position, int64_t to_end) {
    if (position == (to_end ? table->length - 1 : table->counters[TABLE_FIRST])) {
        return NULL;
    }
    container_replace_from(table, to_end ? position : 0);
    return (to_end ? move_to_end : move_to_front)(state, limit, table, position);
}

/* ---- Sets ---- */

static int64_t filled_slots(const container *table) {
    return table->index ? table->index->filled : 0;
}

static bool set_is_full(const container *table, int64_t more) {
    return (filled_slots(table) + more) * 5 >= mask_of(table) * 3;
}

static jibe_error *expect(run_state *state, int64_t limit, container *table, int64_t held,
                          int64_t more) {
    if (set_is_full(table, more)) {
        return resize(state, limit, table, 2 * (held + more), true);
    }
    return table->index ? NULL : resize(state, limit, table, 0, true);
}

jibe_error *jibe_rt_container_expect(run_state *state, int64_t limit, container *table,
                                     int64_t count) {
    return expect(state, limit, table, table->length, count);
}

jibe_error *jibe_rt_container_purge(run_state *state, int64_t limit, container *table) {
    return filled_slots(table) - table->length > mask_of(table) / 4
               ? resize(state, limit, table, room_for(table->length), true)
               : NULL;
}

static jibe_error *link_to_set(run_state *state, int64_t limit, container *table) {
    if (!table->index) {
        TRY(resize(state, limit, table, 0, true));
    }
    int64_t filled = table->index->filled;
    uint32_t *slot = place(table, table->length - 1);
    if (table->index->filled == filled || !set_is_full(table, 0)) {
        return NULL;
    }
    jibe_error *error = resize(state, limit, table, room_for(table->length), true);
    if (error) {
        *slot = 0;
        table->index->filled--;
    }
    return error;
}

/* ---- Either ---- */

jibe_error *jibe_rt_container_link(run_state *state, int64_t limit, container *table,
                                   int64_t is_set) {
    jibe_error *error = (is_set ? link_to_set : link_to_dict)(state, limit, table);
    if (error) {
        container_drop_items(state, table, --table->length, 1);
    }
    return error;
}

jibe_error *jibe_rt_container_link_all(run_state *state, int64_t limit, container *table,
                                       const container *source, int64_t is_exact) {
    if (!source->length) {
        return NULL;
    }
    const table_index *model = source->index;
    int64_t mask = mask_of(source);
    jibe_error *error = is_exact ? resize(state, limit, table, mask, model->is_set)
                                 : expect(state, limit, table, 0, source->length);
    if (error) {
        container_drop_items(state, table, 0, table->length);
        table->length = 0;
        return error;
    }
    if (is_exact ||
        (!filled_slots(table) && mask_of(table) == mask && model->filled == source->length)) {
        memcpy(table->index, model, (size_t)index_bytes(mask + 1));
    } else {
        place_set(table, model, mask);
    }
    if (!model->is_set) {
        memcpy(table->counters, source->counters, sizeof table->counters);
    }
    return NULL;
}

jibe_error *jibe_rt_container_unlink(run_state *state, int64_t limit, container *table,
                                     int64_t position) {
    (void)limit;
    *slot_of(table, position) = VACATED;
    container_drop_items(state, table, position, 1);
    if (!table->index->is_set) {
        container_replace_from(table, position);
        bury(table, position);
    } else if (position != --table->length) {
        repoint(table, table->length, position);
    }
    return NULL;
}

jibe_error *jibe_rt_container_unlink_all(run_state *state, int64_t limit, container *table) {
    container_drop_items(state, table, 0, table->length);
    container_replace_from(table, 0);
    if (table->index && !table->index->is_set) {
        table->counters[TABLE_HOLES] = table->counters[TABLE_FIRST] = 0;
    }
    free_index(state, limit, table, table->index, mask_of(table));
    table->index = NULL;
    table->length = table->counters[TABLE_MASK] = 0;
    return NULL;
}

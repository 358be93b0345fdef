#include "jit/runtime/containers/container.h"

#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <inttypes.h>
#include <string.h>

enum { INLINE_BYTES = 64, LEAST_ROOM = 8, MOST_REUSED_BYTES = 1024 };

static char *item_at(const container *holder, int64_t position) {
    return holder->counted.data + position * holder->item_bytes;
}

static jibe_buffer **owners_at(const container *holder, int64_t position) {
    return (jibe_buffer **)item_at(holder, position);
}

static bool has_own_block(const container *holder) {
    return holder->counted.data != (const char *)(holder + 1);
}

void container_drop_items(run_state *state, const container *holder, int64_t start, int64_t count) {
    for (int64_t i = start; holder->owner_count && i < start + count; i++) {
        for (int owner = 0; owner < holder->owner_count; owner++) {
            jibe_rt_drop(state, owners_at(holder, i)[owner]);
        }
    }
}

static void free_items(void *context) {
    container *freed = context;
    container_drop_items(NULL, freed, 0, freed->length);
    memory_free(freed->index);
    if (freed->replaced) {
        memory_free(freed->replaced);
    }
    if (has_own_block(freed)) {
        memory_free(freed->counted.data);
    }
}

void jibe_rt_drop(run_state *state, jibe_buffer *held) {
    if (held && held->charged && state && buffer_is_unshared(held)) {
        state->charged_bytes -= held->charged;
        if (held->release == free_items) {
            container *freed = (container *)held;
            container_drop_items(state, freed, 0, freed->length);
            freed->length = 0;
        }
    }
    buffer_release(held);
}

jibe_error *container_check_budget(const run_state *state, int64_t limit, int64_t bytes) {
    if (limit && bytes > limit - state->charged_bytes) {
        return jibe_error_new(JIBE_ERROR_MEMORY,
                              "%" PRId64 " more bytes for a container would pass this module's "
                              "memory limit of %" PRId64 " bytes",
                              bytes, limit);
    }
    return NULL;
}

void container_charge(run_state *state, int64_t limit, container *holder, int64_t bytes) {
    if (limit) { /* otherwise threads may share the state */
        holder->counted.charged += bytes;
        state->charged_bytes += bytes;
    }
}

jibe_error *jibe_rt_container_new(run_state *state, int64_t limit, int64_t item_bytes,
                                  int64_t owner_count, int64_t room, container **made) {
    if (room == 0) {
        room = item_bytes ? (int32_t)INLINE_BYTES / (int32_t)item_bytes : 0;
    }
    int64_t bytes = (int64_t)sizeof(container) + room * item_bytes;
    TRY(container_check_budget(state, limit, bytes));
    container *fresh = *made = memory_allocate((size_t)bytes);
    if (!fresh) {
        return error_out_of_memory();
    }
    *fresh = (container){.counted = {.references = 1,
                                     .data = (char *)(fresh + 1),
                                     .release = free_items,
                                     .context = fresh},
                         .room = room,
                         .item_bytes = (int32_t)item_bytes,
                         .owner_count = (int32_t)owner_count};
    container_charge(state, limit, fresh, bytes);
    return NULL;
}

jibe_error *jibe_rt_container_renew(run_state *state, int64_t limit, int64_t item_bytes,
                                    int64_t owner_count, int64_t room, container **previous,
                                    container **made) {
    container *old = *previous;
    if (!old || !buffer_is_unshared(&old->counted) || old->index || old->type ||
        old->room * item_bytes > MOST_REUSED_BYTES) {
        return jibe_rt_container_new(state, limit, item_bytes, owner_count, room, made);
    }
    container_drop_items(state, old, 0, old->length);
    old->length = 0;
    memset(old->counters, 0, sizeof old->counters);
    *previous = NULL;
    *made = old;
    return NULL;
}

static jibe_error *cannot_hold(int64_t count) {
    return jibe_error_new(JIBE_ERROR_MEMORY, "cannot allocate a container of %" PRId64 " items",
                          count);
}

jibe_error *jibe_rt_container_reserve(run_state *state, int64_t limit, container *grown,
                                      int64_t count) {
    if (count <= grown->room) {
        return NULL;
    }
    int64_t item_bytes = grown->item_bytes ? grown->item_bytes : 1;
    int64_t room = grown->room < LEAST_ROOM / 2 ? LEAST_ROOM : 2 * grown->room, bytes;
    int64_t held = has_own_block(grown) ? grown->room * item_bytes : 0;
    if (limit && room * item_bytes - held > limit - state->charged_bytes) {
        room = grown->room + grown->room / 8;
    }
    room = room < count ? count : room;
    if (__builtin_mul_overflow(room, item_bytes, &bytes) || bytes > JIBE_MAX_EXTENT) {
        return cannot_hold(count);
    }
    TRY(container_check_budget(state, limit, bytes - held));
    char *block = memory_resize(held ? grown->counted.data : NULL, (size_t)bytes);
    if (!block) {
        return cannot_hold(count);
    }
    if (!held) {
        memcpy(block, grown->counted.data, (size_t)(grown->length * grown->item_bytes));
    }
    grown->counted.data = block;
    grown->room = room;
    container_charge(state, limit, grown, bytes - held);
    return NULL;
}

static jibe_error *reserve_more(run_state *state, int64_t limit, container *grown, int64_t more) {
    return more > JIBE_MAX_EXTENT
               ? cannot_hold(more)
               : jibe_rt_container_reserve(state, limit, grown, grown->length + more);
}

jibe_error *jibe_rt_container_splice(run_state *state, int64_t limit, container *changed,
                                     int64_t start, int64_t removed, int64_t inserted) {
    TRY(reserve_more(state, limit, changed, inserted - removed));
    container_drop_items(state, changed, start, removed);
    container_replace_from(changed, start);
    memmove(item_at(changed, start + inserted), item_at(changed, start + removed),
            (size_t)((changed->length - start - removed) * changed->item_bytes));
    memset(item_at(changed, start), 0, (size_t)(inserted * changed->item_bytes));
    changed->length += inserted - removed;
    return NULL;
}

/* The usual size is a constant here, so that such an item is one load and one store. */
static void copy_item(char *to, const char *from, int64_t bytes) {
    if (bytes == sizeof(int64_t)) {
        memcpy(to, from, sizeof(int64_t));
    } else {
        memcpy(to, from, (size_t)bytes);
    }
}

jibe_error *jibe_rt_container_extend(run_state *state, int64_t limit, container *grown,
                                     const container *source, int64_t start, int64_t step,
                                     int64_t count) {
    if (count <= 0) {
        return NULL;
    }
    TRY(reserve_more(state, limit, grown, count));
    int64_t first = grown->length, bytes = grown->item_bytes;
    if (step == 1) {
        memcpy(item_at(grown, first), item_at(source, start), (size_t)(count * bytes));
    }
    for (int64_t i = 0; step != 1 && i < count; i++) {
        copy_item(item_at(grown, first + i), item_at(source, start + i * step), bytes);
    }
    for (int64_t i = first; grown->owner_count && i < first + count; i++) {
        for (int owner = 0; owner < grown->owner_count; owner++) {
            buffer_retain(owners_at(grown, i)[owner]);
        }
    }
    grown->length += count;
    return NULL;
}

jibe_error *jibe_rt_container_fill(run_state *state, int64_t limit, container *filled,
                                   const void *items, int64_t count) {
    TRY(reserve_more(state, limit, filled, count));
    memcpy(filled->counted.data, items, (size_t)(count * filled->item_bytes));
    filled->length = count;
    return NULL;
}

jibe_error *jibe_rt_container_permute(run_state *state, int64_t limit, container *changed,
                                      const int64_t *positions) {
    int64_t bytes = changed->item_bytes, total = changed->length * bytes;
    TRY(container_check_budget(state, limit, total));
    char *ordered = memory_allocate((size_t)total + 1);
    if (!ordered) {
        return error_out_of_memory();
    }
    for (int64_t i = 0; i < changed->length; i++) {
        copy_item(ordered + i * bytes, item_at(changed, positions[i]), bytes);
    }
    for (int64_t i = 0; i < changed->tracked && i < changed->length; i++) {
        changed->replaced[i] |= positions[i] != i;
    }
    memcpy(changed->counted.data, ordered, (size_t)total);
    memory_free(ordered);
    return NULL;
}

/* The memory behind the arrays that compiled code makes. */
#include "jit/support/memory.h"
#include "jit/runtime/containers/container.h"
#include "jit/runtime/helpers/helpers.h"
#include "jit/runtime/values/array.h"
#include "jit/runtime/values/buffer.h"
#include "jit/runtime/values/kind.h"
#include "jit/support/error.h"

#include <inttypes.h>
#include <string.h>

/* A buffer is reused for a smaller array only while little of it would go to waste. */
enum { TOLERATED_WASTE_BYTES = 4096 };

/* So that searching the slots costs less than filling the array. */
enum { BYTES_FOR_EACH_SLOT_SEARCHED = 256 };

static void drop(run_state *state, jibe_buffer **held) {
    if (*held) {
        jibe_rt_drop(state, *held);
        *held = NULL;
    }
}

static bool can_reuse(const jibe_buffer *buffer, int64_t bytes) {
    return buffer_is_unshared(buffer) && buffer->capacity >= bytes &&
           buffer->capacity - bytes <= bytes + TOLERATED_WASTE_BYTES;
}

/* Takes a buffer that fits from those that the function no longer uses. Failing that it frees the
 * ones that the new buffer could stand in for, or with `frees_all` every one. */
static jibe_buffer *take_unused(run_state *state, buffer_slot *slots, int64_t count, int64_t bytes,
                                bool frees_all) {
    for (int frees = 0; frees < 2; frees++) {
        for (buffer_slot *slot = slots; slot < slots + count; slot++) {
            jibe_buffer **unused[] = {&slot->spare, &slot->held};
            for (int i = 0; i < 1 + (slot->is_dead != 0); i++) {
                jibe_buffer *found = *unused[i];
                if (!frees && can_reuse(found, bytes)) {
                    *unused[i] = NULL;
                    return found;
                }
                if (frees && buffer_is_unshared(found) &&
                    (frees_all || (found->capacity < bytes && found->capacity >= bytes / 2))) {
                    drop(state, unused[i]);
                }
            }
        }
    }
    return NULL;
}

jibe_error *jibe_rt_allocate(run_state *state, buffer_slot *slot, int64_t bytes, int64_t zeroed,
                             int64_t limit, buffer_slot *slots, int64_t count) {
    /* In `u = step(u)` the last result is still in use, so the slot alternates between two. */
    bool alternates = slot->held && !buffer_is_unshared(slot->held);
    *slot = alternates ? (buffer_slot){slot->spare, slot->held, false}
                       : (buffer_slot){slot->held, slot->spare, false};
    if (!can_reuse(slot->held, bytes)) {
        drop(state, &slot->held);
        bool is_over_limit = limit && bytes > limit - state->charged_bytes;
        if (is_over_limit || bytes > BYTES_FOR_EACH_SLOT_SEARCHED * count + TOLERATED_WASTE_BYTES) {
            slot->held = take_unused(state, slots, count, bytes, is_over_limit);
        }
    }
    if (slot->held) {
        if (zeroed) {
            memset(slot->held->data, 0, (size_t)bytes);
        }
        return NULL;
    }
    if (limit && bytes > limit - state->charged_bytes) {
        return jibe_error_new(JIBE_ERROR_MEMORY,
                              "an array of %" PRId64 " bytes would pass this module's memory limit "
                              "of %" PRId64 " bytes",
                              bytes, limit);
    }
    slot->held = buffer_new(bytes, zeroed);
    if (!slot->held) {
        return jibe_error_new(JIBE_ERROR_MEMORY, "cannot allocate %" PRId64 " bytes for an array",
                              bytes);
    }
    if (limit) { /* otherwise threads may share the state */
        slot->held->charged = bytes;
        state->charged_bytes += bytes;
    }
    return NULL;
}

void jibe_rt_retain(jibe_buffer *buffer) {
    buffer_retain(buffer);
}

void jibe_rt_keep(run_state *state, buffer_slot *slot, jibe_buffer *owned) {
    drop(state, &slot->held);
    slot->held = owned;
}

static void release_kept_value(void *kept) {
    jibe_value_release(kept);
    memory_free(kept);
}

jibe_error *jibe_rt_hold_value(jibe_value *result, jibe_buffer **holder) {
    jibe_value *kept = memory_allocate(sizeof *kept);
    *holder = kept ? buffer_adopt(release_kept_value, kept) : NULL;
    if (!*holder) {
        memory_free(kept);
        jibe_value_release(result);
        return error_out_of_memory();
    }
    *kept = *result;
    return NULL;
}

jibe_error *jibe_rt_return_array(buffer_slot *slot, jibe_array *layout, jibe_value *result) {
    bool moves = slot && slot->held == layout->owner;
    if (moves) {
        layout->owner = NULL;
    }
    jibe_array *array;
    TRY(array_share(layout, &array));
    if (moves) {
        array->owner = slot->held;
        slot->held = NULL;
    }
    *result = jibe_array_value(array);
    return NULL;
}

void jibe_rt_release(run_state *state, buffer_slot *slots, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        drop(state, &slots[i].held);
        drop(state, &slots[i].spare);
    }
}

/* Inlined where `bytes` is a constant, so that each element is one load and one store. */
static inline void copy_spaced(const jibe_array *to, const jibe_array *from, char *target,
                               const char *source, size_t bytes) {
    int last = to->rank - 1;
    int64_t count = to->shape[last], to_step = to->strides[last], from_step = from->strides[last];
    for (int64_t i = 0; i < count; i++) {
        memcpy(target + i * to_step, source + i * from_step, bytes);
    }
}

static void copy_from_axis(const jibe_array *to, const jibe_array *from, int axis, char *target,
                           const char *source) {
    int64_t bytes = dtype_bytes(to->dtype);
    if (axis == to->rank) {
        memcpy(target, source, (size_t)bytes);
    } else if (axis == to->rank - 1 && to->strides[axis] == bytes && from->strides[axis] == bytes) {
        memcpy(target, source, (size_t)(bytes * to->shape[axis]));
    } else if (axis == to->rank - 1) {
        switch (bytes) {
        case 4: copy_spaced(to, from, target, source, 4); break;
        case 8: copy_spaced(to, from, target, source, 8); break;
        case 16: copy_spaced(to, from, target, source, 16); break;
        default: copy_spaced(to, from, target, source, (size_t)bytes);
        }
    } else {
        for (int64_t i = 0; i < to->shape[axis]; i++) {
            copy_from_axis(to, from, axis + 1, target + i * to->strides[axis],
                           source + i * from->strides[axis]);
        }
    }
}

jibe_error *jibe_rt_copy_block(const jibe_value *args) {
    const jibe_array *to = args[0].as.array, *from = args[1].as.array;
    memcpy(to->data, from->data, (size_t)(jibe_array_size(to) * dtype_bytes(to->dtype)));
    return NULL;
}

void jibe_rt_copy(const jibe_array *to, const jibe_array *from) {
    if (jibe_array_size(to) > 0) {
        copy_from_axis(to, from, 0, to->data, from->data);
    }
}

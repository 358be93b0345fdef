/* Looking things up in a unit, and freeing it. */
#include "jit/kernel/draft.h"
#include "jit/support/memory.h"
#include "jit/support/name_map.h"

#include <stdatomic.h>

struct binding_index {
    name_map *histories;
};

/* The bindings of one name, in order. */
typedef struct history {
    binding **items;
    size_t count;
} history;

void unit_add_binding(unit *growing, binding *added) {
    arena *memory = &growing->memory;
    if (!growing->index) {
        growing->index = ARENA_NEW(memory, struct binding_index);
    }
    history *earlier = name_map_find(growing->index->histories, added->name);
    if (!earlier) {
        earlier = ARENA_NEW(memory, history);
        name_map_add(memory, &growing->index->histories, added->name, earlier);
    }
    added->position = growing->bindings.count;
    ARENA_PUSH(memory, *earlier, added);
    ARENA_PUSH(memory, growing->bindings, added);
}

binding *unit_find(const unit *searched, const char *name, size_t before) {
    const history *found = searched->index ? name_map_find(searched->index->histories, name) : NULL;
    if (!found) {
        return NULL;
    }
    size_t visible = 0;
    for (size_t hidden = found->count; visible < hidden;) {
        size_t middle = (visible + hidden) / 2;
        if (found->items[middle]->position < before) {
            visible = middle + 1;
        } else {
            hidden = middle;
        }
    }
    return visible > 0 ? found->items[visible - 1] : NULL;
}

jibe_frame unit_frame(const unit *source, const char *function, location where) {
    jibe_frame frame = {source->file, function ? function : "", "", where.line, where.column};
    int64_t index = (int64_t)where.line - source->lines.first;
    if (where.line > 0 && index >= 0 && (size_t)index < source->lines.count) {
        frame.text = source->lines.items[index];
    }
    return frame;
}

void unit_forget_constants(const unit *source) {
    for (size_t i = 0; i < source->bindings.count; i++) {
        binding *each = source->bindings.items[i];
        jibe_value *computed = atomic_exchange(&each->computed, NULL);
        jibe_value_release(computed);
        memory_free(computed);
        each->is_settled = false;
    }
}

void unit_free(unit *freed) {
    if (!freed) {
        return;
    }
    unit_forget_constants(freed);
    arena_free(&freed->memory);
    memory_free(freed);
}

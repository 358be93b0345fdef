#include "jit/ir/map.h"

typedef struct inst_map_entry {
    const inst *key;
    void *value;
} entry;

/* The key's entry, or the empty one that it would take. */
static entry *probe(const inst_map *map, const inst *key) {
    size_t position = key->id * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    for (;; position++) {
        entry *tried = &map->entries[position & (map->capacity - 1)];
        if (!tried->key || tried->key == key) {
            return tried;
        }
    }
}

static void grow(arena *memory, inst_map *map) {
    enum { FIRST_CAPACITY = 32 };
    inst_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->entries = ARENA_ARRAY(memory, entry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) {
            *probe(map, old.entries[i].key) = old.entries[i];
        }
    }
}

void *inst_map_find(const inst_map *map, const inst *key) {
    return map->count ? probe(map, key)->value : NULL;
}

void inst_map_put(arena *memory, inst_map *map, const inst *key, void *value) {
    if (4 * map->count >= 3 * map->capacity) {
        grow(memory, map);
    }
    entry *found = probe(map, key);
    map->count += !found->key;
    *found = (entry){key, value};
}

void *inst_map_record(arena *memory, inst_map *map, const inst *key, size_t size) {
    void *record = inst_map_find(map, key);
    if (!record) {
        record = arena_allocate(memory, 1, size);
        inst_map_put(memory, map, key, record);
    }
    return record;
}

#include "jit/support/name_map.h"

#include "jit/support/table.h"

struct name_map {
    void *value;
    UT_hash_handle hh;
};

void *name_map_find(const name_map *map, const char *name) {
    const name_map *entry = NULL;
    HASH_FIND_STR(map, name, entry);
    return entry ? entry->value : NULL;
}

void name_map_add(arena *table_memory, name_map **map, const char *name, void *value) {
    name_map *entry = ARENA_NEW(table_memory, name_map);
    entry->value = value;
    HASH_ADD_KEYPTR(hh, *map, name, strlen(name), entry);
}

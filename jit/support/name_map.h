/* A table from names to pointers. It borrows its names, and lives in the arena that it grows in. */
#ifndef JIT_SUPPORT_NAME_MAP_H
#define JIT_SUPPORT_NAME_MAP_H

#include "jit/support/arena.h"

/* A NULL table is empty. */
typedef struct name_map name_map;

void *name_map_find(const name_map *map, const char *name);
void name_map_add(arena *memory, name_map **map, const char *name, void *value);

#endif

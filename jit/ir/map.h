/* A table from instructions to pointers, in which an analysis or a pass keeps what it knows. Its
 * size follows its entries, so one for each loop keeps a compile linear. */
#ifndef JIT_IR_MAP_H
#define JIT_IR_MAP_H

#include "jit/ir/typed.h"

/* A zeroed one is empty. */
typedef struct inst_map {
    struct inst_map_entry *entries;
    size_t count, capacity;
} inst_map;

void *inst_map_find(const inst_map *map, const inst *key); /* NULL if it is not there */
void inst_map_put(arena *memory, inst_map *map, const inst *key, void *value);

/* The key's record of `size` bytes, which is zeroed when it is first asked for. */
void *inst_map_record(arena *memory, inst_map *map, const inst *key, size_t size);

#endif

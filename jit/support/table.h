/* uthash tables that live in an arena. Code that adds to one names the arena `table_memory`. */
#ifndef JIT_SUPPORT_TABLE_H
#define JIT_SUPPORT_TABLE_H

#include "jit/support/arena.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define uthash_malloc(size) arena_allocate(table_memory, 1, size)
#define uthash_free(block, size) ((void)0)
#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)XXH3_64bits(key, length))
#include <uthash.h>

#endif

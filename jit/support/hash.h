/* uthash, on Jibe's allocator and xxHash. After an add that ran out of memory, `hh.tbl` is NULL. */
#ifndef JIT_SUPPORT_HASH_H
#define JIT_SUPPORT_HASH_H

#include "jit/support/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)XXH3_64bits(key, length))
#define uthash_malloc(size) memory_allocate(size)
#define uthash_free(block, size) memory_free(block)
#include <uthash.h>

#endif

/* The disk cache: object files, named by a hash of all that they were made from.
 *
 * Specialising is quick and LLVM is slow, so the hash is of the typed IR. Inlined callees,
 * overloads and captured constants are in it by then, and nothing has to track them. A callee that
 * is not inlined has an entry of its own. Messages and line numbers are not in the object. */
#ifndef JIT_CACHE_CACHE_H
#define JIT_CACHE_CACHE_H

#include "jit/ir/host.h"
#include "jit/ir/typed.h"

typedef struct cache_key {
    uint64_t low, high;
} cache_key;

/* The hash of a key followed by some bytes. */
cache_key cache_key_extend(cache_key key, const void *bytes, size_t size);

/* Hashes a program whose loops are not planned yet. False if this build has no identity to hash.
 * Throws through the program's arena. */
bool cache_key_of(const program *code, const codegen_options *options, cache_key *key);

/* Fills an empty `object`, or leaves it empty and returns false. */
bool cache_load(cache_key key, text *object);

/* Records whether a compile got its code from the cache. */
void cache_count(bool is_hit);

/* Does its best. The cache is left without the entry, or with all of it. */
void cache_store(cache_key key, const text *object);

#endif

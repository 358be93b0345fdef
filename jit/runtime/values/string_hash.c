/* Hashing, with a seed for each process so that nobody can prepare keys that collide. */
#include "jit/runtime/values/string_view.h"

#define XXH_INLINE_ALL
#include <sys/random.h>
#include <xxhash.h>

/* The longest input for which a seed costs XXH3 nothing. */
enum { BLOCK_CHARACTERS = 240 };

static uint64_t seed;

__attribute__((constructor)) static void choose_seed(void) {
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) != sizeof seed) {
        seed = (uintptr_t)&seed;
    }
}

/* A block is hashed in its narrowest form, which equal strings share. */
static uint64_t hash_wide_block(const string_view *block, uint64_t hash) {
    uint32_t narrowed[BLOCK_CHARACTERS] = {0};
    int shift = string_least_shift(block);
    for (int64_t i = 0; i < block->length; i++) {
        unit_write((uint8_t *)narrowed, shift, i, string_at(block, i));
    }
    return XXH3_64bits_withSeed(narrowed, (size_t)block->length << shift, hash + (uint64_t)shift);
}

int64_t string_hash(const string_view *string) {
    uint64_t hash = seed;
    for (int64_t start = 0; start < string->length; start += BLOCK_CHARACTERS) {
        int64_t stop = start + BLOCK_CHARACTERS;
        string_view block =
            string_slice(string, start, stop < string->length ? stop : string->length);
        hash = string->shift ? hash_wide_block(&block, hash)
                             : XXH3_64bits_withSeed(block.units, (size_t)block.length, hash);
    }
    return string->length == 0 ? 0 : hash == UINT64_MAX ? -2 : (int64_t)hash; /* as in CPython */
}

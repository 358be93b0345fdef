/* Keys: what tells one specialisation of an operator from another. */
#ifndef SRC_REGISTRY_KEY_H
#define SRC_REGISTRY_KEY_H

#include "jit/runtime/values/state.h"

#include <jibe/op.h>

/* A short key holds up to ten positional scalars, arrays, Nones, strings, data types and plain
 * tuples exactly, in 12 bits each. A tuple's items follow it, and count among the ten. */
typedef struct short_key {
    uint64_t first, second;
} short_key;

enum { CODES_PER_WORD = 5, CODE_BITS = 12 };

static inline bool pack_codes(const jibe_value *args, size_t count, uint64_t *word) {
    uint64_t packed = 1; /* so that the count is part of the key */
#pragma GCC unroll 5
    for (size_t i = 0; i < CODES_PER_WORD; i++) {
        if (i == count) {
            break;
        }
        uint32_t code = args[i].kind;
        if (__builtin_expect(code == JIBE_ARRAY && args[i].as.array, 1)) {
            code = args[i].as.array->type_code;
            if (__builtin_expect(code <= JIBE_NONE, 0)) {
                return false; /* a zeroed struct, which would pass for a scalar */
            }
        } else if (__builtin_expect(code > JIBE_NONE, 0)) {
            return false;
        }
        packed = (packed << CODE_BITS) + code;
    }
    *word = packed;
    return true;
}

/* False if the arguments have none. Safe on unchecked values. */
bool short_key_of(const jibe_value *args, size_t count, short_key *key);

/* The same, unrolled, but false too if there is a string, a data type or a tuple. */
__attribute__((always_inline)) static inline bool
short_key_of_simple(const jibe_value *args, size_t count, short_key *key) {
    key->second = 0;
    if (!pack_codes(args, count, &key->first)) {
        return false;
    }
    if (__builtin_expect(count <= CODES_PER_WORD, 1)) {
        return true;
    }
    count -= CODES_PER_WORD;
    return count <= CODES_PER_WORD && pack_codes(args + CODES_PER_WORD, count, &key->second);
}

/* A long key spells out any call: its keywords and types, then the values that are pinned. */
typedef struct long_key {
    const jibe_invocation *call;
    uint64_t *words;
    size_t count, type_count, capacity;
    bool failed; /* ran out of memory */
    uint64_t first_words[96];
} long_key;

/* The call's arguments must have been checked. */
void long_key_init(long_key *key, const jibe_invocation *call);
void long_key_free(long_key *key);

/* Makes the key hold the values of the pinned arguments, in place of any that it held. */
void long_key_pin(long_key *key, pin_set pins);

/* In the shape of a short key, but never equal to one. */
short_key long_key_hash(const long_key *key);

static inline bool short_key_equal(short_key left, short_key right) {
    return left.first == right.first && left.second == right.second;
}

#endif

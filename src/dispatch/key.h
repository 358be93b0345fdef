/* Keys: what tells one specialisation of an operator from another. */
#ifndef SRC_DISPATCH_KEY_H
#define SRC_DISPATCH_KEY_H

#include <jibe/op.h>

/* A short key holds up to five positional scalars, arrays and Nones exactly, in 12 bits each. */
enum { SHORT_KEY_ARGUMENTS = 5, SHORT_KEY_BITS = 12 };

/* Safe on unchecked values. */
static inline bool short_key(const jibe_value *args, size_t count, uint64_t *key) {
    if (count > SHORT_KEY_ARGUMENTS) {
        return false;
    }
    uint64_t packed = 1; /* so that the count is part of the key */
#pragma GCC unroll 5
    for (size_t i = 0; i < SHORT_KEY_ARGUMENTS; i++) {
        if (i == count) {
            break;
        }
        uint32_t code = args[i].kind;
        if (code == JIBE_ARRAY && args[i].as.array) {
            code = args[i].as.array->type_code;
            if (__builtin_expect(code <= JIBE_NONE, 0)) {
                return false; /* a zeroed struct, which would pass for a scalar */
            }
        } else if (__builtin_expect(code > JIBE_NONE, 0)) {
            return false;
        }
        packed = (packed << SHORT_KEY_BITS) + code;
    }
    *key = packed;
    return true;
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

/* Makes the key hold the values of the arguments in `mask`, in place of any that it held. */
void long_key_pin(long_key *key, uint64_t mask);

/* Never equal to a short key. */
uint64_t long_key_hash(const long_key *key);

#endif

#include "src/dispatch/registry/key.h"

#include "jit/runtime/kind.h"
#include "src/dispatch/core/hash.h"

#include <string.h>

static bool grow(long_key *key) {
    uint64_t *words = memory_allocate(2 * key->capacity * sizeof *words);
    if (!words) {
        key->failed = true;
        return false;
    }
    memcpy(words, key->words, key->count * sizeof *words);
    long_key_free(key);
    key->words = words;
    key->capacity *= 2;
    return true;
}

static inline void add_word(long_key *key, uint64_t word) {
    if (key->count < key->capacity || grow(key)) {
        key->words[key->count++] = word;
    }
}

static void add_bytes(long_key *key, const void *bytes, size_t length) {
    for (size_t start = 0; start < length; start += sizeof(uint64_t)) {
        uint64_t word = 0;
        size_t left = length - start;
        memcpy(&word, (const char *)bytes + start, left < sizeof word ? left : sizeof word);
        add_word(key, word);
    }
}

static void add_string(long_key *key, const char *string) {
    size_t length = strlen(string);
    add_word(key, length);
    add_bytes(key, string, length);
}

/* Each value starts with a word that has its kind in the low byte and `detail` above. */
static inline void add_head(long_key *key, unsigned kind, uint64_t detail) {
    add_word(key, kind | detail << 8);
}

static void add_compound_type(long_key *key, const jibe_value *value);

static inline void add_type(long_key *key, const jibe_value *value) {
    if (value->kind == JIBE_ARRAY) {
        const jibe_array *array = value->as.array;
        unsigned order = array->flags & JIBE_ARRAY_C_CONTIGUOUS ? JIBE_ARRAY_C_CONTIGUOUS
                                                                : JIBE_ARRAY_F_CONTIGUOUS;
        unsigned flags = array->flags & (JIBE_ARRAY_READONLY | order);
        add_head(key, JIBE_ARRAY, array->dtype | (unsigned)array->rank << 8 | flags << 16);
    } else if (value->kind <= JIBE_NONE) {
        add_head(key, value->kind, 0);
    } else {
        add_compound_type(key, value);
    }
}

static void add_compound_type(long_key *key, const jibe_value *value) {
    if (value->kind == JIBE_TUPLE) {
        const jibe_fields *fields = value->as.tuple.fields;
        add_head(key, JIBE_TUPLE, (uint64_t)value->count << 1 | (fields != NULL));
        if (fields) {
            add_string(key, fields->class_name);
        }
        for (uint32_t i = 0; i < value->count; i++) {
            if (fields) {
                add_string(key, fields->names[i]);
            }
            add_type(key, &value->as.tuple.items[i]);
        }
        return;
    }
    add_head(key, value->kind, value->kind == JIBE_DTYPE ? value->as.dtype : 0);
    if (value->kind == JIBE_STRING) {
        add_string(key, value->as.string);
    } else if (value->kind == JIBE_OP) {
        add_word(key, (uintptr_t)value->as.op);
    }
}

static void add_content(long_key *key, const jibe_value *value) {
    if (kind_is_scalar(value->kind)) {
        add_bytes(key, &value->as, dtype_bytes(kind_strong(value->kind)));
    } else if (value->kind == JIBE_TUPLE) {
        for (uint32_t i = 0; i < value->count; i++) {
            add_content(key, &value->as.tuple.items[i]);
        }
    }
}

enum { HEAD_KEYWORD = JIBE_OBJECT + 1, HEAD_PINNED };

void long_key_init(long_key *key, const jibe_invocation *call) {
    key->call = call;
    key->words = key->first_words;
    key->count = 0;
    key->capacity = COUNT_OF(key->first_words);
    key->failed = false;
    for (size_t i = 0; i < call->count; i++) {
        if (call->keywords && call->keywords[i]) {
            add_head(key, HEAD_KEYWORD, 0);
            add_string(key, call->keywords[i]);
        }
        add_type(key, &call->args[i]);
    }
    key->type_count = key->count;
}

void long_key_free(long_key *key) {
    if (key->words != key->first_words) {
        memory_free(key->words);
    }
}

void long_key_pin(long_key *key, uint64_t mask) {
    key->count = key->type_count;
    if (mask) {
        add_head(key, HEAD_PINNED, 0);
        add_word(key, mask);
        for (size_t i = 0; mask && i < key->call->count; i++, mask >>= 1) {
            if (mask & 1) {
                add_content(key, &key->call->args[i]);
            }
        }
    }
}

short_key long_key_hash(const long_key *key) {
    return (short_key){XXH3_64bits(key->words, key->count * sizeof *key->words), UINT64_MAX};
}

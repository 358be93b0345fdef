#include "src/registry/key.h"

#include "jit/runtime/containers/sharing.h"
#include "jit/runtime/values/array.h"
#include "jit/runtime/values/string.h"
#include "jit/runtime/values/tuple.h"
#include "jit/runtime/values/value.h"
#include "jit/support/hash.h"

#include <limits.h>
#include <string.h>

/* Between the kinds of scalars and the codes of arrays. */
enum {
    MAX_CODES = 2 * CODES_PER_WORD,
    STRING_CODE = 63,
    FIRST_DTYPE_CODE = 64,
    FIRST_TUPLE_CODE = 128
};

/* NO_CODE for a value that a short key cannot hold, or a malformed one. */
enum { NO_CODE = -1 };
static int code_of(const jibe_value *value) {
    switch (value->kind) {
    case JIBE_ARRAY:
        return value->as.array && value->as.array->type_code > JIBE_NONE
                   ? (int)value->as.array->type_code
                   : NO_CODE;
    case JIBE_STRING: return value->as.string ? STRING_CODE : NO_CODE;
    case JIBE_TEXT: return STRING_CODE; /* The code checks it as it reads it. */
    case JIBE_DTYPE:
        return kind_is_dtype(value->as.dtype) ? FIRST_DTYPE_CODE + (int)value->as.dtype : NO_CODE;
    case JIBE_TUPLE:
        return value->count < MAX_CODES && !value->as.tuple.fields &&
                       (value->as.tuple.items || !value->count)
                   ? FIRST_TUPLE_CODE + (int)value->count
                   : NO_CODE;
    default: return (unsigned)value->kind <= JIBE_NONE ? (int)value->kind : NO_CODE;
    }
}

static bool add_codes(short_key *key, size_t *used, const jibe_value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int code = code_of(&values[i]);
        if (code == NO_CODE || *used == MAX_CODES) {
            return false;
        }
        uint64_t *word = (*used)++ < CODES_PER_WORD ? &key->first : &key->second;
        *word = ((*word ? *word : 1) << CODE_BITS) + (uint64_t)code;
        if (values[i].kind == JIBE_TUPLE &&
            !add_codes(key, used, values[i].as.tuple.items, values[i].count)) {
            return false;
        }
    }
    return true;
}

bool short_key_of(const jibe_value *args, size_t count, short_key *key) {
    size_t used = 0;
    *key = (short_key){1, 0};
    return add_codes(key, &used, args, count);
}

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
    const unsigned char *next = bytes;
    uint64_t word;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        add_word(key, word);
    }
    /* Gathered in a register, since loading a word that was stored in pieces stalls. */
    if (length) {
        for (word = 0; length > 0; length--) {
            word = word << CHAR_BIT | next[length - 1];
        }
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

static inline void add_type(long_key *key, const jibe_value *value);

__attribute__((always_inline)) static inline void add_traits_head(long_key *key, jibe_kind kind,
                                                                  value_traits traits) {
    uint64_t count = (uint64_t)traits.count << 1 | (traits.fields != NULL);
    add_head(key, kind, traits.dtype | traits.rank << 8 | traits.flags << 16 | count << 24);
}

__attribute__((always_inline)) static inline void add_traits(long_key *key, jibe_kind kind,
                                                             value_traits traits) {
    add_traits_head(key, kind, traits);
    if (traits.string) {
        add_string(key, traits.string);
    }
    if (traits.op) {
        add_word(key, (uintptr_t)traits.op);
    }
    if (traits.contents) {
        add_word(key, (uintptr_t)traits.contents);
    }
    if (traits.fields) {
        add_string(key, traits.fields->class_name);
    }
    for (uint32_t i = 0; i < traits.count; i++) {
        if (traits.fields) {
            add_string(key, traits.fields->names[i]);
        }
        add_type(key, &traits.items[i]);
    }
}

/* This is on the warm path, so here and in add_type the usual kinds' traits are inlined. */
static void add_compound_type(long_key *key, const jibe_value *value) {
    const kind_row *row = &kind_rows[value->kind];
    if (value->kind == JIBE_TUPLE) {
        add_traits(key, JIBE_TUPLE, tuple_traits(value));
    } else if (kind_is_string(value->kind)) {
        add_head(key, JIBE_TEXT, 0);
    } else {
        add_traits(key, value->kind, row->traits ? row->traits(value) : (value_traits){0});
    }
}

static inline void add_type(long_key *key, const jibe_value *value) {
    if (value->kind == JIBE_ARRAY) {
        add_traits_head(key, JIBE_ARRAY, array_traits(value));
    } else if (kind_is_plain(value->kind)) {
        add_head(key, value->kind, 0);
    } else {
        add_compound_type(key, value);
    }
}

static void add_content(long_key *key, const jibe_value *value, bool with_numbers) {
    if (kind_is_scalar(value->kind) && with_numbers) {
        add_bytes(key, &value->as, kind_rows[value->kind].size);
    } else if (value->kind == JIBE_STRING) {
        add_head(key, JIBE_STRING, 0);
        add_string(key, value->as.string);
    } else if (value->kind == JIBE_TEXT) {
        string_units units = string_measure(value);
        add_head(key, JIBE_TEXT, (uint64_t)(units.bytes << 2 | units.shift));
        add_bytes(key, units.data, (size_t)units.bytes);
    } else if (kind_has_items(value->kind)) {
        for (uint32_t i = 0; i < value->count; i++) {
            add_content(key, &value->as.tuple.items[i], with_numbers);
        }
    }
}

enum { HEAD_KEYWORD = KIND_COUNT, HEAD_PINNED, HEAD_ALIAS };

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
        if (containers_first_alias(call->args, i) < i) {
            add_head(key, HEAD_ALIAS, containers_first_alias(call->args, i));
        }
    }
    key->type_count = key->count;
}

void long_key_free(long_key *key) {
    if (key->words != key->first_words) {
        memory_free(key->words);
    }
}

void long_key_pin(long_key *key, pin_set pins) {
    key->count = key->type_count;
    uint64_t mask = pins.whole | pins.strings;
    if (mask) {
        add_head(key, HEAD_PINNED, 0);
        add_word(key, pins.whole);
        add_word(key, pins.strings);
        for (size_t i = 0; mask && i < key->call->count; i++, mask >>= 1) {
            if (mask & 1) {
                add_content(key, &key->call->args[i], pins.whole >> i & 1);
            }
        }
    }
}

short_key long_key_hash(const long_key *key) {
    return (short_key){XXH3_64bits(key->words, key->count * sizeof *key->words), UINT64_MAX};
}

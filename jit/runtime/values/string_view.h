/* The characters of a `str` or the bytes of a `bytes`, in memory that something else owns. */
#ifndef JIT_RUNTIME_VALUES_STRING_VIEW_H
#define JIT_RUNTIME_VALUES_STRING_VIEW_H

#include <stdbool.h>
#include <stdint.h>

/* Equal strings may differ in `shift`, since a slice keeps the width of the whole. */
typedef struct string_view {
    const uint8_t *units;
    int64_t length; /* in characters, each of `1 << shift` bytes */
    int32_t shift;
    int32_t is_bytes; /* then only ASCII has letters, digits and spaces */
} string_view;

static inline uint32_t unit_read(const uint8_t *units, int shift, int64_t position) {
    return shift == 0   ? units[position]
           : shift == 1 ? ((const uint16_t *)units)[position]
                        : ((const uint32_t *)units)[position];
}

static inline void unit_write(uint8_t *units, int shift, int64_t position, uint32_t character) {
    if (shift == 0) {
        units[position] = (uint8_t)character;
    } else if (shift == 1) {
        ((uint16_t *)units)[position] = (uint16_t)character;
    } else {
        ((uint32_t *)units)[position] = character;
    }
}

static inline int shift_for(uint32_t character) {
    return (character > UINT8_MAX) + (character > UINT16_MAX);
}

static inline uint32_t string_at(const string_view *string, int64_t position) {
    return unit_read(string->units, string->shift, position);
}

/* The same, but 0 past the end. */
static inline uint32_t string_peek(const string_view *string, int64_t position) {
    return position < string->length ? string_at(string, position) : 0;
}

static inline string_view string_slice(const string_view *string, int64_t start, int64_t stop) {
    return (string_view){string->units + (start << string->shift), stop - start, string->shift,
                         string->is_bytes};
}

/* The least shift that holds all its characters. */
static inline int string_least_shift(const string_view *string) {
    uint32_t bits = 0;
    for (int64_t i = 0; string->shift > 0 && i < string->length; i++) {
        bits |= string_at(string, i);
    }
    return shift_for(bits);
}

/* The same for equal strings of any width. It differs from one process to the next. */
int64_t string_hash(const string_view *string);

/* Where `sought` first occurs at or after `start`, or -1. */
int64_t string_find(const string_view *string, const string_view *sought, int64_t start);

#endif

/* What CPython 3.11 knows of each character, which is Unicode 14. utf8proc follows another version,
 * lacks the mappings to several characters, and is not linked into libraries built ahead of time.
 */
#ifndef JIT_RUNTIME_TEXT_UNICODE_H
#define JIT_RUNTIME_TEXT_UNICODE_H

#include "jit/runtime/values/string_view.h"

/* In the order of scripts/unicode_tables.py. */
typedef enum character_flags {
    IS_ALPHA = 1 << 0,
    IS_DECIMAL = 1 << 1,
    IS_DIGIT = 1 << 2,
    IS_NUMERIC = 1 << 3,
    IS_SPACE = 1 << 4,
    IS_PRINTABLE = 1 << 5,
    IS_LOWER = 1 << 6,
    IS_UPPER = 1 << 7,
    IS_TITLE = 1 << 8,
    IS_CASE_IGNORABLE = 1 << 9,
    STARTS_NAME = 1 << 10,
    CONTINUES_NAME = 1 << 11,
    IS_CASED = IS_LOWER | IS_UPPER | IS_TITLE,
} character_flags;

typedef enum letter_case { CASE_LOWER, CASE_UPPER, CASE_TITLE, CASE_FOLDED } letter_case;

enum { LAST_CHARACTER = 0x10ffff, MAX_CASED_LENGTH = 3 };

extern const uint16_t latin1_flags[256];

unsigned unicode_flags(uint32_t character);

/* The value of a decimal digit of any script, or -1. */
int unicode_decimal(uint32_t character);

/* Returns how many characters it wrote. */
int unicode_map_case(uint32_t character, letter_case wanted, uint32_t mapped[MAX_CASED_LENGTH]);

static inline unsigned flags_at(const string_view *string, int64_t position) {
    uint32_t character = string_at(string, position);
    if (string->is_bytes && (character >= 0x80 || (character >= 0x1c && character <= 0x1f))) {
        return 0;
    }
    return character <= UINT8_MAX ? latin1_flags[character] : unicode_flags(character);
}

#endif

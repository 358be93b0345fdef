#include "jit/kernel/names.h"

#include "jit/support/memory.h"

#include <string.h>
#include <utf8proc.h>

enum { FIRST_NON_ASCII = 0x80 };

size_t utf8_prefix_length(const char *bytes, size_t length) {
    const utf8proc_uint8_t *units = (const utf8proc_uint8_t *)bytes;
    size_t valid = 0;
    while (valid < length && units[valid] != 0) {
        utf8proc_int32_t character = 0;
        utf8proc_ssize_t size =
            units[valid] < FIRST_NON_ASCII
                ? 1
                : utf8proc_iterate(units + valid, (utf8proc_ssize_t)(length - valid), &character);
        if (size < 0) {
            break;
        }
        valid += (size_t)size;
    }
    return valid;
}

/* Unicode's ID_Start and ID_Continue: whole categories, and a few characters kept for stability. */
static bool fits_identifier(utf8proc_int32_t character, bool first) {
    switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL: return true;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_PC: return !first || character == 0x1885 || character == 0x1886;
    default: break;
    }
    bool continues = character == 0xB7 || character == 0x387 || character == 0x19DA ||
                     (character >= 0x1369 && character <= 0x1371);
    return character == 0x2118 || character == 0x212E || (continues && !first);
}

size_t identifier_length(const char *start) {
    const utf8proc_uint8_t *units = (const utf8proc_uint8_t *)start;
    size_t length = 0;
    for (;;) {
        utf8proc_int32_t character = units[length];
        utf8proc_ssize_t size = 1;
        bool fits = (character >= 'a' && character <= 'z') || character == '_' ||
                    (character >= 'A' && character <= 'Z') ||
                    (character >= '0' && character <= '9' && length > 0);
        if (character >= FIRST_NON_ASCII) {
            size = utf8proc_iterate(units + length, (utf8proc_ssize_t)strnlen(start + length, 4),
                                    &character);
            fits = size > 0 && fits_identifier(character, length == 0);
        }
        if (!fits) {
            return length;
        }
        length += (size_t)size;
    }
}

bool identifier_is_keyword(const char *start, size_t length) {
    static const char keywords[][sizeof "continue"] = {
        "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
        "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
        "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
        "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield",
    };
    if (length < 2 || length >= sizeof keywords[0]) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (keywords[i][0] == start[0] && keywords[i][length] == '\0' &&
            memcmp(keywords[i], start, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_ascii(const char *start, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)start[i] >= FIRST_NON_ASCII) {
            return false;
        }
    }
    return true;
}

/* utf8proc_NFKC would call malloc, so this takes its two steps in the arena. */
static const char *compose(arena *memory, const char *start, size_t length) {
    const utf8proc_option_t form = UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT;
    const utf8proc_uint8_t *units = (const utf8proc_uint8_t *)start;
    utf8proc_ssize_t count = utf8proc_decompose(units, (utf8proc_ssize_t)length, NULL, 0, form);
    if (count < 0) {
        return "";
    }
    utf8proc_int32_t *characters = ARENA_ARRAY(memory, utf8proc_int32_t, (size_t)count + 1);
    utf8proc_decompose(units, (utf8proc_ssize_t)length, characters, count, form);
    return utf8proc_reencode(characters, count, form) < 0 ? "" : (const char *)characters;
}

const char *identifier_normalize(arena *memory, const char *start, size_t length) {
    if (length == 0 || identifier_length(start) != length) {
        return NULL;
    }
    const char *name = is_ascii(start, length) ? arena_copy_text(memory, start, length)
                                               : compose(memory, start, length);
    length = strlen(name);
    bool valid =
        length > 0 && identifier_length(name) == length && !identifier_is_keyword(name, length);
    return valid ? name : NULL;
}

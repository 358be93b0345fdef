/* Where words and lines begin and end. */
#include "jit/runtime/text/text.h"
#include "jit/runtime/text/unicode.h"

#include <string.h>

enum { STRIP_LEFT = 1, STRIP_RIGHT = 2 };

static inline bool is_space(const string_view *string, int64_t position) {
    uint32_t character = string_at(string, position);
    return (character <= ' ' || character >= 0x80) && (flags_at(string, position) & IS_SPACE);
}

static bool is_stripped(const string_view *string, int64_t position, const string_view *listed) {
    if (!listed) {
        return is_space(string, position);
    }
    string_view character = string_slice(string, position, position + 1);
    return string_find(listed, &character, 0) >= 0;
}

/* The bounds of what remains. With no characters `listed`, it strips spaces. */
void jibe_rt_text_strip(int64_t *bounds, const string_view *string, const string_view *listed,
                        int64_t sides) {
    int64_t start = 0, stop = string->length;
    while ((sides & STRIP_LEFT) && start < stop && is_stripped(string, start, listed)) {
        start++;
    }
    while ((sides & STRIP_RIGHT) && start < stop && is_stripped(string, stop - 1, listed)) {
        stop--;
    }
    bounds[0] = start;
    bounds[1] = stop;
}

/* Moves past bytes that are surely no spaces, eight at a time. Where a word ends cannot be
 * predicted, so it is computed and not branched on. */
static int64_t skip_graphic_ascii(const string_view *string, int64_t position) {
    const uint64_t ones = 0x0101010101010101;
    for (uint64_t bytes; string->shift == 0 && position + 8 <= string->length; position += 8) {
        memcpy(&bytes, string->units + position, sizeof bytes);
        uint64_t others = (bytes | (bytes - '!' * ones)) & (0x80 * ones);
        if (others) {
            return position + __builtin_ctzll(others) / 8; /* little-endian */
        }
    }
    return position;
}

/* The bounds of the first word from `position` on. If there is none, they are equal. */
void jibe_rt_text_next_word(int64_t *bounds, const string_view *given, int64_t position) {
    const string_view string = *given;
    while (position < string.length && is_space(&string, position)) {
        position++;
    }
    bounds[0] = position;
    position = skip_graphic_ascii(&string, position);
    while (position < string.length && !is_space(&string, position)) {
        position++;
    }
    bounds[1] = position;
}

/* The string's length if there is no more. */
void jibe_rt_text_next_separator(int64_t *found, const string_view *string,
                                 const string_view *separator, int64_t position) {
    position = string_find(string, separator, position);
    *found = position < 0 ? string->length : position;
}

/* Likewise the last word before `position`. */
void jibe_rt_text_last_word(int64_t *bounds, const string_view *string, int64_t position) {
    while (position > 0 && is_space(string, position - 1)) {
        position--;
    }
    bounds[1] = position;
    while (position > 0 && !is_space(string, position - 1)) {
        position--;
    }
    bounds[0] = position;
}

static bool breaks_line(uint32_t character, bool is_bytes) {
    switch (character) {
    case '\n':
    case '\r': return true;
    case '\v':
    case '\f':
    case 0x1c:
    case 0x1d:
    case 0x1e:
    case 0x85:
    case 0x2028:
    case 0x2029: return !is_bytes;
    default: return false;
    }
}

/* The bounds of the break that ends the line at `position`. */
void jibe_rt_text_next_line(int64_t *bounds, const string_view *string, int64_t position) {
    while (position < string->length &&
           !breaks_line(string_at(string, position), string->is_bytes)) {
        position++;
    }
    bounds[0] = position;
    bounds[1] =
        position + (position < string->length) +
        (string_peek(string, position) == '\r' && string_peek(string, position + 1) == '\n');
}

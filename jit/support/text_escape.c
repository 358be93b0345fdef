/* Writing users' strings so that they stay text, on a terminal or in a file. */
#include "jit/support/text.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_SURROGATE = 0xd800, LAST_SURROGATE = 0xdfff, STRAY_BYTE = 0xdc00 };

/* Libraries that are built ahead of time hold this file, so it cannot use utf8proc. */
uint32_t text_take_character(const char **cursor) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2, taken = 1;
    uint32_t character = bytes[0] & (0xffU >> length);
    for (; taken < length && (bytes[taken] & 0xc0) == 0x80; taken++) {
        character = character << 6 | (bytes[taken] & 0x3fU);
    }
    if (bytes[0] < 0xc0 || taken < length || character < least[length] || character > 0x10ffff ||
        (character >= FIRST_SURROGATE && character <= LAST_SURROGATE)) {
        return STRAY_BYTE + bytes[0];
    }
    *cursor += length - 1;
    return character;
}

bool text_take_printable(const char **cursor) {
    uint32_t character = text_take_character(cursor);
    bool is_control = character < ' ' || (character >= 0x7f && character < 0xa0);
    bool breaks_or_reorders = (character >= 0x2028 && character <= 0x202e) ||
                              (character >= 0x2066 && character <= 0x2069);
    return !is_control && !breaks_or_reorders && (character & ~0xffU) != STRAY_BYTE;
}

static const char named[] = "\n\r\t\\'\"", letters[] = "nrt\\'\"";

static void append_escape(text *out, uint32_t character) {
    const char *found = character && character < 0x80 ? strchr(named, (int)character) : NULL;
    if (found) {
        text_printf(out, "\\%c", letters[found - named]);
    } else {
        text_printf(out, character <= 0xff ? "\\x%02x" : "\\u%04x", character);
    }
}

/* Escapes what is not printable, except for the ASCII characters in `reversed`, which get the
 * other treatment. */
static void append_escaped(text *out, const char *string, const char *reversed) {
    const char *unwritten = string;
    while (*string) {
        const char *start = string;
        if (text_take_printable(&string) == (strchr(reversed, *start) != NULL)) {
            text_append(out, unwritten, (size_t)(start - unwritten));
            append_escape(out, text_take_character(&start));
            unwritten = string;
        }
    }
    text_puts(out, unwritten);
}

void text_name(text *out, const char *name) {
    append_escaped(out, name, "");
}

void text_lines(text *out, const char *lines) {
    append_escaped(out, lines, "\n\t");
}

void text_quoted(text *out, const char *string) {
    const char *quote_and_backslash = strchr(string, '\'') && !strchr(string, '"') ? "\"\\" : "'\\";
    text_append(out, quote_and_backslash, 1);
    append_escaped(out, string, quote_and_backslash);
    text_append(out, quote_and_backslash, 1);
}

size_t text_quoted_length(const char *literal) {
    const char *next = literal + 1;
    while (*next && *next != *literal) {
        next += *next == '\\' && next[1] ? 2 : 1;
    }
    return *next ? (size_t)(next + 1 - literal) : 0;
}

/* Moves past what follows a backslash. Gives 0 for an escape that is not known. */
static uint32_t take_escape(const char **cursor) {
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    char letter = *(*cursor)++;
    const char *found = strchr(letters, letter);
    uint32_t character = found ? (uint32_t)named[found - letters] : 0;
    for (int left = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0; left; left--) {
        found = memchr(digits, *(*cursor)++, sizeof digits - 1);
        if (!found) {
            return 0;
        }
        character = character << 4 | (uint32_t)(found - digits) % 16;
    }
    return character;
}

char *text_put_character(char *place, uint32_t character) {
    if (character < 0x80) {
        *place = (char)character;
        return place + 1;
    }
    int length = character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (int i = length - 1; i > 0; i--, character >>= 6) {
        place[i] = (char)(0x80 | (character & 0x3f));
    }
    place[0] = (char)(0xff00U >> length | character);
    return place + length;
}

bool text_can_hold(uint32_t character) {
    return character && character <= 0x10ffff &&
           (character < FIRST_SURROGATE || character > LAST_SURROGATE);
}

void text_quoted_character(text *out, uint32_t character, char quote) {
    char encoded[5] = {0};
    if (text_can_hold(character)) {
        text_put_character(encoded, character);
        append_escaped(out, encoded, (char[]){quote, '\\', '\0'});
    } else {
        append_escape(out, character);
    }
}

/* The reverse of text_take_character. Gives the end, or NULL if there is no such character. */
static char *put_character(char *place, uint32_t character) {
    if (character >= STRAY_BYTE + 0x80 && character <= STRAY_BYTE + 0xff) {
        *place = (char)character;
        return place + 1;
    }
    return text_can_hold(character) ? text_put_character(place, character) : NULL;
}

bool text_unquote(const char *literal, char *string) {
    for (const char *next = literal + 1; *next != *literal;) {
        if (*next++ != '\\') {
            *string++ = next[-1];
            continue;
        }
        string = put_character(string, take_escape(&next));
        if (!string) {
            return false;
        }
    }
    *string = '\0';
    return true;
}

/* Between `str` and `bytes`. src/ops/builtins/text/encoding.py has these numbers too. */
#include "jit/runtime/text/format.h"

#include <inttypes.h>

enum { CODEC_UTF8, CODEC_ASCII, CODEC_LATIN1 };
enum { ERRORS_STRICT, ERRORS_IGNORE, ERRORS_REPLACE };
enum { REPLACEMENT_CHARACTER = 0xfffd };

static const char *const codec_names[] = {"utf-8", "ascii", "latin-1"};

/* Returns how many bytes it wrote. */
static int encode_utf8(uint32_t character, char bytes[4]) {
    int count = 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (int i = count - 1; i > 0; i--, character >>= 6) {
        bytes[i] = (char)(0x80 | (character & 0x3f));
    }
    bytes[0] = (char)(count == 1 ? character : 0xff00U >> count | character);
    return count;
}

void string_append_utf8(text *out, const string_view *string) {
    char bytes[256];
    size_t used = 0;
    for (int64_t i = 0; i < string->length; i++) {
        used += (size_t)encode_utf8(string_at(string, i), bytes + used);
        if (used + 4 > sizeof bytes) {
            text_append(out, bytes, used);
            used = 0;
        }
    }
    text_append(out, bytes, used);
}

/* Where the ASCII from `position` on ends. */
static int64_t skip_ascii(const string_view *string, int64_t position) {
    typedef uint64_t unaligned __attribute__((aligned(1), may_alias));
    while (string->shift == 0 && position + 8 <= string->length &&
           !(*(const unaligned *)(string->units + position) & 0x8080808080808080)) {
        position += 8;
    }
    while (position < string->length && string_at(string, position) < 0x80) {
        position++;
    }
    return position;
}

static void fail_at(string_builder *out, int64_t start, int64_t stop, const char *reason) {
    builder_printf(out, " in position %" PRId64, start);
    if (stop - start > 1) {
        builder_printf(out, "-%" PRId64, stop - 1);
    }
    builder_printf(out, ": %s", reason);
    builder_fail(out, PROBLEM_VALUE);
}

static bool can_encode(uint32_t character, int64_t codec) {
    return codec == CODEC_UTF8 ? character < 0xd800 || character > 0xdfff
                               : character < (codec == CODEC_ASCII ? 0x80 : 0x100);
}

static void fail_to_encode(string_builder *out, const string_view *string, int64_t start,
                           int64_t codec) {
    static const char *const reasons[] = {"surrogates not allowed", "ordinal not in range(128)",
                                          "ordinal not in range(256)"};
    int64_t stop = start;
    while (stop < string->length && !can_encode(string_at(string, stop), codec)) {
        stop++;
    }
    builder_truncate(out, 0);
    builder_printf(out, "'%s' codec can't encode character%s", codec_names[codec],
                   stop - start > 1 ? "s" : " '");
    if (stop - start == 1) {
        put_escape(out, string_at(string, start));
        builder_put(out, '\'');
    }
    fail_at(out, start, stop, reasons[codec]);
}

void jibe_rt_text_put_encoded(string_builder *out, const string_view *string, int64_t codec,
                              int64_t errors) {
    for (int64_t i = 0; !out->problem; i++) {
        int64_t start = i;
        i = skip_ascii(string, i);
        builder_put_slice(out, string, start, i);
        if (i == string->length) {
            return;
        }
        uint32_t character = string_at(string, i);
        char bytes[4] = {(char)character};
        if (can_encode(character, codec)) {
            builder_put_ascii(out, bytes, codec == CODEC_UTF8 ? encode_utf8(character, bytes) : 1);
        } else if (errors == ERRORS_REPLACE) {
            builder_put(out, '?');
        } else if (errors == ERRORS_STRICT) {
            fail_to_encode(out, string, i, codec);
        }
    }
}

/* Moves past one character that is not ASCII, or else past the longest start of one, and then says
 * what is wrong. */
static const char *decode_utf8(const string_view *bytes, int64_t *position, uint32_t *character) {
    uint8_t lead = bytes->units[(*position)++];
    if (lead < 0xc2 || lead > 0xf4) {
        return "invalid start byte";
    }
    int following = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    /* The second byte rules out long spellings, surrogates and what lies past Unicode's end. */
    uint8_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (*character = lead & (0x3fU >> following); following-- > 0; least = 0x80, most = 0xbf) {
        if (*position == bytes->length) {
            return "unexpected end of data";
        }
        uint8_t next = bytes->units[*position];
        if (next < least || next > most) {
            return "invalid continuation byte";
        }
        *character = *character << 6 | (next & 0x3fU);
        ++*position;
    }
    return NULL;
}

void jibe_rt_text_put_decoded(string_builder *out, const string_view *bytes, int64_t codec,
                              int64_t errors) {
    for (int64_t i = 0; !out->problem;) {
        int64_t start = codec == CODEC_LATIN1 ? bytes->length : skip_ascii(bytes, i);
        builder_put_slice(out, bytes, i, start);
        if (start == bytes->length) {
            return;
        }
        uint32_t character = 0;
        i = start + (codec == CODEC_ASCII);
        const char *fault =
            codec == CODEC_ASCII ? "ordinal not in range(128)" : decode_utf8(bytes, &i, &character);
        if (!fault || errors == ERRORS_REPLACE) {
            builder_put(out, fault ? REPLACEMENT_CHARACTER : character);
        } else if (errors == ERRORS_STRICT) {
            builder_truncate(out, 0);
            builder_printf(out, "'%s' codec can't decode byte", codec_names[codec]);
            builder_printf(out, i - start > 1 ? "s" : " 0x%02x", bytes->units[start]);
            fail_at(out, start, i, fault);
        }
    }
}

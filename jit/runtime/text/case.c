/* Changing the case of letters, and the tests such as `isalpha`. The numbers that choose among them
 * are also in src/ops/builtins/text/letters.py. */
#include "jit/runtime/text/text.h"
#include "jit/runtime/text/unicode.h"

/* The first four are those of letter_case. */
enum { TO_LOWER, TO_UPPER, TO_TITLE, TO_FOLDED, TO_CAPITALISED, TO_SWAPPED };

/* A positive test is a set of character_flags, and asks that each character has one of them. */
enum { TEST_LOWER = -1, TEST_UPPER = -2, TEST_TITLE = -3, TEST_NAME = -4, TEST_ASCII = -5 };

enum { CAPITAL_SIGMA = 0x3a3, FINAL_SIGMA = 0x3c2 };

static bool is_ascii(const string_view *string) {
    uint32_t bits = 0;
    for (int64_t i = 0; i < string->length; i++) {
        bits |= string_at(string, i);
    }
    return bits < 0x80;
}

static bool has_cased_neighbour(const string_view *string, int64_t position, int step) {
    for (position += step; position >= 0 && position < string->length; position += step) {
        unsigned flags = flags_at(string, position);
        if (!(flags & IS_CASE_IGNORABLE)) {
            return flags & IS_CASED;
        }
    }
    return false;
}

static uint8_t ascii_in_case(uint8_t byte, letter_case wanted) {
    uint8_t first = wanted == CASE_UPPER || wanted == CASE_TITLE ? 'a' : 'A';
    return (uint8_t)(byte ^ ((uint8_t)(byte - first) < 26 ? 'a' - 'A' : 0));
}

static void put_in_case(string_builder *out, const string_view *string, int64_t position,
                        letter_case wanted) {
    uint32_t character = string_at(string, position), mapped[MAX_CASED_LENGTH];
    if (character < 0x80 || string->is_bytes) {
        builder_put(out, ascii_in_case((uint8_t)character, wanted));
    } else if (character == CAPITAL_SIGMA && wanted == CASE_LOWER &&
               has_cased_neighbour(string, position, -1) &&
               !has_cased_neighbour(string, position, 1)) {
        builder_put(out, FINAL_SIGMA);
    } else {
        for (int i = 0, count = unicode_map_case(character, wanted, mapped); i < count; i++) {
            builder_put(out, mapped[i]);
        }
    }
}

/* Gives false, having added nothing, if the string needs Unicode's rules. */
static bool put_ascii_in_case(string_builder *out, const string_view *string, letter_case wanted) {
    typedef uint8_t byte_lanes __attribute__((vector_size(16), aligned(1), may_alias));
    const uint8_t *from = string->units;
    uint8_t *to = out->units + out->length, first = wanted == CASE_UPPER ? 'a' : 'A';
    byte_lanes seen = {0};
    int64_t i = 0, length = string->length;
    for (; i + (int64_t)sizeof seen <= length; i += sizeof seen) {
        byte_lanes bytes = *(const byte_lanes *)(from + i);
        seen |= bytes;
        *(byte_lanes *)(to + i) = bytes ^ ((byte_lanes)(bytes - first < 26) & ('a' - 'A'));
    }
    uint8_t bits = 0;
    for (size_t lane = 0; i > 0 && lane < sizeof seen; lane++) {
        bits |= seen[lane];
    }
    for (; i < length; i++) {
        bits |= from[i];
        to[i] = ascii_in_case(from[i], wanted);
    }
    bool is_done = bits < 0x80 || string->is_bytes;
    out->length += is_done ? length : 0;
    return is_done;
}

void jibe_rt_text_put_cased(string_builder *out, const string_view *string, int64_t change) {
    bool is_uniform = change == TO_LOWER || change == TO_UPPER || change == TO_FOLDED;
    if (!builder_reserve(out, string->length, 0) ||
        (is_uniform && (string->shift | out->shift) == 0 &&
         put_ascii_in_case(out, string, (letter_case)change))) {
        return;
    }
    for (int64_t i = 0; i < string->length; i++) {
        if (is_uniform) {
            put_in_case(out, string, i, (letter_case)change);
        } else if (change != TO_SWAPPED) {
            bool starts = i == 0 || (change == TO_TITLE && !(flags_at(string, i - 1) & IS_CASED));
            put_in_case(out, string, i, starts ? CASE_TITLE : CASE_LOWER);
        } else if (flags_at(string, i) & (IS_LOWER | IS_UPPER)) {
            put_in_case(out, string, i, flags_at(string, i) & IS_UPPER ? CASE_LOWER : CASE_UPPER);
        } else {
            builder_put(out, string_at(string, i));
        }
    }
}

static bool all_have(const string_view *string, int64_t start, unsigned wanted) {
    while (start < string->length && (flags_at(string, start) & wanted)) {
        start++;
    }
    return start == string->length;
}

static bool has_letters_in_case(const string_view *string, int64_t test) {
    unsigned seen = 0, previous = 0;
    for (int64_t i = 0; i < string->length; i++) {
        unsigned own = flags_at(string, i) & IS_CASED;
        unsigned allowed = test == TEST_UPPER               ? IS_UPPER
                           : test == TEST_LOWER || previous ? IS_LOWER
                                                            : IS_UPPER | IS_TITLE;
        if (own & ~allowed) {
            return false;
        }
        seen |= own;
        previous = own;
    }
    return seen;
}

void jibe_rt_text_test(int64_t *holds, const string_view *string, int64_t test) {
    if (test == TEST_ASCII) {
        *holds = is_ascii(string);
    } else if (string->length == 0) {
        *holds = test == IS_PRINTABLE;
    } else if (test == TEST_NAME) {
        *holds = (flags_at(string, 0) & STARTS_NAME) && all_have(string, 1, CONTINUES_NAME);
    } else {
        *holds = test < 0 ? has_letters_in_case(string, test) : all_have(string, 0, (unsigned)test);
    }
}

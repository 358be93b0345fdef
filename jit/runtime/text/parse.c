/* `int(text)` and `float(text)`. Each gives a verdict, and then the bits of the number. */
#include "jit/runtime/text/text.h"
#include "jit/runtime/text/unicode.h"
#include "jit/support/decimal.h"

#include <math.h>
#include <string.h>

enum { PARSED, MALFORMED, TOO_LARGE };
enum { NO_DIGIT = 36, END = -1, NOT_PLAIN = -2 };

typedef struct scanner {
    string_view string;
    int64_t position;
} scanner;

/* Python takes the spaces of any script, but of ASCII only C's. */
static bool is_blank(const string_view *string, int64_t position) {
    uint32_t character = string_at(string, position);
    return character < 0x80 ? character == ' ' || (character >= '\t' && character <= '\r')
                            : (flags_at(string, position) & IS_SPACE) != 0;
}

static scanner scan_trimmed(const string_view *string) {
    scanner made = {*string, 0};
    while (made.position < string->length && is_blank(string, made.position)) {
        made.position++;
    }
    while (made.position < made.string.length && is_blank(string, made.string.length - 1)) {
        made.string.length--;
    }
    return made;
}

/* A character in lower case, with the digits of any script as ASCII's. */
static inline int peek(const scanner *text, int ahead) {
    if (text->position + ahead >= text->string.length) {
        return END;
    }
    uint32_t character = string_at(&text->string, text->position + ahead);
    if (character >= 0x80) {
        int digit = text->string.is_bytes ? -1 : unicode_decimal(character);
        return digit < 0 ? '?' : '0' + digit;
    }
    return (int)(character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character);
}

static bool accept(scanner *text, int character) {
    bool is_there = peek(text, 0) == character;
    text->position += is_there;
    return is_there;
}

static bool accept_sign(scanner *text) {
    return !accept(text, '+') && accept(text, '-');
}

static inline int value_of(int character) {
    return character >= '0' && character <= '9'   ? character - '0'
           : character >= 'a' && character <= 'z' ? character - 'a' + 10
                                                  : NO_DIGIT;
}

/* The next digit, or -1. It may have an underscore before it if it is not the first. */
static inline int take_digit(scanner *text, int base, bool is_first) {
    int next = peek(text, 0), skipped = !is_first && next == '_';
    int digit = value_of(skipped ? peek(text, 1) : next);
    text->position += digit < base ? 1 + skipped : 0;
    return digit < base ? digit : -1;
}

/* Reads what most numbers are: a few ASCII digits, maybe with a minus and a point. Returns how many
 * digits follow the point, -1 if there is no point, or NOT_PLAIN. */
static inline int read_plain(const string_view *string, bool *is_negative, uint64_t *digits) {
    enum { MOST_DIGITS = 18 };
    const uint8_t *next = string->units, *end = next + string->length, *point = NULL;
    if (string->shift != 0 || next == end) {
        return NOT_PLAIN;
    }
    *is_negative = *next == '-';
    next += *is_negative;
    int64_t count = end - next;
    uint64_t value = 0;
    for (; next < end; next++) {
        if ((uint8_t)(*next - '0') < 10) {
            value = 10 * value + (uint64_t)(*next - '0');
        } else if (*next == '.' && !point) {
            point = next;
            count--;
        } else {
            return NOT_PLAIN;
        }
    }
    *digits = value;
    return count < 1 || count > MOST_DIGITS ? NOT_PLAIN : point ? (int)(end - point - 1) : -1;
}

void jibe_rt_text_parse_int(int64_t *result, const string_view *string, int64_t given_base) {
    bool has_minus;
    uint64_t plain;
    if (given_base == 10 && read_plain(string, &has_minus, &plain) == -1) {
        result[0] = PARSED;
        result[1] = has_minus ? -(int64_t)plain : (int64_t)plain;
        return;
    }
    scanner text = scan_trimmed(string);
    bool is_negative = accept_sign(&text), starts_with_zero = peek(&text, 0) == '0';
    int letter = starts_with_zero ? peek(&text, 1) : END;
    int marked = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    int base = given_base ? (int)given_base : marked ? marked : 10;
    bool has_prefix = base == marked, overflows = false;
    text.position += has_prefix ? 2 : 0;
    uint64_t magnitude = 0;
    int64_t count = 0;
    for (int digit; (digit = take_digit(&text, base, !count && !has_prefix)) >= 0; count++) {
        overflows |= __builtin_mul_overflow(magnitude, (uint64_t)base, &magnitude);
        overflows |= __builtin_add_overflow(magnitude, (uint64_t)digit, &magnitude);
    }
    bool looks_octal = !given_base && !has_prefix && starts_with_zero && (magnitude || overflows);
    result[0] = count == 0 || looks_octal || peek(&text, 0) != END           ? MALFORMED
                : overflows || magnitude > (uint64_t)INT64_MAX + is_negative ? TOO_LARGE
                                                                             : PARSED;
    result[1] = (int64_t)(is_negative ? 0 - magnitude : magnitude);
}

static bool is_rest(const scanner *text, const char *word) {
    int i = 0;
    while (word[i] && peek(text, i) == word[i]) {
        i++;
    }
    return !word[i] && peek(text, i) == END;
}

/* Returns how many digits it read. Those that do not fit can only break a tie, so one stands for
 * them all. */
static int64_t take_digits(scanner *text, decimal *number, int64_t *leading_zeros) {
    int64_t count = 0;
    for (int digit; (digit = take_digit(text, 10, count == 0)) >= 0; count++) {
        if (number->count == 0 && digit == 0) {
            ++*leading_zeros;
        } else if (number->count < DECIMAL_MAX_DIGITS) {
            number->digits[number->count++] = (char)('0' + digit);
        } else if (digit) {
            number->digits[DECIMAL_MAX_DIGITS - 1] = '1';
        }
    }
    return count;
}

static bool take_number(scanner *text, double *magnitude) {
    enum { BEYOND_ANY_FLOAT = 10000 };
    decimal number;
    number.count = 0;
    int64_t leading_zeros = 0, exponent = 0;
    int64_t whole = take_digits(text, &number, &leading_zeros);
    int64_t fraction = accept(text, '.') ? take_digits(text, &number, &leading_zeros) : 0;
    if (accept(text, 'e')) {
        bool is_negative = accept_sign(text), is_first = true;
        for (int digit; (digit = take_digit(text, 10, is_first)) >= 0; is_first = false) {
            exponent = exponent < JIBE_MAX_EXTENT ? 10 * exponent + digit : exponent;
        }
        if (is_first) {
            return false;
        }
        exponent = is_negative ? -exponent : exponent;
    }
    int64_t point = whole - leading_zeros + exponent;
    number.point = point > BEYOND_ANY_FLOAT    ? BEYOND_ANY_FLOAT
                   : point < -BEYOND_ANY_FLOAT ? -BEYOND_ANY_FLOAT
                                               : (int)point;
    *magnitude = decimal_to_double(&number);
    return whole + fraction > 0 && peek(text, 0) == END;
}

static bool read_any_float(const string_view *string, bool *is_negative, double *magnitude) {
    scanner text = scan_trimmed(string);
    *is_negative = accept_sign(&text);
    if (peek(&text, 0) < 'a') {
        return take_number(&text, magnitude);
    }
    *magnitude = is_rest(&text, "nan") ? NAN : INFINITY;
    return isnan(*magnitude) || is_rest(&text, "inf") || is_rest(&text, "infinity");
}

void jibe_rt_text_parse_float(int64_t *result, const string_view *string) {
    bool is_negative = false;
    uint64_t digits;
    int places = read_plain(string, &is_negative, &digits);
    double number = places == NOT_PLAIN ? 0 : decimal_quotient(digits, places < 0 ? 0 : places);
    bool is_read = places != NOT_PLAIN || read_any_float(string, &is_negative, &number);
    number = is_negative ? -number : number;
    result[0] = is_read ? PARSED : MALFORMED;
    memcpy(&result[1], &number, sizeof number);
}

/* Numbers of ordinary size are converted in 128-bit integers. The C library does the others: it is
 * several times slower, and is never shown a decimal point, which depends on the locale. */
#include "jit/support/decimal.h"

#include "jit/support/float_mode.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

enum { MOST_EXACT_POWER = 22, MOST_FRACTION_BITS = 120, MOST_PLACES = 1074 };

static const double powers_of_ten[MOST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static void trim(decimal *number) {
    while (number->count > 0 && number->digits[number->count - 1] == '0') {
        number->count--;
    }
    number->point = number->count ? number->point : 1;
}

/* `digits` divided by 10 to the power `places`. */
static void set_scaled(decimal *result, uint64_t digits, int places) {
    char spelling[20], *end = spelling + sizeof spelling, *next = end;
    for (; digits; digits /= 10) {
        *--next = (char)('0' + digits % 10);
    }
    result->count = (int)(end - next);
    result->point = result->count - places;
    memcpy(result->digits, next, (size_t)result->count);
    trim(result);
}

/* Reads what printf writes for "%.*e" or "%.*f". */
static void set_printed(decimal *result, double magnitude, bool has_exponent, int precision) {
    char spelling[DBL_MAX_10_EXP + MOST_PLACES + 32];
    femode_t outer = float_mode_use_default(); /* printf and strtod round as the thread does */
    (void)snprintf(spelling, sizeof spelling, has_exponent ? "%.*e" : "%.*f", precision, magnitude);
    (void)fesetmode(&outer);
    char *exponent = has_exponent ? strrchr(spelling, 'e') : NULL;
    result->count = 0;
    result->point =
        (int)strspn(spelling, "0123456789") + (exponent ? (int)strtol(exponent + 1, NULL, 10) : 0);
    for (const char *next = spelling; *next && next != exponent; next++) {
        if (*next == '0' && result->count == 0) {
            result->point--;
        } else if (*next >= '0' && *next <= '9' && result->count < DECIMAL_MAX_DIGITS) {
            result->digits[result->count++] = *next;
        }
    }
    trim(result);
}

/* Gives the integer of `precision` bits that is the number times 2 to the power `*fraction_bits`.
 */
static uint64_t split_float(double magnitude, int precision, int *fraction_bits) {
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    const uint64_t leading = UINT64_C(1) << (DBL_MANT_DIG - 1);
    *fraction_bits = precision + DBL_MAX_EXP - 2 - (int)(bits / leading);
    return (bits % leading + leading) >> (DBL_MANT_DIG - precision);
}

/* The number times 10 to the power `places`, rounded half to even; false if that is out of reach.
 */
static bool scale(double magnitude, int places, uint64_t *floor, uint64_t *rounded) {
    int bits;
    wide scaled = split_float(magnitude, DBL_MANT_DIG, &bits);
    if (places < 0 || places > MOST_EXACT_POWER || bits < 1 || bits > MOST_FRACTION_BITS) {
        return false;
    }
    for (int i = 0; i < places; i++) {
        scaled *= 10;
    }
    wide whole = scaled >> bits, rest = scaled - (whole << bits), half = (wide)1 << (bits - 1);
    *floor = (uint64_t)whole;
    *rounded = *floor + (rest + (whole & 1) > half);
    return whole < UINT64_MAX;
}

void decimal_to_places(double magnitude, int places, decimal *result) {
    uint64_t floor, rounded = 0;
    if (magnitude == 0 || scale(magnitude, places, &floor, &rounded)) {
        set_scaled(result, rounded, places);
    } else {
        set_printed(result, magnitude, false, places < MOST_PLACES ? places : MOST_PLACES);
    }
}

void decimal_to_digits(double magnitude, int count, decimal *result) {
    uint64_t floor, rounded;
    if (magnitude > 0 && count <= DBL_DECIMAL_DIG) {
        int places = count - 1 - ((int)(log10(magnitude) + 400) - 400);
        if (scale(magnitude, places, &floor, &rounded) && floor < (uint64_t)powers_of_ten[count] &&
            floor >= (uint64_t)powers_of_ten[count - 1]) {
            set_scaled(result, rounded, places);
            return;
        }
    }
    set_printed(result, magnitude, true,
                (count < DECIMAL_MAX_DIGITS ? count : DECIMAL_MAX_DIGITS) - 1);
}

static double read_back(const decimal *number, bool is_float32) {
    char spelling[DECIMAL_MAX_DIGITS + 16],
        *next = mempcpy(spelling, number->digits, (size_t)number->count);
    int exponent = number->point - number->count;
    *next++ = 'e';
    *next++ = exponent < 0 ? '-' : '+';
    for (int unit = 10000; unit > 0; unit /= 10) {
        *next++ = (char)('0' + abs(exponent) / unit % 10);
    }
    *next = '\0';
    femode_t outer = float_mode_use_default();
    double read = is_float32 ? strtof(spelling, NULL) : strtod(spelling, NULL);
    (void)fesetmode(&outer);
    return read;
}

static uint64_t leading_digits(const decimal *number, int count) {
    uint64_t digits = 0;
    for (int i = 0; i < count; i++) {
        digits = 10 * digits + (uint64_t)(i < number->count ? number->digits[i] - '0' : 0);
    }
    return digits;
}

double decimal_quotient(uint64_t digits, int places) {
    if (digits >> DBL_MANT_DIG == 0) { /* both operands are exact, so it is rounded only once */
        return (double)digits / powers_of_ten[places];
    }
    /* The quotient gets 62 or 63 bits, and the lowest records whether anything was left over. */
    uint64_t divisor = (uint64_t)powers_of_ten[places];
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    wide scaled = shift < 0 ? digits : (wide)digits << shift;
    uint64_t quotient = (uint64_t)(scaled / divisor);
    return ldexp((double)(quotient | ((wide)quotient * divisor != scaled)), shift < 0 ? 0 : -shift);
}

double decimal_to_double(const decimal *number) {
    int exponent = number->point - number->count;
    if (number->count <= DECIMAL_WORD_DIGITS && exponent <= 0 && exponent >= -DECIMAL_WORD_DIGITS) {
        return decimal_quotient(leading_digits(number, number->count), -exponent);
    }
    if (number->count > DBL_DIG || abs(exponent) > MOST_EXACT_POWER) {
        return number->count ? read_back(number, false) : 0;
    }
    double digits = (double)leading_digits(number, number->count);
    return exponent < 0 ? digits / powers_of_ten[-exponent] : digits * powers_of_ten[exponent];
}

/* Steele and White's method: digits come off the fraction until what is left of it is less than
 * half the gap to a neighbouring float. */
static bool shorten_fraction(double magnitude, int precision, decimal *result) {
    int bits;
    uint64_t whole = split_float(magnitude, precision, &bits);
    if (bits < 0 || bits > MOST_FRACTION_BITS) {
        return false;
    }
    wide rest = (wide)whole << 2, one = (wide)4 << bits, above = 2;
    wide below = whole & (whole - 1) ? 2 : 1;
    int is_even = whole % 2 == 0, places = 0; /* a tie reads back as the even one */
    uint64_t digits = (uint64_t)(rest >> (bits + 2));
    bool may_round_down = (rest &= one - 1) == 0, may_round_up = false;
    for (; !may_round_down && !may_round_up; places++) {
        rest *= 10;
        above *= 10;
        below *= 10;
        digits = 10 * digits + (uint64_t)(rest >> (bits + 2));
        rest &= one - 1;
        may_round_down = rest < below + is_even;
        may_round_up = rest + above + is_even > one;
    }
    digits += may_round_up && (!may_round_down || 2 * rest + digits % 2 > one);
    set_scaled(result, digits, places);
    return true;
}

void decimal_shortest(double magnitude, bool is_float32, decimal *result) {
    if (magnitude == 0) {
        set_scaled(result, 0, 0);
        return;
    }
    if (shorten_fraction(magnitude, is_float32 ? FLT_MANT_DIG : DBL_MANT_DIG, result)) {
        return;
    }
    /* A normal number keeps FLT_DIG or DBL_DIG digits, so anything shorter shows up as zeros. */
    bool is_normal = magnitude >= (is_float32 ? FLT_MIN : DBL_MIN);
    bool is_power_of_two = frexp(magnitude, &(int){0}) == 0.5;
    for (int count = !is_normal ? 1 : is_float32 ? FLT_DIG : DBL_DIG;; count++) {
        set_printed(result, magnitude, true, count - 1);
        if (count == DBL_DECIMAL_DIG || read_back(result, is_float32) == magnitude) {
            return;
        }
        /* The gap above a power of two is twice the gap below, so a farther decimal may do. */
        if (is_power_of_two) {
            set_scaled(result, leading_digits(result, count) + 1, count - result->point);
            if (read_back(result, is_float32) == magnitude) {
                return;
            }
        }
    }
}

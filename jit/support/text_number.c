/* Floats and complex numbers, as Python's repr writes them. */
#include "jit/support/text.h"

#include "jit/support/float_mode.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* digits * 10^exponent. Spelled with no decimal point, it reads the same in every locale. */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static decimal round_to_digits(double magnitude, int precision) {
    char spelling[48];
    (void)snprintf(spelling, sizeof spelling, "%.*e", precision - 1, magnitude);
    const char *exponent = strrchr(spelling, 'e');
    decimal rounded = {0, (int)strtol(exponent + 1, NULL, 10) - (precision - 1)};
    for (const char *cursor = spelling; cursor < exponent; cursor++) {
        if (*cursor >= '0' && *cursor <= '9') {
            rounded.digits = 10 * rounded.digits + (uint64_t)(*cursor - '0');
        }
    }
    return rounded;
}

static bool reads_back(decimal candidate, double magnitude, bool is_float32) {
    char spelling[48];
    (void)snprintf(spelling, sizeof spelling, "%" PRIu64 "e%d", candidate.digits,
                   candidate.exponent);
    return is_float32 ? strtof(spelling, NULL) == (float)magnitude
                      : strtod(spelling, NULL) == magnitude;
}

/* May end in zeros. */
static decimal shortest_decimal(double magnitude, bool is_float32) {
    /* A normal number keeps FLT_DIG or DBL_DIG digits, so anything shorter shows up as zeros. */
    bool normal = magnitude >= (is_float32 ? FLT_MIN : DBL_MIN);
    int precision = !normal ? 1 : is_float32 ? FLT_DIG : DBL_DIG;
    int binary_exponent;
    bool power_of_two = frexp(magnitude, &binary_exponent) == 0.5;
    for (; precision < DBL_DECIMAL_DIG; precision++) {
        decimal nearest = round_to_digits(magnitude, precision);
        if (reads_back(nearest, magnitude, is_float32)) {
            return nearest;
        }
        /* The gap above a power of two is twice the gap below, so a farther decimal may do. */
        decimal above = {nearest.digits + 1, nearest.exponent};
        if (power_of_two && reads_back(above, magnitude, is_float32)) {
            return above;
        }
    }
    return round_to_digits(magnitude, DBL_DECIMAL_DIG);
}

static void append_number(text *out, double number, bool is_float32, const char *whole_suffix) {
    static const char zeros[] = "0000000000000000";
    if (isnan(number)) {
        text_puts(out, "nan");
        return;
    }
    text_puts(out, signbit(number) ? "-" : "");
    if (isinf(number)) {
        text_puts(out, "inf");
        return;
    }
    femode_t outer = float_mode_use_default(); /* printf and strtod round as the thread does */
    decimal shortest = shortest_decimal(fabs(number), is_float32);
    (void)fesetmode(&outer);
    for (; shortest.digits && shortest.digits % 10 == 0; shortest.exponent++) {
        shortest.digits /= 10;
    }
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, shortest.digits);
    int point = count + shortest.exponent;
    if (point > 16 || point < -3) {
        text_printf(out, "%c%s%se%+03d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    } else if (point <= 0) {
        text_printf(out, "0.%.*s%s", -point, zeros, digits);
    } else if (point >= count) {
        text_printf(out, "%s%.*s%s", digits, point - count, zeros, whole_suffix);
    } else {
        text_printf(out, "%.*s.%s", point, digits, digits + point);
    }
}

void text_float(text *out, double number, bool is_float32) {
    append_number(out, number, is_float32, ".0");
}

void text_complex(text *out, double real, double imaginary, bool is_float32) {
    bool has_real = real != 0 || signbit(real);
    if (has_real) {
        text_puts(out, "(");
        append_number(out, real, is_float32, "");
        text_puts(out, isnan(imaginary) || !signbit(imaginary) ? "+" : "");
    }
    append_number(out, imaginary, is_float32, "");
    text_puts(out, has_real ? "j)" : "j");
}

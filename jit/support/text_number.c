/* Floats and complex numbers, as Python's repr writes them. */
#include "jit/support/text.h"

#include "jit/support/decimal.h"

#include <math.h>
#include <stdio.h>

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
    decimal shortest;
    decimal_shortest(fabs(number), is_float32, &shortest);
    char digits[24] = "0";
    int count = shortest.count
                    ? snprintf(digits, sizeof digits, "%.*s", shortest.count, shortest.digits)
                    : 1;
    int point = shortest.point;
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

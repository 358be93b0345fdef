/* Writing numbers as a format specification says. */
#include "jit/runtime/text/format.h"
#include "jit/support/decimal.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

static void put_sign(string_builder *out, bool is_negative, const format_spec *spec) {
    if (is_negative || spec->sign == '+' || spec->sign == ' ') {
        builder_put(out, is_negative ? '-' : (uint32_t)spec->sign);
    }
}

/* The number starts at `start`, and the digits of its whole part lie from `first` to `stop`. Zeros
 * that pad it are grouped too. */
static void group_and_pad(string_builder *out, const format_spec *spec, int64_t start,
                          int64_t first, int64_t stop, int size) {
    if (spec->grouping && stop > first && !out->problem) {
        int64_t digits = stop - first, places = spec->width - (out->length - start - digits);
        bool has_zeros = spec->fill == '0' && spec->align == '=';
        int64_t padded = has_zeros && places > 0 ? places - (places - 1) / (size + 1) : 0;
        padded = padded > digits ? padded : digits;
        int64_t marks = (padded - 1) / size;
        builder_insert(out, first, '0', padded - digits + marks);
        for (int64_t to = first, left = padded; !out->problem && marks > 0; to++) {
            unit_write(out->units, out->shift, to, unit_read(out->units, out->shift, to + marks));
            if (--left % size == 0) {
                unit_write(out->units, out->shift, ++to, (uint32_t)spec->grouping);
                marks--;
            }
        }
    }
    spec_pad(out, spec, start, first);
}

void put_integer(string_builder *out, uint64_t magnitude, bool is_negative,
                 const format_spec *spec) {
    const char *alphabet = spec->type == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    int bits = spec->type == 'b' ? 1 : spec->type == 'o' ? 3 : (spec->type | ' ') == 'x' ? 4 : 0;
    char digits[64], *end = digits + sizeof digits, *next = end;
    for (; !bits && magnitude >= 10; magnitude /= 10) {
        *--next = (char)('0' + magnitude % 10);
    }
    for (; bits && magnitude >> bits; magnitude >>= bits) {
        *--next = alphabet[magnitude & ((1U << bits) - 1)];
    }
    *--next = alphabet[magnitude];
    int64_t start = out->length;
    put_sign(out, is_negative, spec);
    if (bits && spec->is_alternate) {
        builder_put_ascii(out, (char[]){'0', (char)spec->type}, 2);
    }
    int64_t first = out->length;
    builder_put_ascii(out, next, end - next);
    if (spec->precision > 0 || spec->width > 0 || spec->grouping) {
        builder_insert(out, first, '0', spec->precision - (end - next));
        group_and_pad(out, spec, start, first, out->length, bits ? 4 : 3);
    }
}

/* The digits at these places, where the first that is not zero is at place 0. */
static void put_places(string_builder *out, const decimal *number, int64_t from, int64_t to) {
    builder_insert(out, out->length, '0', (to < 0 ? to : 0) - from);
    from = from > 0 ? from : 0;
    int64_t known = to < number->count ? to : number->count;
    if (known > from) {
        builder_put_ascii(out, number->digits + from, known - from);
        from = known;
    }
    builder_insert(out, out->length, '0', to - from);
}

void put_whole_float(string_builder *out, double number, const format_spec *spec) {
    decimal whole;
    decimal_to_places(fabs(trunc(number)), 0, &whole);
    int64_t start = out->length;
    put_sign(out, number <= -1, spec);
    int64_t first = out->length;
    put_places(out, &whole, spec->precision > whole.point ? whole.point - spec->precision : 0,
               whole.point);
    spec_pad(out, spec, start, first);
}

/* How a finite number is to be written. */
typedef struct notation {
    decimal digits;
    bool has_exponent;
    int64_t places; /* after the point */
} notation;

/* With `marks_float` and no type, a whole number ends in ".0". */
static void choose_notation(double magnitude, bool is_float32, bool marks_float,
                            const format_spec *spec, notation *chosen) {
    decimal *digits = &chosen->digits;
    int precision = spec->precision < 0 ? 6 : (int)spec->precision, shown = 0;
    uint32_t type = spec->type ? spec->type | ' ' : 0;
    marks_float &= !type;
    if (type == 'e' || type == 'f' || type == '%') {
        chosen->has_exponent = type == 'e';
        chosen->places = precision;
        if (type == 'e') {
            decimal_to_digits(magnitude, precision + (precision < INT_MAX), digits);
        } else {
            decimal_to_places(magnitude, precision, digits);
        }
        return;
    }
    if (!type && spec->precision < 0) {
        decimal_shortest(magnitude, is_float32, digits);
        chosen->has_exponent = is_float32 ? magnitude >= 1e6 || (magnitude > 0 && magnitude < 1e-4)
                                          : digits->point < -3 || digits->point > 16;
    } else {
        precision += precision == 0;
        decimal_to_digits(magnitude, precision, digits);
        chosen->has_exponent = digits->point < -3 || digits->point > precision - marks_float;
        shown = spec->is_alternate ? precision : 0;
    }
    shown = shown > digits->count ? shown : digits->count;
    int least = marks_float && !chosen->has_exponent;
    chosen->places = (int64_t)shown - (chosen->has_exponent ? 1 : digits->point);
    chosen->places = chosen->places > least ? chosen->places : least;
}

static void put_real(string_builder *out, double number, bool is_float32, bool marks_float,
                     const format_spec *spec) {
    if (spec->precision > INT_MAX) {
        builder_failf(out, PROBLEM_VALUE, "precision too big");
        return;
    }
    bool is_upper = spec->type >= 'A' && spec->type <= 'Z';
    int64_t start = out->length, first, stop;
    number *= spec->type == '%' ? 100 : 1;
    if (isfinite(number)) {
        notation chosen;
        choose_notation(fabs(number), is_float32, marks_float, spec, &chosen);
        const decimal *digits = &chosen.digits;
        int point = chosen.has_exponent ? 1 : digits->point;
        put_sign(out, signbit(number) && (digits->count || !spec->drops_zero_sign), spec);
        first = out->length;
        put_places(out, digits, point > 0 ? 0 : point - 1, point);
        stop = out->length;
        if (chosen.places || spec->is_alternate) {
            builder_put(out, '.');
        }
        put_places(out, digits, point, point + chosen.places);
        if (chosen.has_exponent) {
            builder_put(out, is_upper ? 'E' : 'e');
            put_integer(out, (uint64_t)abs(digits->point - 1), digits->point < 1,
                        &(format_spec){.sign = '+', .precision = 2});
        }
    } else {
        put_sign(out, number < 0, spec);
        first = stop = out->length;
        builder_puts(out, isnan(number) ? (is_upper ? "NAN" : "nan") : (is_upper ? "INF" : "inf"));
    }
    if (spec->type == '%') {
        builder_put(out, '%');
    }
    group_and_pad(out, spec, start, first, stop, 3);
}

void put_float(string_builder *out, double number, bool is_float32, const format_spec *spec) {
    put_real(out, number, is_float32, true, spec);
}

void put_complex(string_builder *out, double real, double imaginary, bool is_float32,
                 bool has_brackets, const format_spec *spec) {
    format_spec part = *spec;
    part.width = 0;
    bool has_real = spec->type || real != 0 || signbit(real);
    has_brackets &= has_real && !spec->type;
    int64_t start = out->length;
    builder_puts(out, has_brackets ? "(" : "");
    if (has_real) {
        put_real(out, real, is_float32, false, &part);
        part.sign = '+';
    }
    put_real(out, imaginary, is_float32, false, &part);
    builder_puts(out, has_brackets ? "j)" : "j");
    spec_pad(out, spec, start, start);
}

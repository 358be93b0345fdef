/* `str` and `repr` of an array, as NumPy 2 writes them with its default options. */
#include "jit/runtime/text/format.h"
#include "jit/runtime/values/kind.h"
#include "jit/support/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 75, MOST_ELEMENTS = 1000, EDGE_ITEMS = 3, MOST_PLACES = 8 };

/* What lines up the floats of an array, or one part of its complex numbers. */
typedef struct float_column {
    double least, most; /* of the finite magnitudes that are not zero */
    bool has_exponent, has_sign;
    int whole, places, exponent_digits; /* the widths; `whole` counts the sign */
    int special;                        /* the widest of `nan`, `inf` and `-inf` */
} float_column;

typedef struct array_writer {
    string_builder *out;
    const jibe_array *array;
    bool is_repr, is_abridged, is_float32;
    int64_t line_start;
    int64_t integer_width;
    float_column parts[2];
} array_writer;

static text_operand read_element(const jibe_array *array, const char *address) {
    text_operand element = {.kind = array->dtype};
    int bytes = dtype_bytes(array->dtype), unused_bits = 64 - 8 * bytes;
    if (array->dtype == JIBE_F32 || array->dtype == JIBE_C64) {
        float parts[2] = {0};
        memcpy(parts, address, (size_t)bytes);
        element.real = parts[0];
        element.imaginary = parts[1];
    } else if (array->dtype >= JIBE_F32) {
        double parts[2] = {0};
        memcpy(parts, address, (size_t)bytes);
        element.real = parts[0];
        element.imaginary = parts[1];
    } else {
        uint64_t bits = 0;
        memcpy(&bits, address, (size_t)bytes); /* little-endian */
        element.integer = operand_letter(&element) == 'i'
                              ? (int64_t)(bits << unused_bits) >> unused_bits
                              : (int64_t)bits;
    }
    return element;
}

/* Whether the items from `index` on are left out, up to the last few. */
static bool starts_gap(const array_writer *self, int axis, int64_t index) {
    return self->is_abridged && index == EDGE_ITEMS && self->array->shape[axis] > 2 * EDGE_ITEMS;
}

static void visit_shown(array_writer *self, int axis, const char *address,
                        void (*visit)(array_writer *self, const text_operand *element)) {
    const jibe_array *array = self->array;
    if (axis == array->rank) {
        text_operand element = read_element(array, address);
        visit(self, &element);
        return;
    }
    for (int64_t i = 0; i < array->shape[axis] && !self->out->problem; i++) {
        i = starts_gap(self, axis, i) ? array->shape[axis] - EDGE_ITEMS : i;
        visit_shown(self, axis + 1, address + i * array->strides[axis], visit);
    }
}

/* ---- One width for all the elements ---- */

static int larger(int one, int other) {
    return one > other ? one : other;
}

static double part_of(const text_operand *element, int part) {
    return part ? element->imaginary : element->real;
}

static void note_range(array_writer *self, const text_operand *element) {
    for (int part = 0; part < 2; part++) {
        double magnitude = fabs(part_of(element, part));
        if (isfinite(magnitude) && magnitude > 0) {
            self->parts[part].least = fmin(self->parts[part].least, magnitude);
            self->parts[part].most = fmax(self->parts[part].most, magnitude);
        }
    }
}

/* The shortest digits that tell the number apart, but no more than MOST_PLACES after the point.
 * Returns how many of them come before the point. */
static int choose_digits(const array_writer *self, const float_column *column, double number,
                         decimal *digits) {
    decimal_shortest(fabs(number), self->is_float32, digits);
    if (column->has_exponent && digits->count - 1 > MOST_PLACES) {
        decimal_to_digits(fabs(number), MOST_PLACES + 1, digits);
    } else if (!column->has_exponent && digits->count - digits->point > MOST_PLACES) {
        decimal_to_places(fabs(number), MOST_PLACES, digits);
    }
    return column->has_exponent ? 1 : digits->point;
}

static void note_float_widths(array_writer *self, const text_operand *element) {
    for (int part = 0; part < 2; part++) {
        float_column *column = &self->parts[part];
        double number = part_of(element, part);
        if (!isfinite(number)) {
            column->special = larger(column->special, 3 + (column->has_sign || number < 0));
            continue;
        }
        decimal digits;
        int point = choose_digits(self, column, number, &digits);
        column->whole =
            larger(column->whole, larger(point, 1) + (column->has_sign || signbit(number)));
        column->places = larger(column->places, digits.count - point);
        column->exponent_digits =
            larger(column->exponent_digits, abs(digits.point - 1) < 100 ? 2 : 3);
    }
}

static void note_integer_width(array_writer *self, const text_operand *element) {
    int64_t start = self->out->length;
    put_converted(self->out, element, 's');
    self->integer_width = larger((int)self->integer_width, (int)(self->out->length - start));
    builder_truncate(self->out, start);
}

static void measure(array_writer *self) {
    const jibe_array *array = self->array;
    if (array->dtype == JIBE_BOOL) {
        self->integer_width = array->rank ? (int64_t)strlen("False") : 0;
    } else if (array->dtype < JIBE_F32) {
        visit_shown(self, 0, array->data, note_integer_width);
    } else {
        self->parts[0] = (float_column){.least = INFINITY};
        self->parts[1] = (float_column){.least = INFINITY, .has_sign = true};
        visit_shown(self, 0, array->data, note_range);
        for (float_column *each = self->parts; each < self->parts + 2; each++) {
            each->has_exponent =
                self->is_float32
                    ? each->most >= 1e6 || (float)each->least < 1e-4F ||
                          (float)(each->most / each->least) > 1000
                    : each->most >= 1e8 || each->least < 1e-4 || each->most / each->least > 1000;
        }
        visit_shown(self, 0, array->data, note_float_widths);
    }
}

/* ---- Writing ---- */

/* `suffix` goes before the spaces that pad the number on its right. */
static void put_in_column(const array_writer *self, const float_column *column, double number,
                          const char *suffix) {
    string_builder *out = self->out;
    int right = column->places + (column->has_exponent ? 2 + column->exponent_digits : 0);
    int width = larger(column->whole + 1 + right, column->special), spaces = 0;
    int64_t start = out->length;
    builder_puts(out, signbit(number) && !isnan(number) ? "-" : column->has_sign ? "+" : "");
    if (isfinite(number)) {
        decimal digits;
        int point = choose_digits(self, column, number, &digits);
        int places = larger(digits.count - point, 0);
        if (column->has_exponent && places < column->places) {
            places = column->places;
            decimal_to_digits(fabs(number), 1 + places, &digits);
        }
        for (int i = point > 0 ? 0 : point - 1; i < point + places; i++) {
            builder_put(out, i >= 0 && i < digits.count ? (uint32_t)digits.digits[i] : '0');
            builder_puts(out, i == point - 1 ? "." : "");
        }
        if (column->has_exponent) {
            builder_printf(out, "e%+0*d", column->exponent_digits + 1, digits.point - 1);
        }
        spaces = column->places - places;
    } else {
        builder_puts(out, isnan(number) ? "nan" : "inf");
    }
    builder_insert(out, start, ' ', width - spaces - (out->length - start));
    builder_puts(out, suffix);
    builder_insert(out, out->length, ' ', spaces);
}

static void put_element(const array_writer *self, const char *address) {
    text_operand element = read_element(self->array, address);
    int64_t start = self->out->length;
    if (element.kind < JIBE_F32) {
        put_converted(self->out, &element, 's');
        builder_insert(self->out, start, ' ', self->integer_width - (self->out->length - start));
        return;
    }
    put_in_column(self, &self->parts[0], element.real, "");
    if (element.kind >= JIBE_C64) {
        put_in_column(self, &self->parts[1], element.imaginary, "j");
    }
}

/* Moves the text from `start` on to a new line, and drops the spaces that ended the old one. */
static void wrap_at(array_writer *self, int64_t start, int indent) {
    string_builder *out = self->out;
    int64_t end = start;
    while (end > 0 && unit_read(out->units, out->shift, end - 1) == ' ') {
        end--;
    }
    memmove(out->units + (end << out->shift), out->units + (start << out->shift),
            (size_t)(out->length - start) << out->shift);
    builder_truncate(out, out->length - (start - end));
    builder_insert(out, end, ' ', indent);
    builder_insert(out, end, '\n', 1);
    self->line_start = end + 1;
}

static void put_axis(array_writer *self, int axis, const char *address) {
    string_builder *out = self->out;
    const jibe_array *array = self->array;
    if (axis == array->rank) {
        put_element(self, address);
        return;
    }
    int indent = axis + 1 + (self->is_repr ? (int)strlen("array(") : 0);
    int deeper = array->rank - 1 - axis, width = LINE_WIDTH - self->is_repr - array->rank;
    builder_put(out, '[');
    for (int64_t i = 0; i < array->shape[axis] && !out->problem; i++) {
        bool is_first = i == 0;
        if (!is_first) {
            builder_puts(out, self->is_repr ? "," : "");
            builder_insert(out, out->length, '\n', deeper);
            self->line_start = deeper ? out->length : self->line_start;
            builder_insert(out, out->length, ' ', deeper ? indent : 1);
        }
        int64_t start = out->length;
        if (starts_gap(self, axis, i)) {
            builder_puts(out, "...");
            i = array->shape[axis] - EDGE_ITEMS - 1;
        } else {
            put_axis(self, axis + 1, address + i * array->strides[axis]);
        }
        if (!deeper && !is_first && !out->problem && out->length - self->line_start > width) {
            wrap_at(self, start, indent);
        }
    }
    builder_put(out, ']');
}

/* What `repr` adds when the elements do not tell the shape or the type. */
static void put_extras(array_writer *self, bool is_empty) {
    string_builder *out = self->out;
    const jibe_array *array = self->array;
    bool has_shape = self->is_abridged || (is_empty && array->rank != 1);
    bool has_dtype = is_empty || kind_strong(kind_weak(array->dtype)) != array->dtype;
    builder_puts(out, has_shape || has_dtype ? ", " : "");
    int64_t start = out->length;
    for (int axis = 0; has_shape && axis < array->rank; axis++) {
        builder_printf(out, "%s%" PRId64, axis ? ", " : "shape=(", array->shape[axis]);
    }
    builder_puts(out, !has_shape ? "" : array->rank == 1 ? ",)" : ")");
    if (has_dtype) {
        builder_printf(out, "%sdtype=%s", has_shape ? ", " : "", jibe_dtype_name(array->dtype));
    }
    builder_put(out, ')');
    if ((has_shape || has_dtype) && !out->problem && out->length - self->line_start > LINE_WIDTH) {
        wrap_at(self, start, (int)strlen("array("));
    }
}

void jibe_rt_text_put_array(string_builder *out, const jibe_array *array, int64_t is_repr) {
    int64_t size = jibe_array_size(array);
    array_writer writer = {.out = out,
                           .array = array,
                           .is_repr = is_repr,
                           .is_abridged = size > MOST_ELEMENTS,
                           .is_float32 = array->dtype == JIBE_F32 || array->dtype == JIBE_C64,
                           .line_start = out->length};
    builder_puts(out, is_repr ? "array(" : "");
    if (size == 0) {
        builder_puts(out, "[]");
    } else {
        measure(&writer);
        put_axis(&writer, 0, array->data);
    }
    if (is_repr) {
        put_extras(&writer, size == 0);
    }
}

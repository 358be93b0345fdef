/* Python's format specifications, such as `>10,.2f`. */
#include "jit/runtime/text/format.h"

#include <string.h>

static bool is_among(uint32_t character, const char *listed) {
    return character > 0 && character < 0x80 && strchr(listed, (int)character);
}

int64_t take_count(string_builder *out, const string_view *string, int64_t *position,
                   const char *excess) {
    int64_t count = 0, start = *position;
    for (uint32_t digit; (digit = string_peek(string, *position) - '0') < 10; ++*position) {
        if (__builtin_mul_overflow(count, 10, &count) ||
            __builtin_add_overflow(count, digit, &count)) {
            builder_failf(out, PROBLEM_VALUE, "%s", excess);
            return -1;
        }
    }
    return *position > start ? count : -1;
}

/* Moves past the next character and gives it, if it is listed; otherwise gives 0. */
static char take_among(const string_view *string, int64_t *position, const char *listed) {
    uint32_t character = string_peek(string, *position);
    for (; *listed; listed++) {
        if (character == (uint32_t)*listed) {
            ++*position;
            break;
        }
    }
    return *listed;
}

static void put_code(string_builder *out, uint32_t type) {
    builder_printf(out, type > ' ' && type < 0x80 ? "'%c'" : "'\\x%x'", type);
}

static void check_grouping(string_builder *out, const format_spec *spec, bool is_string) {
    uint32_t type = spec->type || !is_string ? spec->type : 's';
    if (spec->grouping && type && !is_among(type, "deEfFgG%") &&
        !(spec->grouping == '_' && is_among(type, "boxX"))) {
        builder_truncate(out, 0);
        builder_printf(out, "Cannot specify '%c' with ", spec->grouping);
        put_code(out, type);
        builder_put(out, '.');
        builder_fail(out, PROBLEM_VALUE);
    }
}

bool spec_read(string_builder *out, const string_view *spelled, const char *type_name,
               format_spec *spec) {
    static const char excess[] = "Too many decimal digits in format string";
    bool is_string = strcmp(type_name, "str") == 0;
    int64_t at = 1;
    *spec = PLAIN_SPEC;
    spec->align = take_among(spelled, &at, "<>=^");
    bool has_fill = spec->align;
    if (has_fill) {
        spec->fill = string_at(spelled, 0);
    } else {
        at = 0;
        spec->align = take_among(spelled, &at, "<>=^");
    }
    spec->sign = take_among(spelled, &at, "+- ");
    spec->drops_zero_sign = take_among(spelled, &at, "z");
    spec->is_alternate = take_among(spelled, &at, "#");
    if (!has_fill && take_among(spelled, &at, "0")) {
        spec->fill = '0';
        spec->align = (char)(spec->align || is_string ? spec->align : '=');
    }
    spec->align = (char)(spec->align || !is_string ? spec->align : '<');
    spec->width = take_count(out, spelled, &at, excess);
    spec->grouping = take_among(spelled, &at, ",_");
    if (spec->grouping && take_among(spelled, &at, spec->grouping == ',' ? "_" : ",")) {
        builder_failf(out, PROBLEM_VALUE, "Cannot specify both ',' and '_'.");
    }
    if (take_among(spelled, &at, ".")) {
        spec->precision = take_count(out, spelled, &at, excess);
        if (spec->precision < 0) {
            builder_failf(out, PROBLEM_VALUE, "Format specifier missing precision");
        }
    }
    if (spelled->length - at > 1) {
        builder_truncate(out, 0);
        builder_puts(out, "Invalid format specifier '");
        builder_put_string(out, spelled);
        builder_printf(out, "' for object of type '%s'", type_name);
        builder_fail(out, PROBLEM_VALUE);
    }
    spec->type = string_peek(spelled, at);
    check_grouping(out, spec, is_string);
    return !out->problem;
}

void spec_refuse_type(string_builder *out, const format_spec *spec, const char *type_name) {
    builder_truncate(out, 0);
    builder_puts(out, "Unknown format code ");
    put_code(out, spec->type);
    builder_printf(out, " for object of type '%s'", type_name);
    builder_fail(out, PROBLEM_VALUE);
}

void spec_pad(string_builder *out, const format_spec *spec, int64_t start, int64_t digits_start) {
    if (spec->width <= 0 || out->problem) {
        return;
    }
    int64_t missing = spec->width - (out->length - start);
    int64_t before = spec->align == '<' ? 0 : spec->align == '^' ? missing / 2 : missing;
    builder_insert(out, spec->align == '=' ? digits_start : start, spec->fill, before);
    builder_insert(out, out->length, spec->fill, missing - before);
}

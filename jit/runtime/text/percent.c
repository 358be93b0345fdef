/* `template % values`, for `str` and `bytes`. */
#include "jit/runtime/text/format.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

typedef struct percent_run {
    string_builder *out;
    const string_view *template;
    int64_t position;
    const text_operand *next, *end;
} percent_run;

/* After a problem, any number will do. */
static const text_operand *take_operand(percent_run *run) {
    static const text_operand stand_in = {.kind = JIBE_PY_INT};
    if (run->next == run->end) {
        builder_failf(run->out, PROBLEM_TYPE, "not enough arguments for format string");
        return &stand_in;
    }
    return run->next++;
}

static bool accept(percent_run *run, uint32_t character) {
    bool is_there = string_peek(run->template, run->position) == character;
    run->position += is_there;
    return is_there;
}

static bool is_index(const text_operand *operand) {
    char letter = operand_letter(operand);
    return letter == 'i' || letter == 'u' || operand->kind == JIBE_PY_BOOL;
}

static int64_t take_size(percent_run *run, const char *excess) {
    if (!accept(run, '*')) {
        int64_t size = take_count(run->out, run->template, &run->position, excess);
        return size < 0 ? 0 : size;
    }
    const text_operand *size = take_operand(run);
    if (size->kind != JIBE_PY_INT && size->kind != JIBE_PY_BOOL) {
        builder_failf(run->out, PROBLEM_TYPE, "* wants int");
        return 0;
    }
    return size->integer == INT64_MIN ? -INT64_MAX : size->integer;
}

/* Reads [flags][width][.precision]type. */
static format_spec take_spec(percent_run *run) {
    format_spec spec = PLAIN_SPEC;
    bool is_left = false, has_zeros = false;
    for (int64_t before = -1; before != run->position;) {
        before = run->position;
        is_left |= accept(run, '-');
        has_zeros |= accept(run, '0');
        spec.is_alternate |= accept(run, '#');
        spec.sign = (char)(accept(run, ' ') && !spec.sign ? ' ' : spec.sign);
        spec.sign = (char)(accept(run, '+') ? '+' : spec.sign);
    }
    spec.width = take_size(run, "width too big");
    is_left |= spec.width < 0;
    spec.width = spec.width < 0 ? -spec.width : spec.width;
    spec.align = (char)(is_left ? '<' : has_zeros ? '=' : '>');
    spec.fill = spec.align == '=' ? '0' : ' ';
    if (accept(run, '.')) {
        spec.precision = take_size(run, "precision too big");
        spec.precision = spec.precision < 0 ? 0 : spec.precision;
        if (spec.precision > INT_MAX) {
            builder_failf(run->out, PROBLEM_VALUE, "precision too big");
        }
    }
    (void)(accept(run, 'h') || accept(run, 'l') || accept(run, 'L'));
    if (run->position == run->template->length) {
        builder_failf(run->out, PROBLEM_VALUE, "incomplete format");
    } else {
        spec.type = string_at(run->template, run->position++);
    }
    return spec;
}

static void put_whole(string_builder *out, const text_operand *operand, const format_spec *spec) {
    char letter = operand_letter(operand), before[64];
    bool is_decimal = spec->type == 'd' || spec->type == 'i' || spec->type == 'u';
    if (is_index(operand) || (is_decimal && letter == 'b')) {
        put_integer_operand(out, operand, spec);
    } else if (!is_decimal || letter != 'f') {
        (void)snprintf(before, sizeof before, "%%%c format: %s is required, not ", spec->type,
                       is_decimal ? "a real number" : "an integer");
        fail_for_type(out, before, operand, "");
    } else if (isnan(operand->real)) {
        builder_failf(out, PROBLEM_VALUE, "cannot convert float NaN to integer");
    } else if (isinf(operand->real)) {
        builder_failf(out, PROBLEM_OVERFLOW, "cannot convert float infinity to integer");
    } else {
        put_whole_float(out, operand->real, spec);
    }
}

static void put_one_character(string_builder *out, const text_operand *operand, bool is_bytes) {
    if (operand->kind == JIBE_STRING && operand->text.length == 1 &&
        operand->text.is_bytes == is_bytes) {
        builder_put_string(out, &operand->text);
    } else if (!is_index(operand)) {
        builder_failf(out, PROBLEM_TYPE, "%%c requires %s",
                      is_bytes ? "an integer in range(256) or a single byte" : "int or char");
    } else if (is_bytes && (uint64_t)operand->integer > UINT8_MAX) {
        builder_failf(out, PROBLEM_OVERFLOW, "%%c arg not in range(256)");
    } else {
        put_character_operand(out, operand);
    }
}

static void put_text(string_builder *out, const text_operand *operand, format_spec spec,
                     bool is_bytes) {
    int64_t start = out->length;
    if (spec.type == 'c') {
        put_one_character(out, operand, is_bytes);
    } else if (!is_bytes || spec.type == 'r' || spec.type == 'a') {
        put_converted(out, operand, is_bytes ? 'a' : spec.type);
    } else if (operand->kind == JIBE_STRING && operand->text.is_bytes) {
        builder_put_string(out, &operand->text);
    } else {
        fail_for_type(
            out, "%b requires a bytes-like object, or an object that implements __bytes__, not '",
            operand, "'");
    }
    if (spec.type != 'c' && spec.precision >= 0) {
        builder_truncate(out, start + spec.precision);
    }
    spec.fill = ' ';
    spec_pad(out, &spec, start, start);
}

static void put_conversion(percent_run *run, bool takes_keys) {
    string_builder *out = run->out;
    bool is_bytes = run->template->is_bytes;
    if (accept(run, '(')) {
        builder_failf(out, takes_keys ? PROBLEM_UNSUPPORTED : PROBLEM_TYPE,
                      takes_keys ? "in a kernel, `%%` takes no keys; use an f-string"
                                 : "format requires a mapping");
    }
    format_spec spec = take_spec(run);
    const text_operand *operand = take_operand(run);
    if (out->problem) {
        return;
    }
    spec.type = is_bytes && spec.type == 'i' ? 'd' : spec.type; /* as its messages call it */
    switch (spec.type == 'b' && is_bytes ? 's' : spec.type) {
    case 'a':
    case 'c':
    case 'r':
    case 's': put_text(out, operand, spec, is_bytes); break;
    case 'd':
    case 'i':
    case 'o':
    case 'u':
    case 'x':
    case 'X': put_whole(out, operand, &spec); break;
    case 'e':
    case 'E':
    case 'f':
    case 'F':
    case 'g':
    case 'G':
        if (operand_letter(operand) && operand->kind != JIBE_PY_COMPLEX) {
            put_float(out, operand_real(operand), false, &spec);
        } else {
            fail_for_type(out,
                          is_bytes ? "float argument required, not " : "must be real number, not ",
                          operand, "");
        }
        break;
    default:
        builder_failf(
            out, PROBLEM_VALUE, "unsupported format character '%c' (0x%x) at index %" PRId64,
            spec.type >= 0x1f && spec.type < 0x7f ? spec.type : '?', spec.type, run->position - 1);
    }
}

/* With `takes_keys` the one operand can be indexed, and Python then lets it go unused. */
void jibe_rt_text_put_percent(string_builder *out, const string_view *template,
                              const text_operand *operands, int64_t count, int64_t takes_keys) {
    percent_run run = {out, template, 0, operands, operands + count};
    while (run.position < template->length && !out->problem) {
        uint32_t character = string_at(template, run.position++);
        if (character != '%' || accept(&run, '%')) {
            builder_put(out, character);
        } else {
            put_conversion(&run, takes_keys);
        }
    }
    if (run.next != run.end && !takes_keys) {
        builder_failf(out, PROBLEM_TYPE, "not all arguments converted during %s formatting",
                      template->is_bytes ? "bytes" : "string");
    }
}

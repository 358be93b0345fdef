/* `str`, `repr`, `ascii` and `format` of one value. */
#include "jit/runtime/text/format.h"
#include "jit/runtime/text/unicode.h"
#include "jit/runtime/values/kind.h"

#include <string.h>

char operand_letter(const text_operand *operand) {
    return kind_letter((jibe_kind)operand->kind);
}

double operand_real(const text_operand *number) {
    char letter = operand_letter(number);
    return letter == 'f' || letter == 'c' ? number->real
           : letter == 'u'                ? (double)(uint64_t)number->integer
                                          : (double)number->integer;
}

void put_integer_operand(string_builder *out, const text_operand *integer,
                         const format_spec *spec) {
    bool is_negative = integer->integer < 0 && integer->kind != JIBE_U64;
    uint64_t bits = (uint64_t)integer->integer;
    put_integer(out, is_negative ? 0 - bits : bits, is_negative, spec);
}

void put_character_operand(string_builder *out, const text_operand *integer) {
    if ((uint64_t)integer->integer > LAST_CHARACTER) {
        builder_failf(out, PROBLEM_OVERFLOW, "%%c arg not in range(0x110000)");
    }
    builder_put(out, (uint32_t)integer->integer);
}

void fail_for_type(string_builder *out, const char *before, const text_operand *operand,
                   const char *after) {
    jibe_kind kind = (jibe_kind)operand->kind;
    builder_truncate(out, 0);
    builder_puts(out, before);
    if (kind == JIBE_OBJECT) {
        builder_put_string(out, &operand->type_name);
    } else if (kind == JIBE_STRING) {
        builder_puts(out, operand->text.is_bytes ? "bytes" : "str");
    } else {
        builder_puts(out, kind_is_weak(kind) ? "" : "numpy.");
        builder_puts(out, kind_is_weak(kind) ? kind_spelling(kind) : jibe_dtype_name(kind));
    }
    builder_puts(out, after);
    builder_fail(out, PROBLEM_TYPE);
}

/* ---- Conversions ---- */

void put_escape(string_builder *out, uint32_t character) {
    int shift = shift_for(character);
    builder_put_ascii(out, (char[]){'\\', "xuU"[shift]}, 2);
    put_integer(out, character, false, &(format_spec){.type = 'x', .precision = 2 << shift});
}

static bool has_character(const string_view *string, const char *character) {
    return string_find(string, &(string_view){(const uint8_t *)character, 1, 0, false}, 0) >= 0;
}

static void put_quoted(string_builder *out, const string_view *string, bool only_ascii) {
    uint32_t quote = has_character(string, "'") && !has_character(string, "\"") ? '"' : '\'';
    builder_puts(out, string->is_bytes ? "b" : "");
    builder_put(out, quote);
    for (int64_t i = 0; i < string->length; i++) {
        uint32_t character = string_at(string, i);
        if (character == quote || character == '\\') {
            builder_put(out, '\\');
            builder_put(out, character);
        } else if (character == '\n' || character == '\r' || character == '\t') {
            builder_puts(out, character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t");
        } else if ((flags_at(string, i) & IS_PRINTABLE) && (character < 0x80 || !only_ascii)) {
            builder_put(out, character);
        } else {
            put_escape(out, character);
        }
    }
    builder_put(out, quote);
}

static void put_number(string_builder *out, const text_operand *number, bool names_type) {
    jibe_kind kind = (jibe_kind)number->kind;
    char letter = kind_letter(kind);
    if (letter == 'b') {
        builder_puts(out, names_type ? (number->integer ? "np.True_" : "np.False_")
                                     : (number->integer ? "True" : "False"));
        return;
    }
    if (names_type) {
        builder_printf(out, "np.%s(", jibe_dtype_name(kind));
    }
    if (letter == 'c') {
        put_complex(out, number->real, number->imaginary, kind == JIBE_C64, !names_type,
                    &PLAIN_SPEC);
    } else if (letter == 'f') {
        put_float(out, number->real, kind == JIBE_F32, &PLAIN_SPEC);
    } else {
        put_integer_operand(out, number, &PLAIN_SPEC);
    }
    if (names_type) {
        builder_put(out, ')');
    }
}

void put_converted(string_builder *out, const text_operand *operand, uint32_t conversion) {
    if (operand_letter(operand)) {
        put_number(out, operand, conversion != 's' && !kind_is_weak((jibe_kind)operand->kind));
    } else if (operand->kind == JIBE_STRING && (conversion != 's' || operand->text.is_bytes)) {
        put_quoted(out, &operand->text, conversion == 'a');
    } else if (conversion != 'a') {
        builder_put_string(out, conversion == 's' ? &operand->text : &operand->repr);
    } else {
        for (int64_t i = 0; i < operand->repr.length; i++) {
            uint32_t character = string_at(&operand->repr, i);
            (character < 0x80 ? builder_put : put_escape)(out, character);
        }
    }
}

/* ---- With a specification ---- */

static void forbid(string_builder *out, bool is_given, const char *what, const char *where) {
    if (is_given) {
        builder_failf(out, PROBLEM_VALUE, "%s not allowed %s", what, where);
    }
}

static void format_string(string_builder *out, const text_operand *operand, uint32_t conversion,
                          const format_spec *spec) {
    static const char where[] = "in string format specifier";
    if (spec->type && spec->type != 's') {
        spec_refuse_type(out, spec, "str");
    }
    forbid(out, spec->sign, spec->sign == ' ' ? "Space" : "Sign", where);
    forbid(out, spec->drops_zero_sign, "Negative zero coercion (z)", where);
    forbid(out, spec->is_alternate, "Alternate form (#)", where);
    forbid(out, spec->align == '=', "'=' alignment", where);
    int64_t start = out->length;
    put_converted(out, operand, conversion);
    if (spec->precision >= 0 && spec->precision < out->length - start) {
        builder_truncate(out, start + spec->precision);
    }
    spec_pad(out, spec, start, start);
}

static void format_integer(string_builder *out, const text_operand *integer,
                           const format_spec *spec) {
    static const char where[] = "in integer format specifier";
    forbid(out, spec->precision >= 0, "Precision", where);
    forbid(out, spec->drops_zero_sign, "Negative zero coercion (z)", where);
    if (spec->type != 'c') {
        put_integer_operand(out, integer, spec);
        return;
    }
    static const char with_c[] = "with integer format specifier 'c'";
    forbid(out, spec->sign, "Sign", with_c);
    forbid(out, spec->is_alternate, "Alternate form (#)", with_c);
    int64_t start = out->length;
    put_character_operand(out, integer);
    spec_pad(out, spec, start, start);
}

static bool has_type_among(const format_spec *spec, const char *listed) {
    return spec->type < 0x80 && strchr(listed, (int)spec->type); /* no type is among any */
}

/* NumPy's scalars are formatted as Python's. The type 'n' follows the C locale. */
static void format_number(string_builder *out, const text_operand *number,
                          const string_view *spelled) {
    const char *type_name = kind_spelling(kind_weak((jibe_kind)number->kind));
    char letter = operand_letter(number);
    format_spec spec;
    if (!spec_read(out, spelled, type_name, &spec)) {
        return;
    }
    if (letter != 'f' && letter != 'c' && has_type_among(&spec, "dbcnoxX")) {
        format_integer(out, number, &spec);
        return;
    }
    if (!has_type_among(&spec, letter == 'c' ? "eEfFgGn" : "feEFgGn%")) {
        spec_refuse_type(out, &spec, type_name);
        return;
    }
    spec.type = spec.type == 'n' ? 'g' : spec.type;
    if (letter == 'c') {
        static const char where[] = "in complex format specifier";
        forbid(out, spec.fill == '0', "Zero padding is", where);
        forbid(out, spec.align == '=', "'=' alignment flag is", where);
        put_complex(out, number->real, number->imaginary, false, true, &spec);
    } else {
        put_float(out, operand_real(number), false, &spec);
    }
}

/* `{operand!conversion:spelled}`. The conversion may be 0, and `spelled` NULL. */
void jibe_rt_text_put_field(string_builder *out, const text_operand *operand, int64_t conversion,
                            const string_view *spelled) {
    bool is_plain = !spelled || spelled->length == 0;
    if (is_plain && operand->kind == JIBE_PY_INT) { /* the commonest field */
        put_integer_operand(out, operand, &PLAIN_SPEC);
    } else if (is_plain && !conversion &&
               (operand->kind == JIBE_F32 || operand->kind == JIBE_C64)) {
        text_operand widened = *operand;
        widened.kind = kind_weak((jibe_kind)operand->kind);
        put_converted(out, &widened, 's');
    } else if (is_plain) {
        put_converted(out, operand, conversion ? (uint32_t)conversion : 's');
    } else if (conversion || (operand->kind == JIBE_STRING && !operand->text.is_bytes)) {
        format_spec spec;
        if (spec_read(out, spelled, "str", &spec)) {
            format_string(out, operand, conversion ? (uint32_t)conversion : 's', &spec);
        }
    } else if (operand_letter(operand)) {
        format_number(out, operand, spelled);
    } else {
        fail_for_type(out, "unsupported format string passed to ", operand, ".__format__");
    }
}

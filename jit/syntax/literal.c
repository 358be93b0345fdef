#include "jit/syntax/literal.h"

#include "jit/kernel/names.h"
#include "jit/support/error.h"
#include "jit/support/float_mode.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { LAST_CODE_POINT = 0x10FFFF, MAX_FORMAT_DEPTH = 32 };

static char lower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? (char)(byte - 'A' + 'a') : byte;
}

/* 16 or more for a byte that is no digit. */
static int digit_value(char byte) {
    byte = lower(byte);
    return byte >= '0' && byte <= '9' ? byte - '0' : byte >= 'a' ? byte - 'a' + 10 : 16;
}

static int radix_of(const char *start) {
    char letter = start[0] == '0' ? lower(start[1]) : '\0';
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

/* digits = {["_"] digit} */
static const char *skip_digits(const char *next, int radix) {
    while (digit_value(next[*next == '_']) < radix) {
        next += *next == '_' ? 2 : 1;
    }
    return next;
}

/* decimal = digits ["." [digit digits]] ["e" ["+" | "-"] digit digits] ["j"] */
static const char *skip_decimal(const char *start, const char **problem) {
    const char *integer_end = skip_digits(start, 10);
    const char *next = integer_end;
    if (*next == '.') {
        next = digit_value(next[1]) < 10 ? skip_digits(next + 1, 10) : next + 1;
    }
    if (lower(*next) == 'e') {
        const char *exponent = next + (next[1] == '+' || next[1] == '-' ? 2 : 1);
        next = digit_value(*exponent) < 10 ? skip_digits(exponent, 10) : next;
    }
    next += lower(*next) == 'j';
    if (next == integer_end && *start == '0' && start + strspn(start, "0_") < next) {
        *problem = "a decimal integer cannot start with 0; write 0o for octal";
    }
    return next;
}

size_t literal_number_length(const char *start, const char **problem) {
    int radix = radix_of(start);
    const char *end = radix == 10 ? skip_decimal(start, problem) : skip_digits(start + 2, radix);
    size_t word = identifier_length(end); /* Python still reads `1if x else 2` */
    if ((radix != 10 && end == start + 2) || digit_value(*end) < 10 ||
        (word > 0 && !identifier_is_keyword(end, word))) {
        *problem = "invalid number";
    }
    return (size_t)(end - start);
}

static double read_float(arena *memory, const char *digits) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        arena_throw(memory, error_out_of_memory());
    }
    femode_t outer = float_mode_use_default();
    double number = strtod_l(digits, NULL, plain);
    (void)fesetmode(&outer);
    freelocale(plain);
    return number;
}

jibe_expr *literal_number(jibe_builder *builder, arena *memory, const char *start, size_t length) {
    int radix = radix_of(start);
    char *digits = ARENA_ARRAY(memory, char, length + 1);
    size_t count = 0;
    for (size_t i = radix == 10 ? 0 : 2; i < length; i++) {
        if (start[i] != '_') {
            digits[count++] = start[i];
        }
    }
    if (radix != 10 || !strpbrk(digits, ".eEjJ")) {
        return jibe_expr_digits(builder, digits, radix);
    }
    double number = read_float(memory, digits);
    return lower(digits[count - 1]) == 'j' ? jibe_expr_imaginary(builder, number)
                                           : jibe_expr_float(builder, number);
}

bool literal_starts_string(const char *start, size_t word_length) {
    if (word_length > 2 || (start[word_length] != '"' && start[word_length] != '\'')) {
        return false;
    }
    if (word_length < 2) {
        return word_length == 0 || strchr("rubft", lower(start[0]));
    }
    return (lower(start[0]) == 'r' && strchr("bft", lower(start[1]))) ||
           (lower(start[1]) == 'r' && strchr("bft", lower(start[0])));
}

typedef struct string_form {
    bool raw, bytes, formatted, is_template;
    const char *quote;
    size_t quote_length;
} string_form;

static string_form form_of(const char *start) {
    string_form form = {.quote = start};
    for (; *form.quote != '"' && *form.quote != '\''; form.quote++) {
        char letter = lower(*form.quote);
        form.raw |= letter == 'r';
        form.is_template |= letter == 't';
        form.bytes |= letter == 'b';
        form.formatted |= letter == 'f' || letter == 't';
    }
    form.quote_length = form.quote[1] == form.quote[0] && form.quote[2] == form.quote[0] ? 3 : 1;
    return form;
}

/* Each skip function gives the end of its subject, or NULL if that never comes. */
static const char *skip_string(const char *start, int depth);

/* An f-string's `{expression:format}`, after its brace. It may hold strings in the same quotes. */
static const char *skip_field(const char *next, int depth) {
    int brackets = 0;
    bool in_format = false;
    while (depth < MAX_FORMAT_DEPTH && next && *next != '\0') {
        size_t word = in_format ? 0 : identifier_length(next);
        if (*next == '}' && brackets == 0) {
            return next + 1;
        }
        if (in_format) {
            next = *next == '{' ? skip_field(next + 1, depth + 1) : next + 1;
        } else if (literal_starts_string(next, word)) {
            next = skip_string(next, depth + 1);
        } else if (*next == '#') {
            next = strchr(next, '\n');
        } else {
            brackets += (strchr("([{", *next) != NULL) - (strchr(")]}", *next) != NULL);
            in_format = *next == ':' && brackets == 0;
            next += word > 0 ? word : 1;
        }
    }
    return NULL;
}

static const char *skip_string(const char *start, int depth) {
    string_form form = form_of(start);
    const char *next = form.quote + form.quote_length;
    while (next && *next != '\0' && (*next != '\n' || form.quote_length == 3)) {
        if (*next == *form.quote && strncmp(next, form.quote, form.quote_length) == 0) {
            return next + form.quote_length;
        }
        if (form.formatted && *next == '{') {
            next = next[1] == '{' ? next + 2 : skip_field(next + 1, depth);
        } else {
            next += *next == '\\' && next[1] != '{' ? 2 : 1;
        }
    }
    return NULL;
}

size_t literal_string_length(const char *start, const char **problem) {
    const char *end = skip_string(start, 0);
    if (!end) {
        *problem = "this string is never closed";
        return 0;
    }
    return (size_t)(end - start);
}

static void append_code_point(arena *memory, string_content *content, uint32_t character) {
    if (content->has_bytes) {
        ARENA_PUSH(memory, *content, (char)character);
    } else if (character > LAST_CODE_POINT) {
        content->problem = "this string has an escape beyond Unicode's last character";
    } else if (character == 0 || !utf8proc_codepoint_valid((utf8proc_int32_t)character)) {
        ARENA_PUSH(memory, content->fields, (string_field){content->count, .character = character});
    } else {
        utf8proc_uint8_t units[4];
        utf8proc_ssize_t count = utf8proc_encode_char((utf8proc_int32_t)character, units);
        for (utf8proc_ssize_t i = 0; i < count; i++) {
            ARENA_PUSH(memory, *content, (char)units[i]);
        }
    }
}

static const char *append_coded(arena *memory, string_content *content, const char *digits,
                                int radix, int most) {
    uint32_t character = 0;
    int count = 0;
    for (; count < most && digit_value(digits[count]) < radix; count++) {
        character = (character * (uint32_t)radix) + (uint32_t)digit_value(digits[count]);
    }
    if (radix == 16 && count < most) {
        content->problem = "this string has an escape with too few hexadecimal digits";
    }
    append_code_point(memory, content, character);
    return digits + count;
}

/* `next` follows a backslash. Returns the end of the escape. */
static const char *append_escape(arena *memory, string_content *content, const char *next) {
    static const char letters[] = "\\'\"abfnrtv";
    static const char meanings[] = "\\'\"\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, *next);
    if (letter) {
        ARENA_PUSH(memory, *content, meanings[letter - letters]);
        return next + 1;
    }
    switch (content->has_bytes && strchr("uUN", *next) ? '\0' : *next) {
    case '\n': return next + 1;
    case 'x': return append_coded(memory, content, next + 1, 16, 2);
    case 'u': return append_coded(memory, content, next + 1, 16, 4);
    case 'U': return append_coded(memory, content, next + 1, 16, 8);
    case 'N':
        content->refusal = "write the character itself, or \\uXXXX, for \\N{...}";
        return next + strcspn(next, "}'\"\n") + (next[strcspn(next, "}'\"\n")] == '}');
    default: break;
    }
    if (digit_value(*next) < 8) {
        return append_coded(memory, content, next, 8, 3);
    }
    ARENA_PUSH(memory, *content, '\\');
    return next;
}

/* The end of a field's expression: at the `=`, `!`, `:` or `}` that follows it. */
static const char *skip_expression(const char *next, const char *end) {
    for (int brackets = 0; next && next < end;) {
        size_t word = identifier_length(next);
        if (literal_starts_string(next, word)) {
            next = skip_string(next, 0);
        } else if (*next == '#') {
            next = strchr(next, '\n');
        } else if (strchr("=!<>", *next) && next[1] == '=') {
            next += 2;
        } else if (brackets == 0 && strchr("=!:}", *next)) {
            return next;
        } else {
            brackets += (strchr("([{", *next) != NULL) - (strchr(")]}", *next) != NULL);
            next += word > 0 ? word : 1;
        }
    }
    return end;
}

static const char *append_text(arena *memory, string_content *content, const string_form *form,
                               const char *next, const char *end, int depth);

/* field = expression ["="] ["!" letter] [":" format] "}". Returns its end. */
static const char *append_field(arena *memory, string_content *content, const string_form *form,
                                const char *start, const char *end, int depth) {
    const char *next = skip_expression(start, end);
    string_field field = {.expression = start, .length = (size_t)(next - start)};
    if (*next == '=') {
        next += 1 + strspn(next + 1, " \t\n");
        for (const char *shown = start; shown < next; shown++) {
            ARENA_PUSH(memory, *content, *shown);
        }
        field.conversion = *next == ':' ? '\0' : 'r';
    }
    if (*next == '!' && next + 1 < end && strchr("rsa", next[1])) {
        field.conversion = next[1];
        next += 2 + strspn(next + 2, " \t\n");
    }
    if (*next == ':' && depth < MAX_FORMAT_DEPTH) {
        field.format = ARENA_NEW(memory, string_content);
        next = append_text(memory, field.format, form, next + 1, end, depth + 1);
        content->problem = content->problem ? content->problem : field.format->problem;
        content->refusal = content->refusal ? content->refusal : field.format->refusal;
    }
    if (next >= end || *next != '}') {
        content->problem = "a field of this f-string is not `{expression!conversion:format}`";
        return end;
    }
    field.position = content->count;
    ARENA_PUSH(memory, content->fields, field);
    return next + 1;
}

/* Returns where it stops: at `end`, or in a format, whose depth is not 0, at the closing brace. */
static const char *append_text(arena *memory, string_content *content, const string_form *form,
                               const char *next, const char *end, int depth) {
    while (next < end && !(depth > 0 && *next == '}')) {
        bool is_brace = form->formatted && (*next == '{' || *next == '}');
        if (*next == '\\' && !form->raw) {
            next = append_escape(memory, content, next + 1);
        } else if (!is_brace || (depth == 0 && next[1] == *next)) {
            if (form->bytes && (unsigned char)*next > '\x7f') {
                content->problem = "a bytes literal holds only ASCII characters; write \\xNN";
            }
            ARENA_PUSH(memory, *content, *next);
            next += 1 + is_brace;
        } else if (*next == '{') {
            next = append_field(memory, content, form, next + 1, end, depth);
        } else {
            content->problem = "a single `}` in an f-string is written `}}`";
            return end;
        }
    }
    return next;
}

void literal_append_string(arena *memory, string_content *content, const char *start,
                           size_t length) {
    string_form form = form_of(start);
    *(form.bytes ? &content->has_bytes : &content->has_text) = true;
    if (content->has_bytes && content->has_text) {
        content->problem = "bytes and a string cannot be joined";
    }
    if (form.is_template) {
        content->refusal = "template strings are not supported; write an f-string";
    }
    append_text(memory, content, &form, form.quote + form.quote_length,
                start + length - form.quote_length, 0);
}

unsigned literal_code_point(const char *start) {
    utf8proc_int32_t character = 0;
    utf8proc_iterate((const utf8proc_uint8_t *)start, (utf8proc_ssize_t)strnlen(start, 4),
                     &character);
    return (unsigned)character;
}

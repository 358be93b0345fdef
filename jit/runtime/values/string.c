#include "jit/runtime/values/string.h"

#include "jit/runtime/values/buffer.h"
#include "jit/runtime/values/value.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

enum { ASCII_END = 0x80, LAST_CODE_POINT = 0x10ffff, MAX_UTF8_BYTES = 4 };

static string_units units_of_text(const jibe_value *string) {
    int64_t shift = string->count / 2;
    return (string_units){string->as.text.length ? string->as.text.characters : "",
                          string->as.text.length << shift, shift, NULL};
}

jibe_error *string_check_text(const jibe_value *string, value_extent *walked) {
    (void)walked;
    uint32_t width = string->count;
    int64_t length = string->as.text.length;
    if ((width != 1 && width != 2 && width != 4) || length < 0 || length > JIBE_MAX_EXTENT / 4 ||
        (length && !string->as.text.characters)) {
        return value_malformed("a text with a wrong width or length, or with NULL characters");
    }
    string_units units = units_of_text(string);
    bool is_valid = true;
    for (int64_t i = 0; width == 4 && i < length; i++) {
        is_valid &= string_character(&units, i) <= LAST_CODE_POINT;
    }
    return is_valid ? NULL : value_malformed("a text with a code point beyond U+10FFFF");
}

static bool is_ascii(const char *bytes, size_t count) {
    unsigned char all = 0;
    for (size_t i = 0; i < count; i++) {
        all |= (unsigned char)bytes[i];
    }
    return all < ASCII_END;
}

/* The bytes of its UTF-8, or -1 if a C string cannot hold it. */
static int64_t encoded_size(const string_units *units) {
    int64_t size = 0;
    for (int64_t i = 0; i < units->bytes >> units->shift; i++) {
        char scratch[MAX_UTF8_BYTES];
        uint32_t character = string_character(units, i);
        if (!text_can_hold(character)) {
            return -1;
        }
        size += text_put_character(scratch, character) - scratch;
    }
    return size;
}

jibe_error *string_own_text(jibe_value *string) {
    string_units units = units_of_text(string);
    size_t bytes = (size_t)units.bytes;
    bool is_encoded = !units.shift && is_ascii(units.data, bytes) && !memchr(units.data, 0, bytes);
    int64_t size = is_encoded ? units.bytes : encoded_size(&units);
    char *copy = memory_allocate((size < 0 ? bytes : (size_t)size) + 1), *end = copy;
    if (!copy) {
        return error_out_of_memory();
    }
    if (is_encoded || size < 0) {
        end = mempcpy(copy, units.data, bytes);
    } else {
        for (int64_t i = 0; i < string->as.text.length; i++) {
            end = text_put_character(end, string_character(&units, i));
        }
    }
    *end = '\0';
    *string = size < 0 ? jibe_text(copy, string->as.text.length, string->count) : jibe_string(copy);
    return NULL;
}

string_units string_measure(const jibe_value *string) {
    if (string->kind == JIBE_TEXT) {
        return units_of_text(string);
    }
    const char *next = string->as.string;
    size_t size = strlen(next);
    if (is_ascii(next, size)) {
        return (string_units){next, (int64_t)size, 0, NULL};
    }
    int64_t length = 0;
    uint32_t all = 0;
    for (; *next; length++) {
        all |= text_take_character(&next);
    }
    int shift = (all > UINT8_MAX) + (all > UINT16_MAX);
    return (string_units){NULL, length << shift, shift, NULL};
}

void string_write(const jibe_value *string, const string_units *measured, void *place) {
    if (measured->data) {
        memcpy(place, measured->data, (size_t)measured->bytes);
        return;
    }
    size_t width = (size_t)1 << measured->shift;
    for (const char *next = string->as.string; *next;) {
        uint32_t character = text_take_character(&next);
        place = mempcpy(place, &character, width);
    }
}

jibe_error *jibe_rt_open_string(const jibe_value *string, int64_t copies, string_units *units) {
    if (!kind_is_string(string->kind)) { /* Nothing has dispatched on a typed function's. */
        return jibe_error_new(JIBE_ERROR_TYPE, "a value that was declared a `str` is not one");
    }
    TRY(value_check(string));
    *units = string_measure(string);
    if (copies || !units->data) {
        units->owner = buffer_new(units->bytes, false);
        if (!units->owner) {
            return error_out_of_memory();
        }
        string_write(string, units, units->owner->data);
        units->data = units->owner->data;
    }
    return NULL;
}

static void print_units(text *out, const string_units *units, bool is_bytes) {
    int64_t length = units->bytes >> units->shift;
    bool has_single = false, has_double = false;
    for (int64_t i = 0; i < length; i++) {
        has_single |= string_character(units, i) == '\'';
        has_double |= string_character(units, i) == '"';
    }
    char quote = has_single && !has_double ? '"' : '\'';
    text_printf(out, "%s%c", is_bytes ? "b" : "", quote);
    for (int64_t i = 0; i < length && !out->failed; i++) {
        uint32_t character = string_character(units, i);
        if (is_bytes && character >= ASCII_END) {
            text_printf(out, "\\x%02x", character);
        } else {
            text_quoted_character(out, character, quote);
        }
    }
    text_append(out, &quote, 1);
}

void string_print_text(text *out, const jibe_value *string) {
    string_units units = units_of_text(string);
    print_units(out, &units, false);
}

void string_print_bytes(text *out, const jibe_array *bytes) {
    print_units(out, &(string_units){.data = bytes->data, .bytes = bytes->shape[0]}, true);
}

/* Strings that are made of the pieces of others. */
#include "jit/runtime/text/text.h"

#include <string.h>

void jibe_rt_text_put_character(string_builder *out, int64_t character) {
    builder_put(out, (uint32_t)character);
}

/* The string's characters are `step` characters apart in memory. */
void jibe_rt_text_put_spaced(string_builder *out, const string_view *string, int64_t step) {
    if (!builder_reserve(out, string->length, string->shift)) {
        return;
    }
    const string_view from = *string;
    uint8_t *to = out->units + (out->length << out->shift);
    for (int64_t i = 0, shift = out->shift; i < from.length; i++) {
        unit_write(to, (int)shift, i, string_at(&from, i * step));
    }
    out->length += from.length;
}

void jibe_rt_text_put_repeated(string_builder *out, const string_view *string, int64_t times) {
    int64_t length, start = out->length;
    if (times <= 0 || string->length == 0) {
        return;
    }
    if (__builtin_mul_overflow(string->length, times, &length)) {
        builder_failf(out, PROBLEM_OVERFLOW, "repeated %s too long",
                      string->is_bytes ? "bytes are" : "string is");
    } else if (builder_reserve(out, length, string_least_shift(string))) {
        builder_put_string(out, string);
        while (out->length < start + length) {
            int64_t done = out->length - start, left = length - done;
            string_view copied = {out->units + (start << out->shift), left < done ? left : done,
                                  out->shift, false};
            builder_put_string(out, &copied);
        }
    }
}

/* A negative `most` is no limit. */
void jibe_rt_text_put_replaced(string_builder *out, const string_view *string,
                               const string_view *old, const string_view *new, int64_t most) {
    if (most < 0 && old->length == 1 && new->length == 1 &&
        (string->shift | old->shift | new->shift | out->shift) == 0 &&
        builder_reserve(out, string->length, 0)) {
        const uint8_t *from = string->units, sought = old->units[0], put = new->units[0];
        uint8_t *to = out->units + out->length;
        for (int64_t i = 0, length = string->length; i < length; i++) {
            to[i] = from[i] == sought ? put : from[i];
        }
        out->length += string->length;
        return;
    }
    int64_t copied = 0;
    (void)builder_reserve(out, string->length, 0);
    for (int64_t at = 0; most != 0 && !out->problem && (at = string_find(string, old, at)) >= 0;
         most -= most > 0) {
        builder_put_slice(out, string, copied, at);
        builder_put_string(out, new);
        copied = at + old->length;
        at = copied + (old->length == 0);
    }
    builder_put_slice(out, string, copied, string->length);
}

void jibe_rt_text_put_expanded(string_builder *out, const string_view *string, int64_t tab_size) {
    int64_t line_start = out->length;
    for (int64_t i = 0; i < string->length; i++) {
        uint32_t character = string_at(string, i);
        if (character != '\t') {
            builder_put(out, character);
            line_start = character == '\n' || character == '\r' ? out->length : line_start;
        } else if (tab_size > 0) {
            builder_insert(out, out->length, ' ', tab_size - (out->length - line_start) % tab_size);
        }
    }
}

void jibe_rt_text_put_hex(string_builder *out, const string_view *bytes) {
    static const char digits[] = "0123456789abcdef";
    for (int64_t i = 0; i < bytes->length; i++) {
        builder_put(out, (uint32_t)digits[bytes->units[i] / 16]);
        builder_put(out, (uint32_t)digits[bytes->units[i] % 16]);
    }
}

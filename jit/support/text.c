#include "jit/support/text.h"

#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <stdio.h>
#include <string.h>

/* Makes room for `extra` more bytes and a terminator. */
static bool reserve(text *out, size_t extra) {
    if (out->failed || extra < out->capacity - out->length) {
        return !out->failed;
    }
    size_t capacity = 2 * out->length + extra + 64;
    char *bytes = memory_resize(out->bytes, capacity);
    if (!bytes) {
        out->failed = true;
        return false;
    }
    out->bytes = bytes;
    out->capacity = capacity;
    return true;
}

void text_append(text *out, const char *bytes, size_t length) {
    if (reserve(out, length)) {
        if (length) {
            memcpy(out->bytes + out->length, bytes, length);
        }
        out->length += length;
        out->bytes[out->length] = '\0';
    }
}

void text_puts(text *out, const char *string) {
    text_append(out, string, strlen(string));
}

void text_vprintf(text *out, const char *format, va_list arguments) {
    char brief[256];
    va_list first_attempt;
    va_copy(first_attempt, arguments);
    int length = vsnprintf(brief, sizeof brief, format, first_attempt);
    va_end(first_attempt);
    if (length < 0) {
        out->failed = true;
    } else if ((size_t)length < sizeof brief) {
        text_append(out, brief, (size_t)length);
    } else if (reserve(out, (size_t)length)) {
        (void)vsnprintf(out->bytes + out->length, (size_t)length + 1, format, arguments);
        out->length += (size_t)length;
    }
}

void text_printf(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(out, format, arguments);
    va_end(arguments);
}

jibe_error *text_finish(text *out, char **string) {
    text_append(out, "", 0);
    if (out->failed) {
        text_free(out);
        *string = NULL;
        return error_out_of_memory();
    }
    *string = out->bytes;
    *out = (text){0};
    return NULL;
}

void text_free(text *out) {
    memory_free(out->bytes);
    *out = (text){0};
}

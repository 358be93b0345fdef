/* Strings, between the two kinds of value that hold them and the form that compiled code reads. */
#ifndef JIT_RUNTIME_VALUES_STRING_H
#define JIT_RUNTIME_VALUES_STRING_H

#include "jit/runtime/values/kind.h"
#include "jit/support/text.h"

#include <string.h>

/* The functions of JIBE_TEXT's row. Owning one makes it a JIBE_STRING if that can hold it. */
jibe_error *string_check_text(const jibe_value *string, value_extent *walked);
jibe_error *string_own_text(jibe_value *string);

/* Each character takes `1 << shift` of the bytes. */
typedef struct string_units {
    const void *data;
    int64_t bytes, shift;
    jibe_buffer *owner;
} string_units;

static inline uint32_t string_character(const string_units *units, int64_t index) {
    const uint8_t *place = (const uint8_t *)units->data + (index << units->shift);
    uint32_t character = *place;
    if (units->shift == 1) {
        memcpy(&character, place, 2); /* little-endian */
    } else if (units->shift == 2) {
        memcpy(&character, place, 4);
    }
    return character;
}

/* The units of a checked string of either kind. `data` is NULL if they have to be decoded. */
string_units string_measure(const jibe_value *string);

/* Writes the units that string_measure counted. */
void string_write(const jibe_value *string, const string_units *measured, void *place);

/* Borrows the units unless it `copies` or has to decode them. The caller releases their owner. */
jibe_error *jibe_rt_open_string(const jibe_value *string, int64_t copies, string_units *units);

/* As Python's literals. */
void string_print_text(text *out, const jibe_value *string);
void string_print_bytes(text *out, const jibe_array *bytes);

#endif

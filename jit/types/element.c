#include "jit/types/element.h"

#include "jit/runtime/values/kind.h"
#include "jit/support/memory.h"

#include <stdlib.h>
#include <string.h>

static const type *named(arena *memory, const char *spelling, jibe_dtype holder, uint32_t size,
                         uint32_t alignment) {
    return type_intern(memory, &(type){.kind = JIBE_RECORD,
                                       .dtype = holder,
                                       .size = size,
                                       .alignment = alignment,
                                       .string = spelling});
}

static bool is_word(const char *start, size_t length, const char *word) {
    return strlen(word) == length && strncmp(start, word, length) == 0;
}

/* The length of a unit in brackets, or 0. */
static size_t unit_length(const char *start) {
    static const char *const units[] = {"Y",  "M",  "W",  "D",  "h",  "m", "s",
                                        "ms", "us", "ns", "ps", "fs", "as"};
    size_t length = *start == '[' ? word_length(start + 1, "") : 0;
    for (size_t i = 0; length && i < COUNT_OF(units); i++) {
        if (is_word(start + 1, length, units[i]) && start[length + 1] == ']') {
            return length + 2;
        }
    }
    return 0;
}

const type *element_take_named(arena *memory, const char **cursor) {
    enum { MOST_DIGITS = 8 };
    const char *start = *cursor;
    size_t length = word_length(start, "");
    if (is_word(start, length, "f16") || is_word(start, length, "float16")) {
        *cursor += length;
        return named(memory, "f16", JIBE_U16, 2, 2);
    }
    if (is_word(start, length, "datetime64") || is_word(start, length, "timedelta64")) {
        length += unit_length(start + length);
        *cursor += length;
        return named(memory, arena_copy_text(memory, start, length), JIBE_I64, 8, 8);
    }
    if (length > 1 && length <= 1 + MOST_DIGITS && strchr("SUV", *start) && start[1] != '0' &&
        strspn(start + 1, "0123456789") == length - 1) {
        uint32_t width = *start == 'U' ? 4 : 1, count = (uint32_t)strtoul(start + 1, NULL, 10);
        *cursor += length;
        return named(memory, arena_copy_text(memory, start, length), JIBE_U8, width * count, width);
    }
    return NULL;
}

const type *element_parse(arena *memory, const char *spelling) {
    const type *element = type_parse_one(memory, spelling);
    if (element->kind != JIBE_RECORD) {
        arena_throw(memory, jibe_error_new(JIBE_ERROR_VALUE,
                                           "'%.200s' is no record, datetime64, timedelta64 or f16",
                                           spelling));
    }
    return element;
}

const char *element_family(const type *element) {
    if (element->fields) {
        return "record";
    }
    switch (element->string[0]) {
    case 'f': return "float16";
    case 'd': return "datetime64";
    case 't': return "timedelta64";
    default: return "text";
    }
}

const char *element_unit(arena *memory, const type *element) {
    const char *bracket = element->string ? strchr(element->string, '[') : NULL;
    return bracket ? arena_copy_text(memory, bracket + 1, strlen(bracket) - 2) : "";
}

field_shape element_field_shape(const type *field) {
    field_shape found = {.item = field};
    for (; found.item->record; found.item = found.item->record) {
        found.lengths[found.rank++] = found.item->size / type_size(found.item->record);
    }
    return found;
}

static _Noreturn void refuse_content(arena *memory, const type *whole) {
    const type *element = type_encoded_element(whole);
    const char *rule = element->fields ? "uint8 with one more axis, for 1 to 7 of its own"
                       : element->dtype == JIBE_U8 ? "a record's field alone"
                                                   : jibe_dtype_name(element->dtype);
    arena_throw(memory, jibe_error_new(JIBE_ERROR_TYPING, "%.200s is held in %s",
                                       type_spelling(memory, element), rule));
}

const type *type_encoded(arena *memory, const type *element, const type *content) {
    if (content->kind == JIBE_NONE) {
        return type_intern(memory,
                           &(type){.kind = JIBE_DTYPE, .dtype = JIBE_RECORD, .record = element});
    }
    bool is_array = content->kind == JIBE_ARRAY;
    jibe_dtype holder = is_array ? content->dtype : kind_strong(content->kind);
    if (element->fields ? holder != JIBE_U8 || !content->rank
                        : holder != element->dtype || holder == JIBE_U8) {
        refuse_content(memory, element);
    }
    type array = *content;
    array.dtype = JIBE_RECORD;
    array.record = element;
    if (element->fields) {
        array.rank--;
        array.layout = array.layout == LAYOUT_C ? LAYOUT_C : LAYOUT_ANY;
    }
    return is_array && (array.rank || !element->fields) ? type_intern(memory, &array) : element;
}

const type *type_encoded_content(arena *memory, const type *encoded) {
    const type *element = type_encoded_element(encoded);
    if (encoded->kind == JIBE_DTYPE) {
        return type_plain(JIBE_NONE);
    }
    type array = encoded->kind == JIBE_ARRAY ? *encoded : (type){.kind = JIBE_ARRAY};
    array.dtype = element->fields ? JIBE_U8 : element->dtype;
    array.record = NULL;
    array.class = CLASS_NDARRAY;
    if (element->fields
            ? encoded->kind == JIBE_ARRAY && (!array.rank || array.rank == JIBE_MAX_RANK)
            : array.dtype == JIBE_U8) {
        refuse_content(memory, encoded);
    }
    if (element->fields) {
        array.rank++;
        array.layout = array.layout == LAYOUT_C ? LAYOUT_C : LAYOUT_ANY;
    }
    return encoded->kind == JIBE_ARRAY || element->fields ? type_intern(memory, &array)
                                                          : type_plain(element->dtype);
}

typedef struct describing {
    arena memory;
    const char *spelling;
    jibe_value *description;
} describing;

static jibe_value tuple_of(arena *memory, size_t count, const jibe_value *items) {
    jibe_value *copy = ARENA_ARRAY(memory, jibe_value, count + 1);
    return jibe_tuple(memcpy(copy, items, count * sizeof *items), (uint32_t)count);
}

static jibe_value describe_field(arena *memory, const type *record, size_t index) {
    field_shape field = element_field_shape(record->items[index]);
    jibe_value lengths[JIBE_MAX_RANK];
    for (int axis = 0; axis < field.rank; axis++) {
        lengths[axis] = jibe_int(field.lengths[axis]);
    }
    const jibe_value parts[] = {
        jibe_string(record->fields->names[index]),
        field.item->kind == JIBE_RECORD ? jibe_string(type_spelling(memory, field.item))
                                        : jibe_dtype_value(field.item->kind),
        tuple_of(memory, (size_t)field.rank, lengths),
        jibe_int(record->offsets[index]),
    };
    return tuple_of(memory, COUNT_OF(parts), parts);
}

static void describe(void *context) {
    describing *job = context;
    arena *memory = &job->memory;
    const type *element = element_parse(memory, job->spelling);
    jibe_value *fields = ARENA_ARRAY(memory, jibe_value, element->count + 1);
    for (size_t i = 0; i < element->count; i++) {
        fields[i] = describe_field(memory, element, i);
    }
    jibe_value parts[] = {
        jibe_string(element->fields ? element->fields->class_name : element->string),
        jibe_int(element->size),
        jibe_int(element->alignment),
        jibe_tuple(fields, (uint32_t)element->count),
    };
    jibe_value whole = jibe_tuple(parts, COUNT_OF(parts));
    jibe_error *error = jibe_value_copy(&whole, job->description);
    if (error) {
        arena_throw(memory, error);
    }
}

jibe_error *jibe_element_describe(const char *element, jibe_value *description) {
    describing job = {.spelling = element, .description = description};
    jibe_error *error = arena_try(&job.memory, describe, &job);
    arena_free(&job.memory);
    return error;
}

/* The types of values, and the layout of elements. */
#include "jit/types/element.h"

#include "jit/runtime/values/string.h"
#include "jit/runtime/values/value.h"
#include "jit/types/stored.h"

array_class array_class_of(int rank, unsigned flags) {
    if (flags & JIBE_ARRAY_BYTES) {
        return CLASS_BYTES;
    }
    if (rank > 0 && (flags & JIBE_ARRAY_SEQUENCE)) {
        return CLASS_SEQUENCE;
    }
    return rank > 0 && (flags & JIBE_ARRAY_MEMORYVIEW) ? CLASS_MEMORYVIEW : CLASS_NDARRAY;
}

/* NULL for one that is too long to be worth compiling for, or that no C string holds. */
static const char *constant_content(arena *memory, const jibe_value *string) {
    enum { MAX_CONSTANT_LENGTH = 1 << 16 };
    if (string->kind == JIBE_STRING) {
        return strlen(string->as.string) <= MAX_CONSTANT_LENGTH ? string->as.string : NULL;
    }
    string_units units = string_measure(string);
    int64_t length = string->as.text.length;
    char *content =
        length <= MAX_CONSTANT_LENGTH ? arena_allocate(memory, (size_t)length + 1, 4) : NULL;
    char *end = content;
    for (int64_t i = 0; content && i < length; i++) {
        if (!text_can_hold(string_character(&units, i))) {
            return NULL;
        }
        end = text_put_character(end, string_character(&units, i));
    }
    return content;
}

static const type *type_of_checked_value(arena *memory, const jibe_value *value, bool is_constant) {
    if (kind_is_string(value->kind)) {
        const char *content = is_constant ? constant_content(memory, value) : NULL;
        return type_intern(memory,
                           &(type){.kind = content ? JIBE_STRING : JIBE_TEXT, .string = content});
    }
    const kind_row *row = &kind_rows[value->kind];
    value_traits traits = row->traits ? row->traits(value) : (value_traits){0};
    if (traits.contents) {
        return type_of_stored(memory, traits.contents);
    }
    const type **items = traits.count ? ARENA_ARRAY(memory, const type *, traits.count) : NULL;
    for (size_t i = 0; i < traits.count; i++) {
        items[i] = type_of_checked_value(memory, &traits.items[i], is_constant);
    }
    if (value->kind == JIBE_ENCODED && items) {
        return type_encoded(memory, element_parse(memory, traits.string), items[0]);
    }
    type draft = {
        .kind = value->kind == JIBE_LIST ? JIBE_TUPLE : value->kind,
        .is_list = value->kind == JIBE_LIST,
        .dtype = traits.dtype,
        .rank = traits.rank,
        .layout = layout_of_flags(traits.flags),
        .class = array_class_of(traits.rank, traits.flags),
        .readonly = traits.flags & JIBE_ARRAY_READONLY,
        .count = traits.count,
        .items = items,
        .fields = traits.fields,
        .string = traits.op ? value_operator_name(traits.op) : traits.string,
        .op = traits.op,
    };
    return type_intern(memory, &draft);
}

static const jibe_value *checked(arena *memory, const jibe_value *value) {
    jibe_error *error = value_check(value);
    if (error) {
        arena_throw(memory, error);
    }
    return value;
}

const type *type_of_value(arena *memory, const jibe_value *value) {
    return type_of_checked_value(memory, checked(memory, value), false);
}

const type *type_of_constant(arena *memory, const jibe_value *value) {
    return type_of_checked_value(memory, checked(memory, value), true);
}

const type *type_bytes(arena *memory) {
    return type_intern(memory, &(type){JIBE_ARRAY, JIBE_U8, .rank = 1, .layout = LAYOUT_C,
                                       .class = CLASS_BYTES, .readonly = true});
}

bool type_holds_kind(const type *searched, jibe_kind kind) {
    bool found = searched->kind == kind;
    for (size_t i = 0; !found && i < searched->count; i++) {
        found = type_holds_kind(searched->items[i], kind);
    }
    return found;
}

uint32_t type_size(const type *sized) {
    return sized->kind == JIBE_RECORD ? sized->size : kind_rows[sized->kind].size;
}

uint32_t type_alignment(const type *aligned) {
    return aligned->kind == JIBE_RECORD ? aligned->alignment : kind_rows[aligned->kind].alignment;
}

static uint64_t round_up(uint64_t bytes, uint32_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

uint64_t struct_next_offset(const struct_layout *placed, const type *field) {
    return round_up(placed->next, type_alignment(field));
}

void struct_place(struct_layout *placed, const type *field, uint64_t offset) {
    placed->next = offset + type_size(field);
    placed->end = placed->next > placed->end ? placed->next : placed->end;
    if (type_alignment(field) > placed->alignment) {
        placed->alignment = type_alignment(field);
    }
}

uint64_t struct_size(const struct_layout *placed) {
    return round_up(placed->end, placed->alignment);
}

/* The types of values, and the layout of elements. */
#include "jit/types/type.h"

#include "jit/runtime/values/value.h"

array_class array_class_of(int rank, unsigned flags) {
    if (rank > 0 && (flags & JIBE_ARRAY_SEQUENCE)) {
        return CLASS_SEQUENCE;
    }
    return rank > 0 && (flags & JIBE_ARRAY_MEMORYVIEW) ? CLASS_MEMORYVIEW : CLASS_NDARRAY;
}

static const type *type_of_checked_value(arena *memory, const jibe_value *value) {
    const kind_row *row = &kind_rows[value->kind];
    value_traits traits = row->traits ? row->traits(value) : (value_traits){0};
    const type **items = traits.count ? ARENA_ARRAY(memory, const type *, traits.count) : NULL;
    for (size_t i = 0; i < traits.count; i++) {
        items[i] = type_of_checked_value(memory, &traits.items[i]);
    }
    type draft = {
        .kind = value->kind,
        .dtype = traits.dtype,
        .rank = traits.rank,
        .layout = traits.flags & JIBE_ARRAY_C_CONTIGUOUS   ? LAYOUT_C
                  : traits.flags & JIBE_ARRAY_F_CONTIGUOUS ? LAYOUT_F
                                                           : LAYOUT_ANY,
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

const type *type_of_value(arena *memory, const jibe_value *value) {
    jibe_error *error = value_check(value);
    if (error) {
        arena_throw(memory, error);
    }
    return type_of_checked_value(memory, value);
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

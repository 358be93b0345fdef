/* The global arrays of a library. They are laid out as they lie in this process, less the gaps, so
 * that views of one array still share its elements, and so do all the functions. */
#include "jit/runtime/helpers/helpers.h"
#include "jit/runtime/values/buffer.h"
#include "jit/runtime/values/kind.h"
#include "src/core/check.h"
#include "src/export/export.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

/* The addresses that an array's elements, or its owner, take. */
typedef struct span {
    uintptr_t low, high;
    const jibe_array *array; /* NULL for an owner */
    size_t offset;           /* of `low`, in the tables */
} span;

typedef struct span_list {
    span *items;
    size_t count, bytes;
} span_list;

static span span_of(const jibe_array *array) {
    span whole = {(uintptr_t)array->data, (uintptr_t)array->data, array, 0};
    if (jibe_array_size(array) > 0) {
        whole.high += (uintptr_t)dtype_bytes(array->dtype);
        for (int axis = 0; axis < array->rank; axis++) {
            int64_t reach = (array->shape[axis] - 1) * array->strides[axis];
            *(reach < 0 ? &whole.low : &whole.high) += (uintptr_t)reach;
        }
    }
    return whole;
}

static int compare_spans(const void *left, const void *right) {
    uintptr_t first = ((const span *)left)->low, second = ((const span *)right)->low;
    return (first > second) - (first < second);
}

static span_list lay_out(library *built) {
    span_list spans = {0};
    for (size_t i = 0; i < built->object_count; i++) {
        const program *typed = built->objects[i].compiled.typed;
        for (size_t j = 0; j < typed->arrays.count; j++) {
            const jibe_array *array = &typed->arrays.items[j];
            uintptr_t owner = (uintptr_t)array->owner;
            ARENA_PUSH(&built->memory, spans, span_of(array));
            if (owner) {
                ARENA_PUSH(&built->memory, spans,
                           (span){.low = owner, .high = owner + sizeof(jibe_buffer)});
            }
        }
    }
    if (spans.count) {
        qsort(spans.items, spans.count, sizeof(span), compare_spans);
    }
    uintptr_t end = 0; /* the address that corresponds to `spans.bytes` */
    for (size_t i = 0; i < spans.count; i++) {
        span *placed = &spans.items[i];
        if (placed->low > end) {
            spans.bytes += (placed->low - spans.bytes) % ALIGNMENT;
            end = placed->low;
        }
        placed->offset = spans.bytes - (end - placed->low);
        if (placed->high > end) {
            spans.bytes += placed->high - end;
            end = placed->high;
        }
    }
    return spans;
}

void write_table_bytes(library *built) {
    static const jibe_buffer never_freed = {.references = 1};
    span_list spans = lay_out(built);
    char *bytes = ARENA_ARRAY(&built->memory, char, spans.bytes + 1);
    for (size_t i = 0; i < spans.count; i++) {
        const span *copied = &spans.items[i];
        if (copied->array) {
            jibe_array copy = *copied->array;
            copy.data = bytes + copied->offset + ((uintptr_t)copy.data - copied->low);
            jibe_rt_copy(&copy, copied->array);
        } else {
            memcpy(bytes + copied->offset, &never_freed, sizeof never_freed);
        }
    }
    text_append(&built->draft, bytes, spans.bytes);
}

static const span *span_with(const span_list *spans, uintptr_t address) {
    for (size_t i = 0; i < spans->count; i++) {
        if (spans->items[i].low <= address && address <= spans->items[i].high) {
            return &spans->items[i];
        }
    }
    return NULL;
}

void write_table_symbols(library *built) {
    text *out = &built->draft;
    span_list spans = lay_out(built);
    text_printf(out,
                "__asm__(\".pushsection .data; .balign %d\\n\"\n"
                "\"jibe_tables: .incbin \\\"" TABLES_FILE "\\\"; .popsection\");\n",
                ALIGNMENT);
    for (size_t i = 0; i < built->object_count; i++) {
        const program *typed = built->objects[i].compiled.typed;
        for (size_t j = 0; j < typed->externals.count; j++) {
            const external *used = &typed->externals.items[j];
            const span *found = span_with(&spans, (uintptr_t)used->address);
            if (!found) {
                arena_throw(&built->memory,
                            jibe_error_new(JIBE_ERROR_TYPING,
                                           "'%s' hands out a kernel of this process as a value, "
                                           "so a library cannot hold it",
                                           built->functions[i % built->spec->function_count].name));
            }
            const char *name = arena_format(&built->memory, OBJECT_PREFIX "%s", i, used->name);
            text_printf(out, "__asm__(\".globl %s; .set %s, jibe_tables + %zu\");\n", name, name,
                        found->offset + ((uintptr_t)used->address - found->low));
        }
    }
}

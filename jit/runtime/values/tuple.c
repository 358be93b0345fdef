#include "jit/runtime/values/tuple.h"

#include "jit/runtime/values/value.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <string.h>

static bool has_all_names(const jibe_fields *fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!fields->names || !fields->names[i]) {
            return false;
        }
    }
    return fields->class_name != NULL;
}

jibe_error *tuple_check(const jibe_value *tuple, value_extent *walked) {
    if (walked->depth == VALUE_MAX_DEPTH) {
        return jibe_error_new(JIBE_ERROR_VALUE, "tuples nest more than %d deep", walked->depth);
    }
    /* Tuples may share their items, and so be far larger than they look. */
    walked->items += tuple->count;
    if (walked->items > VALUE_MAX_ITEMS) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a tuple has at most %d items in all",
                              VALUE_MAX_ITEMS);
    }
    if (tuple->count && !tuple->as.tuple.items) {
        return value_malformed("a tuple with NULL items");
    }
    walked->depth++;
    for (uint32_t i = 0; i < tuple->count; i++) {
        TRY(value_check_part(&tuple->as.tuple.items[i], walked));
    }
    walked->depth--;
    const jibe_fields *fields = tuple->as.tuple.fields;
    return !fields || has_all_names(fields, tuple->count)
               ? NULL
               : value_malformed("a named tuple with a NULL name");
}

jibe_error *slice_check(const jibe_value *slice, value_extent *walked) {
    TRY(tuple_check(slice, walked));
    return slice->count == 3 && !slice->as.tuple.fields
               ? NULL
               : value_malformed("a slice that jibe_slice did not make");
}

bool fields_equal(const jibe_fields *left, const jibe_fields *right, size_t count) {
    if (left == right || !left || !right) {
        return left == right;
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(left->names[i], right->names[i]) != 0) {
            return false;
        }
    }
    return strcmp(left->class_name, right->class_name) == 0;
}

size_t fields_size(const jibe_fields *fields, size_t count) {
    size_t size = sizeof *fields + strlen(fields->class_name) + 1;
    for (size_t i = 0; i < count; i++) {
        size += sizeof(char *) + strlen(fields->names[i]) + 1;
    }
    return size;
}

const jibe_fields *fields_copy(const jibe_fields *fields, size_t count, void *place) {
    jibe_fields *copy = place;
    const char **names = (const char **)(copy + 1);
    char *next = (char *)(names + count);
    *copy = (jibe_fields){.class_name = next, .names = names};
    next = stpcpy(next, fields->class_name) + 1;
    for (size_t i = 0; i < count; i++) {
        names[i] = next;
        next = stpcpy(next, fields->names[i]) + 1;
    }
    return copy;
}

jibe_error *tuple_own(jibe_value *tuple) {
    const jibe_fields *fields = tuple->as.tuple.fields;
    uint32_t count = tuple->count;
    jibe_value *items =
        memory_allocate(count * sizeof *items + (fields ? fields_size(fields, count) : 0));
    if (!items) {
        return error_out_of_memory();
    }
    jibe_value owned = jibe_tuple(items, 0);
    owned.kind = tuple->kind;
    for (; owned.count < count; owned.count++) {
        items[owned.count] = tuple->as.tuple.items[owned.count];
        jibe_error *error = value_own(&items[owned.count]);
        if (error) {
            tuple_release(&owned);
            return error;
        }
    }
    if (fields) {
        owned.as.tuple.fields = fields_copy(fields, count, items + count);
    }
    *tuple = owned;
    return NULL;
}

void tuple_release(jibe_value *tuple) {
    for (uint32_t i = 0; tuple->as.tuple.items && i < tuple->count; i++) {
        value_drop(&tuple->as.tuple.items[i]);
    }
    memory_free(tuple->as.tuple.items);
}

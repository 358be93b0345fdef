#include "jit/runtime/values/value.h"

#include "jit/runtime/values/kind.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <string.h>

static jibe_error *require(bool well_formed, const char *fault) {
    return well_formed ? NULL : jibe_error_new(JIBE_ERROR_VALUE, "malformed value: %s", fault);
}

static bool has_all_names(const jibe_fields *fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!fields->names || !fields->names[i]) {
            return false;
        }
    }
    return fields->class_name != NULL;
}

/* Such a value is well formed whatever it holds, and owns nothing. */
static bool is_plain(const jibe_value *value) {
    return (unsigned)value->kind <= JIBE_NONE;
}

static jibe_error *check_at_depth(const jibe_value *value, int depth, size_t *items) {
    switch (value->kind) {
    case JIBE_NONE: return NULL;
    case JIBE_STRING: return require(value->as.string, "a NULL string");
    case JIBE_DTYPE: return require(kind_is_dtype(value->as.dtype), "an unknown data type");
    case JIBE_OP: return require(value->as.op, "a NULL operator");
    case JIBE_OBJECT: return require(value->as.object.of_class, "an object with no class");
    case JIBE_ARRAY: {
        const jibe_array *array = value->as.array;
        return require(array && array->type_code && kind_is_dtype(array->dtype) &&
                           array->rank >= 0 && array->rank <= JIBE_MAX_RANK,
                       array ? "an array that no jibe_array_ function made" : "a NULL array");
    }
    case JIBE_LIST:
    case JIBE_TUPLE:
        if (depth == VALUE_MAX_DEPTH) {
            return jibe_error_new(JIBE_ERROR_VALUE, "tuples nest more than %d deep", depth);
        }
        *items +=
            value->count; /* tuples may share their items, and so be far larger than they look */
        if (*items > VALUE_MAX_ITEMS) {
            return jibe_error_new(JIBE_ERROR_VALUE, "a tuple has at most %d items in all",
                                  VALUE_MAX_ITEMS);
        }
        if (value->count && !value->as.tuple.items) {
            return require(false, "a tuple with NULL items");
        }
        for (uint32_t i = 0; i < value->count; i++) {
            const jibe_value *item = &value->as.tuple.items[i];
            TRY(is_plain(item) ? NULL : check_at_depth(item, depth + 1, items));
        }
        return require(!value->as.tuple.fields ||
                           has_all_names(value->as.tuple.fields, value->count),
                       "a named tuple with a NULL name");
    default: return require(kind_is_scalar(value->kind), "an unknown kind");
    }
}

jibe_error *value_check(const jibe_value *value) {
    return value ? check_at_depth(value, 0, &(size_t){0}) : require(false, "a NULL pointer");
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

static jibe_error *own(jibe_value *value);

static jibe_error *own_tuple(jibe_value *tuple) {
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
        jibe_error *error = is_plain(&items[owned.count]) ? NULL : own(&items[owned.count]);
        if (error) {
            jibe_value_release(&owned);
            return error;
        }
    }
    if (fields) {
        owned.as.tuple.fields = fields_copy(fields, count, items + count);
    }
    *tuple = owned;
    return NULL;
}

/* Turns a borrowed value into an owned one in place. After an error it owns nothing. */
static jibe_error *own(jibe_value *value) {
    switch (value->kind) {
    case JIBE_ARRAY: return jibe_array_retain(value->as.array, &value->as.array);
    case JIBE_LIST:
    case JIBE_TUPLE: return own_tuple(value);
    case JIBE_STRING:
        value->as.string = memory_copy_string(value->as.string);
        return value->as.string ? NULL : error_out_of_memory();
    case JIBE_OBJECT:
        if (value->as.object.of_class->retain) {
            value->as.object.of_class->retain(value->as.object.pointer);
        }
        return NULL;
    default: return NULL;
    }
}

jibe_error *jibe_value_copy(const jibe_value *value, jibe_value *copy) {
    if (!copy) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the place for the copy is NULL");
    }
    TRY(value_check(value));
    jibe_value owned = *value;
    TRY(own(&owned));
    *copy = owned;
    return NULL;
}

void jibe_value_release(jibe_value *value) {
    if (!value) {
        return;
    }
    switch (value->kind) {
    case JIBE_ARRAY: jibe_array_release(value->as.array); break;
    case JIBE_STRING: memory_free((char *)value->as.string); break;
    case JIBE_LIST:
    case JIBE_TUPLE:
        for (uint32_t i = 0; value->as.tuple.items && i < value->count; i++) {
            if (!is_plain(&value->as.tuple.items[i])) {
                jibe_value_release(&value->as.tuple.items[i]);
            }
        }
        memory_free(value->as.tuple.items);
        break;
    case JIBE_OBJECT:
        if (value->as.object.of_class && value->as.object.of_class->release) {
            value->as.object.of_class->release(value->as.object.pointer);
        }
        break;
    default: break;
    }
    *value = jibe_none();
}

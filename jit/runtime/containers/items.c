#include "jit/runtime/containers/items.h"

#include "jit/runtime/containers/entries.h"
#include "jit/runtime/containers/scalars.h"
#include "jit/runtime/containers/sharing.h"
#include "jit/runtime/values/array.h"
#include "jit/runtime/values/string.h"
#include "jit/runtime/values/value.h"
#include "jit/support/error.h"

enum { ORDERS = JIBE_ARRAY_C_CONTIGUOUS | JIBE_ARRAY_F_CONTIGUOUS, POOL_BYTES = 4000 };

/* Where an item's next owner and next other part are. */
typedef struct part_cursor {
    size_t owner, next, alignment;
} part_cursor;

static part_cursor first_parts(const stored_type *holder) {
    return (part_cursor){0, (size_t)holder->owner_count * sizeof(void *), 1};
}

static size_t next_part(part_cursor *at, size_t size, size_t alignment) {
    size_t offset = (at->next + alignment - 1) & ~(alignment - 1);
    at->next = offset + size;
    at->alignment = alignment > at->alignment ? alignment : at->alignment;
    return offset;
}

static size_t next_word(part_cursor *at) {
    return next_part(at, sizeof(int64_t), sizeof(int64_t));
}

static size_t next_owner(part_cursor *at) {
    at->owner += sizeof(void *);
    return at->owner - sizeof(void *);
}

static size_t next_scalar(part_cursor *at, jibe_kind kind) {
    return next_part(at, kind_rows[kind].size, kind_rows[kind].alignment);
}

#define PART(type, item, offset) (*(type *)((item) + (offset)))

/* ---- Layout ---- */

static void skip_parts(part_cursor *at, const stored_type *skipped) {
    switch (skipped->kind) {
    case JIBE_CONTAINER: next_owner(at); return;
    case JIBE_OPTIONAL: next_scalar(at, JIBE_BOOL); break;
    case JIBE_TEXT:
        next_owner(at);
        next_part(at, 3 * sizeof(int64_t), sizeof(int64_t));
        break;
    case JIBE_ARRAY:
        next_owner(at);
        next_word(at);
        next_part(at, !(skipped->flags & JIBE_ARRAY_BYTES), 1);
        for (uint32_t i = 0; i < skipped->rank * (skipped->flags & ORDERS ? 1 : 2); i++) {
            next_word(at);
        }
        break;
    default:
        if (kind_is_scalar(skipped->kind)) {
            next_scalar(at, skipped->kind);
        }
    }
    for (uint32_t i = 0; i < skipped->count; i++) {
        skip_parts(at, skipped->items[i]);
    }
}

void items_lay_out(stored_type *holder) {
    part_cursor at = {.alignment = 1};
    for (uint32_t i = 0; i < holder->count; i++) {
        skip_parts(&at, holder->items[i]);
    }
    for (int i = 0; i < entries_own_words(holder->class); i++) {
        next_word(&at);
    }
    holder->owner_count = (int32_t)(at.owner / sizeof(void *));
    holder->item_bytes =
        (int32_t)(at.owner + next_part(&at, 0, at.owner ? sizeof(void *) : at.alignment));
}

/* ---- Reading ---- */

typedef struct reader {
    const char *item;
    part_cursor at;
    jibe_value *spare;
} reader;

/* Sets the strides, and gives the bytes that the elements then take. */
static int64_t lay_out_contiguously(jibe_array *array, bool is_fortran) {
    int64_t stride = dtype_bytes(array->dtype);
    for (int i = 0; i < array->rank; i++) {
        int axis = is_fortran ? i : array->rank - 1 - i;
        array->strides[axis] = stride;
        stride *= array->shape[axis];
    }
    return stride;
}

static jibe_array *read_array(reader *from, const stored_type *stored) {
    jibe_array *array = (jibe_array *)from->spare;
    from->spare += VALUES_FOR_AN_ARRAY;
    *array =
        (jibe_array){.dtype = stored->dtype, .rank = (int)stored->rank, .flags = stored->flags};
    array->owner = PART(jibe_buffer *, from->item, next_owner(&from->at));
    array->data = PART(void *, from->item, next_word(&from->at));
    if ((stored->flags & JIBE_ARRAY_BYTES) || from->item[next_scalar(&from->at, JIBE_BOOL)]) {
        array->flags |= JIBE_ARRAY_READONLY;
    }
    for (int axis = 0; axis < array->rank; axis++) {
        array->shape[axis] = PART(int64_t, from->item, next_word(&from->at));
        if (!(stored->flags & ORDERS)) {
            array->strides[axis] = PART(int64_t, from->item, next_word(&from->at));
        }
    }
    if (stored->flags & ORDERS) {
        lay_out_contiguously(array, stored->flags & JIBE_ARRAY_F_CONTIGUOUS);
    }
    array_describe(array);
    return array;
}

static void read_value(reader *from, const stored_type *stored, jibe_value *value) {
    *value = jibe_value_of_kind(stored->kind);
    switch (stored->kind) {
    case JIBE_NONE:
    case JIBE_UNKNOWN: value->kind = JIBE_NONE; break;
    case JIBE_DTYPE: value->as.dtype = stored->dtype; break;
    case JIBE_ARRAY: value->as.array = read_array(from, stored); break;
    case JIBE_CONTAINER:
        value->as.container = PART(jibe_container *, from->item, next_owner(&from->at));
        jibe_rt_container_describe(container_of(value->as.container), stored);
        break;
    case JIBE_TEXT: {
        next_owner(&from->at);
        const void *data = PART(void *, from->item, next_word(&from->at));
        int64_t bytes = PART(int64_t, from->item, next_word(&from->at));
        int64_t shift = PART(int64_t, from->item, next_word(&from->at));
        *value = jibe_text(data, bytes >> shift, 1U << shift);
        break;
    }
    case JIBE_OPTIONAL:
        if (from->item[next_scalar(&from->at, JIBE_BOOL)]) {
            read_value(from, stored->items[0], value);
        } else {
            skip_parts(&from->at, stored->items[0]);
            value->kind = JIBE_NONE;
        }
        break;
    case JIBE_SLICE:
    case JIBE_TUPLE:
        value->count = stored->count;
        value->as.tuple.items = from->spare;
        value->as.tuple.fields = stored->fields;
        from->spare += stored->count;
        for (uint32_t i = 0; i < stored->count; i++) {
            read_value(from, stored->items[i], &value->as.tuple.items[i]);
        }
        break;
    case JIBE_PY_INT:
    case JIBE_PY_FLOAT: value->as.i64 = PART(int64_t, from->item, next_word(&from->at)); break;
    default:
        memcpy(&value->as, from->item + next_scalar(&from->at, stored->kind),
               kind_rows[stored->kind].size);
    }
}

void item_read(const stored_type *holder, const char *item, jibe_value *values) {
    reader from = {item, first_parts(holder), values + holder->count};
    for (uint32_t i = 0; i < holder->count; i++) {
        read_value(&from, holder->items[i], &values[i]);
    }
}

/* ---- Writing ---- */

typedef struct writer {
    char *item;
    part_cursor at;
    string_pool *pool;
} writer;

static jibe_error *does_not_fit(const stored_type *stored, const jibe_value *value) {
    const stored_type *given = stored_type_simple(JIBE_UNKNOWN);
    TRY(stored_type_learn(&given, value));
    return stored_type_error("a container that holds %s cannot hold %s", stored, given);
}

/* Gives a reference to memory for so many bytes. */
static jibe_buffer *take_memory(string_pool *pool, int64_t bytes, char **data) {
    if (!pool || bytes > POOL_BYTES / 8) {
        jibe_buffer *own = buffer_new(bytes, false);
        *data = own ? own->data : NULL;
        return own;
    }
    if (!pool->block || pool->used + bytes > POOL_BYTES) {
        buffer_release(pool->block);
        *pool = (string_pool){buffer_new(POOL_BYTES, false), 0};
    }
    *data = pool->block ? pool->block->data + pool->used : NULL;
    pool->used += (bytes + 3) & ~INT64_C(3); /* aligned for the widest characters */
    buffer_retain(pool->block);
    return pool->block;
}

static jibe_error *write_string(writer *to, const jibe_value *string) {
    string_units units = string_measure(string);
    char *data;
    jibe_buffer *owner = take_memory(to->pool, units.bytes, &data);
    if (!owner) {
        return error_out_of_memory();
    }
    string_write(string, &units, data);
    PART(jibe_buffer *, to->item, next_owner(&to->at)) = owner;
    PART(void *, to->item, next_word(&to->at)) = data;
    PART(int64_t, to->item, next_word(&to->at)) = units.bytes;
    PART(int64_t, to->item, next_word(&to->at)) = units.shift;
    return NULL;
}

static void copy_axis(const jibe_array *to, const jibe_array *from, int axis, char *target,
                      const char *source) {
    if (axis == from->rank) {
        memcpy(target, source, (size_t)dtype_bytes(from->dtype));
        return;
    }
    for (int64_t i = 0; i < from->shape[axis]; i++) {
        copy_axis(to, from, axis + 1, target + i * to->strides[axis],
                  source + i * from->strides[axis]);
    }
}

/* Points the struct at a copy of its elements, whose owner the caller gets. */
static jibe_error *copy_elements(jibe_array *array, bool is_fortran) {
    const jibe_array source = *array;
    int64_t bytes = lay_out_contiguously(array, is_fortran);
    array->owner = buffer_new(bytes, false);
    if (!array->owner) {
        return error_out_of_memory();
    }
    array->data = array->owner->data;
    if (bytes &&
        (source.flags & (is_fortran ? JIBE_ARRAY_F_CONTIGUOUS : JIBE_ARRAY_C_CONTIGUOUS))) {
        memcpy(array->data, source.data, (size_t)bytes);
    } else if (bytes) {
        copy_axis(array, &source, 0, array->data, source.data);
    }
    return NULL;
}

static jibe_error *write_array(writer *to, const stored_type *stored, const jibe_value *value) {
    jibe_array array = *value->as.array;
    if (array.dtype != stored->dtype || array.rank != (int)stored->rank ||
        (array.flags & stored->flags) != stored->flags ||
        ((array.flags ^ stored->flags) & JIBE_ARRAY_BYTES)) {
        return does_not_fit(stored, value);
    }
    if (array.flags & JIBE_ARRAY_FAKE) {
        return jibe_error_new(JIBE_ERROR_TYPE, "a container cannot hold a fake array");
    }
    if (array.owner) {
        buffer_retain(array.owner);
    } else {
        TRY(copy_elements(&array, stored->flags & JIBE_ARRAY_F_CONTIGUOUS));
    }
    PART(jibe_buffer *, to->item, next_owner(&to->at)) = array.owner;
    PART(void *, to->item, next_word(&to->at)) = array.data;
    if (!(stored->flags & JIBE_ARRAY_BYTES)) {
        PART(bool, to->item, next_scalar(&to->at, JIBE_BOOL)) = array.flags & JIBE_ARRAY_READONLY;
    }
    for (int axis = 0; axis < array.rank; axis++) {
        PART(int64_t, to->item, next_word(&to->at)) = array.shape[axis];
        if (!(stored->flags & ORDERS)) {
            PART(int64_t, to->item, next_word(&to->at)) = array.strides[axis];
        }
    }
    return NULL;
}

static jibe_error *write_value(writer *to, const stored_type *stored, const jibe_value *value) {
    jibe_kind kind = stored->kind;
    if (kind == value->kind && (kind == JIBE_PY_INT || kind == JIBE_PY_FLOAT)) {
        PART(int64_t, to->item, next_word(&to->at)) = value->as.i64;
        return NULL;
    }
    if (kind_is_scalar(kind) && kind_is_scalar(value->kind) &&
        kind_weak(value->kind) <= kind_weak(kind)) {
        jibe_value converted = *value;
        TRY(kind == value->kind && kind_weak(kind) != JIBE_PY_BOOL
                ? NULL
                : number_convert(value, kind, &converted));
        memcpy(to->item + next_scalar(&to->at, kind), &converted.as, kind_rows[kind].size);
        return NULL;
    }
    if (kind == JIBE_OPTIONAL) {
        PART(bool, to->item, next_scalar(&to->at, JIBE_BOOL)) = value->kind != JIBE_NONE;
        if (value->kind != JIBE_NONE) {
            return write_value(to, stored->items[0], value);
        }
        skip_parts(&to->at, stored->items[0]);
        return NULL;
    }
    if (kind == JIBE_TEXT && kind_is_string(value->kind)) {
        return write_string(to, value);
    }
    if (kind != value->kind || (kind == JIBE_DTYPE && stored->dtype != value->as.dtype) ||
        (kind_has_items(kind) && stored->count != value->count)) {
        return does_not_fit(stored, value);
    }
    if (kind == JIBE_CONTAINER) {
        container *inner = container_of(value->as.container);
        TRY(container_conform(inner, stored));
        buffer_retain(&inner->counted);
        PART(container *, to->item, next_owner(&to->at)) = inner;
        return NULL;
    }
    for (uint32_t i = 0; i < stored->count; i++) {
        TRY(write_value(to, stored->items[i], &value->as.tuple.items[i]));
    }
    return kind == JIBE_ARRAY ? write_array(to, stored, value) : NULL;
}

void item_drop(const stored_type *holder, char *item) {
    for (int i = 0; i < holder->owner_count; i++) {
        buffer_release(((jibe_buffer **)item)[i]);
        ((jibe_buffer **)item)[i] = NULL;
    }
}

jibe_error *item_write(const stored_type *holder, const jibe_value *values, char *item,
                       string_pool *pool) {
    writer to = {item, first_parts(holder), pool};
    jibe_error *error = NULL;
    for (uint32_t i = 0; !error && i < holder->count; i++) {
        error = write_value(&to, holder->items[i], &values[i]);
    }
    if (error) {
        item_drop(holder, item);
    }
    return error;
}

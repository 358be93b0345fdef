#include "jit/types/stored.h"

#include "jit/runtime/containers/sharing.h"
#include "jit/runtime/values/kind.h"
#include "jit/support/error.h"
#include "jit/types/element.h"

const type *type_of_stored(arena *memory, const stored_type *stored) {
    const type **items = ARENA_ARRAY(memory, const type *, stored->count);
    for (uint32_t i = 0; i < stored->count; i++) {
        items[i] = type_of_stored(memory, stored->items[i]);
    }
    type draft = {
        .kind = stored->kind,
        .dtype = stored->dtype,
        .rank = (int)stored->rank,
        .layout = layout_of_flags(stored->flags),
        .class = array_class_of((int)stored->rank, stored->flags),
        .readonly = stored->flags & JIBE_ARRAY_BYTES,
        .count = stored->count,
        .items = items,
        .fields = stored->fields,
        .string = stored->kind == JIBE_CONTAINER ? container_class_name(stored->exact_class) : NULL,
    };
    return type_intern(memory, &draft);
}

static bool can_be_stored(const type *given) {
    enum { MAX_ITEMS = 4096 }; /* which bounds the stack; stored_type_intern has the real limit */
    switch (given->kind) {
    case JIBE_ARRAY: return !given->device && !given->record;
    case JIBE_DTYPE: return !given->record;
    case JIBE_TUPLE: return !given->is_list && given->count <= MAX_ITEMS;
    case JIBE_CONTAINER:
    case JIBE_OPTIONAL:
    case JIBE_SLICE: return true;
    default: return stored_type_simple(given->kind)->size;
    }
}

jibe_error *type_to_stored(const type *given, const stored_type **stored) {
    static const unsigned orders[] = {[LAYOUT_C] = JIBE_ARRAY_C_CONTIGUOUS,
                                      [LAYOUT_F] = JIBE_ARRAY_F_CONTIGUOUS};
    static const unsigned classes[] = {0, JIBE_ARRAY_MEMORYVIEW, JIBE_ARRAY_SEQUENCE,
                                       JIBE_ARRAY_BYTES};
    if (type_encoded_element(given)) {
        return jibe_error_new(JIBE_ERROR_TYPE, ENCODED_ITEMS_REFUSAL);
    }
    if (!can_be_stored(given)) {
        text name = {0};
        type_print(&name, given);
        jibe_error *error =
            name.failed
                ? error_out_of_memory()
                : jibe_error_new(JIBE_ERROR_TYPE, "outside a kernel, no container holds %.200s",
                                 given->kind == JIBE_OBJECT ? given->string : name.bytes);
        text_free(&name);
        return error;
    }
    stored_type draft = {.kind = given->kind,
                         .dtype = given->dtype,
                         .rank = (uint32_t)given->rank,
                         .flags = orders[given->layout] | classes[given->class],
                         .count = (uint32_t)given->count,
                         .fields = given->fields};
    if (given->kind == JIBE_CONTAINER) {
        if (!container_class_named(given->string, &draft.exact_class)) {
            return jibe_error_new(JIBE_ERROR_TYPE, "outside a kernel, a defaultdict's factory is "
                                                   "int, float, list, set or dict; write dict(d)");
        }
        draft.class = class_as_plain(draft.exact_class);
        draft.count = draft.class == JIBE_CONTAINER_DICT ? 2 : 1;
    }
    const stored_type *items[draft.count + 1];
    for (uint32_t i = 0; i < draft.count; i++) {
        items[i] = stored_type_simple(JIBE_UNKNOWN);
        TRY(given->count ? type_to_stored(given->items[i], &items[i]) : NULL);
    }
    draft.items = items;
    return stored_type_intern(&draft, stored);
}

typedef struct container_reading {
    arena memory;
    const char *spelling;
    const type *read;
} container_reading;

static void read_container_type(void *context) {
    container_reading *job = context;
    job->read = type_parse_one(&job->memory, job->spelling);
}

jibe_error *jibe_container_new(const char *type, jibe_container **container) {
    container_reading job = {.spelling = type};
    const stored_type *stored = NULL;
    jibe_error *error = arena_try(&job.memory, read_container_type, &job);
    if (!error && (!container || job.read->kind != JIBE_CONTAINER)) {
        error = jibe_error_new(JIBE_ERROR_VALUE,
                               "a new container needs a place, and a type such as list[int]");
    }
    error = error ? error : type_to_stored(job.read, &stored);
    arena_free(&job.memory);
    struct container *made = NULL;
    TRY(error ? error : container_new_of_type(stored, 0, &made));
    *container = handle_of(made);
    return NULL;
}

/* Writing types. The grammar is in read.c. */
#include "jit/types/element.h"

#include "jit/runtime/values/kind.h"

#include <inttypes.h>
#include <string.h>

static bool needs_quotes(const char *name, const char *others) {
    for (const char *next = name; *next;) {
        if (!text_take_printable(&next)) {
            return true;
        }
    }
    return !*name || name[word_length(name, others)];
}

static void print_name(text *out, const char *name, const char *others) {
    (needs_quotes(name, others) ? text_quoted : text_puts)(out, name);
}

static void print_class_name(text *out, const type *tuple) {
    const char *name = tuple->fields->class_name;
    if (needs_quotes(name, "") || (!tuple->count && is_result_name(name, strlen(name)))) {
        text_puts(out, "namedtuple ");
        text_quoted(out, name);
    } else {
        text_puts(out, name);
    }
}

static void print_items(text *out, const type *whole) {
    for (size_t i = 0; i < whole->count; i++) {
        text_puts(out, i ? ", " : "");
        if (whole->fields) {
            print_name(out, whole->fields->names[i], "");
            text_puts(out, "=");
        }
        type_print(out, whole->items[i]);
    }
    text_puts(out,
              whole->kind == JIBE_TUPLE && whole->count == 1 && !whole->fields && !whole->is_list
                  ? ","
                  : "");
}

/* Of the layout, only what differs from a C struct's is written. */
static void print_fields(text *out, const type *record) {
    struct_layout placed = EMPTY_STRUCT;
    for (size_t i = 0; i < record->count; i++) {
        text_puts(out, i ? ", " : "");
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a record always has names */
        print_name(out, record->fields->names[i], "");
        text_puts(out, ": ");
        field_shape field = element_field_shape(record->items[i]);
        type_print(out, field.item);
        for (int axis = 0; axis < field.rank; axis++) {
            text_printf(out, "%s%" PRId64 "%s", axis ? "," : "[", field.lengths[axis],
                        axis + 1 == field.rank ? "]" : "");
        }
        if (record->offsets[i] != struct_next_offset(&placed, record->items[i])) {
            text_printf(out, " at %" PRIu32, record->offsets[i]);
        }
        struct_place(&placed, record->items[i], record->offsets[i]);
    }
    if (record->size != struct_size(&placed) || record->alignment != placed.alignment) {
        text_printf(out, "; size=%" PRIu32 ", align=%" PRIu32, record->size, record->alignment);
    }
}

static void print_axes(text *out, const type *array) {
    text_puts(out, array->rank ? "" : "()");
    for (int axis = 0; axis < array->rank; axis++) {
        bool unit_stride = (array->layout == LAYOUT_C && axis == array->rank - 1) ||
                           (array->layout == LAYOUT_F && axis == 0);
        text_puts(out, axis ? "," : "");
        text_puts(out, unit_stride ? "::1" : ":");
    }
}

static void print_element(text *out, const type *array) {
    static const char *const classes[] = {"", "memoryview ", "sequence "};
    text_puts(out, array->readonly ? "const " : "");
    text_puts(out, classes[array->class]);
    type_print(out, array->record ? array->record : type_plain(array->dtype));
}

static void print_holder(text *out, const type *holder) {
    bool is_optional = holder->kind == JIBE_OPTIONAL;
    if (!is_optional) {
        text_printf(out, "%s%s", holder->string, holder->count ? "[" : "");
    }
    print_items(out, holder);
    text_puts(out, is_optional ? " | None" : holder->count ? "]" : "");
}

void type_print(text *out, const type *printed) {
    const kind_row *row = &kind_rows[printed->is_list ? JIBE_LIST : printed->kind];
    if (kind_is_plain(printed->kind) || printed->class == CLASS_BYTES) {
        text_puts(out, printed->class == CLASS_BYTES ? "bytes" : row->name);
        return;
    }
    if (printed->kind == JIBE_OPTIONAL || printed->kind == JIBE_CONTAINER) {
        print_holder(out, printed);
        return;
    }
    if (printed->kind == JIBE_RECORD && printed->string) {
        text_puts(out, printed->string);
        return;
    }
    if (printed->kind == JIBE_ARRAY) {
        print_element(out, printed);
    } else if (printed->kind == JIBE_RECORD && *printed->fields->class_name) {
        text_puts(out, "record ");
    } else if (printed->kind == JIBE_TUPLE && printed->fields) {
        print_class_name(out, printed);
    }
    text_puts(out, row->spelling.opening);
    switch (row->spelling.content) {
    case CONTENT_NONE: break;
    case CONTENT_ITEMS: print_items(out, printed); break;
    case CONTENT_FIELDS: print_fields(out, printed); break;
    case CONTENT_DTYPE:
        type_print(out, printed->record ? printed->record : type_plain(printed->dtype));
        break;
    case CONTENT_STRING: text_quoted(out, printed->string); break;
    case CONTENT_AXES: print_axes(out, printed); break;
    case CONTENT_NAME:
        text_puts(out, " ");
        print_name(out, printed->string, PATH_CHARACTERS);
        break;
    }
    text_puts(out, row->spelling.closing);
    if (printed->device) {
        text_puts(out, " on ");
        print_name(out, printed->device, PATH_CHARACTERS);
    }
}

const char *type_spelling(arena *memory, const type *spelled) {
    text out = {0};
    type_print(&out, spelled);
    return arena_take_text(memory, &out);
}

typedef struct type_formatting {
    arena memory;
    const jibe_value *value;
    text out;
} type_formatting;

static void format_type(void *context) {
    type_formatting *job = context;
    type_print(&job->out, type_of_value(&job->memory, job->value));
}

jibe_error *jibe_value_format_type(const jibe_value *value, char **text) {
    if (!text) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the place for the text is NULL");
    }
    type_formatting job = {.value = value};
    jibe_error *error = arena_try(&job.memory, format_type, &job);
    arena_free(&job.memory);
    return error ? error : text_finish(&job.out, text);
}

#include "jit/types/type.h"

#include "jit/runtime/values/kind.h"
#include "jit/runtime/values/value.h"

#include <string.h>

array_class array_class_of(const jibe_array *array) {
    if (array->rank > 0 && (array->flags & JIBE_ARRAY_SEQUENCE)) {
        return CLASS_SEQUENCE;
    }
    return array->rank > 0 && (array->flags & JIBE_ARRAY_MEMORYVIEW) ? CLASS_MEMORYVIEW
                                                                     : CLASS_NDARRAY;
}

static const type *type_of_checked_value(arena *memory, const jibe_value *value) {
    type result = {.kind = value->kind};
    switch (value->kind) {
    case JIBE_ARRAY: {
        const jibe_array *array = value->as.array;
        result.dtype = array->dtype;
        result.rank = array->rank;
        result.class = array_class_of(array);
        result.readonly = array->flags & JIBE_ARRAY_READONLY;
        result.layout = array->flags & JIBE_ARRAY_C_CONTIGUOUS   ? LAYOUT_C
                        : array->flags & JIBE_ARRAY_F_CONTIGUOUS ? LAYOUT_F
                                                                 : LAYOUT_ANY;
        break;
    }
    case JIBE_TUPLE: {
        const type **items = ARENA_ARRAY(memory, const type *, value->count);
        for (size_t i = 0; i < value->count; i++) {
            items[i] = type_of_checked_value(memory, &value->as.tuple.items[i]);
        }
        result.items = items;
        result.count = value->count;
        result.fields = value->as.tuple.fields;
        break;
    }
    case JIBE_STRING: result.string = value->as.string; break;
    case JIBE_OBJECT: result.string = value->as.object.of_class->name; break;
    case JIBE_DTYPE: result.dtype = value->as.dtype; break;
    case JIBE_OP:
        result.op = value->as.op;
        result.string = value_operator_name(result.op);
        break;
    default: break;
    }
    return type_intern(memory, &result);
}

const type *type_of_value(arena *memory, const jibe_value *value) {
    jibe_error *error = value_check(value);
    if (error) {
        arena_throw(memory, error);
    }
    return type_of_checked_value(memory, value);
}

void type_print_array(text *out, const type *array, const char *element) {
    static const char *const classes[] = {"", "memoryview ", "sequence "};
    text_printf(out, "%s%s%s[%s", array->readonly ? "const " : "", classes[array->class], element,
                array->rank ? "" : "()");
    for (int axis = 0; axis < array->rank; axis++) {
        bool unit_stride = (array->layout == LAYOUT_C && axis == array->rank - 1) ||
                           (array->layout == LAYOUT_F && axis == 0);
        text_printf(out, "%s%s", axis ? "," : "", unit_stride ? "::1" : ":");
    }
    text_puts(out, "]");
}

void type_print(text *out, const type *printed) {
    switch (printed->kind) {
    case JIBE_ARRAY: type_print_array(out, printed, kind_spelling(printed->dtype)); break;
    case JIBE_TUPLE:
        for (size_t i = 0; i < printed->count; i++) {
            value_print_tuple_joint(out, printed->fields, i, printed->count);
            type_print(out, printed->items[i]);
        }
        value_print_tuple_joint(out, printed->fields, printed->count, printed->count);
        break;
    case JIBE_STRING: text_quoted(out, printed->string); break;
    case JIBE_DTYPE: text_printf(out, "dtype(%s)", kind_spelling(printed->dtype)); break;
    case JIBE_OP: text_printf(out, "<operator %s>", printed->string); break;
    case JIBE_OBJECT: text_puts(out, printed->string ? printed->string : "object"); break;
    default: text_puts(out, kind_spelling(printed->kind)); break;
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

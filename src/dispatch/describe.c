#include "src/dispatch/describe.h"

#include "jit/runtime/containers/stored_type.h"
#include "jit/runtime/values/kind.h"
#include "jit/runtime/values/string.h"
#include "jit/runtime/values/value.h"

#include <inttypes.h>

void describe_numbers(text *out, const int64_t *numbers, int count) {
    text_puts(out, "[");
    for (int i = 0; i < count; i++) {
        text_printf(out, "%s%" PRId64, i ? "," : "", numbers[i]);
    }
    text_puts(out, "]");
}

void describe_value(text *out, const jibe_value *value) {
    switch (value->kind) {
    case JIBE_ARRAY: {
        const jibe_array *array = value->as.array;
        text_printf(out, "%s%s", array->flags & JIBE_ARRAY_FAKE ? "fake " : "",
                    kind_spelling(array->dtype));
        describe_numbers(out, array->shape, array->rank);
        break;
    }
    case JIBE_TUPLE:
        for (size_t i = 0; i <= value->count; i++) {
            value_print_tuple_joint(out, value->as.tuple.fields, i, value->count);
            if (i < value->count) {
                describe_value(out, &value->as.tuple.items[i]);
            }
        }
        break;
    case JIBE_ENCODED:
        text_printf(out, "%s in ", value->as.tuple.items[0].as.string);
        describe_value(out, &value->as.tuple.items[1]);
        break;
    case JIBE_STRING: text_quoted(out, value->as.string); break;
    case JIBE_CONTAINER:
        text_puts(out, container_class_name(jibe_container_get_class(value->as.container)));
        break;
    case JIBE_TEXT: string_print_text(out, value); break;
    case JIBE_DTYPE: text_puts(out, jibe_dtype_name(value->as.dtype)); break;
    case JIBE_OP: text_puts(out, value_operator_name(value->as.op)); break;
    case JIBE_OBJECT: {
        const char *name = value->as.object.of_class->name;
        text_printf(out, "<%s>", name ? name : "object");
        break;
    }
    default: text_puts(out, kind_spelling(value->kind)); break;
    }
}

#include "jit/specialise/boundary/encoded.h"

const value *encoded_from_host(typer *self, const type *expected, const value *content) {
    const type *element = type_encoded_element(expected);
    if (!element->fields || !content->array) {
        return value_encoded(self, element, content);
    }
    program *code = self->code;
    array *bytes = array_copy(self, content->array);
    int last = bytes->rank - 1;
    inst *fits = ir_with(code, OP_EQUAL, bytes->shape[last], element->size);
    if (element->size > 1) {
        fits = ir_binary(code, OP_AND, fits, ir_with(code, OP_EQUAL, bytes->strides[last], 1));
    }
    fail_if(self, ir_not(code, fits), JIBE_ERROR_TYPE,
            "the last axis of the array must hold one record's bytes, side by side");
    /* With the size as a constant, so are the strides of contiguous records. */
    bool is_contiguous = array_layout(self, bytes) == LAYOUT_C;
    bytes->shape[last] = ir_index(code, element->size);
    bytes->strides[last] = ir_index(code, 1);
    if (is_contiguous) {
        array_set_strides(self, bytes, LAYOUT_C);
    }
    return value_encoded(self, element, value_array(self, bytes));
}

const value *unbox_encoded(typer *self, const type *expected, inst *place, bool is_result) {
    program *code = self->code;
    if (is_result) {
        inst *kind = load_field(self, JIBE_I32, place, offsetof(jibe_value, kind));
        fail_if(self, ir_not(code, ir_with(code, OP_EQUAL, kind, JIBE_ENCODED)), JIBE_ERROR_TYPE,
                WRONG_RESULT);
    }
    inst *parts = load_field(self, TYPE_POINTER, place, offsetof(jibe_value, as.tuple.items));
    inst *box = field_address(self, parts, sizeof(jibe_value));
    const value *content =
        unbox(self, type_encoded_content(self->memory, expected), box, is_result);
    if (expected->fields) { /* The type of one record does not say whether it can be written. */
        inst *descriptor = load_field(self, TYPE_POINTER, box, offsetof(jibe_value, as));
        inst *flags = load_field(self, JIBE_U32, descriptor, offsetof(jibe_array, flags));
        array *bytes = array_copy(self, content->array);
        bytes->readonly =
            ir_convert(code, ir_with(code, OP_AND, flags, JIBE_ARRAY_READONLY), JIBE_BOOL);
        content = value_array(self, bytes);
    }
    return encoded_from_host(self, expected, content);
}

void box_encoded(typer *self, const value *boxed, inst *place) {
    const value *parts[] = {boxed->items[0], encoded_content(boxed)};
    box_into(self, value_compound(self, VALUE_TUPLE, 2, parts), place);
    store_field(self, place, offsetof(jibe_value, kind),
                ir_integer(self->code, JIBE_I32, JIBE_ENCODED));
}

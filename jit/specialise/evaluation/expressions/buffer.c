/* `bytes`, `bytearray`, `array.array`, `memoryview` and their like. Each is an array in memory, but
 * its items are Python's numbers, which do not wrap. */
#include "jit/specialise/evaluation/evaluation.h"

#include <string.h>

const value *buffer_item(typer *self, const value *buffer, const value *selected) {
    return selected->array ? value_of_class(self, selected, (array_class)buffer->flags)
                           : convert(self, selected, kind_weak(selected->dtype), CONVERT_EXACT);
}

const value *buffer_read(typer *self, const value *buffer, const value *index) {
    const value *selected = subscript_read(self, buffer->items[0], index);
    if (buffer->flags == CLASS_SEQUENCE && index->kind == VALUE_SLICE) {
        const value *copy = call_standard(self, "copy", ARGUMENTS(selected));
        selected = value_array(self, array_stored(self, copy->array));
    }
    return buffer_item(self, buffer, selected);
}

void buffer_write(typer *self, const value *buffer, const value *index, const value *stored) {
    const value *content = buffer->items[0];
    if (stored->kind == VALUE_SCALAR && kind_is_integer(content->dtype)) {
        if (!value_is_integer(stored)) {
            refuse(self, "%s holds integers, not %s; write int(...)", value_describe(self, buffer),
                   value_describe(self, stored));
        }
        stored = convert(self, stored, content->dtype, CONVERT_EXACT);
    } else if (stored->kind != VALUE_SCALAR && index->kind == VALUE_SLICE) {
        /* NumPy would repeat a single item, where Python changes the length. */
        inst *lengths[] = {iteration_length(self, subscript_read(self, content, index)),
                           iteration_length(self, iteration_prepare(self, stored))};
        fail_with(self, ir_not(self->code, ir_binary(self->code, OP_EQUAL, lengths[0], lengths[1])),
                  JIBE_ERROR_VALUE,
                  "a kernel cannot resize a buffer: the slice has " SITE_INT
                  " items, and the value " SITE_INT,
                  2, lengths);
    }
    subscript_write(self, content, index, stored);
}

const value *buffer_attribute(typer *self, const value *buffer, const char *name) {
    if (strcmp(name, "copy") == 0) {
        refuse(self, "write `b[:]` to copy a bytearray, or np.array(b) for an array");
    }
    return attribute_value(self, buffer->items[0], name);
}

const value *as_numpy_operand(typer *self, const value *given) {
    if (given->kind == VALUE_BUFFER) {
        return given->items[0];
    }
    if (given->variants) {
        return convert(self, given, given->dtype, CONVERT_UNSAFE);
    }
    return given->kind == VALUE_TUPLE ? with_each_item(self, given, as_numpy_operand) : given;
}

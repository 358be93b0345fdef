/* Values of the host's, as constants. */
#include "jit/runtime/values/string.h"
#include "jit/specialise/boundary/encoded.h"
#include "jit/specialise/boundary/handles.h"
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/core/numpy_objects.h"

#include <string.h>

static inst *host_pointer(typer *self, const void *address) {
    inst *pointer = external_address(self, NULL, address);
    pointer->flags |= address ? INST_ARGUMENT : 0;
    return pointer;
}

static const value *host_array(typer *self, const jibe_array *given) {
    array *made = ARENA_NEW(self->memory, array);
    *made = (array){.dtype = given->dtype,
                    .rank = given->rank,
                    .readonly = ir_bool(self->code, given->flags & JIBE_ARRAY_READONLY),
                    .may_self_overlap = true,
                    .data = host_pointer(self, given->data),
                    .owner = host_pointer(self, given->owner)};
    if (given->flags & JIBE_ARRAY_FAKE) {
        refuse(self, "a global array must have data, and this one is fake");
    }
    for (int axis = 0; axis < given->rank; axis++) {
        made->shape[axis] = ir_index(self->code, given->shape[axis]);
        made->strides[axis] = ir_index(self->code, given->strides[axis]);
    }
    ARENA_PUSH(self->memory, self->code->arrays, *given);
    if (given->flags & JIBE_ARRAY_BYTES) {
        array_set_strides(self, made, LAYOUT_C);
        made->may_self_overlap = false;
    }
    array_mark_root(self, made);
    return value_of_class(self, value_array(self, made), array_class_of(given->rank, given->flags));
}

static inst *host_number(typer *self, jibe_dtype type, const jibe_value *given, int half) {
    if (kind_is_float(type)) {
        return ir_real(self->code, type,
                       type == JIBE_F32 ? given->as.c64[half] : given->as.c128[half]);
    }
    int64_t bits = 0;
    memcpy(&bits, &given->as, (size_t)dtype_bytes(type));
    return ir_integer(self->code, type, bits);
}

static const value *host_text(typer *self, const jibe_value *given) {
    const type *constant = type_of_constant(self->memory, given);
    if (constant->kind == JIBE_STRING) {
        return value_text(self, VALUE_STRING, constant->string);
    }
    program *code = self->code;
    string_units units = string_measure(given);
    char *bytes = arena_allocate(self->memory, (size_t)units.bytes + sizeof(uint32_t), 1);
    string_write(given, &units, bytes);
    return string_of_units(self, ir_bytes(code, bytes, (size_t)units.bytes + sizeof(uint32_t)),
                           ir_integer(code, TYPE_POINTER, 0), ir_index(code, units.bytes),
                           ir_index(code, units.shift));
}

const value *host_value(typer *self, const jibe_value *given) {
    switch (given->kind) {
    case JIBE_NONE: return &value_none;
    case JIBE_ARRAY: return host_array(self, given->as.array);
    case JIBE_STRING:
        return value_text(self, VALUE_STRING, arena_format(self->memory, "%s", given->as.string));
    case JIBE_CONTAINER: return host_container(self, given);
    case JIBE_TEXT: return host_text(self, given);
    case JIBE_DTYPE: return value_dtype(self, given->as.dtype);
    case JIBE_OP: return value_new(self, (value){.kind = VALUE_OP, .op = given->as.op});
    case JIBE_OBJECT:
        refuse(self, "a kernel cannot use a host object of class %s",
               given->as.object.of_class->name);
    case JIBE_ENCODED: {
        const value *content = host_value(self, &given->as.tuple.items[1]);
        return encoded_from_host(self, type_of_value(self->memory, given), content);
    }
    case JIBE_LIST:
    case JIBE_SLICE:
    case JIBE_TUPLE: {
        const value **items = ARENA_ARRAY(self->memory, const value *, given->count);
        for (size_t i = 0; i < given->count; i++) {
            items[i] = host_value(self, &given->as.tuple.items[i]);
        }
        value tuple = {.kind = given->kind == JIBE_SLICE ? VALUE_SLICE : VALUE_TUPLE,
                       .items = items,
                       .count = given->count,
                       .is_list = given->kind == JIBE_LIST,
                       .fields = type_of_value(self->memory, given)->fields};
        return fixed_dict_from_tuple(self, numpy_object_from_tuple(self, value_new(self, tuple)));
    }
    default: {
        jibe_dtype type = kind_part(given->kind);
        return value_complex(
            self, given->kind, host_number(self, type, given, 0),
            kind_sort(given->kind) == SORT_COMPLEX ? host_number(self, type, given, 1) : NULL);
    }
    }
}

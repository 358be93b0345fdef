/* Between the compiler's values and the `jibe_value`s that C code reads and writes. */
#include "jit/runtime/values/string.h"
#include "jit/specialise/boundary/encoded.h"
#include "jit/specialise/boundary/handles.h"
#include "jit/specialise/boundary/instances.h"
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/core/numpy_objects.h"

#include <string.h>

enum { PAYLOAD = offsetof(jibe_value, as) };

static void store_int32(typer *self, inst *pointer, size_t offset, int64_t number) {
    store_field(self, pointer, offset, ir_integer(self->code, JIBE_I32, number));
}

static inst *string_address(typer *self, const char *string) {
    return ir_bytes(self->code, string, strlen(string) + 1);
}

/* A `jibe_array` that is not yet described. */
static inst *box_layout(typer *self, const array *boxed, unsigned flags) {
    program *code = self->code;
    boxed = array_stored(self, boxed);
    inst *place = ir_stack(code, sizeof(jibe_array));
    bool is_fake = is_fake_call(self) && !(flags & JIBE_ARRAY_BYTES);
    inst *null = ir_integer(code, TYPE_POINTER, 0);
    store_field(self, place, offsetof(jibe_array, data), is_fake ? null : boxed->data);
    store_field(self, place, offsetof(jibe_array, owner), is_fake ? null : boxed->owner);
    store_int32(self, place, offsetof(jibe_array, dtype), boxed->dtype);
    store_int32(self, place, offsetof(jibe_array, rank), boxed->rank);
    _Static_assert(JIBE_ARRAY_READONLY == 1, "the flag is a Boolean, widened");
    store_field(self, place, offsetof(jibe_array, flags),
                ir_with(code, OP_OR, ir_convert(code, boxed->readonly, JIBE_U32),
                        is_fake ? flags | JIBE_ARRAY_FAKE : flags));
    store_field(self, place, offsetof(jibe_array, references), ir_index(code, 0));
    for (int axis = 0; axis < boxed->rank; axis++) {
        size_t along = (size_t)axis * sizeof(int64_t);
        store_field(self, place, offsetof(jibe_array, shape) + along, boxed->shape[axis]);
        store_field(self, place, offsetof(jibe_array, strides) + along, boxed->strides[axis]);
    }
    return place;
}

static inst *box_described(typer *self, const array *boxed, unsigned flags) {
    inst *place = box_layout(self, boxed, flags);
    ir_call(self->code, TYPE_VOID, "array_describe", 1, &place);
    return place;
}

inst *box_array(typer *self, const array *boxed) {
    return box_described(self, boxed, 0);
}

/* A fake call stores nothing in arrays, so a string that it builds would be unwritten memory. */
static const array *units_of(typer *self, const value *string) {
    const array *units = array_stored(self, object_field(string, "units")->array);
    if (is_fake_call(self) && !ir_is(units->owner, 0) && !(units->data->flags & INST_ARGUMENT)) {
        refuse(self, "a call on fake arrays cannot return a string that it builds");
    }
    return units;
}

static void box_text(typer *self, const value *string, inst *place) {
    program *code = self->code;
    const array *units = units_of(self, string);
    inst *shift = object_field(string, "shift")->real;
    store_field(self, place, offsetof(jibe_value, as.text.characters), units->data);
    store_field(self, place, offsetof(jibe_value, as.text.length),
                ir_binary(code, OP_SHIFT_RIGHT, units->shape[0], shift));
    inst *width = ir_binary(code, OP_SHIFT_LEFT, ir_index(code, 1), shift);
    store_field(self, place, offsetof(jibe_value, count), ir_convert(code, width, JIBE_U32));
    store_int32(self, place, offsetof(jibe_value, kind), JIBE_TEXT);
}

inst *box_all(typer *self, size_t count, const value *const *values) {
    inst *place = ir_stack(self->code, (count + 1) * sizeof(jibe_value));
    for (size_t i = 0; i < count; i++) {
        box_into(self, values[i], field_address(self, place, i * sizeof(jibe_value)));
    }
    return place;
}

static inst *box_fields(typer *self, const value *tuple) {
    if (!tuple->fields) {
        return ir_integer(self->code, TYPE_POINTER, 0);
    }
    inst *names = ir_stack(self->code, (tuple->count + 1) * sizeof(char *));
    for (size_t i = 0; i < tuple->count; i++) {
        store_field(self, names, i * sizeof(char *), string_address(self, tuple->fields->names[i]));
    }
    inst *place = ir_stack(self->code, sizeof(jibe_fields));
    store_field(self, place, offsetof(jibe_fields, class_name),
                string_address(self, tuple->fields->class_name));
    store_field(self, place, offsetof(jibe_fields, names), names);
    return place;
}

typedef struct optional_box {
    const value *boxed;
    inst *place;
} optional_box;

static const value **box_optional(typer *self, bool present, void *context) {
    optional_box *box = context;
    box_into(self, present ? box->boxed->items[0] : &value_none, box->place);
    return &box->boxed;
}

void box_into(typer *self, const value *boxed, inst *place) {
    if (boxed->kind == VALUE_MAYBE_NONE) {
        branch(self, boxed->real, 0, box_optional, &(optional_box){boxed, place});
        return;
    }
    if (is_encoded(boxed)) {
        box_encoded(self, boxed, place);
        return;
    }
    boxed = boxed->kind == VALUE_BUFFER ? boxed->items[0] : numpy_object_as_tuple(self, boxed);
    boxed = fixed_dict_as_tuple(self, boxed);
    jibe_kind kind = is_object_of(boxed, INSTANCE_OBJECT) && is_of_host_class(self, boxed)
                         ? JIBE_CONTAINER
                         : value_type(self, boxed)->kind;
    size_t count = 0;
    switch (kind) {
    case JIBE_NONE: break;
    case JIBE_ARRAY:
        store_field(self, place, PAYLOAD,
                    boxed->array ? box_array(self, boxed->array)
                                 : box_described(self, units_of(self, boxed),
                                                 JIBE_ARRAY_BYTES | JIBE_ARRAY_READONLY));
        break;
    case JIBE_CONTAINER: store_field(self, place, PAYLOAD, box_container(self, boxed)); break;
    case JIBE_TEXT: box_text(self, boxed, place); return;
    case JIBE_STRING: store_field(self, place, PAYLOAD, string_address(self, boxed->text)); break;
    case JIBE_DTYPE: store_int32(self, place, PAYLOAD, boxed->dtype); break;
    case JIBE_OP: store_field(self, place, PAYLOAD, external_address(self, NULL, boxed->op)); break;
    case JIBE_OBJECT: refuse(self, "%s cannot leave a kernel", value_describe(self, boxed));
    case JIBE_SLICE:
    case JIBE_TUPLE:
        count = boxed->count;
        kind = boxed->is_list ? JIBE_LIST : kind;
        store_field(self, place, offsetof(jibe_value, as.tuple.items),
                    box_all(self, count, boxed->items));
        store_field(self, place, offsetof(jibe_value, as.tuple.fields), box_fields(self, boxed));
        break;
    default: store_scalar(self, place, PAYLOAD, convert(self, boxed, kind, CONVERT_STORE));
    }
    _Static_assert(offsetof(jibe_value, count) == sizeof(int32_t), "one store writes both");
    store_field(self, place, offsetof(jibe_value, kind),
                ir_index(self->code, (int64_t)(count << 32 | kind)));
}

/* The slot that an array was allocated in, or a null pointer. */
static inst *slot_of(typer *self, const array *stored) {
    const inst *owner = stored->owner;
    return owner->op == OP_ALLOCATE ? owner->target : ir_integer(self->code, TYPE_POINTER, 0);
}

void box_owned(typer *self, const value *boxed, inst *place) {
    switch (boxed->kind) {
    case VALUE_NONE:
    case VALUE_SCALAR:
    case VALUE_DTYPE: box_into(self, boxed, place); break;
    case VALUE_ARRAY: {
        const array *stored = array_stored(self, boxed->array);
        call_fallible(self, "jibe_rt_return_array", 3,
                      (inst *[]){slot_of(self, stored), box_layout(self, stored, 0), place});
        break;
    }
    default: call_fallible(self, "jibe_value_copy", 2, (inst *[]){box_all(self, 1, &boxed), place});
    }
}

const value *unbox_array(typer *self, const type *expected, inst *descriptor, bool is_result) {
    if (expected->device) {
        refuse(self, "a kernel cannot use an array that is on a device: %s",
               type_spelling(self->memory, expected));
    }
    program *code = self->code;
    array *made = ARENA_NEW(self->memory, array);
    *made = (array){.dtype = expected->dtype,
                    .rank = expected->rank,
                    .readonly = ir_bool(code, expected->readonly)};
    made->data = load_field(self, TYPE_POINTER, descriptor, offsetof(jibe_array, data));
    made->owner = load_field(self, TYPE_POINTER, descriptor, offsetof(jibe_array, owner));
    if (is_result) {
        inst *flags = load_field(self, JIBE_U32, descriptor, offsetof(jibe_array, flags));
        made->readonly =
            ir_convert(code, ir_with(code, OP_AND, flags, JIBE_ARRAY_READONLY), JIBE_BOOL);
        ir_emit(code, OP_RETAIN, TYPE_VOID, made->owner);
        ir_keep(code, ir_slot(code), made->owner);
    } else {
        made->data->flags |= INST_ARGUMENT;
    }
    for (int axis = 0; axis < made->rank; axis++) {
        size_t along = (size_t)axis * sizeof(int64_t);
        made->shape[axis] =
            load_field(self, JIBE_I64, descriptor, offsetof(jibe_array, shape) + along);
        made->strides[axis] =
            load_field(self, JIBE_I64, descriptor, offsetof(jibe_array, strides) + along);
        range_narrow(made->shape[axis], 0, JIBE_MAX_EXTENT);
        made->shape[axis]->flags |= made->data->flags & INST_ARGUMENT;
    }
    if (expected->class == CLASS_BYTES) {
        made->readonly = ir_bool(code, true);
        array_set_strides(self, made, LAYOUT_C);
    } else if (expected->layout != LAYOUT_ANY && !is_result) {
        array_set_strides(self, made, expected->layout);
    } else {
        made->may_self_overlap = true;
    }
    array_mark_root(self, made);
    return value_of_class(self, value_array(self, made), expected->class);
}

static void check_field(typer *self, inst *pointer, size_t offset, int64_t expected) {
    inst *found = load_field(self, JIBE_I32, pointer, offset);
    fail_if(self, ir_not(self->code, ir_with(self->code, OP_EQUAL, found, expected)),
            JIBE_ERROR_TYPE, WRONG_RESULT);
}

const value *string_of_units(typer *self, inst *data, inst *owner, inst *bytes, inst *shift) {
    array *units = array_copy(self, &(array){.dtype = JIBE_U8,
                                             .rank = 1,
                                             .shape = {bytes},
                                             .strides = {ir_index(self->code, 1)},
                                             .readonly = ir_bool(self->code, true),
                                             .data = data,
                                             .owner = owner});
    array_mark_root(self, units);
    const value *fields[] = {value_array(self, units), value_scalar(self, JIBE_PY_INT, shift)};
    return value_object(self, "str", &(arguments){fields, 2, (const char *[]){"units", "shift"}});
}

/* A native's result is copied, since its box does not last. */
static const value *unbox_text(typer *self, inst *place, bool is_result) {
    program *code = self->code;
    inst *units = ir_stack(code, sizeof(string_units));
    call_fallible(self, "jibe_rt_open_string", 3,
                  (inst *[]){place, ir_index(code, is_result), units});
    inst *owner = load_field(self, TYPE_POINTER, units, offsetof(string_units, owner));
    ir_keep(code, ir_slot(code), owner);
    inst *data = load_field(self, TYPE_POINTER, units, offsetof(string_units, data));
    inst *bytes = load_field(self, JIBE_I64, units, offsetof(string_units, bytes));
    inst *shift = load_field(self, JIBE_I64, units, offsetof(string_units, shift));
    range_narrow(bytes, 0, JIBE_MAX_EXTENT);
    range_narrow(shift, 0, 2);
    if (!is_result) {
        data->flags |= INST_ARGUMENT;
        shift->flags |= INST_ARGUMENT;
        self->result->has_unsized_argument = true;
    }
    return string_of_units(self, data, owner, bytes, shift);
}

const value *unbox(typer *self, const type *expected, inst *place, bool is_result) {
    if (expected->is_list) {
        refuse(self, "a kernel takes a list as a container: see jibe_container_new");
    }
    if (type_encoded_element(expected)) {
        return unbox_encoded(self, expected, place, is_result);
    }
    if (is_result && !kind_is_scalar(expected->kind) && expected->kind != JIBE_TEXT) {
        check_field(self, place, offsetof(jibe_value, kind), expected->kind);
    }
    switch (expected->kind) {
    case JIBE_NONE: return &value_none;
    case JIBE_STRING: return value_text(self, VALUE_STRING, expected->string);
    case JIBE_DTYPE: return value_dtype(self, expected->dtype);
    case JIBE_OP:
        if (!expected->op) {
            refuse(self, "a native overload cannot return an operator");
        }
        return value_new(self, (value){.kind = VALUE_OP, .op = expected->op});
    case JIBE_TEXT: return unbox_text(self, place, is_result);
    case JIBE_CONTAINER:
        return unbox_container(self, expected, load_field(self, TYPE_POINTER, place, PAYLOAD));
    case JIBE_OPTIONAL:
    case JIBE_UNKNOWN:
        refuse(self, "no value has the type %s", type_spelling(self->memory, expected));
    case JIBE_OBJECT:
        refuse(self, "a kernel cannot take a host object of class %s", expected->string);
    case JIBE_ARRAY: {
        inst *descriptor = load_field(self, TYPE_POINTER, place, PAYLOAD);
        if (is_result) {
            check_field(self, descriptor, offsetof(jibe_array, dtype), expected->dtype);
            check_field(self, descriptor, offsetof(jibe_array, rank), expected->rank);
        }
        if (is_result && expected->class == CLASS_BYTES) {
            check_field(self, descriptor, offsetof(jibe_array, strides), 1);
        }
        self->result->has_unsized_argument |= !is_result && expected->class == CLASS_BYTES;
        return unbox_array(self, expected, descriptor, is_result);
    }
    case JIBE_SLICE:
    case JIBE_TUPLE: {
        if (is_result) {
            check_field(self, place, offsetof(jibe_value, count), (int64_t)expected->count);
        }
        inst *first = load_field(self, TYPE_POINTER, place, offsetof(jibe_value, as.tuple.items));
        value tuple = {.kind = expected->kind == JIBE_SLICE ? VALUE_SLICE : VALUE_TUPLE,
                       .count = expected->count,
                       .fields = expected->fields};
        tuple.items = ARENA_ARRAY(self->memory, const value *, tuple.count + 1);
        for (size_t i = 0; i < tuple.count; i++) {
            tuple.items[i] = unbox(self, expected->items[i],
                                   field_address(self, first, i * sizeof(jibe_value)), is_result);
        }
        return fixed_dict_from_tuple(self, numpy_object_from_tuple(self, value_new(self, tuple)));
    }
    default: break;
    }
    if (is_result) {
        fail_if(self, box_lacks_scalar(self, place, expected->kind), JIBE_ERROR_TYPE, WRONG_RESULT);
    }
    jibe_dtype type = kind_part(expected->kind);
    inst *real = load_field(self, type, place, PAYLOAD);
    return value_complex(self, expected->kind, real,
                         kind_sort(expected->kind) == SORT_COMPLEX
                             ? load_field(self, type, place, PAYLOAD + (size_t)dtype_bytes(type))
                             : NULL);
}

inst *box_lacks_scalar(typer *self, inst *place, jibe_kind kind) {
    program *code = self->code;
    inst *found = load_field(self, JIBE_I32, place, offsetof(jibe_value, kind));
    jibe_kind weak = kind_strong(kind_weak(kind)) == kind_strong(kind) ? kind_weak(kind) : kind;
    return ir_not(code, ir_binary(code, OP_OR, ir_with(code, OP_EQUAL, found, kind_strong(kind)),
                                  ir_with(code, OP_EQUAL, found, weak)));
}

/* The primitives on `str` and `bytes`: reading characters inline, and calling jit/runtime/text for
 * the rest. src/ops/README.md describes each. */
#include "jit/specialise/evaluation/text.h"

#include "jit/runtime/text/text.h"
#include "jit/runtime/values/buffer.h"

#include <string.h>

/* A string, taken apart. */
typedef struct string {
    const array *units;
    inst *shift, *length;
    inst *character; /* the only one, if it is at hand already */
    bool is_bytes;
} string;

static bool is_string(const value *tested) {
    return tested->kind == VALUE_STRING || is_object_of(tested, "str") ||
           is_object_of(tested, "bytes");
}

static string string_argument(typer *self, const value *given) {
    program *code = self->code;
    given = string_at_run_time(self, value_present(self, given));
    if (!is_string(given)) {
        refuse(self, "expected a string, not %s", value_describe(self, given));
    }
    const value *units = object_field(given, "units"), *shift = object_field(given, "shift");
    string made = {array_stored(self, units->array), shift ? shift->real : ir_index(code, 0),
                   .character = units->real, .is_bytes = !shift};
    if (!range_within(made.shift, 0, 3)) {
        made.shift = ir_with(code, OP_AND, made.shift, 3);
    }
    made.length = made.character
                      ? ir_index(code, 1)
                      : ir_binary(code, OP_SHIFT_RIGHT, made.units->shape[0], made.shift);
    /* A fake call reads no memory, so it needs its string arguments as constants. */
    self->result->depends_on_strings |= is_fake_call(self) && made.units->data->op != OP_BYTES;
    return made;
}

/* The array's value carries the character. No merge keeps that, so it is only ever a shortcut. */
static const value *string_value(typer *self, string parts, inst *data) {
    array *units = array_copy(self, parts.units);
    units->data = data;
    units->shape[0] = ir_binary(self->code, OP_SHIFT_LEFT, parts.length, parts.shift);
    value held = *value_array(self, units);
    held.real = parts.character;
    const value *fields[] = {value_new(self, held), value_scalar(self, JIBE_PY_INT, parts.shift)};
    return value_object(
        self, parts.is_bytes ? "bytes" : "str",
        &(arguments){fields, parts.is_bytes ? 1 : 2, (const char *[]){"units", "shift"}});
}

static array *units_at(typer *self, inst *data, inst *owner) {
    return array_copy(self, &(array){.dtype = JIBE_U8,
                                     .rank = 1,
                                     .strides = {ir_index(self->code, 1)},
                                     .readonly = ir_bool(self->code, true),
                                     .data = data,
                                     .owner = owner});
}

/* ---- Characters ---- */

static const value *text_length(typer *self, const arguments *args) {
    return value_scalar(self, JIBE_PY_INT, string_argument(self, args->items[0]).length);
}

typedef struct character_read {
    const string *from;
    inst *position;
    int shift; /* the least that it may still be */
} character_read;

static const value **read_of_width(typer *self, bool has_width, void *context);

static const value **read_from_width(typer *self, character_read read) {
    inst *has_width = read.shift == 2 ? ir_bool(self->code, true)
                                      : ir_with(self->code, OP_EQUAL, read.from->shift, read.shift);
    return branch(self, has_width, 1, read_of_width, &read);
}

static const value **read_of_width(typer *self, bool has_width, void *context) {
    program *code = self->code;
    const character_read *read = context;
    if (!has_width) {
        return read_from_width(self, (character_read){read->from, read->position, read->shift + 1});
    }
    static const jibe_dtype types[] = {JIBE_U8, JIBE_U16, JIBE_I32};
    inst *address = ir_subscript(code, read->from->units->data, read->position,
                                 ir_index(code, 1 << read->shift));
    inst *unit =
        ir_convert(code, ir_load(code, types[read->shift], address, INST_ELEMENT), JIBE_I32);
    return values_copy(self, 1, (const value *[]){value_scalar(self, JIBE_I32, unit)});
}

/* An int32. */
static inst *character_at(typer *self, const string *from, inst *position) {
    const inst *data = from->units->data;
    if (from->character) {
        return from->character;
    }
    if (data->op == OP_BYTES && ir_is_constant(from->shift) && ir_is_constant(from->length) &&
        ir_is_constant(position) && (uint64_t)position->integer < (uint64_t)from->length->integer) {
        return ir_integer(
            self->code, JIBE_I32,
            unit_read((const uint8_t *)data->name, (int)from->shift->integer, position->integer));
    }
    inst *character = read_from_width(self, (character_read){from, position, 0})[0]->real;
    if (character->op == OP_GET) {
        range_narrow(character, 0, 0x10ffff);
    }
    return character;
}

static const value *text_code(typer *self, const arguments *args) {
    string from = string_argument(self, args->items[0]);
    inst *character = character_at(self, &from, value_index(self, args->items[1], "an index"));
    return value_scalar(self, JIBE_PY_INT, ir_convert(self->code, character, JIBE_I64));
}

static const value *text_item(typer *self, const arguments *args) {
    program *code = self->code;
    string from = string_argument(self, args->items[0]);
    inst *position = value_index(self, args->items[1], "an index");
    if (args->count > 2) {
        position =
            ir_flagged(code, OP_WRAP, position, from.length, is_in_try(self) ? 0 : INST_CHECKED);
        fail_if(self, ir_binary(code, OP_OUTSIDE, position, from.length), JIBE_ERROR_INDEX,
                from.is_bytes ? "index out of range" : "string index out of range");
    }
    from.character = character_at(self, &from, position);
    if (from.is_bytes) {
        return value_scalar(self, JIBE_PY_INT, ir_convert(code, from.character, JIBE_I64));
    }
    if (ir_is_constant(from.character) && range_within(from.character, 1, 0x7f)) {
        return value_text(self, VALUE_STRING,
                          arena_format(self->memory, "%c", (int)from.character->integer));
    }
    from.character = ir_is_floating(from.character) ? NULL : from.character;
    from.length = ir_index(code, 1);
    return string_value(self, from,
                        ir_binary(code, OP_OFFSET, from.units->data,
                                  ir_binary(code, OP_SHIFT_LEFT, position, from.shift)));
}

static const value *text_slice(typer *self, const arguments *args) {
    string from = string_argument(self, args->items[0]);
    array *characters = array_copy(self, from.units);
    characters->shape[0] = from.length;
    characters->strides[0] =
        ir_binary(self->code, OP_SHIFT_LEFT, ir_index(self->code, 1), from.shift);
    const array *picked =
        subscript_read(self, value_array(self, characters), args->items[1])->array;
    from.length = picked->shape[0];
    from.character = NULL;
    return string_value(self, from, picked->data);
}

/* With a test for each run of neighbouring codes, which vector lanes can do too. */
static const value *text_holds(typer *self, const arguments *args) {
    enum { CODES = 256 };
    program *code = self->code;
    inst *sought = ir_convert(code, args->items[1]->real, JIBE_U32), *found = ir_bool(code, false);
    bool is_listed_code[CODES + 1] = {0};
    for (const char *next = args->items[0]->text; *next;) {
        uint32_t character = text_take_character(&next);
        if (character < CODES) {
            is_listed_code[character] = true;
        } else {
            found = ir_binary(code, OP_OR, found, ir_with(code, OP_EQUAL, sought, character));
        }
    }
    for (int first = 0, stop; first < CODES; first = stop + 1) {
        for (stop = first; is_listed_code[stop];) {
            stop++;
        }
        if (stop > first) {
            inst *distance = ir_with(code, OP_SUBTRACT, sought, first);
            found = ir_binary(code, OP_OR, found, ir_with(code, OP_LESS, distance, stop - first));
        }
    }
    return value_scalar(self, JIBE_PY_BOOL, found);
}

static const value *constant_string(typer *self, const uint8_t *units, size_t length,
                                    bool is_bytes) {
    program *code = self->code;
    inst *data = ir_bytes(code, units, length + 1);
    string parts = {units_at(self, data, ir_integer(code, TYPE_POINTER, 0)), ir_index(code, 0),
                    ir_index(code, (int64_t)length), .is_bytes = is_bytes};
    return string_value(self, parts, data);
}

static const value *text_bytes(typer *self, const arguments *args) {
    const value *codes = args->items[0];
    uint8_t *units = ARENA_ARRAY(self->memory, uint8_t, codes->count + 1);
    for (size_t i = 0; i < codes->count; i++) {
        units[i] = (uint8_t)codes->items[i]->real->integer;
    }
    return constant_string(self, units, codes->count, true);
}

static const value *text_latin1(typer *self, const arguments *args) {
    (void)args;
    uint8_t units[UINT8_MAX + 2] = {0};
    for (int i = 0; i <= UINT8_MAX; i++) {
        units[i] = (uint8_t)i;
    }
    return constant_string(self, units, UINT8_MAX + 1, false);
}

/* ---- Calls of the runtime ---- */

/* Strings are passed in scratch memory. So the passes see that the call needs them alive, and do
 * not take it to write to them. */
static void store_view(typer *self, inst *place, size_t offset, const value *given) {
    program *code = self->code;
    string viewed = string_argument(self, given);
    _Static_assert(offsetof(string_view, is_bytes) == offsetof(string_view, shift) + 4,
                   "one little-endian store sets both");
    store_field(self, place, offset + offsetof(string_view, units), viewed.units->data);
    store_field(self, place, offset + offsetof(string_view, length), viewed.length);
    store_field(self, place, offset + offsetof(string_view, shift),
                ir_with(code, OP_OR, viewed.shift, (int64_t)viewed.is_bytes << 32));
}

typedef struct operand_store {
    inst *place;
    size_t offset;
    const value *operand;
} operand_store;

static void store_operand(typer *self, inst *place, size_t offset, const value *operand);

static const value **store_optional(typer *self, bool is_present, void *context) {
    static const value *nothing[1];
    const operand_store *store = context;
    store_operand(self, store->place, store->offset,
                  is_present ? store->operand->items[0] : &value_none);
    return nothing;
}

static void store_operand(typer *self, inst *place, size_t offset, const value *operand) {
    program *code = self->code;
    jibe_kind kind = JIBE_OBJECT;
    if (operand->kind == VALUE_MAYBE_NONE) {
        branch(self, operand->count ? operand->real : ir_bool(code, false), 0, store_optional,
               &(operand_store){place, offset, operand});
        return;
    }
    if (operand->big) {
        refuse(self, "a kernel cannot write an int of more than 64 bits; convert it with float()");
    }
    if (operand->kind == VALUE_SCALAR) {
        kind = operand->dtype;
        store_field(
            self, place, offset + offsetof(text_operand, real),
            ir_convert(code, operand->real, value_is_integer(operand) ? JIBE_I64 : JIBE_F64));
        if (operand->imaginary) {
            store_field(self, place, offset + offsetof(text_operand, imaginary),
                        ir_convert(code, operand->imaginary, JIBE_F64));
        }
    } else if (is_string(operand)) {
        kind = JIBE_STRING;
        store_view(self, place, offset + offsetof(text_operand, text), operand);
    } else {
        for (size_t i = 0; i < 3; i++) {
            store_view(self, place, offset + offsetof(text_operand, text) + i * sizeof(string_view),
                       operand->kind == VALUE_NONE
                           ? value_text(self, VALUE_STRING, i < 2 ? "None" : "NoneType")
                           : operand->items[i]);
        }
    }
    store_field(self, place, offset + offsetof(text_operand, kind), ir_index(code, kind));
}

static const value *text_is_operand(typer *self, const arguments *args) {
    const value *tested = args->items[0];
    tested = tested->kind == VALUE_MAYBE_NONE && tested->count ? tested->items[0] : tested;
    return value_bool(self, tested->kind == VALUE_SCALAR || tested->kind == VALUE_NONE ||
                                tested->kind == VALUE_MAYBE_NONE || is_string(tested));
}

static const value *text_is_buffer(typer *self, const arguments *args) {
    const value *tested = value_present(self, args->items[0]);
    return value_bool(self, tested->kind == VALUE_ARRAY || tested->kind == VALUE_BUFFER);
}

static inst *pass_argument(typer *self, const value *given) {
    program *code = self->code;
    if (given->kind == VALUE_NONE) {
        return ir_integer(code, TYPE_POINTER, 0);
    }
    given = value_present(self, given);
    if (given->kind == VALUE_SCALAR) {
        return value_index(self, given, "this argument");
    }
    if (is_object_of(given, "builder")) {
        return given->items[0]->array->data;
    }
    if (given->array) {
        return box_array(self, given->array);
    }
    if (given->kind == VALUE_TUPLE) {
        inst *operands = ir_stack(code, (given->count + 1) * sizeof(text_operand));
        for (size_t i = 0; i < given->count; i++) {
            store_operand(self, operands, i * sizeof(text_operand), given->items[i]);
        }
        return operands;
    }
    inst *view = ir_stack(code, sizeof(string_view));
    store_view(self, view, 0, given);
    return view;
}

/* As it touches elements, a fake call drops it, and a loop around it looks for requests to stop. */
static void call_runtime(typer *self, const char *name, size_t count, inst *const *operands) {
    ir_call(self->code, TYPE_VOID, arena_format(self->memory, "jibe_rt_text_%s", name), count,
            operands)
        ->flags |= INST_ELEMENT;
}

static const value *text_call(typer *self, const arguments *args) {
    size_t count = (size_t)args->items[1]->real->integer;
    inst *place = ir_stack(self->code, count * sizeof(int64_t));
    inst_list operands = {0};
    if (count) {
        ARENA_PUSH(self->memory, operands, place);
    }
    for (size_t i = 2; i < args->count; i++) {
        inst *operand = pass_argument(self, args->items[i]);
        ARENA_PUSH(self->memory, operands, operand);
    }
    call_runtime(self, args->items[0]->text, operands.count, operands.items);
    inst *results[2];
    for (size_t i = 0; i < count; i++) {
        results[i] = load_field(self, JIBE_I64, place, i * sizeof(int64_t));
    }
    return count == 0   ? &value_none
           : count == 1 ? value_scalar(self, JIBE_PY_INT, results[0])
                        : value_sizes(self, (int)count, results);
}

static const value *text_extend(typer *self, const arguments *args) {
    program *code = self->code;
    string left = string_argument(self, args->items[0]);
    inst *owned = ir_stack(code, sizeof(owned_string)), *is_done = ir_stack(code, sizeof(int64_t));
    store_view(self, owned, offsetof(owned_string, string), args->items[0]);
    store_field(self, owned, offsetof(owned_string, owner), left.units->owner);
    call_runtime(self, "extend", 3,
                 (inst *[]){is_done, owned, pass_argument(self, args->items[1])});
    left.length =
        ir_binary(code, OP_ADD, left.length, string_argument(self, args->items[1]).length);
    left.character = NULL;
    const value *results[] = {
        value_scalar(self, JIBE_PY_INT, load_field(self, JIBE_I64, is_done, 0)),
        string_value(self, left, left.units->data)};
    return value_compound(self, VALUE_TUPLE, 2, results);
}

/* ---- Building ---- */

static const value *text_builder(typer *self, const arguments *args) {
    (void)args;
    program *code = self->code;
    const array *memory = array_allocate(
        self, JIBE_U8, 1, (inst *[]){ir_index(code, sizeof(string_builder))}, LAYOUT_C, false);
    int64_t limit = self->options->memory_limit;
    if (!ir_is_constant(memory->owner)) {
        memory->owner->flags |= INST_FRESH;
    }
    call_runtime(self, "begin", 3,
                 (inst *[]){memory->owner,
                            limit ? self->function->state : ir_integer(code, TYPE_POINTER, 0),
                            ir_index(code, limit)});
    const value *field = value_array(self, memory);
    return value_object(self, "builder", &(arguments){&field, 1, (const char *[]){"memory"}});
}

static inst *builder_field(typer *self, const array *memory, jibe_kind type, size_t offset) {
    return ir_load(self->code, type, field_address(self, memory->data, offset), INST_ELEMENT);
}

static const value *text_finish_building(typer *self, const arguments *args) {
    program *code = self->code;
    const array *memory = args->items[0]->items[0]->array;
    inst *problem = builder_field(self, memory, JIBE_I32, offsetof(string_builder, problem));
    int64_t limit = self->options->memory_limit;
    fail_with(self, ir_with(code, OP_EQUAL, problem, PROBLEM_MEMORY), JIBE_ERROR_MEMORY,
              limit ? "a string would pass this module's memory limit of " SITE_INT " bytes"
                    : "cannot allocate memory for a string",
              limit != 0, (inst *[]){ir_index(code, limit)});
    inst *data = builder_field(self, memory, TYPE_POINTER, offsetof(string_builder, units));
    inst *shift = builder_field(self, memory, JIBE_I32, offsetof(string_builder, shift));
    inst *length = builder_field(self, memory, JIBE_I64, offsetof(string_builder, length));
    data->flags |= INST_FRESH;
    range_narrow(shift, 0, 2);
    range_narrow(length, 0, JIBE_MAX_EXTENT / 4);
    bool is_bytes = ir_is(args->items[1]->real, 1);
    string parts = {units_at(self, data, memory->owner),
                    is_bytes ? ir_index(code, 0) : ir_convert(code, shift, JIBE_I64), length,
                    .is_bytes = is_bytes};
    const value *results[] = {string_value(self, parts, data),
                              value_scalar(self, JIBE_PY_INT, ir_convert(code, problem, JIBE_I64))};
    array_mark_root(self, results[0]->items[0]->array);
    return value_compound(self, VALUE_TUPLE, 2, results);
}

static const value *text_print(typer *self, const arguments *args) {
    if (self->is_in_element_rule) {
        refuse(self, "an element-wise function cannot print, since its elements are computed when "
                     "and as often as they are needed; print in a `for` loop");
    }
    inst *operands[] = {self->function->state, pass_argument(self, args->items[0]),
                        ir_convert(self->code, args->items[1]->real, JIBE_I64)};
    call_fallible(self, "jibe_rt_text_print", 3, operands)->flags |= INST_ELEMENT | INST_OPAQUE;
    note_write(self, NULL); /* the host's printer may do anything */
    return &value_none;
}

/* ---- Names ---- */

static const value *text_field_names(typer *self, const arguments *args) {
    const value *tuple = value_present(self, args->items[0]);
    size_t count = tuple->fields ? 1 + tuple->count : 0;
    const value **names = ARENA_ARRAY(self->memory, const value *, count + 1);
    for (size_t i = 0; i < count; i++) {
        names[i] = value_text(self, VALUE_STRING,
                              i ? tuple->fields->names[i - 1] : tuple->fields->class_name);
    }
    return value_compound(self, VALUE_TUPLE, count, names);
}

const value *text_format(typer *self, const arguments *args) {
    value_list items = {0}, names = {0};
    for (int are_named = 0; are_named < 2; are_named++) {
        for (size_t i = 1; i < args->count; i++) {
            if ((args->keywords[i] != NULL) != are_named) {
                continue;
            }
            ARENA_PUSH(self->memory, items, args->items[i]);
            if (are_named) {
                ARENA_PUSH(self->memory, names, value_text(self, VALUE_STRING, args->keywords[i]));
            }
        }
    }
    return call_standard(self, "_format_fields",
                         ARGUMENTS(args->items[0],
                                   value_compound(self, VALUE_TUPLE, items.count, items.items),
                                   value_compound(self, VALUE_TUPLE, names.count, names.items)));
}

const builtin text_primitives[] = {
    {TEXT_PRIMITIVE_PREFIX "builder", 0, 0, text_builder},
    {TEXT_PRIMITIVE_PREFIX "bytes", 1, 1, text_bytes},
    {TEXT_PRIMITIVE_PREFIX "call", 2, -1, text_call},
    {TEXT_PRIMITIVE_PREFIX "code", 2, 2, text_code},
    {TEXT_PRIMITIVE_PREFIX "extend", 2, 2, text_extend},
    {TEXT_PRIMITIVE_PREFIX "field_names", 1, 1, text_field_names},
    {TEXT_PRIMITIVE_PREFIX "finish", 2, 2, text_finish_building},
    {TEXT_PRIMITIVE_PREFIX "holds", 2, 2, text_holds},
    {TEXT_PRIMITIVE_PREFIX "is_buffer", 1, 1, text_is_buffer},
    {TEXT_PRIMITIVE_PREFIX "is_operand", 1, 1, text_is_operand},
    {TEXT_PRIMITIVE_PREFIX "item", 2, 3, text_item},
    {TEXT_PRIMITIVE_PREFIX "latin1", 0, 0, text_latin1},
    {TEXT_PRIMITIVE_PREFIX "length", 1, 1, text_length},
    {TEXT_PRIMITIVE_PREFIX "print", 2, 2, text_print},
    {TEXT_PRIMITIVE_PREFIX "slice", 2, 2, text_slice},
    {NULL, 0, 0, NULL},
};

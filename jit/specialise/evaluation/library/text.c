/* The primitives that read `str` and `bytes` inline. src/ops/README.md describes each. */
#include "jit/specialise/evaluation/library/text.h"

#include "jit/runtime/values/string_view.h"
#include "jit/specialise/evaluation/functions.h"

#include <string.h>

bool is_text(const value *tested) {
    return tested->kind == VALUE_STRING || is_object_of(tested, "str") ||
           is_object_of(tested, "bytes");
}

text_parts text_parts_of(typer *self, const value *given) {
    program *code = self->code;
    given = string_at_run_time(self, value_present(self, given));
    if (!is_text(given)) {
        refuse(self, "expected a string, not %s", value_describe(self, given));
    }
    const value *units = object_field(given, "units"), *shift = object_field(given, "shift");
    text_parts made = {array_stored(self, units->array), shift ? shift->real : ir_index(code, 0),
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
const value *text_of_parts(typer *self, text_parts parts, inst *data) {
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

array *text_units_at(typer *self, inst *data, inst *owner) {
    return array_copy(self, &(array){.dtype = JIBE_U8,
                                     .rank = 1,
                                     .strides = {ir_index(self->code, 1)},
                                     .readonly = ir_bool(self->code, true),
                                     .data = data,
                                     .owner = owner});
}

/* ---- Characters ---- */

static const value *text_length(typer *self, const arguments *args) {
    return value_scalar(self, JIBE_PY_INT, text_parts_of(self, args->items[0]).length);
}

typedef struct character_read {
    const text_parts *from;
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
static inst *character_at(typer *self, const text_parts *from, inst *position) {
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
    text_parts from = text_parts_of(self, args->items[0]);
    inst *character = character_at(self, &from, value_index(self, args->items[1], "an index"));
    return value_scalar(self, JIBE_PY_INT, ir_convert(self->code, character, JIBE_I64));
}

static const value *text_item(typer *self, const arguments *args) {
    program *code = self->code;
    text_parts from = text_parts_of(self, args->items[0]);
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
    return text_of_parts(self, from,
                         ir_binary(code, OP_OFFSET, from.units->data,
                                   ir_binary(code, OP_SHIFT_LEFT, position, from.shift)));
}

static const value *text_slice(typer *self, const arguments *args) {
    text_parts from = text_parts_of(self, args->items[0]);
    array *characters = array_copy(self, from.units);
    characters->shape[0] = from.length;
    characters->strides[0] =
        ir_binary(self->code, OP_SHIFT_LEFT, ir_index(self->code, 1), from.shift);
    const array *picked =
        subscript_read(self, value_array(self, characters), args->items[1])->array;
    from.length = picked->shape[0];
    from.character = NULL;
    return text_of_parts(self, from, picked->data);
}

static const value *text_between(typer *self, const arguments *args) {
    program *code = self->code;
    text_parts from = text_parts_of(self, args->items[0]);
    inst *start = args->items[1]->real,
         *length = ir_binary(code, OP_SUBTRACT, args->items[2]->real, start);
    from.length =
        ir_with(code, OP_AND, length, 2 * JIBE_MAX_EXTENT - 1); /* which gives it bounds */
    from.character = NULL;
    return text_of_parts(self, from,
                         ir_binary(code, OP_OFFSET, from.units->data,
                                   ir_binary(code, OP_SHIFT_LEFT, start, from.shift)));
}

static const value *text_is_lent(typer *self, const arguments *args) {
    inst *owner = text_parts_of(self, args->items[0]).units->owner;
    return value_scalar(
        self, JIBE_PY_BOOL,
        ir_binary(self->code, OP_EQUAL, owner, ir_integer(self->code, TYPE_POINTER, 0)));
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
    text_parts parts = {text_units_at(self, data, ir_integer(code, TYPE_POINTER, 0)),
                        ir_index(code, 0), ir_index(code, (int64_t)length), .is_bytes = is_bytes};
    return text_of_parts(self, parts, data);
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

const value *text_call_unbound(typer *self, const char *name, const arguments *args) {
    const value *first = args->count && !(args->keywords && args->keywords[0])
                             ? value_present(self, args->items[0])
                             : &value_none;
    if (!is_text(first) || is_object_of(first, "bytes")) {
        refuse(self, "str.%s needs a str as its first argument", name);
    }
    arguments rest = {args->items + 1, args->count - 1, args->keywords ? args->keywords + 1 : NULL};
    return call_value(self, attribute_value(self, first, name), &rest);
}

const value *evaluate_iterated(typer *self, const expr *node) {
    if (node->kind != EXPR_CALL || node->left->kind != EXPR_ATTRIBUTE ||
        !is_listed("get split splitlines", node->left->text)) {
        return evaluate(self, node);
    }
    value called = *evaluate(self, node->left);
    arguments args = evaluate_items(self, &node->items);
    self->activation->origin.where = node->where;
    if (called.kind == VALUE_METHOD && strcmp(called.text, "_dict__get") == 0 && args.count == 2 &&
        !args.keywords && args.items[1]->kind == VALUE_TUPLE && !args.items[1]->count) {
        called.text = "_items_at_key";
        args.count = 1;
    }
    if (called.kind == VALUE_METHOD && after_prefix(called.text, "_str__")) {
        called.text = arena_format(self->memory, "_streamed_%s", node->left->text);
    }
    return value_present(
        self, iterator_as_inferred(self, call_value(self, value_new(self, called), &args)));
}

const builtin text_primitives[] = {
    {TEXT_PRIMITIVE_PREFIX "between", 3, 3, text_between},
    {TEXT_PRIMITIVE_PREFIX "builder", 0, 0, text_builder},
    {TEXT_PRIMITIVE_PREFIX "bytes", 1, 1, text_bytes},
    {TEXT_PRIMITIVE_PREFIX "call", 2, -1, text_call},
    {TEXT_PRIMITIVE_PREFIX "code", 2, 2, text_code},
    {TEXT_PRIMITIVE_PREFIX "compare_early", 2, 2, text_compare_early},
    {TEXT_PRIMITIVE_PREFIX "extend", 2, 2, text_extend},
    {TEXT_PRIMITIVE_PREFIX "field_names", 1, 1, text_field_names},
    {TEXT_PRIMITIVE_PREFIX "finish", 2, 2, text_finish_building},
    {TEXT_PRIMITIVE_PREFIX "holds", 2, 2, text_holds},
    {TEXT_PRIMITIVE_PREFIX "is_buffer", 1, 1, text_is_buffer},
    {TEXT_PRIMITIVE_PREFIX "is_lent", 1, 1, text_is_lent},
    {TEXT_PRIMITIVE_PREFIX "is_operand", 1, 1, text_is_operand},
    {TEXT_PRIMITIVE_PREFIX "item", 2, 3, text_item},
    {TEXT_PRIMITIVE_PREFIX "latin1", 0, 0, text_latin1},
    {TEXT_PRIMITIVE_PREFIX "length", 1, 1, text_length},
    {TEXT_PRIMITIVE_PREFIX "print", 2, 2, text_print},
    {TEXT_PRIMITIVE_PREFIX "slice", 2, 2, text_slice},
    {NULL, 0, 0, NULL},
};

/* The primitives that hand work on strings to jit/runtime/text. */
#include "jit/runtime/text/text.h"
#include "jit/specialise/evaluation/library/text.h"

/* ---- Arguments ---- */

/* Strings are passed in scratch memory. So the passes see that the call needs them alive, and do
 * not take it to write to them. */
static void store_view(typer *self, inst *place, size_t offset, const value *given) {
    program *code = self->code;
    text_parts viewed = text_parts_of(self, given);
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
        /* Numba writes every number as Python's, of which only a uint64 cannot be one here. */
        bool is_plain = rules_of_user(self)->has_strong_scalars && operand->dtype != JIBE_U64;
        kind = is_plain ? kind_weak(operand->dtype) : operand->dtype;
        store_field(
            self, place, offset + offsetof(text_operand, real),
            ir_convert(code, operand->real, value_is_integer(operand) ? JIBE_I64 : JIBE_F64));
        if (operand->imaginary) {
            store_field(self, place, offset + offsetof(text_operand, imaginary),
                        ir_convert(code, operand->imaginary, JIBE_F64));
        }
    } else if (is_text(operand)) {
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

const value *text_is_operand(typer *self, const arguments *args) {
    const value *tested = args->items[0];
    tested = tested->kind == VALUE_MAYBE_NONE && tested->count ? tested->items[0] : tested;
    return value_bool(self, tested->kind == VALUE_SCALAR || tested->kind == VALUE_NONE ||
                                tested->kind == VALUE_MAYBE_NONE || is_text(tested));
}

const value *text_is_buffer(typer *self, const arguments *args) {
    const value *tested = value_present(self, args->items[0]);
    return value_bool(self, tested->kind == VALUE_ARRAY || tested->kind == VALUE_BUFFER);
}

static inst *pass_argument(typer *self, const value *given) {
    program *code = self->code;
    if (given->kind == VALUE_NONE || is_fake_call(self)) {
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

/* It counts as touching elements, so a loop around it looks for requests to stop. A fake call
 * leaves it out, and is refused if its result depends on the scratch memory that this would set. */
static void call_runtime(typer *self, const char *name, size_t count, inst *const *operands) {
    if (is_fake_call(self)) {
        return;
    }
    ir_call(self->code, TYPE_VOID, arena_format(self->memory, "jibe_rt_text_%s", name), count,
            operands)
        ->flags |= INST_ELEMENT;
}

const value *text_call(typer *self, const arguments *args) {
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

/* Where a string that came as an argument is first at hand; its block is NULL for any other. */
static cursor arrival_of(const typer *self, const value *string) {
    const value *shift = object_field(string, "shift");
    if (!shift) {
        return (cursor){0};
    }
    const array *units = object_field(string, "units")->array;
    inst *last = shift->real;
    bool is_whole = units->data->op == last->op && units->shape[0]->op == last->op &&
                    units->data->id < last->id && units->shape[0]->id < last->id;
    if (is_whole && last->op == OP_PARAMETER) {
        return (cursor){&self->function->body, self->function->body.first};
    }
    return is_whole && (last->flags & INST_ARGUMENT) ? (cursor){last->parent, last->next}
                                                     : (cursor){0};
}

/* A loop that tests an option, as in `mode == "fast"`, is then as free to use vectors as any. */
const value *text_compare_early(typer *self, const arguments *args) {
    program *code = self->code;
    bool is_constant_first = args->items[0]->kind == VALUE_STRING;
    const value *given = args->items[is_constant_first];
    cursor here = code->cursor, early = arrival_of(self, given);
    if (!self->loop || !early.block || args->items[!is_constant_first]->kind != VALUE_STRING ||
        is_fake_call(self)) {
        return &value_none;
    }
    code->cursor = early;
    const value *order =
        text_call(self, ARGUMENTS(value_text(self, VALUE_STRING, "compare"), value_int(self, 1),
                                  args->items[0], args->items[1]));
    order->real->newest = object_field(given, "shift")->real->id;
    code->cursor = here;
    return order;
}

const value *text_extend(typer *self, const arguments *args) {
    program *code = self->code;
    text_parts left = text_parts_of(self, args->items[0]);
    inst *owned = ir_stack(code, sizeof(owned_string)), *is_done = ir_stack(code, sizeof(int64_t));
    if (!is_fake_call(self)) {
        store_view(self, owned, offsetof(owned_string, string), args->items[0]);
        store_field(self, owned, offsetof(owned_string, owner), left.units->owner);
    }
    call_runtime(self, "extend", 3,
                 (inst *[]){is_done, owned, pass_argument(self, args->items[1])});
    left.length = ir_binary(code, OP_ADD, left.length, text_parts_of(self, args->items[1]).length);
    left.character = NULL;
    const value *results[] = {
        value_scalar(self, JIBE_PY_INT, load_field(self, JIBE_I64, is_done, 0)),
        text_of_parts(self, left, left.units->data)};
    return value_compound(self, VALUE_TUPLE, 2, results);
}

/* ---- Building ---- */

const value *text_builder(typer *self, const arguments *args) {
    (void)args;
    program *code = self->code;
    const array *memory = array_allocate(
        self, JIBE_U8, 1, (inst *[]){ir_index(code, sizeof(string_builder))}, LAYOUT_C, false);
    if (!is_fake_call(self)) {
        memory->owner->name = "jibe_rt_text_begin";
    }
    const value *field = value_array(self, memory);
    return value_object(self, "builder", &(arguments){&field, 1, (const char *[]){"memory"}});
}

static inst *builder_field(typer *self, const array *memory, jibe_kind type, size_t offset) {
    return ir_load(self->code, type, field_address(self, memory->data, offset), INST_ELEMENT);
}

const value *text_finish_building(typer *self, const arguments *args) {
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
    text_parts parts = {text_units_at(self, data, memory->owner),
                        is_bytes ? ir_index(code, 0) : ir_convert(code, shift, JIBE_I64), length,
                        .is_bytes = is_bytes};
    const value *results[] = {text_of_parts(self, parts, data),
                              value_scalar(self, JIBE_PY_INT, ir_convert(code, problem, JIBE_I64))};
    array_mark_root(self, results[0]->items[0]->array);
    return value_compound(self, VALUE_TUPLE, 2, results);
}

const value *text_print(typer *self, const arguments *args) {
    if (self->is_in_element_rule) {
        refuse(self, "an element-wise function cannot print, since its elements are computed when "
                     "and as often as they are needed; print in a `for` loop");
    }
    if (is_fake_call(self)) {
        return &value_none;
    }
    inst *operands[] = {self->function->state, pass_argument(self, args->items[0]),
                        ir_convert(self->code, args->items[1]->real, JIBE_I64)};
    call_fallible(self, "jibe_rt_text_print", 3, operands)->flags |= INST_ELEMENT | INST_OPAQUE;
    note_write(self, NULL); /* the host's printer may do anything */
    return &value_none;
}

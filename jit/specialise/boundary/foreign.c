#include "jit/specialise/boundary/foreign.h"

#include <string.h>

enum { PART_BYTES = 8 };

/* ---- Choosers ---- */

static const jibe_value *constants_among(typer *self, const arguments *args, uint64_t needed) {
    jibe_value *constants = ARENA_ARRAY(self->memory, jibe_value, args->count + 1);
    for (size_t i = 0; i < args->count; i++) {
        const value *given = args->items[i];
        bool is_integer = value_is_integer(given) && !given->big;
        if (i < 64 && (needed >> i & 1)) {
            if (!is_integer && given->kind != VALUE_STRING && !is_object_of(given, "str")) {
                refuse(self,
                       "a chooser needs the value of argument %zu, which must then be an integer, "
                       "not %s",
                       i + 1, value_describe(self, given));
            }
            require_constant(self, given, arena_format(self->memory, "argument %zu", i + 1));
        }
        constants[i] = given->kind == VALUE_STRING ? jibe_string(given->text) : jibe_none();
        if (is_integer && value_is_constant(given)) {
            constants[i] = jibe_value_of_kind(given->dtype);
            constants[i].as.i64 = given->real->integer; /* little-endian */
        }
    }
    return constants;
}

callee resolve_callee(typer *self, call_query query, const arguments *args) {
    for (;;) {
        callee found = {0};
        must(self, self->host->resolve(self->host->context, self->memory, &query, &found));
        if (!found.wants_constants) {
            return found;
        }
        query.constants = constants_among(self, args, found.needed_constants);
    }
}

/* ---- Calls ---- */

/* In the order of src/registry/foreign.c. */
static void add_operands(typer *self, const value *given, bool for_c, inst_list *operands) {
    given = given->kind == VALUE_BUFFER ? given->items[0] : given;
    if (given->kind == VALUE_SCALAR) {
        given = convert(self, given, given->dtype, CONVERT_STORE);
        /* C's callers widen narrow integers. */
        bool is_narrow = for_c && kind_bits(given->real->type) < 32;
        ARENA_PUSH(self->memory, *operands,
                   is_narrow ? ir_convert(self->code, given->real, JIBE_I32) : given->real);
        if (given->imaginary) {
            ARENA_PUSH(self->memory, *operands, given->imaginary);
        }
    } else if (given->kind == VALUE_ARRAY) {
        const array *stored = array_stored(self, given->array);
        ARENA_PUSH(self->memory, *operands, stored->data);
        for (int i = 0; !for_c && i < 2 * stored->rank; i++) {
            ARENA_PUSH(self->memory, *operands,
                       i < stored->rank ? stored->shape[i] : stored->strides[i - stored->rank]);
        }
    }
    for (size_t i = 0; given->kind == VALUE_TUPLE && i < given->count; i++) {
        add_operands(self, given->items[i], for_c, operands);
    }
}

static size_t count_parts(const type *result) {
    size_t count = kind_is_scalar(result->kind) ? 1 + (kind_sort(result->kind) == SORT_COMPLEX) : 0;
    for (size_t i = 0; i < result->count; i++) {
        count += count_parts(result->items[i]);
    }
    return count;
}

static const value *read_parts(typer *self, const type *result, inst *place, size_t *position) {
    if (result->kind == JIBE_NONE) {
        return &value_none;
    }
    if (result->kind == JIBE_TUPLE) {
        value tuple = {.kind = VALUE_TUPLE, .count = result->count, .fields = result->fields};
        tuple.items = ARENA_ARRAY(self->memory, const value *, tuple.count + 1);
        for (size_t i = 0; i < tuple.count; i++) {
            tuple.items[i] = read_parts(self, result->items[i], place, position);
        }
        return value_new(self, tuple);
    }
    inst *halves[2] = {0};
    for (size_t i = 0; i < count_parts(result); i++) {
        halves[i] = load_field(self, kind_part(result->kind), place, (*position)++ * PART_BYTES);
    }
    return value_complex(self, result->kind, halves[0], halves[1]);
}

static const char *symbol_of(typer *self, const native_callee *called) {
    const llvm_text *text = called->llvm_text;
    if (!text) {
        return external_address(self, "foreign", called->c_function)->name;
    }
    external_list *externals = &self->code->externals;
    size_t i = 0;
    while (i < externals->count && strcmp(externals->items[i].name, text->symbol) != 0) {
        i++;
    }
    if (i == externals->count) {
        ARENA_PUSH(self->memory, *externals, (external){text->symbol, text});
    }
    return text->symbol;
}

const value *call_foreign(typer *self, const native_callee *called, const arguments *args) {
    program *code = self->code;
    if (activation_trust(self->activation) == TRUST_NOT_ALL) {
        refuse(self, "only trusted source may call a C function or LLVM text");
    }
    bool for_c = !called->llvm_text;
    inst_list operands = {0};
    for (size_t i = 0; i < args->count; i++) {
        add_operands(self, cast_declared(self, args->items[i], called->parameters.items[i]), for_c,
                     &operands);
    }
    const type *result = called->result;
    bool is_returned = kind_is_scalar(result->kind) && count_parts(result) == 1;
    inst *place = ir_stack(code, (count_parts(result) + 1) * PART_BYTES);
    if (is_fake_call(self)) { /* A shape that depends on what is read here is refused later. */
        return read_parts(self, result, place, &(size_t){0});
    }
    if (!is_returned && result->kind != JIBE_NONE) {
        ARENA_PUSH(self->memory, operands, place);
    }
    jibe_kind type = is_returned ? kind_part(result->kind) : TYPE_VOID;
    inst *call = ir_call(code, for_c && type == JIBE_BOOL ? JIBE_U8 : type, symbol_of(self, called),
                         operands.count, operands.items);
    call->flags |= INST_OPAQUE;
    if (!called->pure) {
        note_write(self, NULL);
    }
    return is_returned ? value_scalar(self, result->kind, ir_convert(code, call, type))
                       : read_parts(self, result, place, &(size_t){0});
}

/* ---- Addresses as numbers ---- */

const value *data_address(typer *self, const arguments *args) {
    const array *stored = array_stored(self, args->items[0]->array);
    return value_scalar(self, JIBE_U64, ir_bitcast(self->code, stored->data, JIBE_U64));
}

const value *at_address(typer *self, const arguments *args) {
    program *code = self->code;
    if (is_fake_call(self)) {
        refuse(self,
               "a fake call has no memory for a pointer to reach; register a fake implementation");
    }
    jibe_dtype dtype = dtype_named(self, args->items[1]);
    inst *address = convert(self, args->items[0], JIBE_U64, CONVERT_UNSAFE)->real;
    return value_array(
        self,
        array_copy(self, &(array){.dtype = dtype,
                                  .rank = 1,
                                  .shape = {ir_index(code, JIBE_MAX_EXTENT / dtype_bytes(dtype))},
                                  .strides = {ir_index(code, dtype_bytes(dtype))},
                                  .readonly = ir_bool(code, false),
                                  .data = ir_bitcast(code, address, TYPE_POINTER),
                                  .owner = ir_integer(code, TYPE_POINTER, 0)}));
}

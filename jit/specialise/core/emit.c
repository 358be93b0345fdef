/* Small pieces of typed IR that every part of the specialiser makes. */
#include "jit/specialise/core/core.h"

function *function_begin(typer *self, const char *name) {
    function *made = self->function = ARENA_NEW(self->memory, function);
    made->name = name;
    ARENA_PUSH(self->memory, self->code->functions, made);
    self->code->cursor = (cursor){&made->body, NULL};
    self->loop = NULL;
    return made;
}

inst *function_parameter(typer *self, jibe_kind type) {
    inst *made = ir_parameter(self->code, type);
    ARENA_PUSH(self->memory, self->function->parameters, made);
    return made;
}

inst *call_fallible(typer *self, const char *name, size_t count, inst *const *args) {
    inst *call = ir_call(self->code, TYPE_VOID, name, count, args);
    call->site = site_here(self, JIBE_ERROR_INTERNAL, NULL);
    return call;
}

/* Programs that share an object must not share names. Others must not depend on their order. */
static size_t own_number(const typer *self) {
    return self->callable && !self->job->graph->is_shared ? self->callable->work->serial : 0;
}

inst *external_address(typer *self, const char *name, const void *address) {
    program *code = self->code;
    if (!address) {
        return ir_integer(code, TYPE_POINTER, 0);
    }
    for (size_t i = 0; i < code->externals.count; i++) {
        if (code->externals.items[i].address == address) {
            return ir_symbol(code, code->externals.items[i].name);
        }
    }
    name = arena_format(self->memory, "jibe.%s.%zu.%zu", name ? name : "global", own_number(self),
                        code->externals.count);
    ARENA_PUSH(self->memory, code->externals, (external){name, address});
    return ir_symbol(code, name);
}

inst *field_address(typer *self, inst *pointer, size_t offset) {
    return ir_with(self->code, OP_OFFSET, pointer, (int64_t)offset);
}

inst *load_field(typer *self, jibe_kind type, inst *pointer, size_t offset) {
    return ir_load(self->code, type, field_address(self, pointer, offset), 0);
}

void store_field(typer *self, inst *pointer, size_t offset, inst *stored) {
    ir_store(self->code, field_address(self, pointer, offset), stored, 0);
}

void store_scalar(typer *self, inst *pointer, size_t offset, const value *scalar) {
    store_field(self, pointer, offset, scalar->real);
    if (scalar->imaginary) {
        store_field(self, pointer, offset + (size_t)dtype_bytes(scalar->real->type),
                    scalar->imaginary);
    }
}

/* How many steps of `stride`, which is positive, start in [low, high). */
static inst *steps_between(program *code, inst *low, inst *high, inst *stride) {
    inst *distance = ir_binary(code, OP_SUBTRACT, high, low);
    if (ir_is(ir_binary(code, OP_SUBTRACT_OVERFLOWS, high, low), 0)) {
        distance = ir_with(code, OP_MAXIMUM, distance, 0);
    } else {
        distance = ir_select(code, ir_binary(code, OP_LESS, low, high),
                             ir_convert(code, distance, JIBE_U64), ir_integer(code, JIBE_U64, 0));
    }
    inst *steps = distance;
    if (!ir_is(stride, 1)) {
        stride = ir_convert(code, stride, JIBE_U64);
        distance = ir_convert(code, distance, JIBE_U64);
        inst *has_rest =
            ir_convert(code, ir_binary(code, OP_REMAINDER, distance, stride), JIBE_BOOL);
        steps = ir_binary(code, OP_ADD, ir_binary(code, OP_DIVIDE, distance, stride),
                          ir_convert(code, has_rest, JIBE_U64));
    }
    return ir_convert(code, ir_with(code, OP_MINIMUM, steps, INT64_MAX), JIBE_I64);
}

inst *range_length(program *code, inst *start, inst *stop, inst *step) {
    inst *descends = ir_with(code, OP_LESS, step, 0);
    return steps_between(code, ir_select(code, descends, stop, start),
                         ir_select(code, descends, start, stop),
                         ir_select(code, descends, ir_negate(code, step), step));
}

/* NumPy's rules for arrays of different shapes. */
#include "jit/specialise/arrays/arrays.h"

static void broadcast_with(typer *self, array *result, const array *operand) {
    program *code = self->code;
    for (int axis = 0; axis < operand->rank; axis++) {
        inst **size = &result->shape[axis + result->rank - operand->rank];
        inst *own = operand->shape[axis], *stretches = ir_with(code, OP_EQUAL, *size, 1);
        inst *fits = ir_binary(code, OP_OR, ir_binary(code, OP_EQUAL, *size, own),
                               ir_binary(code, OP_OR, stretches, ir_with(code, OP_EQUAL, own, 1)));
        if (!ir_is(fits, 1)) {
            fail_with(self, ir_not(code, fits), JIBE_ERROR_VALUE,
                      arena_format(self->memory,
                                   "operands could not be broadcast together: axis %d has " SITE_INT
                                   " elements in one and " SITE_INT " in another",
                                   axis - operand->rank),
                      2, (inst *[]){*size, own});
        }
        *size = ir_is(own, 1) ? *size : ir_select(code, stretches, own, *size);
    }
}

void broadcast_shape(typer *self, const arguments *operands, array *result) {
    result->rank = 0;
    for (size_t i = 0; i < operands->count; i++) {
        const array *operand = operands->items[i]->array;
        result->rank = operand && operand->rank > result->rank ? operand->rank : result->rank;
    }
    for (int axis = 0; axis < result->rank; axis++) {
        result->shape[axis] = ir_index(self->code, 1);
    }
    for (size_t i = 0; i < operands->count; i++) {
        if (operands->items[i]->array) {
            broadcast_with(self, result, operands->items[i]->array);
        }
    }
}

const array *array_broadcast(typer *self, const array *base, int rank, inst *const *shape) {
    program *code = self->code;
    array selection = {.rank = rank};
    for (int axis = 0; axis < rank; axis++) {
        selection.shape[axis] = shape[axis];
    }
    for (int axis = 0; axis < base->rank; axis++) {
        int target = axis + rank - base->rank;
        inst *length = base->shape[axis];
        inst *moves = target >= 0 && length == shape[target]
                          ? ir_bool(code, true)
                          : ir_not(code, ir_with(code, OP_EQUAL, length, 1));
        selection.picks[axis] = (pick){ir_index(code, 0), ir_convert(code, moves, JIBE_I64),
                                       target < 0 || ir_is(moves, 0) ? NO_AXIS : target};
    }
    return array_view(self, base, &selection);
}

const array *array_stretch(typer *self, const array *source, int rank, inst *const *shape) {
    program *code = self->code;
    for (int axis = 0; axis < source->rank; axis++) {
        int target = axis + rank - source->rank;
        inst *own = source->shape[axis], *wanted = target < 0 ? ir_index(code, 1) : shape[target];
        inst *fits = ir_binary(code, OP_OR, ir_binary(code, OP_EQUAL, own, wanted),
                               ir_with(code, OP_EQUAL, own, 1));
        if (!ir_is(fits, 1)) {
            fail_with(self, ir_not(code, fits), JIBE_ERROR_VALUE,
                      arena_format(self->memory,
                                   "could not broadcast " SITE_INT " elements into " SITE_INT
                                   " along axis %d",
                                   axis - source->rank),
                      2, (inst *[]){own, wanted});
        }
    }
    return array_broadcast(self, source, rank, shape);
}

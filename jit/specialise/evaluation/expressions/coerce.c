/* Taking any value as a condition, or as an index. */
#include "jit/specialise/evaluation/evaluation.h"

static inst *array_truth(typer *self, const value *tested) {
    inst *size = array_size(self, tested->array), *zeros[JIBE_MAX_RANK];
    fail_with(self, ir_not(self->code, ir_with(self->code, OP_EQUAL, size, 1)), JIBE_ERROR_VALUE,
              "the truth value of an array with " SITE_INT
              " elements is ambiguous; use a.any() or a.all()",
              1, &size);
    for (int axis = 0; axis < tested->array->rank; axis++) {
        zeros[axis] = ir_index(self->code, 0);
    }
    return value_truth(self, array_element(self, array_fused(self, tested->array), zeros));
}

static inst *object_truth(typer *self, const value *tested) {
    if (is_object_of(tested, "str") || is_object_of(tested, "bytes")) {
        return ir_convert(self->code, object_field(tested, "units")->array->shape[0], JIBE_BOOL);
    }
    const value *truth = call_special(self, tested, "bool", NULL);
    truth = truth ? truth : call_special(self, tested, "len", NULL);
    return truth ? value_truth(self, truth) : ir_bool(self->code, true);
}

static const value **truth_if_present(typer *self, bool is_present, void *optional) {
    inst *truth = is_present ? object_truth(self, ((const value *)optional)->items[0])
                             : ir_bool(self->code, false);
    return values_copy(self, 1, (const value *[]){value_scalar(self, JIBE_PY_BOOL, truth)});
}

inst *value_truth(typer *self, const value *tested) {
    program *code = self->code;
    switch (tested->kind) {
    case VALUE_NONE: return ir_bool(code, false);
    case VALUE_TUPLE: return ir_bool(code, tested->count > 0);
    case VALUE_STRING: return ir_bool(code, tested->text[0] != '\0');
    case VALUE_RANGE: return value_truth(self, tested->items[3]);
    case VALUE_BUFFER: return ir_convert(code, iteration_length(self, tested), JIBE_BOOL);
    case VALUE_ARRAY: return array_truth(self, tested);
    case VALUE_OBJECT: return object_truth(self, tested);
    case VALUE_MAYBE_NONE:
        if (tested->count && tested->items[0]->kind == VALUE_OBJECT) {
            const value **truth = branch(self, tested->real, 1, truth_if_present, (void *)tested);
            if (!truth) {
                dead_end(self);
            }
            return truth[0]->real;
        }
        if (tested->count && tested->items[0]->kind == VALUE_ARRAY) {
            refuse(self, "the truth of an array that may be None is ambiguous; use `is None`");
        }
        return tested->count
                   ? ir_binary(code, OP_AND, tested->real, value_truth(self, tested->items[0]))
                   : tested->real;
    case VALUE_SCALAR: return scalar_truth(self, tested);
    default: return ir_bool(code, true);
    }
}

inst *value_index(typer *self, const value *integer, const char *role) {
    integer = value_present(self, integer);
    if (has_special(self, integer, "index")) {
        integer = call_special(self, integer, "index", NULL);
    }
    if (integer->kind == VALUE_ARRAY && integer->array->rank == 0) {
        integer = array_element(self, array_fused(self, integer->array), NULL);
    }
    if (!value_is_integer(integer)) {
        refuse(self, "%s must be an integer, not %s", role, value_describe(self, integer));
    }
    return convert(self, integer, JIBE_I64, CONVERT_EXACT)->real;
}

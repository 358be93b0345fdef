/* `a + b` is the operator of `np.add`, and so on. The compiler has its own code for each, so it
 * goes through the operator only when an overload or an observer would notice. */
#include "jit/specialise/evaluation/evaluation.h"

enum { SYNTAX_COUNT = SYNTAX_ABS + 1 };

static const char *const function_names[SYNTAX_COUNT] = {
    [JIBE_ADD] = "add",
    [JIBE_SUBTRACT] = "subtract",
    [JIBE_MULTIPLY] = "multiply",
    [JIBE_DIVIDE] = "divide",
    [JIBE_FLOOR_DIVIDE] = "floor_divide",
    [JIBE_REMAINDER] = "remainder",
    [JIBE_POWER] = "power",
    [JIBE_SHIFT_LEFT] = "left_shift",
    [JIBE_SHIFT_RIGHT] = "right_shift",
    [JIBE_BIT_AND] = "bitwise_and",
    [JIBE_BIT_OR] = "bitwise_or",
    [JIBE_BIT_XOR] = "bitwise_xor",
    [JIBE_EQUAL] = "equal",
    [JIBE_NOT_EQUAL] = "not_equal",
    [JIBE_LESS] = "less",
    [JIBE_LESS_EQUAL] = "less_equal",
    [JIBE_GREATER] = "greater",
    [JIBE_GREATER_EQUAL] = "greater_equal",
    [JIBE_NEGATE] = "negative",
    [JIBE_PLUS] = "positive",
    [JIBE_INVERT] = "invert",
    [SYNTAX_ABS] = "absolute",
};

typedef struct syntax_operator {
    jibe_op *op;
    bool is_overloaded;
} syntax_operator;

/* Each is looked up once in a compile. */
typedef struct syntax_operators {
    syntax_operator known[SYNTAX_COUNT];
} syntax_operators;

static const syntax_operator *look_up(typer *self, int syntax) {
    self->syntax = self->syntax ? self->syntax : ARENA_NEW(self->memory, syntax_operators);
    syntax_operator *found = &self->syntax->known[syntax];
    if (!found->op && function_names[syntax]) {
        found->op =
            find_standard(self, arena_format(self->memory, "numpy::%s", function_names[syntax]));
        found->is_overloaded = self->host->is_overloaded(self->host->context, found->op);
    }
    return found;
}

const value *syntax_try_overload(typer *self, int syntax, const arguments *operands) {
    const syntax_operator *found = look_up(self, syntax);
    return found->is_overloaded ? call_if_overloaded(self, found->op, operands) : NULL;
}

const value *syntax_dispatch(typer *self, int syntax, const arguments *operands) {
    bool has_array = false, are_indices = true;
    for (size_t i = 0; i < operands->count; i++) {
        const value *operand = operands->items[i];
        has_array |= operand->kind == VALUE_ARRAY;
        are_indices &= value_is_integer(operand) && kind_is_weak(operand->dtype);
    }
    /* Sizes, indices and a module's constants must not change with the target. */
    if (are_indices || !self->activation->kernel || self->activation->is_library) {
        return NULL;
    }
    if (!has_array) {
        return syntax_try_overload(self, syntax, operands);
    }
    const syntax_operator *found = look_up(self, syntax);
    return found->is_overloaded || (found->op && self->options->observe)
               ? call_op(self, found->op, operands)
               : NULL;
}

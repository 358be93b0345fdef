/* Which rules the code being run follows, and the types that Numba's give to numbers. */
#include "jit/specialise/scalars/scalars.h"

static const language_rules *rules_in(const activation *running) {
    return &rule_table[running && running->options ? running->options->rules : RULES_NUMPY];
}

const language_rules *rules_of(const typer *self) {
    return rules_in(self->activation);
}

const language_rules *rules_of_user(const typer *self) {
    const activation *running = self->activation;
    while (running && running->is_library) {
        running = running->caller;
    }
    return rules_in(running);
}

bool inherits_fastmath(const kernel *called) {
    return unit_is_standard(called->unit) || called->options.inherits_fastmath;
}

bool inherits_error_model(const kernel *called) {
    return unit_is_standard(called->unit) || called->options.inherits_error_model;
}

bool has_numpy_errors(const typer *self) {
    const activation *running = self->activation;
    if (running->numpy_errors || !rules_of(self)->divides_by_error_model) {
        return running->numpy_errors;
    }
    /* Numba compiles the body of a `prange` as it does a ufunc. */
    const inst *loop = running->options->parallel ? self->loop : NULL;
    while (loop && !(loop->flags & INST_PARALLEL)) {
        loop = loop->parent ? loop->parent->owner : NULL;
    }
    return loop != NULL;
}

const value *strong_scalar(typer *self, const value *given) {
    if (given->kind != VALUE_SCALAR || (!kind_is_weak(given->dtype) && !given->variants)) {
        return given;
    }
    if (given->big) {
        bool fits = !mp_isneg(given->big) && mp_count_bits(given->big) <= 64;
        return fits ? convert(self, given, JIBE_U64, CONVERT_UNSAFE) : given;
    }
    value strong = *value_complex(self, kind_strong(given->dtype), given->real, given->imaginary);
    strong.op = given->op;
    return value_new(self, strong);
}

bool is_widened(const typer *self, const value *left, const value *right) {
    /* No source has two Python numbers to combine under these rules, but the compiler does. */
    return rules_of(self)->widens_integers && !left->big && !right->big &&
           !(kind_is_weak(left->dtype) && kind_is_weak(right->dtype));
}

jibe_kind widened_kind(jibe_operator operation, jibe_kind left, jibe_kind right) {
    left = kind_strong(left);
    right = kind_strong(right);
    bool are_integers = kind_sort(left) <= SORT_INTEGER && kind_sort(right) <= SORT_INTEGER;
    if (!are_integers) { /* Numba does not count uint16 to float32 as safe. */
        return promote(left == JIBE_U16 ? JIBE_U32 : left, right == JIBE_U16 ? JIBE_U32 : right);
    }
    if (operation == JIBE_DIVIDE) {
        return JIBE_F64;
    }
    if (left == JIBE_BOOL && right == JIBE_BOOL && is_bitwise(operation)) {
        return JIBE_BOOL;
    }
    bool shifts = operation == JIBE_SHIFT_LEFT || operation == JIBE_SHIFT_RIGHT;
    return kind_is_unsigned(left) && (shifts || kind_is_unsigned(right)) ? JIBE_U64 : JIBE_I64;
}

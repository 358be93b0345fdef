/* Expressions on arrays under Numba's rules.
 *
 * Numba makes one loop of a whole expression, in which the elements follow the rules of scalars. So
 * `(a + b) // 2` does not wrap on bytes, though `a + b` is an array of bytes. Each result therefore
 * has two forms: the array that a variable gets, and an unrounded one for the next operation. */
#include "jit/specialise/arrays/arrays.h"

static const value *round_element(typer *self, const element_rule *rule,
                                  const arguments *elements) {
    return convert(self, elements->items[0], rule->called->dtype, CONVERT_UNSAFE);
}

const value *array_rounded(typer *self, const value *unrounded, jibe_dtype dtype) {
    if (unrounded->dtype == dtype) {
        return unrounded;
    }
    element_rule rule = {.apply = round_element, .called = value_dtype(self, dtype)};
    value rounded = *array_map(self, rule, ARGUMENTS(unrounded));
    rounded.unrounded = rounded.array ? unrounded : NULL;
    return value_new(self, rounded);
}

const value *without_unrounded(typer *self, const value *given) {
    if (!given->unrounded) {
        return given;
    }
    value plain = *given;
    plain.unrounded = NULL;
    return value_new(self, plain);
}

bool take_unrounded(typer *self, arguments *operands) {
    bool has_any = false;
    operands->items = values_copy(self, operands->count, operands->items);
    for (size_t i = 0; i < operands->count; i++) {
        const value *unrounded = operands->items[i]->unrounded;
        operands->items[i] = unrounded ? unrounded : operands->items[i];
        has_any |= unrounded != NULL;
    }
    return has_any;
}

jibe_dtype mixed_kind(const arguments *operands) {
    jibe_dtype inexact = JIBE_BOOL, any = JIBE_BOOL;
    for (size_t i = 0; i < operands->count; i++) {
        jibe_dtype next = kind_strong(operands->items[i]->dtype);
        any = promote(any, next);
        inexact = kind_sort(next) >= SORT_FLOAT ? promote(inexact, next) : inexact;
    }
    return inexact == JIBE_BOOL ? any : inexact;
}

static bool is_number_or_array(const value *tested) {
    return tested->kind == VALUE_SCALAR || tested->kind == VALUE_ARRAY;
}

const arguments *mix_operands(typer *self, const arguments *given) {
    if (given->count < 2 || !is_number_or_array(given->items[0]) ||
        !is_number_or_array(given->items[1])) {
        return given;
    }
    arguments *mixed = ARENA_NEW(self->memory, arguments);
    *mixed = *given;
    mixed->items = values_copy(self, given->count, given->items);
    jibe_dtype kind = mixed_kind(&(arguments){given->items, 2, NULL});
    for (size_t i = 0; i < 2; i++) {
        const value *each = given->items[i];
        if (kind_sort(kind) >= SORT_FLOAT && kind_sort(each->dtype) == SORT_INTEGER) {
            const value *converted =
                array_rounded(self, each->unrounded ? each->unrounded : each, kind);
            mixed->items[i] = without_unrounded(self, converted);
        }
    }
    return mixed;
}

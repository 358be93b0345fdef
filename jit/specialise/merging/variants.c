/* Computing with a number that is Python's on some paths and NumPy's on the others.
 *
 * `a[i] if inside else 255` has the one type uint8, which holds both. But `+ 1` wraps on the
 * element and not on the literal. So such a number also keeps each variant, and an operation that
 * tells them apart is applied to both. Its results merge in a type that holds them. */
#include "jit/specialise/merging/merging.h"

typedef struct variant_run {
    const arguments *operands;
    size_t position;
    scalar_rule rule;
    const void *context;
} variant_run;

static const value **run_variant(typer *self, bool is_python, void *context) {
    const variant_run *run = context;
    const variants *both = run->operands->items[run->position]->variants;
    arguments operands = *run->operands;
    operands.items = values_copy(self, operands.count, operands.items);
    operands.items[run->position] = is_python ? both->python : both->numpy;
    const value *result = apply_to_variants(self, &operands, run->rule, run->context);
    if (is_python && result->kind == VALUE_SCALAR && kind_is_weak(result->dtype)) {
        /* So that the merge keeps it apart, even if it is no literal. */
        variants *only = ARENA_NEW(self->memory, variants);
        only->python = result;
        value marked = *result;
        marked.variants = only;
        result = value_new(self, marked);
    }
    return values_copy(self, 1, &result);
}

const value *apply_to_variants(typer *self, const arguments *operands, scalar_rule rule,
                               const void *context) {
    variant_run run = {operands, 0, rule, context};
    while (run.position < operands->count && !operands->items[run.position]->variants) {
        run.position++;
    }
    if (run.position == operands->count) {
        return rule(self, operands, context);
    }
    inst *is_python = operands->items[run.position]->variants->is_python;
    const value **results = branch(self, is_python, 1, run_variant, &run);
    if (!results) {
        dead_end(self);
    }
    const value *result = merged(self, results[0], "this value");
    return result->variants && !result->variants->numpy ? result->variants->python : result;
}

bool variants_act_alike(typer *self, const value *number, const value *other, bool compares) {
    const variants *both = number->variants;
    if (!both || (compares && value_is_integer(number) && value_is_integer(other))) {
        return true;
    }
    if (number->dtype != both->numpy->dtype || other->variants) {
        return false;
    }
    if (kind_is_weak(other->dtype)) {
        return compares && holds_literal(self, number->dtype, other);
    }
    return promote(both->python->dtype, other->dtype) == promote(number->dtype, other->dtype) &&
           kind_sort(other->dtype) != SORT_BOOL;
}

static const value *convert_variant(typer *self, const arguments *number, const void *kind) {
    return convert(self, number->items[0], *(const jibe_kind *)kind, CONVERT_STORE);
}

const value *convert_to_store(typer *self, const value *number, jibe_kind kind) {
    return number->variants && number->dtype != kind
               ? apply_to_variants(self, ARGUMENTS(number), convert_variant, &kind)
               : convert(self, number, kind, CONVERT_STORE);
}

/* Signatures: choosing one, and converting values to the types that it declares. */
#include "jit/specialise/boundary/handles.h"

/* Whether the types agree in all that no conversion changes, apart from their items. */
static bool same_structure(const type *given, const type *declared) {
    if (declared->kind == JIBE_ARRAY) {
        return given->kind == JIBE_ARRAY && type_same_elements(given, declared) &&
               class_accepts(declared->class, given->class);
    }
    if (declared->kind == JIBE_TUPLE) {
        return given->kind == JIBE_TUPLE && given->count == declared->count &&
               (!declared->fields || fields_equal(given->fields, declared->fields, given->count));
    }
    pattern wanted = pattern_of_type(declared);
    return wanted.kind == PATTERN_TYPE && !kind_is_scalar(declared->kind) &&
           pattern_accepts(&wanted, given);
}

static const value *cast_array(typer *self, const value *given, const type *declared) {
    if (given->kind == VALUE_BUFFER) {
        return value_of_class(self, cast_array(self, given->items[0], declared),
                              (array_class)given->flags);
    }
    if (declared->layout == LAYOUT_ANY || given->kind == VALUE_OBJECT) {
        return given;
    }
    /* Contiguity may hold only at run time, as it does for a slice of whole rows. */
    program *code = self->code;
    const array *stored = array_stored(self, given->array);
    inst *is_contiguous = array_is_contiguous(self, stored, declared->layout);
    fail_if(self, ir_not(code, is_contiguous), JIBE_ERROR_TYPE,
            "the signature needs a contiguous array; pass np.ascontiguousarray(a)");
    return value_array(self, stored);
}

const value *cast_declared(typer *self, const value *given, const type *declared) {
    if (declared->kind == JIBE_UNKNOWN) {
        return given;
    }
    if (declared->kind == JIBE_OPTIONAL) {
        return given->kind == VALUE_NONE || given->kind == VALUE_MAYBE_NONE
                   ? given
                   : cast_declared(self, given, declared->items[0]);
    }
    given = value_present(self, given);
    given = declared->kind == JIBE_CONTAINER ? declare_container(self, given, declared) : given;
    if (kind_is_scalar(declared->kind) && given->kind == VALUE_SCALAR) {
        return convert_to_store(self, given, declared->kind);
    }
    if (!same_structure(value_type(self, given), declared)) {
        refuse(self, "%s does not fit the declared type %s", value_describe(self, given),
               type_spelling(self->memory, declared));
    }
    if (declared->kind != JIBE_TUPLE) {
        return declared->kind == JIBE_ARRAY ? cast_array(self, given, declared) : given;
    }
    value tuple = *given;
    tuple.is_list = declared->is_list;
    tuple.items = ARENA_ARRAY(self->memory, const value *, given->count);
    for (size_t i = 0; i < given->count; i++) {
        tuple.items[i] = cast_declared(self, given->items[i], declared->items[i]);
    }
    return value_new(self, tuple);
}

/* How an argument gets to a declared type, from best to worst. These are Numba's classes. */
typedef enum fit { FIT_EXACT, FIT_PROMOTION, FIT_SAFE, FIT_UNSAFE, FIT_NONE } fit;

static bool casts_safely(jibe_kind given, jibe_kind declared) {
    return promote(kind_strong(given), kind_strong(declared)) == kind_strong(declared);
}

static fit scalar_fit(jibe_kind given, jibe_kind declared) {
    jibe_dtype from = kind_strong(given), to = kind_strong(declared);
    if (from == to) {
        return FIT_EXACT;
    }
    /* Numba does not count uint16 to float32 as safe, though it is. */
    if (casts_safely(from, to) && !(from == JIBE_U16 && kind_part(to) == JIBE_F32)) {
        return kind_letter(from) == kind_letter(to) ? FIT_PROMOTION : FIT_SAFE;
    }
    return kind_sort(from) == SORT_COMPLEX && kind_sort(to) != SORT_COMPLEX ? FIT_NONE : FIT_UNSAFE;
}

static fit fit_of(typer *self, const value *given, const type *declared) {
    if (declared->kind == JIBE_OPTIONAL) {
        return given->kind == VALUE_NONE ? FIT_EXACT : fit_of(self, given, declared->items[0]);
    }
    if (declared->kind == JIBE_UNKNOWN) {
        return FIT_SAFE;
    }
    if (given->kind == VALUE_MAYBE_NONE && given->count && declared->kind != JIBE_NONE) {
        given = given->items[0];
    }
    if (given->kind == VALUE_SCALAR && kind_is_scalar(declared->kind)) {
        return scalar_fit(given->dtype, declared->kind);
    }
    const type *found = value_type(self, given);
    if (!same_structure(found, declared)) {
        return FIT_NONE;
    }
    if (found->kind == JIBE_ARRAY) {
        if (found->layout == declared->layout) {
            return FIT_EXACT;
        }
        return declared->layout == LAYOUT_ANY ? FIT_SAFE : FIT_UNSAFE;
    }
    fit worst = FIT_EXACT;
    for (size_t i = 0; declared->kind == JIBE_TUPLE && i < found->count; i++) {
        fit next = fit_of(self, given->items[i], declared->items[i]);
        worst = next > worst ? next : worst;
    }
    return worst;
}

/* A signature's cost has one digit for each class, so one conversion outweighs any number of a
 * better class. */
static int64_t cost_of(fit class) {
    enum { DIGIT_BITS = 8 };
    _Static_assert(JIBE_MAX_PARAMETERS < 1 << DIGIT_BITS, "a digit counts parameters");
    return class == FIT_EXACT ? 0 : INT64_C(1) << DIGIT_BITS * (class - 1);
}

static const char *describe_all(typer *self, const kernel *called, const value **parameters) {
    return value_describe(self,
                          value_compound(self, VALUE_TUPLE, called->parameters.count, parameters));
}

static const signature *cheapest_signature(typer *self, const kernel *called,
                                           const value **parameters) {
    const signature *best = NULL;
    int64_t least = cost_of(FIT_NONE);
    bool is_tied = false;
    for (size_t i = 0; i < called->options.signatures.count; i++) {
        const signature *candidate = &called->options.signatures.items[i];
        int64_t cost = 0;
        for (size_t j = 0; j < called->parameters.count; j++) {
            cost += cost_of(fit_of(self, parameters[j], candidate->parameters.items[j]));
        }
        is_tied = cost == least || (is_tied && cost > least);
        if (cost < least) {
            best = candidate;
            least = cost;
        }
    }
    if (!best) {
        refuse(self, "no signature of `%s` takes %s", called->name,
               describe_all(self, called, parameters));
    }
    if (is_tied && least >= cost_of(FIT_UNSAFE)) {
        refuse(self,
               "several signatures of `%s` fit %s equally badly, and each may lose something; "
               "convert the arguments, or add a signature for them",
               called->name, describe_all(self, called, parameters));
    }
    return best;
}

/* NumPy's order of kinds when it asks whether a Python number may take the type beside it. */
static number_sort category_of(jibe_kind kind) {
    return kind_sort(kind) == SORT_COMPLEX ? SORT_FLOAT : kind_sort(kind);
}

static bool numbers_are_weak(const kernel *called, const value **parameters) {
    int python = -1, numpy = -1;
    for (size_t i = 0; i < called->parameters.count; i++) {
        if (parameters[i]->kind == VALUE_SCALAR) {
            int category = (int)category_of(parameters[i]->dtype);
            int *highest = kind_is_weak(parameters[i]->dtype) ? &python : &numpy;
            *highest = category > *highest ? category : *highest;
        }
    }
    return python <= numpy;
}

/* A ufunc's rule. */
static const signature *first_safe_signature(typer *self, const kernel *called,
                                             const value **parameters) {
    bool are_weak = numbers_are_weak(called, parameters);
    for (size_t i = 0; i < called->options.signatures.count; i++) {
        const signature *candidate = &called->options.signatures.items[i];
        bool is_safe = true;
        for (size_t j = 0; j < called->parameters.count; j++) {
            const value *given = parameters[j];
            const type *declared = candidate->parameters.items[j];
            if (given->kind != VALUE_SCALAR || !kind_is_scalar(declared->kind)) {
                is_safe &= fit_of(self, given, declared) <= FIT_SAFE;
            } else if (are_weak && kind_is_weak(given->dtype)) {
                is_safe &= kind_sort(given->dtype) <= kind_sort(declared->kind);
            } else {
                is_safe &= casts_safely(given->dtype, declared->kind);
            }
        }
        if (is_safe) {
            return candidate;
        }
    }
    refuse(self,
           "no signature of `%s` takes %s without loss; convert with astype, or add a signature",
           called->name, describe_all(self, called, parameters));
}

const signature *choose_signature(typer *self, const kernel *called, const value **parameters) {
    return (called->options.vectorize ? first_safe_signature : cheapest_signature)(self, called,
                                                                                   parameters);
}

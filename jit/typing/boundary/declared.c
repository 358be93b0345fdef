/* Signatures: choosing one, and converting values to the types that it declares. */
#include "jit/typing/boundary/boundary.h"

static const value *cast_array(typer *self, const value *given, const type *declared) {
    const array *content = given->array;
    if (!content || content->dtype != declared->dtype || content->rank != declared->rank) {
        return NULL;
    }
    if (declared->layout == LAYOUT_ANY) {
        return given;
    }
    /* Contiguity may hold only at run time, as it does for a slice of whole rows. */
    program *code = self->code;
    const array *stored = array_stored(self, content);
    inst *is_contiguous = array_is_contiguous(self, stored, declared->layout);
    fail_if(self, ir_not(code, is_contiguous), JIBE_ERROR_TYPE,
            "the signature needs a contiguous array; pass np.ascontiguousarray(a)");
    return value_array(self, stored);
}

static const char *type_spelling(typer *self, const type *spelled) {
    text out = {0};
    type_print(&out, spelled);
    return arena_take_text(self->memory, &out);
}

const value *cast_declared(typer *self, const value *given, const type *declared) {
    given = value_present(self, given);
    const value *cast = NULL;
    if (kind_is_scalar(declared->kind) && given->kind == VALUE_SCALAR) {
        cast = convert(self, given, declared->kind, CONVERT_STORE);
    } else if (declared->kind == JIBE_ARRAY) {
        cast = cast_array(self, given, declared);
    } else if (declared->kind == JIBE_TUPLE && given->kind == VALUE_TUPLE &&
               given->count == declared->count) {
        value tuple = *given;
        tuple.items = ARENA_ARRAY(self->memory, const value *, given->count);
        for (size_t i = 0; i < given->count; i++) {
            tuple.items[i] = cast_declared(self, given->items[i], &declared->items[i]);
        }
        cast = value_new(self, tuple);
    } else if (value_type(self, given).kind == declared->kind && declared->kind != JIBE_TUPLE) {
        cast = given;
    }
    if (!cast) {
        refuse(self, "%s does not fit the declared type %s", value_describe(self, given),
               type_spelling(self, declared));
    }
    return cast;
}

typedef enum fit { FIT_NONE, FIT_LOSSY, FIT_SAFE, FIT_EXACT } fit;

static fit fit_of(typer *self, const value *given, const type *declared) {
    if (given->kind == VALUE_SCALAR && kind_is_scalar(declared->kind)) {
        if (kind_strong(given->dtype) == kind_strong(declared->kind)) {
            return FIT_EXACT;
        }
        if (promote(given->dtype, declared->kind) == declared->kind) {
            return FIT_SAFE;
        }
        return given->imaginary && kind_sort(declared->kind) != SORT_COMPLEX ? FIT_NONE : FIT_LOSSY;
    }
    if (given->kind == VALUE_ARRAY && declared->kind == JIBE_ARRAY) {
        if (given->dtype != declared->dtype || given->array->rank != declared->rank) {
            return FIT_NONE;
        }
        return declared->layout == LAYOUT_ANY ||
                       declared->layout == array_layout(self, given->array)
                   ? FIT_EXACT
                   : FIT_LOSSY;
    }
    if (value_type(self, given).kind != declared->kind || given->count != declared->count) {
        return FIT_NONE;
    }
    fit worst = FIT_EXACT;
    for (size_t i = 0; i < given->count; i++) {
        fit next = fit_of(self, given->items[i], &declared->items[i]);
        worst = next < worst ? next : worst;
    }
    return worst;
}

const signature *choose_signature(typer *self, const kernel *called, const value **parameters) {
    type wanted = {.kind = JIBE_TUPLE};
    const value *given = value_compound(self, VALUE_TUPLE, called->parameters.count, parameters);
    const signature *best = NULL;
    fit best_fit = FIT_NONE;
    for (size_t i = 0; i < called->options.signatures.count; i++) {
        const signature *candidate = &called->options.signatures.items[i];
        wanted.items = candidate->parameters.items;
        wanted.count = candidate->parameters.count;
        fit next = fit_of(self, given, &wanted);
        if (next > best_fit) {
            best = candidate;
            best_fit = next;
        }
    }
    if (!best) {
        refuse(self, "no signature of `%s` takes %s", called->name, value_describe(self, given));
    }
    return best;
}

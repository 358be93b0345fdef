/* What joining abstract values and taking values apart have in common. */
#ifndef JIT_SPECIALISE_MERGING_ABSTRACT_H
#define JIT_SPECIALISE_MERGING_ABSTRACT_H

#include "jit/specialise/merging/merging.h"

static inline value *with_own_items(typer *self, const value *original) {
    value *copy = ARENA_NEW(self->memory, value);
    *copy = *original;
    if (original->items) {
        copy->items = values_copy(self, original->count, original->items);
    }
    return copy;
}

static inline size_t item_count(const value *compound) {
    return compound->items ? compound->count : 0;
}

static inline const variants *variants_new(typer *self, variants content) {
    variants *made = ARENA_NEW(self->memory, variants);
    *made = content;
    return made;
}

static inline variants variants_of(const value *abstract) {
    if (abstract->variants) {
        return *abstract->variants;
    }
    return kind_is_weak(abstract->dtype) ? (variants){.python = abstract}
                                         : (variants){.numpy = abstract};
}

/* What is left of a value when `absent` (unbound, or None) is ruled out; NULL for nothing. */
static inline const value *when_present(const value *given, value_kind absent, value_kind maybe) {
    if (given->kind == maybe) {
        return given->count ? given->items[0] : NULL;
    }
    return given->kind == absent ? NULL : given;
}

const value *as_choice(typer *self, const value *abstract, const value *function);

#endif

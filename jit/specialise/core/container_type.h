/* What a container holds, as far as that has been inferred; see merging/item_types.c. */
#ifndef JIT_SPECIALISE_CORE_CONTAINER_TYPE_H
#define JIT_SPECIALISE_CORE_CONTAINER_TYPE_H

#include "jit/specialise/core/core.h"

/* One of the values in each item: a list has one, and a dict has its keys and its values. */
typedef struct column {
    const value *form;     /* an abstract value with no instructions; NULL until one is stored */
    unsigned confirmed_in; /* the last attempt that stored one */
    int retractions;
    bool is_declared; /* numbers are converted to its form, and do not widen it */
    bool keeps_width; /* the same, but only for a number of its own sort or an earlier one */
} column;

/* A type variable, in a union-find forest. Only a root's fields count. */
typedef struct container_type {
    struct container_type *same_as;
    size_t count;
    column *columns;
    unsigned used_in;  /* the last attempt whose code relied on it */
    bool is_in_memory; /* a list with this type cannot be a tuple to the compiler */
    bool is_given;     /* it came from outside the function, so its columns are no guess */
    bool is_constant;  /* it is a global's, so the container must not change */
    bool is_passed;    /* to or from a function that is not inlined */
    bool is_changed;
    bool marks_stores;  /* its host may have numbers of narrower types, to keep if none is stored */
    uint64_t alias_set; /* kept here while the attempt's accesses are given theirs */
    bool stays_empty;   /* a whole attempt has stored nothing in it */
} container_type;

static inline container_type *container_type_root(container_type *held) {
    while (held->same_as) {
        held = held->same_as;
    }
    return held;
}

/* With no pointer, it is an abstract value. These are in instance.c. */
const value *value_container(typer *self, container_type *held, inst *pointer);
const value *value_list_object(typer *self, const value *items);

const char *columns_describe(typer *self, const container_type *held);

/* Whether it is a constant string, or a tuple with one. As a field, that is part of a type. */
bool value_is_label(const value *field);

/* Whether there is a container in it, or a list that may become one. */
bool value_holds_containers(const value *tested);

#endif

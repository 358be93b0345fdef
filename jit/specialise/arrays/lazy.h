/* An element-wise operation that has not been computed yet; see fusion.c. */
#ifndef JIT_SPECIALISE_ARRAYS_LAZY_H
#define JIT_SPECIALISE_ARRAYS_LAZY_H

#include "jit/specialise/arrays/arrays.h"

typedef struct lazy {
    array whole;
    element_rule rule; /* with no `apply`, an element is its index along `index_axis` */
    int index_axis;
    arguments operands; /* the arrays among them have the shape of `whole` */
    activation *activation;
    inst *mark, *loop;
    size_t writes_seen, ordinal, consumer;
    int weight, depth;
    bool is_costly;
    bool is_ordered; /* its rule writes or calls, so its elements are computed in turn */
    const array *stored;
} lazy;

/* The array as a view of memory, if its source has been stored by now. */
const array *up_to_date(typer *self, const array *given);

const value *apply_rule(typer *self, const lazy *source, const arguments *elements);

#endif

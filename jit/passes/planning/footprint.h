/* Which elements of an array an access reaches in each iteration of a loop, and whether two
 * iterations can meet there. */
#ifndef JIT_PASSES_PLANNING_FOOTPRINT_H
#define JIT_PASSES_PLANNING_FOOTPRINT_H

#include "jit/ir/effects.h"
#include "jit/passes/planning/span.h"

typedef struct footprint {
    memory_effect effect;
    const inst *placed;

    /* Worked out when first needed. */
    bool is_measured;
    span *axes;      /* of the root's region; NULL if the address does not come apart along them */
    inst *index_sum; /* of one element's indices; else NULL */
} footprint;

/* Both of these take accesses with one root. */

/* The condition under which no element is reached by the first in one iteration and by the second
 * in another. It is false if that cannot be told. */
inst *footprints_apart(analysis *loop, footprint *first, footprint *second);

/* If each reaches one element, and the second always reaches the first's so many iterations later
 * or earlier, that number; otherwise 0. */
int64_t footprints_distance(analysis *loop, footprint *first, footprint *second);

#endif

/* The two sets of rules that a kernel can follow, and all that differs between them. */
#ifndef JIT_KERNEL_RULES_H
#define JIT_KERNEL_RULES_H

#include <stdbool.h>
#include <string.h>

typedef enum rule_set { RULES_NUMPY, RULES_NUMBA, RULE_SET_COUNT } rule_set;

/* Where a field is false, the kernel does what CPython with NumPy 2 does. */
typedef struct language_rules {
    const char *name; /* as the option `rules` spells it */

    /* Python's numbers count as bool, int64, float64 and complex128, in merges too. */
    bool has_strong_scalars;

    /* Integer arithmetic is in 64 bits, on scalars and inside an expression on arrays. */
    bool widens_integers;

    /* A conversion raises nothing: it truncates a float, and keeps an integer's low bits. */
    bool wraps_conversions;

    /* The error model alone decides whether dividing a scalar by zero raises. */
    bool divides_by_error_model;

    bool zeroes_unassigned; /* a number that only some paths assign is 0 on the others */
    bool allows_races;      /* between the iterations of a `prange`, on array elements */
    bool inherits_options;  /* `fastmath` and `error_model`, unless given, are the caller's */

    /* A helper of the standard operators that is named so replaces a library function. */
    const char *helper_prefix;
} language_rules;

static const language_rules rule_table[RULE_SET_COUNT] = {
    [RULES_NUMPY] = {.name = "numpy"},
    [RULES_NUMBA] = {.name = "numba",
                     .has_strong_scalars = true,
                     .widens_integers = true,
                     .wraps_conversions = true,
                     .divides_by_error_model = true,
                     .zeroes_unassigned = true,
                     .allows_races = true,
                     .inherits_options = true,
                     .helper_prefix = "_numba_"},
};

/* What follows `numba` or `jibe.numba` in a dotted path, with its dot; or NULL for another path. */
static inline const char *path_within_numba(const char *path) {
    path += strncmp(path, "jibe.", strlen("jibe.")) == 0 ? strlen("jibe.") : 0;
    if (strncmp(path, "numba", strlen("numba")) != 0) {
        return NULL;
    }
    path += strlen("numba");
    return *path == '\0' || *path == '.' ? path : NULL;
}

#endif

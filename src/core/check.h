/* Checking what callers of the public API pass. */
#ifndef SRC_CORE_CHECK_H
#define SRC_CORE_CHECK_H

#include "jit/support/error.h"

/* Returns an error from the enclosing function if its argument is NULL. */
#define REQUIRE(argument)                                                                   \
    do {                                                                                    \
        if (!(argument)) {                                                                  \
            return jibe_error_new(JIBE_ERROR_VALUE, "%s: %s is NULL", __func__, #argument); \
        }                                                                                   \
    } while (0)

/* For work under arena_try. */
#define THROW_IF(memory, call)                 \
    do {                                       \
        jibe_error *thrown_error = (call);     \
        if (thrown_error) {                    \
            arena_throw(memory, thrown_error); \
        }                                      \
    } while (0)

#endif

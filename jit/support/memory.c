#include "jit/support/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Allocations left up to and including the one that is to fail; 0 or less when none is. */
static atomic_long countdown;

static bool must_fail(void) {
    return atomic_load_explicit(&countdown, memory_order_relaxed) > 0 &&
           atomic_fetch_sub(&countdown, 1) == 1;
}

void memory_fail_after(long successes) {
    atomic_store(&countdown, successes + 1);
}

bool memory_stop_failing(void) {
    return atomic_exchange(&countdown, 0) <= 0;
}

/* The C library may answer a request for no bytes with NULL, which here always means failure. */
static size_t at_least_one(size_t size) {
    return size ? size : 1;
}

void *memory_allocate(size_t size) {
    return must_fail() ? NULL : malloc(at_least_one(size));
}

void *memory_zeroed(size_t size) {
    return must_fail() ? NULL : calloc(1, at_least_one(size));
}

void *memory_resize(void *block, size_t size) {
    return must_fail() ? NULL : realloc(block, at_least_one(size));
}

char *memory_copy_string(const char *string) {
    size_t size = strlen(string) + 1;
    char *copy = memory_allocate(size);
    return copy ? memcpy(copy, string, size) : NULL;
}

void memory_free(void *block) {
    free(block);
}

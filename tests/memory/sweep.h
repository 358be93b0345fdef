/* Failing each of Jibe's allocations in turn. */
#ifndef TESTS_MEMORY_SWEEP_H
#define TESTS_MEMORY_SWEEP_H

#include <jibe/error.h>

/* Runs the scenario again and again, with a later allocation failing each time, until none is left
 * to fail. It must free what it makes, and either succeed or give a memory error. Fails the test
 * on a leak. Returns how many allocations it failed. */
long sweep(jibe_error *(*scenario)(void *context), void *context);

/* The same for the first `most` allocations of a scenario that has run once, and keeps nothing. */
long sweep_strictly(jibe_error *(*scenario)(void *context), void *context, long most);

#endif

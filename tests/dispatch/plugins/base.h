/* What the `base` test plugin exports to the ones that are loaded after it. */
#ifndef TESTS_DISPATCH_PLUGINS_BASE_H
#define TESTS_DISPATCH_PLUGINS_BASE_H

#include <jibe/jibe.h>

/* Registers a host function that gives `*answer`. */
JIBE_API jibe_error *test_base_register(const char *name, int64_t *answer,
                                        jibe_registration **registration);

#endif

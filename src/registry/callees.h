/* The functions that compiled code calls, so that each is compiled once for all its callers.
 *
 * The table holds no reference: a function lasts as long as some caller does. Everything here needs
 * the registry lock. */
#ifndef SRC_REGISTRY_CALLEES_H
#define SRC_REGISTRY_CALLEES_H

#include "src/registry/code.h"

/* `setting` is what the code depends on besides its key: its target, or a retarget with a callback.
 * Publishing replaces any function with the same key. */
jibe_error *callees_publish(code *function, const void *setting, const void *key, size_t length);

/* Gives a reference, or NULL. */
code *callees_find(const void *setting, const void *key, size_t length);

void callees_withdraw(code *function);

#endif

/* Host functions, fakes, rules and the handlers of wrapped arrays. The functions that find one work
 * in a critical section or with the lock held. */
#ifndef SRC_REGISTRY_CALLBACK_H
#define SRC_REGISTRY_CALLBACK_H

#include "src/core/registration.h"
#include "src/registry/op.h"

typedef enum callback_kind {
    CALLBACK_HOST_FUNCTION,
    CALLBACK_FAKE,
    CALLBACK_RULE,
    CALLBACK_WRAPPER,
} callback_kind;

typedef struct callback {
    jibe_registration registration;
    callback_kind kind;
    jibe_op *op;                /* NULL for a wrapper */
    const jibe_class *of_class; /* rules and wrappers */
    const char *target;         /* host functions */
    jibe_callback given;
    _Atomic(struct callback *) older;
} callback;

/* The newest of its kind for exactly that class, which is NULL for the kinds that have none. */
const callback *callback_find(const jibe_op *op, callback_kind kind, const jibe_class *of_class);

/* The one for the nearest target. */
const callback *callback_find_host_function(const jibe_op *op, const jibe_target *target);

/* That of the class, or of its nearest ancestor that has one. */
const callback *callback_find_wrapper(const jibe_class *of_class);

/* Whether the error came from jibe_decline. */
bool callback_declined(const jibe_error *error);

#endif

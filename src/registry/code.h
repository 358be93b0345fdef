/* Compiled code, with all that it keeps alive and all that would make it stale. */
#ifndef SRC_REGISTRY_CODE_H
#define SRC_REGISTRY_CODE_H

#include "jit/compile.h"
#include "src/core/reclaim.h"
#include "src/core/watch.h"

/* Made before the compile, which fills it in. */
typedef struct code {
    shared shared;
    compiled *compiled;        /* of an entry */
    struct callable *callable; /* or of a function that compiled code calls */
    const jibe_target *target;
    char *argument_types;
    struct holding *holdings;

    /* These need the lock. */
    watcher inputs;
    event went_stale;
    bool stale;
    struct publication *publication;
} code;

/* NULL without memory. */
code *code_new(void);

/* Takes it out of every table. Needs the lock. */
void code_make_stale(code *dropped);

/* Takes a reference that lasts as long as the code. */
jibe_error *code_hold(code *holder, shared *held);

/* Takes over an owned value, which it releases on failure too. */
jibe_error *code_hold_value(code *holder, jibe_value value);

/* Makes the code depend on the operator's implementations, and keep it from being freed. Needs
 * the lock. */
jibe_error *code_use_op(code *user, jibe_op *op);

/* The same for each operator in a value. */
jibe_error *code_use_ops_in(code *user, const jibe_value *value);

/* Makes `user` keep `used` alive, and go stale with it. Needs the lock. */
jibe_error *code_use_code(code *user, code *used);

#endif

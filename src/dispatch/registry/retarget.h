/* Retargets: what a scope is entered with. */
#ifndef SRC_DISPATCH_REGISTRY_RETARGET_H
#define SRC_DISPATCH_REGISTRY_RETARGET_H

#include "src/dispatch/core/counter.h"
#include "src/dispatch/core/reclaim.h"
#include "src/dispatch/core/watch.h"

struct jibe_retarget {
    shared shared;
    jibe_target *target;
    counter hits;
    jibe_retarget_callback callback;

    /* These need the lock. */
    uint64_t misses;
    struct retarget_answer *answers;
    event freed;
};

/* Needs the lock. */
jibe_error *retarget_init(jibe_retarget *retarget, jibe_target *target);

/* The kernel to use in place of `op`, from the cache or the callback. Call it in a section. */
jibe_error *retarget_apply(jibe_retarget *retarget, jibe_op *op, jibe_op **replacement);

#endif

/* The target tree. */
#ifndef SRC_REGISTRY_TARGET_H
#define SRC_REGISTRY_TARGET_H

#include "jit/ir/host.h"
#include "src/core/counter.h"
#include "src/core/reclaim.h"
#include "src/core/watch.h"
#include "src/modules/plugin.h"
#include "targets/machine.h"

/* What a scope is entered with. Each target has one with no callback. */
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

/* Never freed, so that handles stay valid. Only the last four fields change, under the lock. */
struct jibe_target {
    jibe_target_info info;
    jibe_retarget default_retarget;
    machine machine;
    codegen_options options;
    jibe_error *(*check_kernel)(void *context, const jibe_kernel_info *kernel);
    void *context;
    arena memory;

    bool registered;
    jibe_registration *registration; /* while it is in force; the only hold on one made for good */
    event withdrawn;                 /* it, or an ancestor */
    jibe_target *next;
};

enum { UNRELATED = -1 };

/* The steps up from `from` to the target with that name, or UNRELATED. */
int target_distance(const jibe_target *from, const char *ancestor);

/* The rest need the lock. */

/* A target that is not yet registered, with what the spec leaves out taken from its parent. */
jibe_error *target_new(const jibe_target_spec *spec, jibe_target *parent, jibe_target **made);

/* The names of the registered targets, parents first, and then of those that could be loaded. */
string_list target_names(arena *memory);

/* Copies a name, with "generic" for NULL. Throws if it is unknown, but loads nothing. */
const char *target_copy_known_name(arena *memory, const char *name);

/* An error unless code can be made for the target and, with `to_run`, be run here. */
jibe_error *target_check_usable(const jibe_target *target, bool to_run);

#endif

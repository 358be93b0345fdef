/* Choosing the target: scopes, defaults and retargets.
 *
 * The current target is that of the context's innermost scope, else the calling thread's default,
 * else the process's, which starts as JIBE_TARGET or `cpu`.
 *
 * Entering and leaving a scope write its context, so no other thread may use that meanwhile. All
 * else here is safe across threads, and threads may share a retarget. */
#ifndef JIBE_SCOPE_H
#define JIBE_SCOPE_H

#include <jibe/target.h>

JIBE_BEGIN_DECLS

/* What a scope is entered with: a target, an optional callback, and a cache of its answers. */
typedef struct jibe_retarget jibe_retarget;

/* The caller owns a scope, and keeps it in place from entry to exit. Its fields are private. */
typedef struct jibe_scope {
    jibe_context *context;
    const struct jibe_scope *outer;
    const void *thread;
    jibe_retarget *outer_retarget;
    jibe_registration *default_target;
} jibe_scope;

/* Enters a scope on the thread's context, with the target's default retarget. */
JIBE_API jibe_error *jibe_scope_enter(jibe_scope *scope, jibe_target *target);

/* The retarget must outlive the scope, and every copy of the context that was made inside it. */
JIBE_API jibe_error *jibe_scope_enter_in(jibe_context *context, jibe_scope *scope,
                                         jibe_retarget *retarget);

/* Leaving out of order, or another thread's scope, is an error that changes nothing. */
JIBE_API jibe_error *jibe_scope_exit(jibe_scope *scope);

/* NULL only when memory runs out. */
JIBE_API jibe_target *jibe_current_target(const jibe_context *context);

typedef enum jibe_reach {
    JIBE_FOR_PROCESS, /* also drops the calling thread's own default */
    JIBE_FOR_THREAD,  /* with a NULL target, the thread follows the process again */
} jibe_reach;

/* Sets the target of the calls that are made outside any scope. */
JIBE_API jibe_error *jibe_set_default_target(jibe_target *target, jibe_reach reach);

/* Sets a default until the registration is released, on any thread and in any order. That restores
 * what it changed, except that a later default which is still in force stays until its own end. */
JIBE_API jibe_error *jibe_register_default_target(jibe_target *target, jibe_reach reach,
                                                  jibe_registration **registration);

/* The same as a scope of the thread's context, which jibe_scope_exit ends. */
JIBE_API jibe_error *jibe_scope_enter_default(jibe_scope *scope, jibe_target *target,
                                              jibe_reach reach);

typedef struct jibe_retarget_callback {
    /* Given a kernel that is called in the scope, by the host or by another kernel, writes the one
     * to use there; `*replacement` starts as `kernel`. Not asked about `std::` operators. Threads
     * may ask at once, and then the first answer stands. */
    jibe_error *(*function)(void *context, jibe_op *kernel, jibe_op **replacement);
    void *context;
    void (*release)(void *context); /* may be NULL; runs on any thread, after the retarget's free */
} jibe_retarget_callback;

/* `callback` is copied, and may be NULL. Free the retarget with jibe_retarget_free. */
JIBE_API jibe_error *jibe_retarget_new(jibe_target *target, const jibe_retarget_callback *callback,
                                       jibe_retarget **retarget);

/* Frees a retarget, and the code that only it used. NULL and default retargets are ignored. */
JIBE_API void jibe_retarget_free(jibe_retarget *retarget);

/* The target owns its default retarget. */
JIBE_API jibe_retarget *jibe_default_retarget(jibe_target *target);
JIBE_API jibe_target *jibe_retarget_target(const jibe_retarget *retarget);

typedef struct jibe_retarget_stats {
    uint64_t hits, misses; /* a miss is the first time that a kernel is met; summed over threads */
    size_t entries;        /* the kernels in the cache now */
} jibe_retarget_stats;

JIBE_API jibe_retarget_stats jibe_retarget_get_stats(const jibe_retarget *retarget);

JIBE_END_DECLS

#endif

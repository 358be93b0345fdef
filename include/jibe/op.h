/* Operators, and calling them. Everything here is safe across threads. */
#ifndef JIBE_OP_H
#define JIBE_OP_H

#include <jibe/context.h>
#include <jibe/value.h>

JIBE_BEGIN_DECLS

/* Of one operator. At the limit, the oldest that depends on an argument's value makes way for a new
 * one, and is compiled again when needed; with none such, the call fails. */
#define JIBE_MAX_SPECIALISATIONS 4096

/* Finds `namespace::name` or `namespace::name.overload`; `.default` means the bare name. The entry
 * is made if need be, so a handle may come before any implementation, and it stays valid for the
 * life of the process, unless it is released. */
JIBE_API jibe_error *jibe_op_find(const char *name, jibe_op **op);

/* Gives back one handle from jibe_op_find or jibe_module_find, which only a host that makes ever
 * new names needs to do. No call may be using it, and no module may have it as a constant. The
 * entry is freed once it has no handle, no registration and no compiled caller. NULL is allowed. */
JIBE_API void jibe_op_release(jibe_op *op);

/* Whether a kernel, an overload or a host function implements the name. Makes no entry. */
JIBE_API bool jibe_op_is_registered(const char *name);

/* The qualified name, or the bare one for a kernel of an unnamed module. The operator owns it. */
JIBE_API const char *jibe_op_name(const jibe_op *op);

/* Calls an operator in the thread's context, compiling it if these argument types are new. The
 * arguments are borrowed. On success the caller owns `result`; see jibe_value_release. */
JIBE_API jibe_error *jibe_call(jibe_op *op, const jibe_value *args, size_t count,
                               jibe_value *result);

/* Like jibe_call. `context` is NULL for the thread's; it is only read, so threads may share one.
 * `keywords` is NULL, or holds for each argument its name, or NULL if it is positional. */
JIBE_API jibe_error *jibe_call_in(const jibe_context *context, jibe_op *op, const jibe_value *args,
                                  size_t count, const char *const *keywords, jibe_value *result);

/* A call as handlers, rules, fakes and host functions see it. It lasts until they return. */
typedef struct jibe_invocation {
    jibe_op *op;
    const jibe_value *args;
    size_t count;
    const char *const *keywords;
    const struct jibe_mode_scope *mode_scope; /* of the mode that is handling the call, or NULL */
    const jibe_class *of_class;               /* of that mode or of the wrapped array, or NULL */
} jibe_invocation;

/* Writes an owned value to `result`, which starts as None, or returns an error. It runs on the
 * calling thread, whose context is for that time a copy of the call's. */
typedef jibe_error *(*jibe_handler)(void *context, const jibe_invocation *call, jibe_value *result);

/* Makes the same call again in the thread's context. In a mode's handler, that passes it on. */
JIBE_API jibe_error *jibe_forward(const jibe_invocation *call, jibe_value *result);

/* Frees code and runs the release callbacks that were put off because some call was in progress.
 * Jibe does this by itself at each later compile or release, so few programs need it. */
JIBE_API void jibe_collect(void);

JIBE_END_DECLS

#endif

/* Modes: handlers with state that see every call that the host makes in a context.
 *
 * Entering and leaving write the context, so no other thread may use it meanwhile. A mode's
 * callbacks run on the calling thread, and so on several at once if threads share the mode. */
#ifndef JIBE_MODE_H
#define JIBE_MODE_H

#include <jibe/op.h>

JIBE_BEGIN_DECLS

/* The caller owns a mode, and keeps it in place while it is on any stack. */
typedef struct jibe_mode {
    const jibe_class *of_class; /* what rules are registered for; may be NULL */

    /* Gets `state` as its context. While it runs, the mode beneath is the active one. NULL stands
     * for the handler of the wrapped-array class `of_class`; with neither, calls pass on. */
    jibe_handler handler;
    void *state;

    /* With `enter_nested` set, calls that the mode passes on run a separate form of the kernel,
     * which reports each kernel and operator that it calls. `leave_nested` may be NULL; it follows
     * each successful `enter_nested`, after an error too. `call` and `where` are only lent. */
    jibe_error *(*enter_nested)(void *state, const jibe_invocation *call, const jibe_frame *where);
    void (*leave_nested)(void *state);
} jibe_mode;

/* The caller owns a mode scope, and keeps it in place from entry to exit. */
typedef struct jibe_mode_scope {
    const jibe_mode *mode;
    const struct jibe_mode_scope *beneath; /* NULL at the bottom of the stack */

    /* Private. */
    jibe_context *context;
    const void *thread;
    const struct jibe_mode_scope *outer, *outer_mode, *outer_observer;
    bool outer_unwrapped, outer_shapes_only;
} jibe_mode_scope;

/* Puts a mode on top of the active one. It is an error if it is on the stack already. */
JIBE_API jibe_error *jibe_mode_push(jibe_context *context, jibe_mode_scope *scope,
                                    const jibe_mode *mode);

/* Makes `mode` the only one, or with NULL turns modes off. If another is active, it is an error
 * unless `replace` names that one or `ignore_active` is set; giving both is an error. */
JIBE_API jibe_error *jibe_mode_enable(jibe_context *context, jibe_mode_scope *scope,
                                      const jibe_mode *mode, const jibe_mode *replace,
                                      bool ignore_active);

/* Within a handler, makes its mode active again, so that it sees the handler's own calls. */
JIBE_API jibe_error *jibe_mode_reinstate(jibe_context *context, jibe_mode_scope *scope,
                                         const jibe_invocation *call);

/* Turns off the modes and wrapped-array dispatch. */
JIBE_API jibe_error *jibe_mode_guard(jibe_context *context, jibe_mode_scope *scope);

/* Ends any of the four above. Leaving out of order is an error that changes nothing. */
JIBE_API jibe_error *jibe_mode_exit(jibe_mode_scope *scope);

/* The mode that a call would go to now, or NULL. */
JIBE_API const jibe_mode *jibe_active_mode(const jibe_context *context);

/* The shipped modes. Threads may share one. Free each with jibe_mode_free, once it is on no
 * stack. */

/* Passes every call on. */
JIBE_API jibe_error *jibe_passthrough_mode_new(jibe_mode **mode);

/* Calls with no real array among their arguments run on shapes alone, and give fake arrays. */
JIBE_API jibe_error *jibe_fake_mode_new(jibe_mode **mode);

/* Lends `write` a line, with no newline, for each call and each nested call. `context` must outlive
 * the mode. A NULL `write` prints to standard error. */
JIBE_API jibe_error *jibe_trace_mode_new(void (*write)(void *context, const char *line),
                                         void *context, jibe_mode **mode);

/* Counts and times each call and each nested call. */
JIBE_API jibe_error *jibe_profile_mode_new(jibe_mode **mode);

/* A profile so far, as a table or as Chrome trace JSON. Free the text with jibe_text_free. */
JIBE_API jibe_error *jibe_profile_table(const jibe_mode *profile, char **text);
JIBE_API jibe_error *jibe_profile_json(const jibe_mode *profile, char **text);

/* Frees a shipped mode. NULL is allowed. */
JIBE_API void jibe_mode_free(jibe_mode *mode);

JIBE_END_DECLS

#endif

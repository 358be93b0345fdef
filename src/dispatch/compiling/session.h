/* One attempt to compile a call: it settles the target, answers the compiler's questions, and
 * records in `code` what the answers relied on. */
#ifndef SRC_DISPATCH_COMPILING_SESSION_H
#define SRC_DISPATCH_COMPILING_SESSION_H

#include "src/registry/code.h"

typedef struct session_plan {
    const jibe_context *context;
    jibe_op *op;
    const jibe_invocation *call; /* with checked arguments; or NULL, and `types` spells them */
    const char *types;
    const char *result; /* the type to convert the result to, or NULL */
    entry_form form;
    bool observe;
    bool to_run; /* on this machine */

    /* If the operator has a host function by now, succeed without running `work`. */
    bool yields_to_host_function;
} session_plan;

typedef struct session {
    const session_plan *plan;
    arena memory;
    compile_request request;
    code *code;
    code *record; /* what the answers now go to: `code`, or that of a callee */
    jibe_target *current_target;
    jibe_target *target; /* another, for a fixed kernel that is called outside any scope */
    jibe_retarget *retarget;
    jibe_op *root; /* what the retarget made of the plan's operator */
    bool may_retry, retry, yielded;
} session;

/* Runs `work`, in a section, on a session whose request is ready to compile. It starts again if
 * something that the session relied on changed and `work` failed or called session_give_up. */
jibe_error *session_run(const session_plan *plan, jibe_error *(*work)(session *, void *context),
                        void *context);

/* Says whether the session is stale and will be run again. If so, `work` should just return. */
bool session_give_up(session *asked);

/* Compiles the request into the session's code. */
jibe_error *session_compile(session *compiling);

#endif

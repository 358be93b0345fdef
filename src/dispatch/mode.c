/* The stack of modes. */
#include "src/core/check.h"
#include "src/retarget/scope.h"

#include <jibe/mode.h>

static const char *name_of(const jibe_mode *mode) {
    return mode->of_class && mode->of_class->name ? mode->of_class->name : "(unnamed)";
}

static jibe_error *open_scope(jibe_context *context, jibe_mode_scope *scope) {
    for (const jibe_mode_scope *open = context->last_mode_scope; open; open = open->outer) {
        if (open == scope) {
            return jibe_error_new(JIBE_ERROR_RUNTIME, "the mode scope is open already");
        }
    }
    *scope = (jibe_mode_scope){
        .context = context,
        .thread = scope_owning_thread(context),
        .outer = context->last_mode_scope,
        .outer_mode = context->mode,
        .outer_observer = context->observer,
        .outer_unwrapped = context->unwrapped,
        .outer_shapes_only = context->shapes_only,
    };
    context->last_mode_scope = scope;
    return NULL;
}

static void turn_modes_off(jibe_context *context) {
    context->mode = NULL;
    context->observer = NULL;
    context->shapes_only = false;
}

static void activate(jibe_context *context, jibe_mode_scope *scope, const jibe_mode *mode) {
    scope->mode = mode;
    scope->beneath = context->mode;
    context->mode = scope;
}

jibe_error *jibe_mode_push(jibe_context *context, jibe_mode_scope *scope, const jibe_mode *mode) {
    REQUIRE(scope);
    REQUIRE(mode);
    context = context_or_thread(context);
    for (const jibe_mode_scope *pushed = context->mode; pushed; pushed = pushed->beneath) {
        if (pushed->mode == mode || pushed == scope) {
            return jibe_error_new(JIBE_ERROR_RUNTIME, "mode %s is on the stack already",
                                  name_of(pushed->mode));
        }
    }
    TRY(open_scope(context, scope));
    activate(context, scope, mode);
    return NULL;
}

jibe_error *jibe_mode_enable(jibe_context *context, jibe_mode_scope *scope, const jibe_mode *mode,
                             const jibe_mode *replace, bool ignore_active) {
    REQUIRE(scope);
    if (replace && ignore_active) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "name a mode to replace or ignore the active one, not both");
    }
    context = context_or_thread(context);
    const jibe_mode *active = jibe_active_mode(context);
    if (mode && active && active != mode && active != replace && !ignore_active) {
        return jibe_error_new(JIBE_ERROR_RUNTIME,
                              "cannot enable mode %s while %s is active: push it, name that one to "
                              "replace, or ignore it",
                              name_of(mode), name_of(active));
    }
    TRY(open_scope(context, scope));
    if (!mode || mode != active) {
        turn_modes_off(context);
        if (mode) {
            activate(context, scope, mode);
        }
    }
    return NULL;
}

jibe_error *jibe_mode_reinstate(jibe_context *context, jibe_mode_scope *scope,
                                const jibe_invocation *call) {
    REQUIRE(scope);
    REQUIRE(call);
    if (!call->mode_scope) {
        return jibe_error_new(JIBE_ERROR_RUNTIME,
                              "no mode is handling this call, so none can be reinstated");
    }
    context = context_or_thread(context);
    TRY(open_scope(context, scope));
    context->mode = call->mode_scope;
    return NULL;
}

jibe_error *jibe_mode_guard(jibe_context *context, jibe_mode_scope *scope) {
    REQUIRE(scope);
    context = context_or_thread(context);
    TRY(open_scope(context, scope));
    turn_modes_off(context);
    context->unwrapped = true;
    return NULL;
}

jibe_error *jibe_mode_exit(jibe_mode_scope *scope) {
    REQUIRE(scope);
    jibe_context *context = scope->context;
    if (!scope_is_ours(context, scope->thread) || context->last_mode_scope != scope) {
        return scope_refuse_exit(context, scope->thread);
    }
    context->last_mode_scope = scope->outer;
    context->mode = scope->outer_mode;
    context->observer = scope->outer_observer;
    context->unwrapped = scope->outer_unwrapped;
    context->shapes_only = scope->outer_shapes_only;
    scope->context = NULL;
    return NULL;
}

const jibe_mode *jibe_active_mode(const jibe_context *context) {
    const jibe_mode_scope *active = context_or_thread(context)->mode;
    return active ? active->mode : NULL;
}

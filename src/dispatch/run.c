#include "src/dispatch/run.h"

#include "jit/support/error.h"
#include "src/dispatch/compiling/specialise.h"
#include "src/retarget/retarget.h"
#include "src/retarget/scope.h"

#include <jibe/mode.h>

/* Calls that callbacks make in the meantime are already unblocked, and must not begin again. */
typedef struct blocked {
    const jibe_blocking *hooks, *thread_hooks;
    void *token;
} blocked;

static blocked begin_blocking(const jibe_context *context) {
    blocked stretch = {context->blocking, this_thread.context.blocking, NULL};
    if (stretch.hooks) {
        this_thread.context.blocking = NULL;
        stretch.token = stretch.hooks->begin();
    }
    return stretch;
}

static void end_blocking(blocked stretch) {
    if (stretch.hooks) {
        stretch.hooks->end(stretch.token);
        this_thread.context.blocking = stretch.thread_hooks;
    }
}

jibe_error *run_blocking(const jibe_context *context, boxed_entry entry, run_state *state,
                         const jibe_value *args, jibe_value *result) {
    blocked stretch = begin_blocking(context);
    jibe_error *error = entry(state, args, result);
    end_blocking(stretch);
    return error;
}

/* Tells each observing mode, from `top` down, of the nested calls. */
typedef struct nested_observer {
    run_observer observer;
    const jibe_mode_scope *top;
    size_t open_calls;
} nested_observer;

static void leave_modes(const jibe_mode_scope *scope, const jibe_mode_scope *end) {
    if (scope != end) {
        leave_modes(scope->beneath, end);
        if (scope->mode->enter_nested && scope->mode->leave_nested) {
            scope->mode->leave_nested(scope->mode->state);
        }
    }
}

static jibe_error *enter_nested(run_observer *observer, jibe_op *op, const jibe_value *args,
                                size_t count, const jibe_frame *where) {
    nested_observer *nested = (nested_observer *)observer;
    for (const jibe_mode_scope *scope = nested->top; scope; scope = scope->beneath) {
        const jibe_mode *mode = scope->mode;
        jibe_invocation call = {op, args, count, NULL, scope, mode->of_class};
        jibe_error *error =
            mode->enter_nested ? mode->enter_nested(mode->state, &call, where) : NULL;
        if (error) {
            leave_modes(nested->top, scope);
            return error;
        }
    }
    nested->open_calls++;
    return NULL;
}

static void leave_nested(run_observer *observer) {
    nested_observer *nested = (nested_observer *)observer;
    nested->open_calls--;
    leave_modes(nested->top, NULL);
}

/* The lock is taken and released inside the blocking stretch, so never with the host's own. */
static jibe_error *run_with_containers(const jibe_context *context, const compiled *found,
                                       run_state *state, const jibe_invocation *call,
                                       jibe_value *result) {
    shared_call passed = {found->containers, call->args, call->count,
                          .borrows = context->borrows_in_results};
    blocked stretch = begin_blocking(context);
    jibe_value made; /* `result` may be an argument, which is read again afterwards */
    jibe_error *error = containers_enter(&passed);
    if (!error) {
        error = ((boxed_entry)found->loaded.entry)(state, call->args, &made);
        jibe_error *later = containers_leave(&passed, error ? NULL : &made);
        jibe_error_free(error ? later : NULL);
        error = error ? error : later;
    }
    end_blocking(stretch);
    if (!error) {
        *result = made;
    }
    return error;
}

static jibe_error *run_code(const jibe_context *context, const compiled *found,
                            const jibe_invocation *call, jibe_value *result) {
    nested_observer nested = {{enter_nested, leave_nested}, context->observer, 0};
    run_state state = {.observer = nested.top ? &nested.observer : NULL};
    boxed_entry entry = (boxed_entry)found->loaded.entry;

    /* What the observers themselves call is not observed. */
    const jibe_mode_scope *thread_observer = this_thread.context.observer;
    this_thread.context.observer = NULL;
    jibe_error *error =
        found->meets_containers ? run_with_containers(context, found, &state, call, result)
        : context->blocking && !run_is_brief(found->brief_extent, call->args, call->count)
            ? run_blocking(context, entry, &state, call->args, result)
            : entry(&state, call->args, result);
    while (nested.open_calls) {
        leave_nested(&nested.observer);
    }
    this_thread.context.observer = thread_observer;
    return error;
}

static table_entry *find_warm(const jibe_context *context, long_key *key, route form) {
    const jibe_invocation *call = key->call;
    const jibe_retarget *retarget = context->retarget;
    if (retarget && !counter_is_prepared(retarget->hits)) {
        return NULL;
    }
    route by = (retarget ? (route)retarget : (route)scope_peek_default()) | form;
    short_key packed;
    bool is_short = !call->keywords && short_key_of(call->args, call->count, &packed);
    table_entry *entry = is_short ? table_find_short(call->op, packed, by) : NULL;
    if (!entry) {
        /* Unless its code pins arguments, going the cold way once gives a call its short entry. */
        entry = (is_short ? table_find_pinned : table_find_long)(call->op, key, by);
    }
    if (!entry && is_short) { /* Nor does code that returns a container get one. */
        entry = table_find_long(call->op, key, by);
        entry = entry && entry->code->compiled->meets_containers ? entry : NULL;
    }
    if (entry && retarget) {
        counter_increment(retarget->hits);
    }
    return entry;
}

static jibe_error *run_cold(const jibe_context *context, long_key *key, route form,
                            jibe_value *result, bool *overtaken) {
    code *found = NULL;
    blocked stretch = begin_blocking(context);
    jibe_error *error =
        key->failed ? error_out_of_memory() : specialise(context, key, form, &found);
    end_blocking(stretch);
    *overtaken = !error && !found;
    if (found) {
        error = run_code(context, found->compiled, key->call, result);
        shared_release(&found->shared);
    }
    jibe_collect();
    return error;
}

jibe_error *run_kernel(const jibe_context *context, const jibe_invocation *call, bool shapes_only,
                       jibe_value *result, bool *overtaken) {
    for (size_t i = 0; i < call->count; i++) {
        if (call->args[i].kind == JIBE_CONTAINER || call->args[i].kind == JIBE_TUPLE) {
            TRY(containers_refresh(&call->args[i]));
        }
    }
    uint64_t outer;
    TRY(critical_section_enter(&outer));
    route form = (context->observer ? ROUTE_OBSERVED : 0) | (shapes_only ? ROUTE_SHAPES_ONLY : 0);
    long_key key;
    long_key_init(&key, call);
    table_entry *entry = find_warm(context, &key, form);
    jibe_error *error;
    if (entry) {
        shared *earlier = critical_section_narrow(&entry->shared, outer);
        error = run_code(context, entry->code->compiled, call, result);
        critical_section_leave_narrowed(earlier, outer);
    } else {
        critical_section_leave(outer);
        error = run_cold(context, &key, form, result, overtaken);
    }
    long_key_free(&key);
    return error;
}

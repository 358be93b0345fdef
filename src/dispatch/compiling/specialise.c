#include "src/dispatch/compiling/specialise.h"

#include "jit/support/error.h"
#include "src/dispatch/compiling/quota.h"
#include "src/dispatch/compiling/session.h"
#include "src/registry/target.h"

#include <utlist.h>

/* Says what a thread is compiling, so that others wait for it instead of doing the same. */
typedef struct compile_claim {
    const jibe_op *op;
    route by;
    uint64_t hash;
} compile_claim;

typedef struct request {
    long_key *key;
    route form;
    code *found;
} request;

static bool is_claimed(const compile_claim *wanted) {
    const thread_state *thread;
    DL_FOREACH(all_threads, thread) {
        const compile_claim *claim = thread->claim;
        if (claim && claim->op == wanted->op && claim->by == wanted->by &&
            claim->hash == wanted->hash) {
            return true;
        }
    }
    return false;
}

/* Scopes share their target's code, unless a retarget's callback may change what is called. */
static route primary_route(const session *current, route form) {
    bool has_callback = current->retarget && current->retarget->callback.function;
    return (has_callback ? (route)current->retarget : (route)current->target) | form;
}

/* Needs the lock, which it releases while compiling or waiting. */
static jibe_error *find_or_compile(session *current, request *asked) {
    jibe_op *op = current->plan->op;
    long_key_pin(asked->key, (pin_set){0});
    const compile_claim claim = {op, primary_route(current, asked->form),
                                 long_key_hash(asked->key).first};

    /* A thread that others may be waiting for must not wait itself. */
    bool is_outermost = !this_thread.claim && this_thread.lock_depth == 1;
    const table_entry *entry;
    while (!(entry = table_find_long(op, asked->key, claim.by)) && is_outermost &&
           is_claimed(&claim)) {
        registry_wait();
    }
    if (entry) {
        asked->found = entry->code;
        return NULL;
    }

    if (is_outermost) {
        this_thread.claim = &claim;
    }
    registry_unlock();
    jibe_error *error = session_compile(current);
    registry_lock();
    if (is_outermost) {
        this_thread.claim = NULL;
        registry_wake();
    }
    TRY(error);
    asked->found = current->code;
    if (current->code->stale) {
        return NULL;
    }
    entry_role role = quota_role(asked->key->call, current->code);
    TRY(role == ENTRY_UNCOUNTED ? NULL : quota_make_room(op));
    return table_add_long(op, asked->key, claim.by, current->code, NULL, role);
}

/* Adds the entry that the same call will look for next time. */
static jibe_error *add_shortcut(const session *current, const request *asked) {
    const jibe_invocation *call = asked->key->call;
    jibe_retarget *retarget = current->retarget;
    route by = (retarget ? (route)retarget : (route)current->current_target) | asked->form;
    event *until = retarget ? &retarget->freed : &current->current_target->withdrawn;
    short_key key;
    if (!call->keywords && !pins_anything(asked->found->compiled->pins) &&
        !asked->found->compiled->meets_containers && short_key_of(call->args, call->count, &key)) {
        return table_add_short(call->op, key, by, asked->found, until);
    }
    return table_add_long(call->op, asked->key, by, asked->found, until, ENTRY_SHORTCUT);
}

static jibe_error *take_code(session *current, void *context) {
    request *asked = context;
    registry_lock();
    jibe_error *error = find_or_compile(current, asked);
    if (!error && !current->code->stale) {
        error = add_shortcut(current, asked);
    }
    if (error || session_give_up(current)) {
        asked->found = NULL;
    } else {
        shared_retain(&asked->found->shared);
    }
    registry_unlock();
    return error;
}

jibe_error *specialise(const jibe_context *context, long_key *key, route form, code **found) {
    const session_plan plan = {
        .context = context,
        .op = key->call->op,
        .call = key->call,
        .form = form & ROUTE_SHAPES_ONLY ? ENTRY_SHAPES_ONLY : ENTRY_BOXED,
        .observe = form & ROUTE_OBSERVED,
        .to_run = true,
        .yields_to_host_function = true,
    };
    request asked = {.key = key, .form = form};
    TRY(session_run(&plan, take_code, &asked));
    *found = asked.found;
    return NULL;
}

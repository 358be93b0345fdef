#include "src/retarget/scope.h"

#include "src/core/check.h"
#include "src/core/registration.h"
#include "src/registry/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

_Atomic(jibe_target *) process_default_target;

/* Needs the lock. While the plugin that JIBE_TARGET names is starting, its default is `cpu`. */
static jibe_error *read_environment(jibe_target **target) {
    static bool reading;
    const char *name = getenv("JIBE_TARGET");
    *target = process_default_target;
    if (!*target && name && *name && !reading) {
        reading = true;
        jibe_error *error = jibe_target_find(name, target);
        reading = false;
        if (error && jibe_error_get_kind(error) == JIBE_ERROR_MEMORY) {
            return error;
        }
        if (error) {
            fprintf(stderr, "jibe: warning: JIBE_TARGET: %s; using cpu\n",
                    jibe_error_message(error));
            jibe_error_free(error);
        }
    }
    if (!*target) {
        TRY(jibe_target_find("cpu", target));
    }
    if (!reading) {
        process_default_target = *target;
    }
    return NULL;
}

jibe_error *scope_current_target(const jibe_context *context, jibe_target **target) {
    *target = context->retarget ? context->retarget->target : scope_peek_default();
    if (*target) {
        return NULL;
    }
    registry_lock();
    jibe_error *error = read_environment(target);
    registry_unlock();
    return error;
}

jibe_target *jibe_current_target(const jibe_context *context) {
    jibe_target *target;
    jibe_error_free(scope_current_target(context_or_thread(context), &target));
    return target;
}

static inline jibe_error *open_scope(jibe_context *context, jibe_scope *scope) {
    if (context->last_scope == scope) {
        return jibe_error_new(JIBE_ERROR_RUNTIME, "the scope is open already");
    }
    scope->context = context;
    scope->outer = context->last_scope;
    scope->thread = scope_owning_thread(context);
    scope->outer_retarget = context->retarget;
    scope->default_target = NULL;
    context->last_scope = scope;
    return NULL;
}

static inline jibe_error *enter(jibe_context *context, jibe_scope *scope, jibe_retarget *retarget) {
    TRY(open_scope(context, scope));
    context->retarget = retarget;
    return NULL;
}

jibe_error *jibe_scope_enter(jibe_scope *scope, jibe_target *target) {
    REQUIRE(scope);
    REQUIRE(target);
    return enter(&this_thread.context, scope, &target->default_retarget);
}

jibe_error *jibe_scope_enter_in(jibe_context *context, jibe_scope *scope, jibe_retarget *retarget) {
    REQUIRE(scope);
    REQUIRE(retarget);
    return enter(context_or_thread(context), scope, retarget);
}

jibe_error *scope_refuse_exit(const jibe_context *context, const void *thread) {
    if (!context) {
        return jibe_error_new(JIBE_ERROR_RUNTIME, "the scope is not open");
    }
    if (thread && thread != &this_thread) {
        return jibe_error_new(JIBE_ERROR_RUNTIME, "the scope belongs to another thread");
    }
    return jibe_error_new(JIBE_ERROR_RUNTIME,
                          "scopes are left out of order: this is not the innermost one");
}

jibe_error *jibe_scope_exit(jibe_scope *scope) {
    REQUIRE(scope);
    jibe_context *context = scope->context;
    if (!scope_is_ours(context, scope->thread) || context->last_scope != scope) {
        return scope_refuse_exit(context, scope->thread);
    }
    context->last_scope = scope->outer;
    context->retarget = scope->outer_retarget;
    scope->context = NULL;
    if (scope->default_target) {
        jibe_registration_release(scope->default_target);
    }
    return NULL;
}

static jibe_error *check_default(const jibe_target *target, jibe_reach reach) {
    if (reach != JIBE_FOR_PROCESS && reach != JIBE_FOR_THREAD) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a default is for the process or for the thread");
    }
    if (reach == JIBE_FOR_PROCESS && !target) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the process's default target cannot be NULL");
    }
    return NULL;
}

jibe_error *jibe_set_default_target(jibe_target *target, jibe_reach reach) {
    TRY(check_default(target, reach));
    this_thread.default_target = reach == JIBE_FOR_THREAD ? target : NULL;
    if (reach == JIBE_FOR_PROCESS) {
        registry_lock(); /* or a thread that is reading JIBE_TARGET could overwrite it */
        process_default_target = target;
        registry_unlock();
    }
    return NULL;
}

/* A default that is in force for a while, and what its end restores. */
typedef struct temporary_default {
    jibe_registration registration;
    jibe_reach reach;
    uint64_t thread_serial;
    jibe_target *outer_thread_default, *outer_process_default;
    struct temporary_default *prev, *next;
} temporary_default;

static temporary_default *temporary_defaults; /* oldest first */

static void restore_thread_default(const temporary_default *ended) {
    temporary_default *later;
    DL_SEARCH_SCALAR(ended->next, later, thread_serial, ended->thread_serial);
    if (later) {
        later->outer_thread_default = ended->outer_thread_default;
        return;
    }
    thread_state *thread;
    DL_SEARCH_SCALAR(all_threads, thread, serial, ended->thread_serial);
    if (thread) {
        thread->default_target = ended->outer_thread_default;
    }
}

static void restore_process_default(const temporary_default *ended) {
    temporary_default *later;
    DL_SEARCH_SCALAR(ended->next, later, reach, JIBE_FOR_PROCESS);
    if (later) {
        later->outer_process_default = ended->outer_process_default;
    } else {
        process_default_target = ended->outer_process_default;
    }
}

static void end_default(jibe_registration *withdrawn) {
    temporary_default *ended = (temporary_default *)withdrawn;
    restore_thread_default(ended);
    if (ended->reach == JIBE_FOR_PROCESS) {
        restore_process_default(ended);
    }
    DL_DELETE(temporary_defaults, ended);
}

jibe_error *jibe_register_default_target(jibe_target *target, jibe_reach reach,
                                         jibe_registration **registration) {
    static uint64_t last_serial;
    TRY(check_default(target, reach));
    TRY(thread_enrol());
    temporary_default *added = registration_new(sizeof *added, end_default);
    if (!added) {
        return error_out_of_memory();
    }
    registry_lock();
    if (!this_thread.serial) {
        this_thread.serial = ++last_serial;
    }
    added->reach = reach;
    added->thread_serial = this_thread.serial;
    added->outer_thread_default = this_thread.default_target;
    added->outer_process_default = process_default_target;
    DL_APPEND(temporary_defaults, added);
    jibe_error *error = jibe_set_default_target(target, reach);
    error = registration_finish(&added->registration, error, NULL, NULL, registration);
    registry_unlock();
    return error;
}

jibe_error *jibe_scope_enter_default(jibe_scope *scope, jibe_target *target, jibe_reach reach) {
    REQUIRE(scope);
    TRY(open_scope(&this_thread.context, scope));
    jibe_error *error = jibe_register_default_target(target, reach, &scope->default_target);
    if (error) {
        jibe_error_free(jibe_scope_exit(scope));
    }
    return error;
}

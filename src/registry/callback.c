#include "src/registry/callback.h"

#include "src/core/check.h"
#include "src/registry/target.h"

#include <limits.h>
#include <string.h>

static _Atomic(callback *) wrappers;

static _Atomic(callback *) *list_of(const jibe_op *op) {
    return op ? (_Atomic(callback *) *)&op->callbacks : &wrappers;
}

const callback *callback_find(const jibe_op *op, callback_kind kind, const jibe_class *of_class) {
    const callback *found = *list_of(op);
    while (found && (found->kind != kind || found->of_class != of_class)) {
        found = found->older;
    }
    return found;
}

const callback *callback_find_host_function(const jibe_op *op, const jibe_target *target) {
    const callback *nearest = NULL;
    int least = INT_MAX;
    for (const callback *each = op->callbacks; each; each = each->older) {
        int distance = each->kind == CALLBACK_HOST_FUNCTION ? target_distance(target, each->target)
                                                            : UNRELATED;
        if (distance != UNRELATED && distance < least) {
            nearest = each;
            least = distance;
        }
    }
    return nearest;
}

const callback *callback_find_wrapper(const jibe_class *of_class) {
    const callback *found = NULL;
    for (; of_class && !found; of_class = of_class->parent) {
        found = callback_find(NULL, CALLBACK_WRAPPER, of_class);
    }
    return found;
}

/* Compiled callers may neither bypass a host function nor go on refusing one that has gone. */
static void announce(const callback *changed) {
    if (changed->kind == CALLBACK_HOST_FUNCTION) {
        event_fire(&changed->op->changed);
    }
}

static void unlink_callback(jibe_registration *withdrawn) {
    callback *removed = (callback *)withdrawn;
    for (_Atomic(callback *) *link = list_of(removed->op); *link;
         link = &atomic_load(link)->older) {
        if (*link == removed) {
            *link = removed->older;
            announce(removed);
            if (removed->op) {
                op_remove_if_unused(removed->op);
            }
            return;
        }
    }
}

static jibe_error *check_is_new(const callback *added) {
    for (const callback *old = *list_of(added->op); old; old = old->older) {
        if (old->kind != added->kind || old->of_class != added->of_class) {
            continue;
        }
        const char *labels[] = {old->given.label, added->given.label};
        if (old->kind == CALLBACK_HOST_FUNCTION && strcmp(old->target, added->target) == 0) {
            return jibe_error_new(
                JIBE_ERROR_VALUE,
                "'%s' already has the host function %s for target %s; cannot add %s", old->op->name,
                labels[0], old->target, labels[1]);
        }
        const char *class_name = old->of_class && old->of_class->name ? old->of_class->name : "?";
        if (old->kind == CALLBACK_RULE) {
            return jibe_error_new(JIBE_ERROR_VALUE,
                                  "'%s' already has the rule %s for class %s; cannot add %s",
                                  old->op->name, labels[0], class_name, labels[1]);
        }
        if (old->kind == CALLBACK_WRAPPER) {
            return jibe_error_new(JIBE_ERROR_VALUE,
                                  "class %s already has the handler %s; cannot add %s", class_name,
                                  labels[0], labels[1]);
        }
    }
    return NULL;
}

static void link_callback(void *context) {
    callback *added = context;
    arena *memory = &added->registration.memory;
    added->given.label =
        arena_copy_string(memory, added->given.label ? added->given.label : "(unnamed)");
    if (added->kind == CALLBACK_HOST_FUNCTION) {
        added->target = target_copy_known_name(memory, added->target);
    }
    THROW_IF(memory, check_is_new(added));
    if (added->op) {
        THROW_IF(memory, op_watch_lifetime(added->op, &added->registration.lifetime));
    }
    added->older = *list_of(added->op);
    *list_of(added->op) = added;
    announce(added);
}

static jibe_error *register_callback(callback_kind kind, jibe_op *op, const jibe_class *of_class,
                                     const char *target, const jibe_callback *given,
                                     jibe_registration **handle) {
    if (!given || !given->function) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the callback to register is NULL");
    }
    callback *added = registration_new(sizeof *added, unlink_callback);
    if (!added) {
        return error_out_of_memory();
    }
    added->kind = kind;
    added->op = op;
    added->of_class = of_class;
    added->target = target;
    added->given = *given;
    registry_lock();
    jibe_error *error = arena_try(&added->registration.memory, link_callback, added);
    error =
        registration_finish(&added->registration, error, given->context, given->release, handle);
    registry_unlock();
    jibe_collect();
    return error;
}

jibe_error *jibe_register_host_function(jibe_op *op, const char *target,
                                        const jibe_callback *function,
                                        jibe_registration **registration) {
    REQUIRE(op);
    return register_callback(CALLBACK_HOST_FUNCTION, op, NULL, target, function, registration);
}

jibe_error *jibe_register_fake(jibe_op *op, const jibe_callback *fake,
                               jibe_registration **registration) {
    REQUIRE(op);
    return register_callback(CALLBACK_FAKE, op, NULL, NULL, fake, registration);
}

jibe_error *jibe_register_wrapper(const jibe_class *of_class, const jibe_callback *handler,
                                  jibe_registration **registration) {
    REQUIRE(of_class);
    return register_callback(CALLBACK_WRAPPER, NULL, of_class, NULL, handler, registration);
}

jibe_error *jibe_register_rule(jibe_op *op, const jibe_class *of_class, const jibe_callback *rule,
                               jibe_registration **registration) {
    REQUIRE(op);
    REQUIRE(of_class);
    return register_callback(CALLBACK_RULE, op, of_class, NULL, rule, registration);
}

bool jibe_find_rule(const jibe_op *op, const jibe_class *of_class, jibe_callback *rule) {
    registry_lock();
    const callback *found = op ? callback_find(op, CALLBACK_RULE, of_class) : NULL;
    if (found && rule) {
        *rule = found->given;
    }
    registry_unlock();
    return found != NULL;
}

/* Its address marks the payload of a declining error. */
static void keep_marker(void *marker) {
    (void)marker;
}

jibe_error *jibe_decline(void) {
    jibe_error *error = jibe_error_new(JIBE_ERROR_NOT_IMPLEMENTED, "the call was declined");
    jibe_error_set_payload(error, &wrappers, keep_marker);
    return error;
}

bool callback_declined(const jibe_error *error) {
    return error && jibe_error_payload(error, keep_marker);
}

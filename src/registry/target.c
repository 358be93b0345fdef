#include "src/registry/target.h"

#include "src/core/check.h"
#include "src/core/registration.h"
#include "targets/built_in.h"

#include <jibe/plugin.h>

#include <string.h>
#include <utlist.h>

static jibe_target *targets; /* in order of registration */
static jibe_target *withdrawn_targets;

static jibe_target *look_up(const char *name) {
    jibe_target *target = targets;
    while (target && strcmp(target->info.name, name) != 0) {
        target = target->next;
    }
    return target;
}

int target_distance(const jibe_target *from, const char *ancestor) {
    for (int distance = 0; from; distance++, from = from->info.parent) {
        if (strcmp(from->info.name, ancestor) == 0) {
            return distance;
        }
    }
    return UNRELATED;
}

static jibe_error *add_target(const jibe_target_spec *spec, jibe_target *parent,
                              jibe_target **added) {
    TRY(target_new(spec, parent, added));
    (*added)->registered = true;
    LL_APPEND(targets, *added);
    return NULL;
}

static jibe_error *add_built_in_targets(void) {
    static size_t next;
    for (; built_in_targets[next]; next++) {
        const jibe_target_spec *spec = built_in_targets[next];
        jibe_target *added;
        TRY(add_target(spec, spec->parent ? look_up(spec->parent) : NULL, &added));
    }
    return NULL;
}

string_list target_names(arena *memory) {
    THROW_IF(memory, add_built_in_targets());
    string_list names = {0};
    for (const jibe_target *target = targets; target; target = target->next) {
        ARENA_PUSH(memory, names, target->info.name);
    }
    string_list loadable = plugin_target_names(memory);
    for (size_t i = 0; i < loadable.count; i++) {
        const char *name = loadable.items[i];
        if (!look_up(name) && (i == 0 || strcmp(loadable.items[i - 1], name) != 0)) {
            ARENA_PUSH(memory, names, name);
        }
    }
    return names;
}

_Noreturn static void fail_unknown(arena *memory, const char *name) {
    string_list names = target_names(memory);
    text known = {0};
    for (size_t i = 0; i < names.count; i++) {
        text_printf(&known, "%s%s", i ? ", " : "", names.items[i]);
    }
    arena_throw(memory, jibe_error_new(JIBE_ERROR_TARGET, "unknown target '%s'; the targets are %s",
                                       name, arena_take_text(memory, &known)));
}

const char *target_copy_known_name(arena *memory, const char *name) {
    if (!name) {
        return "generic";
    }
    THROW_IF(memory, add_built_in_targets());
    if (!look_up(name) && !plugin_target_path(memory, name)) {
        fail_unknown(memory, name);
    }
    return arena_copy_string(memory, name);
}

typedef struct search {
    arena memory;
    const char *name;
    jibe_target *found;
} search;

static void find_or_load(void *context) {
    search *work = context;
    arena *memory = &work->memory;
    THROW_IF(memory, add_built_in_targets());
    if (!look_up(work->name)) {
        const char *path = plugin_target_path(memory, work->name);
        if (!path) {
            fail_unknown(memory, work->name);
        }
        THROW_IF(memory, jibe_load_library(path));
        if (!look_up(work->name)) {
            arena_throw(memory,
                        jibe_error_new(JIBE_ERROR_TARGET, "%s does not register the target '%s'",
                                       path, work->name));
        }
    }
    work->found = look_up(work->name);
}

jibe_error *jibe_target_find(const char *name, jibe_target **target) {
    REQUIRE(name);
    REQUIRE(target);
    search work = {.name = name};
    jibe_error *error = registry_try(&work.memory, find_or_load, &work);
    arena_free(&work.memory);
    *target = work.found;
    return error;
}

jibe_error *target_check_usable(const jibe_target *target, bool to_run) {
    const char *name = target->info.name;
    if (!target->info.parent) {
        return jibe_error_new(
            JIBE_ERROR_TARGET,
            "target '%s' only holds overloads; compile for cpu or another of its descendants",
            name);
    }
    for (const jibe_target *each = target; each; each = each->info.parent) {
        if (!each->registered) {
            return jibe_error_new(JIBE_ERROR_TARGET, "target '%s' is no longer registered",
                                  each->info.name);
        }
    }
    if (to_run && !target->info.runs_here) {
        return jibe_error_new(JIBE_ERROR_TARGET,
                              "this machine cannot run code for target '%s': it lacks %s", name,
                              machine_missing_feature(&target->machine, &targets->machine));
    }
    return NULL;
}

typedef struct target_registration {
    jibe_registration registration;
    jibe_target *target;
} target_registration;

static void unlink_target(jibe_registration *withdrawn) {
    jibe_target *removed = ((target_registration *)withdrawn)->target;
    if (!removed) {
        return;
    }
    removed->registered = false;
    removed->registration = NULL;
    for (jibe_target *later = removed; later; later = later->next) {
        for (const jibe_target *ancestor = later; ancestor; ancestor = ancestor->info.parent) {
            if (ancestor == removed) {
                event_fire(&later->withdrawn);
            }
        }
    }
    LL_DELETE(targets, removed);
    LL_PREPEND(withdrawn_targets, removed);
}

static jibe_error *add_new_target(const jibe_target_spec *spec, jibe_target **added) {
    if (!plugin_is_target_name(spec->name)) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "'%s' is not a target name: use letters, digits, '_', '-' and '.'",
                              spec->name);
    }
    jibe_target *parent;
    TRY(jibe_target_find(spec->parent ? spec->parent : "cpu", &parent));
    if (look_up(spec->name)) {
        return jibe_error_new(JIBE_ERROR_TARGET, "target '%s' is already registered", spec->name);
    }
    return add_target(spec, parent, added);
}

jibe_error *jibe_register_target(const jibe_target_spec *spec, jibe_registration **registration) {
    REQUIRE(spec);
    REQUIRE(spec->name);
    target_registration *made = registration_new(sizeof *made, unlink_target);
    if (!made) {
        return error_out_of_memory();
    }
    registry_lock();
    jibe_error *error = add_new_target(spec, &made->target);
    if (!error) {
        made->target->registration = &made->registration;
    }
    error =
        registration_finish(&made->registration, error, spec->context, spec->release, registration);
    registry_unlock();
    jibe_collect();
    return error;
}

const jibe_target_info *jibe_target_get_info(const jibe_target *target) {
    return target ? &target->info : NULL;
}

const char *jibe_target_name(const jibe_target *target) {
    return target ? target->info.name : NULL;
}

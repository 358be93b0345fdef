#include "src/dispatch/registry/target.h"

#include "jit/compile.h"
#include "jit/support/memory.h"
#include "src/dispatch/core/check.h"
#include "src/dispatch/core/registration.h"
#include "src/dispatch/registry/plugin.h"
#include "targets/built_in.h"

#include <jibe/plugin.h>

#include <string.h>
#include <utlist.h>

static jibe_target *targets; /* in order of registration, the withdrawn ones too */

static jibe_target *look_up(const char *name) {
    jibe_target *target = targets;
    while (target && !(target->registered && strcmp(target->info.name, name) == 0)) {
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

const char *jibe_target_option(const jibe_target *target, const char *name) {
    for (size_t i = 0; target && name && i < target->info.option_count; i++) {
        if (strcmp(target->info.options[i].name, name) == 0) {
            return target->info.options[i].value;
        }
    }
    return NULL;
}

typedef struct making {
    jibe_target *target;
    const jibe_target_spec *spec;
} making;

static const char *copy_or_inherit(arena *memory, const char *own, const char *inherited) {
    return own ? arena_format(memory, "%s", own) : inherited;
}

static void merge_options(jibe_target *target, const jibe_target_spec *spec) {
    arena *memory = &target->memory;
    jibe_target_info *info = &target->info;
    jibe_option *options =
        ARENA_ARRAY(memory, jibe_option, info->option_count + spec->option_count);
    for (size_t i = 0; i < info->option_count; i++) {
        options[i] = info->options[i];
    }
    info->options = options;
    for (size_t i = 0; i < spec->option_count; i++) {
        if (!spec->options || !spec->options[i].name || !spec->options[i].value) {
            arena_throw(memory, jibe_error_new(JIBE_ERROR_VALUE,
                                               "option %zu of target '%s' is NULL", i, info->name));
        }
        size_t place = 0;
        while (place < info->option_count &&
               strcmp(options[place].name, spec->options[i].name) != 0) {
            place++;
        }
        options[place].name = arena_format(memory, "%s", spec->options[i].name);
        options[place].value = arena_format(memory, "%s", spec->options[i].value);
        info->option_count += place == info->option_count;
    }
}

static bool read_switch(jibe_target *target, const char *name) {
    const char *value = jibe_target_option(target, name);
    if (strcmp(value, "true") != 0 && strcmp(value, "false") != 0) {
        arena_throw(&target->memory,
                    jibe_error_new(JIBE_ERROR_VALUE, "option '%s' takes true or false, not '%s'",
                                   name, value));
    }
    return value[0] == 't';
}

static void choose_machine(jibe_target *target, const jibe_target_spec *spec) {
    arena *memory = &target->memory;
    jibe_target_info *info = &target->info;
    machine *chosen = &target->machine;
    THROW_IF(memory, compile_start());
    machine host = machine_of_host(compile_host_cpu(), compile_host_features());
    if (!info->parent || (spec->cpu && strcmp(spec->cpu, "native") == 0)) {
        *chosen = host;
        info->features = "";
    } else if (spec->cpu) {
        THROW_IF(memory, machine_of_cpu(spec->cpu, chosen));
        info->features = "";
    }
    if (spec->features && *spec->features) {
        THROW_IF(memory, machine_change_features(chosen, spec->features));
        info->features = arena_format(memory, "%s%s%s", info->features, *info->features ? "," : "",
                                      spec->features);
    }
    THROW_IF(memory, machine_limit_vectors(chosen, spec->vector_bits));
    target->options = machine_options(memory, chosen);
    info->cpu = chosen->cpu;
    info->vector_bits = target->options.vector_bits;
    info->runs_here = info->parent && !machine_missing_feature(chosen, &host);
}

static void fill_in(void *context) {
    jibe_target *target = ((making *)context)->target;
    const jibe_target_spec *spec = ((making *)context)->spec;
    arena *memory = &target->memory;
    jibe_target_info *info = &target->info;
    info->name = arena_format(memory, "%s", spec->name);
    info->version = copy_or_inherit(memory, spec->version, info->version);
    info->passes = copy_or_inherit(memory, spec->passes, info->passes);
    info->dtypes &= ~spec->refused_dtypes;
    if (spec->passes) {
        THROW_IF(memory, compile_check_passes(spec->passes));
    }
    merge_options(target, spec);
    choose_machine(target, spec);
    target->options.passes = info->passes;
    target->options.target_version = info->version;
    target->options.fastmath = read_switch(target, "fastmath");
    target->options.unchecked_bounds = !read_switch(target, "boundscheck");
    target->options.checked_arithmetic = read_switch(target, "checked");
    target->options.never_polls = !read_switch(target, "cancellable");
    target->check_kernel = spec->check_kernel;
    target->context = spec->context;
    THROW_IF(memory, retarget_init(&target->default_retarget, target));
}

static jibe_error *add_target(const jibe_target_spec *spec, jibe_target *parent,
                              jibe_target **added) {
    jibe_target *target = memory_zeroed(sizeof *target);
    if (!target) {
        return error_out_of_memory();
    }
    target->info.dtypes = (1U << JIBE_DTYPE_COUNT) - 1;
    if (parent) {
        target->info = parent->info;
        target->machine = parent->machine;
    }
    target->info.parent = parent;
    jibe_error *error = arena_try(&target->memory, fill_in, &(making){target, spec});
    if (error) {
        arena_free(&target->memory);
        memory_free(target);
        return error;
    }
    target->registered = true;
    LL_APPEND(targets, target);
    *added = target;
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

name_list target_names(arena *memory) {
    THROW_IF(memory, add_built_in_targets());
    name_list names = {0};
    for (const jibe_target *target = targets; target; target = target->next) {
        if (target->registered) {
            ARENA_PUSH(memory, names, target->info.name);
        }
    }
    const char *const *loadable = plugin_target_names(memory);
    for (size_t i = 0; loadable[i]; i++) {
        if (!look_up(loadable[i]) && (i == 0 || strcmp(loadable[i - 1], loadable[i]) != 0)) {
            ARENA_PUSH(memory, names, loadable[i]);
        }
    }
    return names;
}

_Noreturn static void fail_unknown(arena *memory, const char *name) {
    name_list names = target_names(memory);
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
    return arena_format(memory, "%s", name);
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
    if (removed) {
        removed->registered = false;
        removed->registration = NULL;
    }
    for (jibe_target *later = removed; later; later = later->next) {
        for (const jibe_target *ancestor = later; ancestor; ancestor = ancestor->info.parent) {
            if (ancestor == removed) {
                event_fire(&later->withdrawn);
            }
        }
    }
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

/* Making a target from its spec and its parent. */
#include "jit/llvm/cpu_backend.h"
#include "jit/support/memory.h"
#include "src/core/check.h"
#include "src/registry/target.h"

#include <string.h>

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
    return own ? arena_copy_string(memory, own) : inherited;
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
        options[place].name = arena_copy_string(memory, spec->options[i].name);
        options[place].value = arena_copy_string(memory, spec->options[i].value);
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
    const backend *code_backend = info->parent ? info->parent->options.backend : &cpu_backend;
    native_processor native;
    THROW_IF(memory, code_backend->start(&native));
    machine host = machine_of_host(native.cpu, native.features);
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
    target->options.backend = code_backend;
    target->options.host = info->parent ? info->parent->options.host : &target->options;
    info->cpu = chosen->cpu;
    info->vector_bits = target->options.vector_bits;
    info->runs_here = info->parent && !machine_missing_feature(chosen, &host);
}

static void fill_in(void *context) {
    jibe_target *target = ((making *)context)->target;
    const jibe_target_spec *spec = ((making *)context)->spec;
    arena *memory = &target->memory;
    jibe_target_info *info = &target->info;
    info->name = arena_copy_string(memory, spec->name);
    info->version = copy_or_inherit(memory, spec->version, info->version);
    info->passes = copy_or_inherit(memory, spec->passes, info->passes);
    info->dtypes &= ~spec->refused_dtypes;
    merge_options(target, spec);
    choose_machine(target, spec);
    target->options.passes = info->passes;
    if (spec->passes) {
        THROW_IF(memory, target->options.backend->check_passes(&target->options));
    }
    target->options.target_version = info->version;
    target->options.fastmath = read_switch(target, "fastmath");
    target->options.unchecked_bounds = !read_switch(target, "boundscheck");
    target->options.checked_arithmetic = read_switch(target, "checked");
    target->options.never_polls = !read_switch(target, "cancellable");
    target->check_kernel = spec->check_kernel;
    target->context = spec->context;
    shared_init(&target->default_retarget.shared, NULL); /* it lasts as the target does */
    target->default_retarget.target = target;
    THROW_IF(memory, counter_new(&target->default_retarget.hits));
}

jibe_error *target_new(const jibe_target_spec *spec, jibe_target *parent, jibe_target **made) {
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
    *made = target;
    return NULL;
}

/* The public ways to load a module and to look into one. */
#include "src/modules/loader.h"

#include "jit/kernel/class_names.h"
#include "jit/kernel/finish.h"
#include "src/core/check.h"
#include "src/core/journal.h"
#include "src/modules/import.h"
#include "src/modules/linking.h"
#include "src/modules/plugin.h"
#include "src/modules/source.h"
#include "src/modules/symbol.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static void undo_hold(void *module) {
    jibe_module_free(module);
}

/* Gives the host a hold that was just taken. Needs the lock. */
static jibe_error *give_to_host(jibe_module *held, jibe_module **handle) {
    jibe_error *error = journal_record(undo_hold, held);
    if (error) {
        jibe_module_free(held);
    } else if (handle) {
        *handle = held;
    }
    return error;
}

static jibe_error *load(unit *source, jibe_module_options options, const module_origin *origin,
                        jibe_module **handle) {
    jibe_module *module;
    registry_lock();
    jibe_error *error = module_load(source, &options, origin, &module);
    if (!error) {
        error = give_to_host(module, handle);
    }
    registry_unlock();
    jibe_collect();
    return error;
}

static jibe_module_options options_or_default(const jibe_module_options *options, bool trusted) {
    jibe_module_options chosen = options ? *options : (jibe_module_options){0};
    chosen.trusted |= trusted;
    return chosen;
}

jibe_error *jibe_module_from_text(const char *source, size_t length,
                                  const jibe_module_options *options, jibe_module **module) {
    REQUIRE(source);
    REQUIRE(module);
    jibe_module_options chosen = options_or_default(options, false);
    const char *file = chosen.file ? chosen.file : chosen.name ? chosen.name : "<string>";
    unit *parsed;
    TRY(source_parse(file, source, length, chosen.first_line ? chosen.first_line : 1, &parsed));
    return load(parsed, chosen, &(module_origin){0}, module);
}

jibe_error *jibe_module_from_source(const char *name, const char *source, jibe_module **module) {
    REQUIRE(source);
    return jibe_module_from_text(source, strlen(source), &(jibe_module_options){.name = name},
                                 module);
}

jibe_error *loader_from_builder(jibe_builder *builder, const jibe_module_options *options,
                                jibe_module **module) {
    REQUIRE(builder);
    if (!module) {
        jibe_builder_free(builder);
    }
    REQUIRE(module);
    unit *built;
    TRY(builder_finish(builder, &built));
    return load(built, *options, &(module_origin){0}, module);
}

jibe_error *jibe_module_from_builder(jibe_builder *builder, const jibe_module_options *options,
                                     jibe_module **module) {
    jibe_module_options chosen = options_or_default(options, true);
    return loader_from_builder(builder, &chosen, module);
}

static jibe_error *load_file(const char *path, const jibe_module_options *options,
                             bool imports_from_own_directory, jibe_module **module) {
    unit *parsed;
    TRY(source_read(path, &parsed));
    char real_path[PATH_MAX], directory[PATH_MAX];
    module_origin origin = {.real_path = realpath(path, real_path)}; /* a pipe has none */
    if (origin.real_path && imports_from_own_directory) {
        stpcpy(directory, real_path);
        *strrchr(directory, '/') = '\0';
        origin.directory = directory;
    }
    return load(parsed, options_or_default(options, true), &origin, module);
}

jibe_error *jibe_module_from_file(const char *path, const jibe_module_options *options,
                                  jibe_module **module) {
    REQUIRE(path);
    REQUIRE(module);
    return load_file(path, options, true, module);
}

typedef struct request {
    arena memory;
    const char *name, *path;
    jibe_module *module, **handle;
    jibe_op *op;
    jibe_value *names;
} request;

static jibe_error *serve(void (*work)(void *context), request *asked) {
    jibe_error *error = registry_try(&asked->memory, work, asked);
    arena_free(&asked->memory);
    return error;
}

static void import_by_name(void *context) {
    request *asked = context;
    arena *memory = &asked->memory;
    jibe_module *known = module_named(asked->name);
    if (known) {
        module_hold(known);
        THROW_IF(memory, give_to_host(known, asked->handle));
        return;
    }
    const char *directories =
        arena_format(memory, "%s:%s", asked->path ? asked->path : "", plugin_search_path());
    const char *file = import_find_file(memory, directories, asked->name);
    if (!file) {
        arena_throw(memory,
                    jibe_error_new(JIBE_ERROR_IMPORT,
                                   "no module named '%s' in the given path or in JIBE_PLUGIN_PATH",
                                   asked->name));
    }
    THROW_IF(memory,
             load_file(file,
                       &(jibe_module_options){.name = asked->name, .import_path = directories},
                       false, asked->handle));
}

jibe_error *jibe_import_module(const char *name, const char *path, jibe_module **module) {
    REQUIRE(name);
    return serve(import_by_name, &(request){.name = name, .path = path, .handle = module});
}

void jibe_module_free(jibe_module *module) {
    if (module) {
        registry_lock();
        journal_forget(module);
        module_drop_hold(module);
        registry_unlock();
        shared_release(&module->shared);
        jibe_collect();
    }
}

static void find_op(void *context) {
    request *asked = context;
    asked->op = symbol_find_op(&asked->memory, asked->module, asked->name, SIZE_MAX);
    op_add_handle(asked->op);
}

jibe_error *jibe_module_find(jibe_module *module, const char *name, jibe_op **op) {
    REQUIRE(module);
    REQUIRE(name);
    REQUIRE(op);
    request asked = {.module = module, .name = name};
    jibe_error *error = serve(find_op, &asked);
    *op = asked.op;
    return error;
}

static void list_definitions(void *context) {
    request *asked = context;
    const unit *source = asked->module->unit;
    jibe_value names =
        jibe_tuple(ARENA_ARRAY(&asked->memory, jibe_value, source->bindings.count), 0);
    for (size_t i = 0; asked->module->loaded && i < source->bindings.count; i++) {
        const binding *bound = source->bindings.items[i];
        if (bound->kind == BINDING_KERNEL && unit_find(source, bound->name, SIZE_MAX) == bound &&
            !strstr(bound->name, MEMBER_MARK)) {
            names.as.tuple.items[names.count++] = jibe_string(bound->name);
        }
    }
    THROW_IF(&asked->memory, jibe_value_copy(&names, asked->names));
}

jibe_error *jibe_module_list(jibe_module *module, jibe_value *names) {
    REQUIRE(module);
    REQUIRE(names);
    return serve(list_definitions, &(request){.module = module, .names = names});
}

void jibe_module_invalidate(jibe_module *module) {
    if (module) {
        registry_lock();
        event_fire(&module->changed);
        registry_unlock();
    }
}

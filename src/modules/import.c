#include "src/modules/import.h"

#include "jit/kernel/namespace.h"
#include "src/core/check.h"
#include "src/modules/linking.h"
#include "src/modules/plugin.h"
#include "src/modules/source.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Loading recurses, so this bounds the stack. */
enum { MAX_IMPORT_DEPTH = 64 };

/* The path without a suffix, or NULL for a name that could lead out of the directory. */
static const char *stem_in(arena *memory, const char *directory, const char *name) {
    if (!*name || *name == '.' || strchr(name, '/') || strstr(name, "..")) {
        return NULL;
    }
    char *stem = arena_format(memory, "%s/%s", directory, name);
    for (char *dot = stem + strlen(directory); (dot = strchr(dot, '.'));) {
        *dot = '/';
    }
    return stem;
}

static bool exists_as(const char *path, mode_t file_type) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == file_type;
}

static const char *file_in(arena *memory, const char *directory, const char *name) {
    static const char *const suffixes[] = {"/__init__.py", ".py"};
    const char *stem = stem_in(memory, directory, name);
    for (size_t i = 0; stem && i < COUNT_OF(suffixes); i++) {
        const char *path = arena_format(memory, "%s%s", stem, suffixes[i]);
        if (exists_as(path, S_IFREG)) {
            return path;
        }
    }
    return NULL;
}

static const char *package_in(arena *memory, const char *directory, const char *name) {
    const char *stem = stem_in(memory, directory, name);
    return stem && exists_as(stem, S_IFDIR) ? stem : NULL;
}

static const char *search(arena *memory, const char *first, const char *others, const char *name,
                          const char *(*look_in)(arena *, const char *, const char *)) {
    const char *found = first ? look_in(memory, first, name) : NULL;
    for (const char *directory;
         !found && others && (directory = plugin_next_directory(memory, &others));) {
        found = look_in(memory, directory, name);
    }
    return found;
}

const char *import_find_file(arena *memory, const char *directories, const char *name) {
    return search(memory, NULL, directories, name, file_in);
}

bool import_is_package(arena *memory, const jibe_module *importer, const char *name) {
    const jibe_module *root = importer->origin.root;
    return search(memory, root->origin.directory, root->options.import_path, name, package_in);
}

/* These three give a module with a hold on it, or NULL. */
static jibe_module *find_loaded(const jibe_module *root, const char *real_path,
                                const char *import_name) {
    jibe_module *module = module_shared_by(root, real_path, import_name);
    if (module) {
        module_hold(module);
    }
    return module;
}

static jibe_module *from_resolver(arena *memory, jibe_module *root, const char *name) {
    if (!root->options.resolve_import) {
        return NULL;
    }
    jibe_module *module = find_loaded(root, NULL, name);
    if (module) {
        return module;
    }
    jibe_value source = jibe_none();
    unit *parsed = NULL;
    jibe_error *error = root->options.resolve_import(root->options.context, name, &source);
    if (!error && source.kind == JIBE_STRING && source.as.string) {
        error = source_parse(name, source.as.string, strlen(source.as.string), 1, &parsed);
    } else if (!error && source.kind != JIBE_NONE) {
        error =
            jibe_error_new(JIBE_ERROR_TYPE, "the import resolver gave no string for '%s'", name);
    }
    jibe_value_release(&source);
    THROW_IF(memory, error);
    if (parsed) {
        THROW_IF(memory,
                 module_load(parsed, &(jibe_module_options){.trusted = root->options.trusted},
                             &(module_origin){.import_name = name, .root = root}, &module));
    }
    return module;
}

static jibe_module *from_file(arena *memory, jibe_module *root, const char *name) {
    const char *path =
        search(memory, root->origin.directory, root->options.import_path, name, file_in);
    char *real_path = path ? ARENA_ARRAY(memory, char, PATH_MAX) : NULL;
    if (!path || !realpath(path, real_path)) {
        return NULL;
    }
    jibe_module *module = find_loaded(root, real_path, NULL);
    if (module) {
        return module;
    }
    jibe_module_options options = {.trusted = true};
    module_origin origin = {.real_path = real_path, .root = root};
    if (root->options.name && !module_named(name) && !namespace_is_reserved(name)) {
        options.name = name;
        options.import_path = root->options.import_path;
        origin.directory = root->origin.directory;
        origin.root = NULL;
    }
    unit *parsed;
    THROW_IF(memory, source_read(path, &parsed));
    THROW_IF(memory, module_load(parsed, &options, &origin, &module));
    return module;
}

typedef struct importing {
    arena *memory;
    jibe_module *importer, *found;
    const char *name;
} importing;

static void find_and_hold(void *context) {
    importing *work = context;
    jibe_module *root = work->importer->origin.root;
    work->found = from_resolver(work->memory, root, work->name);
    if (!work->found) {
        work->found = from_file(work->memory, root, work->name);
    }
    if (!work->found && module_named(work->name) &&
        module_may_use(work->importer, work->name, strlen(work->name))) {
        work->found = module_named(work->name);
        module_hold(work->found);
    }
}

static void record_import(void *context) {
    importing *work = context;
    arena *memory = &work->importer->memory;
    ARENA_PUSH(memory, work->importer->imports,
               {arena_copy_string(memory, work->name), work->found});
    work->found->importers++;
}

jibe_module *import_module(arena *memory, jibe_module *importer, const char *name) {
    for (size_t i = 0; i < importer->imports.count; i++) {
        if (strcmp(importer->imports.items[i].name, name) == 0) {
            return importer->imports.items[i].module;
        }
    }
    static int depth;
    if (depth == MAX_IMPORT_DEPTH) {
        arena_throw(memory,
                    jibe_error_new(JIBE_ERROR_IMPORT, "imports nest more than %d deep", depth));
    }
    importing work = {.memory = memory, .importer = importer, .name = name};
    depth++;
    jibe_error *error = arena_try(memory, find_and_hold, &work);
    depth--;
    if (work.found) {
        error = arena_try(&importer->memory, record_import, &work);
        module_drop_hold(work.found);
        shared_release(&work.found->shared);
    }
    THROW_IF(memory, error);
    return work.found;
}

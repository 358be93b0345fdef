#include "src/dispatch/registry/plugin.h"

#include "jit/support/memory.h"
#include "src/dispatch/core/check.h"
#include "src/dispatch/core/journal.h"
#include "src/dispatch/core/thread.h"

#include <jibe/plugin.h>

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

#define TARGET_PREFIX "jibe_target_"
#define TARGET_SUFFIX ".so"

typedef struct library {
    void *handle;
    struct library *next;
} library;

static library *started;

const char *plugin_search_path(void) {
    const char *path = secure_getenv("JIBE_PLUGIN_PATH");
    return path ? path : "";
}

const char *plugin_next_directory(arena *memory, const char **list) {
    const char *start = *list + strspn(*list, ":");
    size_t length = strcspn(start, ":");
    *list = start + length;
    return length ? arena_copy_text(memory, start, length) : NULL;
}

typedef struct string_list {
    const char **items;
    size_t count;
} string_list;

const char *plugin_own_directory(arena *memory) {
    Dl_info self;
    char origin[PATH_MAX];
    void *map;
    /* The loader's record of the origin stays right after a change of working directory. */
    if (dladdr1(&started, &self, &map, RTLD_DL_LINKMAP) && *((struct link_map *)map)->l_name &&
        dlinfo(map, RTLD_DI_ORIGIN, origin) == 0) {
        return arena_format(memory, "%s", origin);
    }
    return NULL;
}

static string_list target_directories(arena *memory) {
    string_list directories = {0};
    const char *own = plugin_own_directory(memory);
    if (own) {
        ARENA_PUSH(memory, directories, own);
    }
    const char *list = plugin_search_path();
    for (const char *directory; (directory = plugin_next_directory(memory, &list));) {
        ARENA_PUSH(memory, directories, directory);
    }
    return directories;
}

bool plugin_is_target_name(const char *name) {
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    return length && !name[length];
}

const char *plugin_target_path(arena *memory, const char *name) {
    string_list directories = target_directories(memory);
    for (size_t i = 0; plugin_is_target_name(name) && i < directories.count; i++) {
        const char *path = arena_format(memory, "%s/" TARGET_PREFIX "%s" TARGET_SUFFIX,
                                        directories.items[i], name);
        if (access(path, F_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

typedef struct listing {
    arena *memory;
    DIR *directory;
    string_list names;
} listing;

static void list_directory(void *context) {
    listing *work = context;
    const size_t prefix = strlen(TARGET_PREFIX), suffix = strlen(TARGET_SUFFIX);
    for (const struct dirent *file; (file = readdir(work->directory));) {
        size_t length = strlen(file->d_name);
        if (length > prefix + suffix && strncmp(file->d_name, TARGET_PREFIX, prefix) == 0 &&
            strcmp(file->d_name + length - suffix, TARGET_SUFFIX) == 0) {
            ARENA_PUSH(
                work->memory, work->names,
                arena_copy_text(work->memory, file->d_name + prefix, length - prefix - suffix));
        }
    }
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *const *plugin_target_names(arena *memory) {
    string_list directories = target_directories(memory);
    listing work = {.memory = memory};
    for (size_t i = 0; i < directories.count; i++) {
        work.directory = opendir(directories.items[i]);
        if (work.directory) {
            jibe_error *error = arena_try(memory, list_directory, &work);
            closedir(work.directory);
            THROW_IF(memory, error);
        }
    }
    ARENA_PUSH(memory, work.names, NULL);
    qsort((void *)work.names.items, work.names.count - 1, sizeof *work.names.items,
          compare_strings);
    return work.names.items;
}

/* dlsym also searches the libraries that this one needs, which may be plugins too. */
static const jibe_plugin *own_entry_point(void *handle) {
    void *entry = dlsym(handle, "jibe_plugin_entry");
    Dl_info where;
    void *found_in, *own;
    bool is_own = entry && dladdr1(entry, &where, &found_in, RTLD_DL_LINKMAP) &&
                  dlinfo(handle, RTLD_DI_LINKMAP, (void *)&own) == 0 && own == found_in;
    return is_own ? ((const jibe_plugin *(*)(void))entry)() : NULL;
}

static jibe_error *check_entry_point(const char *path, const jibe_plugin *entry) {
    if (entry && entry->abi_version != JIBE_ABI_VERSION) {
        return jibe_error_new(JIBE_ERROR_IMPORT,
                              "plugin %s has ABI version %d, and this Jibe needs %d", path,
                              entry->abi_version, JIBE_ABI_VERSION);
    }
    if (!entry || !entry->start) {
        return jibe_error_new(JIBE_ERROR_IMPORT,
                              "%s has no entry point; define one with JIBE_PLUGIN", path);
    }
    return NULL;
}

/* A library that has begun to run is never closed, even if it fails: callbacks that it registered
 * may still be waiting for their release. */
static jibe_error *start(const char *path, void *handle, const jibe_plugin *entry) {
    library *record = memory_allocate(sizeof *record);
    if (!record) {
        return error_out_of_memory();
    }
    record->handle = handle;
    LL_PREPEND(started, record);
    journal_begin();
    jibe_error *failure = entry->start();
    journal_end(failure != NULL);
    if (!failure) {
        return NULL;
    }
    LL_DELETE(started, record);
    memory_free(record);
    if (jibe_error_get_kind(failure) == JIBE_ERROR_MEMORY) {
        return failure;
    }
    jibe_error *error = jibe_error_new(JIBE_ERROR_IMPORT, "plugin %s failed to start: %s", path,
                                       jibe_error_message(failure));
    jibe_error_free(failure);
    return error;
}

static jibe_error *load(const char *path) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (!handle) {
        return jibe_error_new(JIBE_ERROR_IMPORT, "cannot load plugin: %s", dlerror());
    }
    library *known;
    LL_SEARCH_SCALAR(started, known, handle, handle);
    const jibe_plugin *entry = own_entry_point(handle);
    jibe_error *error = check_entry_point(path, entry);
    if (error || known) {
        dlclose(handle);
        return error;
    }
    return start(path, handle, entry);
}

jibe_error *jibe_load_library(const char *path) {
    REQUIRE(path);
    char real_path[PATH_MAX];
    if (!realpath(path, real_path)) {
        return jibe_error_new(JIBE_ERROR_IMPORT, "cannot load plugin %s: %s", path,
                              strerror(errno));
    }
    registry_lock();
    jibe_error *error = load(real_path);
    registry_unlock();
    jibe_collect();
    return error;
}

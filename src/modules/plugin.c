#include "src/modules/plugin.h"

#include "jit/support/own_directory.h"
#include "src/core/check.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TARGET_PREFIX "jibe_target_"
#define TARGET_SUFFIX ".so"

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

const char *plugin_own_directory(arena *memory) {
    char directory[PATH_MAX];
    return own_directory(directory) ? arena_copy_string(memory, directory) : NULL;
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

string_list plugin_target_names(arena *memory) {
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
    if (work.names.count) {
        qsort((void *)work.names.items, work.names.count, sizeof *work.names.items,
              compare_strings);
    }
    return work.names;
}

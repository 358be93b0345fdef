/* Finding the plugins that provide targets. These throw on `memory`. */
#ifndef SRC_MODULES_PLUGIN_H
#define SRC_MODULES_PLUGIN_H

#include "jit/support/arena.h"

#include <stdbool.h>

typedef struct string_list {
    const char **items;
    size_t count;
} string_list;

/* The absolute directory of libjibe, or NULL if Jibe is part of the program itself. */
const char *plugin_own_directory(arena *memory);

/* JIBE_PLUGIN_PATH, or "". */
const char *plugin_search_path(void);

/* Gives each non-empty directory of a colon-separated list in turn, and then NULL. */
const char *plugin_next_directory(arena *memory, const char **list);

/* A target's name is part of a file's, so it may not lead out of a directory. */
bool plugin_is_target_name(const char *name);

/* NULL if there is no such plugin. */
const char *plugin_target_path(arena *memory, const char *name);

/* Sorted, maybe with repeats. */
string_list plugin_target_names(arena *memory);

#endif

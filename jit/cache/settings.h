/* Where the cache is and how large it may grow, from the host and the environment. */
#ifndef JIT_CACHE_SETTINGS_H
#define JIT_CACHE_SETTINGS_H

#include <jibe/cache.h>

#include <stdbool.h>

typedef struct cache_settings {
    jibe_cache_use use;
    char directory[JIBE_CACHE_PATH_SIZE];
    int64_t max_bytes;
    const char *problem; /* why the cache cannot be used, or NULL */
} cache_settings;

void cache_settings_get(cache_settings *copy);

/* Whether to use the cache for a kernel that has, or has not, been allowed to ask for it. */
bool cache_is_wanted(bool is_marked);

#endif

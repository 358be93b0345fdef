#include "jit/cache/settings.h"

#include "jit/support/fork.h"

#include <stdio.h>
#include <stdlib.h>

enum { MIB = 1 << 20, DEFAULT_MAX_MIB = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cache_settings current;

/* A copy to read with no lock. */
static _Atomic jibe_cache_use current_use;

static const char *variable(const char *name) {
    const char *setting = secure_getenv(name);
    return setting && *setting ? setting : NULL;
}

static void choose_directory(cache_settings *chosen, const char *named) {
    const char *caches = variable("XDG_CACHE_HOME"), *base = named, *rest = "";
    if (!named && caches && caches[0] == '/') {
        base = caches;
        rest = "/jibe";
    } else if (!named) {
        base = variable("HOME");
        rest = "/.cache/jibe";
    }
    if (!base) {
        chosen->problem = "the cache has no directory: set JIBE_CACHE_DIR or HOME";
    } else if ((size_t)snprintf(chosen->directory, sizeof chosen->directory, "%s%s", base, rest) >=
               sizeof chosen->directory) {
        chosen->problem = "the path of the cache's directory is too long";
    }
}

static void choose_size(cache_settings *chosen) {
    const char *setting = variable("JIBE_CACHE_MAX_MIB");
    char *end = NULL;
    long long mebibytes = setting ? strtoll(setting, &end, 10) : DEFAULT_MAX_MIB;
    if ((end && *end) || mebibytes <= 0 || mebibytes > INT64_MAX / MIB) {
        chosen->problem = "JIBE_CACHE_MAX_MIB is not a positive whole number of mebibytes";
    } else {
        chosen->max_bytes = mebibytes * MIB;
    }
}

static void choose(cache_settings *chosen, const jibe_cache_options *options) {
    const char *named = variable("JIBE_CACHE_DIR");
    *chosen = (cache_settings){.use = options->use, .max_bytes = options->max_bytes};
    if (chosen->use == JIBE_CACHE_DEFAULT) {
        chosen->use = named ? JIBE_CACHE_ALL : JIBE_CACHE_MARKED;
    }
    choose_directory(chosen, options->directory ? options->directory : named);
    if (!chosen->max_bytes) {
        choose_size(chosen);
    }
}

static void start(void) {
    choose(&current, &(jibe_cache_options){0});
    current_use = current.use;
}

static void start_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, start);
}

static void lock_settings(void) {
    start_once();
    fork_safe_lock(&lock);
}

void cache_settings_get(cache_settings *copy) {
    lock_settings();
    *copy = current;
    fork_safe_unlock(&lock);
}

bool cache_is_wanted(bool is_marked) {
    start_once();
    jibe_cache_use use = current_use;
    return use == JIBE_CACHE_ALL || (use == JIBE_CACHE_MARKED && is_marked);
}

jibe_error *jibe_cache_configure(const jibe_cache_options *options) {
    const jibe_cache_options given = options ? *options : (jibe_cache_options){0};
    if ((unsigned)given.use > JIBE_CACHE_ALL) {
        return jibe_error_new(JIBE_ERROR_VALUE, "%d is not a jibe_cache_use", (int)given.use);
    }
    if (given.max_bytes < 0) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the cache's size cannot be negative");
    }
    if (given.directory && !*given.directory) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the path of the cache's directory is empty");
    }
    cache_settings chosen;
    choose(&chosen, &given);
    if (chosen.problem && chosen.use != JIBE_CACHE_NONE) {
        return jibe_error_new(JIBE_ERROR_VALUE, "%s", chosen.problem);
    }
    lock_settings();
    current = chosen;
    current_use = chosen.use;
    fork_safe_unlock(&lock);
    return NULL;
}

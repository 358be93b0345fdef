/* The disk cache, which keeps machine code from one process to the next.
 *
 * A cache that cannot be read or written never fails a call: the kernel is compiled instead.
 * Everything here is safe across threads, and any number of processes may share a directory. */
#ifndef JIBE_CACHE_H
#define JIBE_CACHE_H

#include <jibe/error.h>

#include <stdint.h>

JIBE_BEGIN_DECLS

typedef enum jibe_cache_use {
    JIBE_CACHE_DEFAULT, /* JIBE_CACHE_ALL if JIBE_CACHE_DIR is set, else JIBE_CACHE_MARKED */
    JIBE_CACHE_NONE,
    JIBE_CACHE_MARKED, /* kernels of trusted modules that have `cache=True` */
    JIBE_CACHE_ALL,
} jibe_cache_use;

/* Zero is the default for each field. */
typedef struct jibe_cache_options {
    jibe_cache_use use;
    const char *directory; /* copied; else JIBE_CACHE_DIR, $XDG_CACHE_HOME/jibe or ~/.cache/jibe */
    int64_t max_bytes;     /* else JIBE_CACHE_MAX_MIB, or 256 MiB */
} jibe_cache_options;

/* Sets the options of the whole process, for later compiles. NULL restores the defaults. */
JIBE_API jibe_error *jibe_cache_configure(const jibe_cache_options *options);

#define JIBE_CACHE_PATH_SIZE 4096

typedef struct jibe_cache_info {
    char directory[JIBE_CACHE_PATH_SIZE];
    int64_t entries;
    int64_t bytes, max_bytes; /* each file counts as a whole number of 4 KiB blocks */
} jibe_cache_info;

/* Measures the directory. Where the cache cannot be used, the error says why. */
JIBE_API jibe_error *jibe_cache_get_info(jibe_cache_info *info);

/* Removes the cache's own files, and leaves any others. */
JIBE_API jibe_error *jibe_cache_clear(void);

/* How many of this process's compiles have looked in the cache, by outcome. */
typedef struct jibe_cache_stats {
    uint64_t hits, misses;
} jibe_cache_stats;

JIBE_API jibe_cache_stats jibe_cache_get_stats(void);

JIBE_END_DECLS

#endif

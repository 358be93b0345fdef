/* Passing errors up to main, which prints them. */
#ifndef SRC_CLI_ERRORS_H
#define SRC_CLI_ERRORS_H

#include <jibe/error.h>

#include <errno.h>
#include <string.h>

static inline jibe_error *out_of_memory(void) {
    return jibe_error_new(JIBE_ERROR_MEMORY, "out of memory");
}

/* The error for a failed call that set errno. */
static inline jibe_error *file_error(const char *verb, const char *path) {
    return jibe_error_new(JIBE_ERROR_IO, "cannot %s %s: %s", verb, path, strerror(errno));
}

/* For clean-up that can fail: keeps the earlier of two errors. */
static inline jibe_error *first_error(jibe_error *earlier, jibe_error *later) {
    if (!earlier) {
        return later;
    }
    jibe_error_free(later);
    return earlier;
}

#endif

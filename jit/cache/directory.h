/* The cache's directory: who may use it, what its files are called, and keeping it small. */
#ifndef JIT_CACHE_DIRECTORY_H
#define JIT_CACHE_DIRECTORY_H

#include "jit/cache/cache.h"
#include "jit/cache/settings.h"

#include <sys/stat.h>

/* An entry's name is its key in hexadecimal and this. While it is being written, more follows. */
#define ENTRY_SUFFIX ".jibe"
enum { KEY_DIGITS = 32, FILE_NAME_SIZE = 80 };

/* Files are reached through the descriptor, so the directory that was checked is the one used. */
typedef struct cache_directory {
    cache_settings settings;
    int descriptor; /* negative if there is no directory yet */
} cache_directory;

/* On success, the caller closes it. */
jibe_error *directory_open(cache_directory *opened, bool creating);
void directory_close(const cache_directory *opened);

/* Opens a regular file that no other user can have written, or returns a negative number. */
int directory_open_file(const cache_directory *opened, const char *name, int flags,
                        struct stat *status);

/* Accounts for a file about to be written, removing the least recently used ones if need be. False
 * if it must not be written. */
bool directory_make_room(const cache_directory *opened, size_t bytes);

#endif

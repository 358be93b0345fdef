#include "jit/cache/directory.h"

#include "jit/support/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BLOCK_BYTES = 4096 };

/* Each writer appends to this file one byte for each block that it adds. Its length thus gives the
 * cache's size with no lock, and the directory is listed only when that passes the limit. */
static const char tally_name[] = "tally" ENTRY_SUFFIX;

static int64_t blocks_of(int64_t bytes) {
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
}

static bool is_private(const struct stat *status) {
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static jibe_error *failure(const cache_directory *opened, const char *verb) {
    return jibe_error_new(JIBE_ERROR_IO, "cannot %s the cache in %s: %s", verb,
                          opened->settings.directory, strerror(errno));
}

static void make_directories(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    (void)mkdir(path, S_IRWXU);
}

jibe_error *directory_open(cache_directory *opened, bool creating) {
    cache_settings_get(&opened->settings);
    if (opened->settings.problem) {
        return jibe_error_new(JIBE_ERROR_VALUE, "%s", opened->settings.problem);
    }
    char *path = opened->settings.directory;
    if (creating && access(path, F_OK) != 0) {
        make_directories(path);
    }
    opened->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (opened->descriptor < 0) {
        return errno == ENOENT && !creating ? NULL : failure(opened, "open");
    }
    struct stat status;
    if (fstat(opened->descriptor, &status) != 0 || !is_private(&status)) {
        directory_close(opened);
        return jibe_error_new(JIBE_ERROR_IO,
                              "the cache in %s is not used, because another user can write there; "
                              "it must be yours, with a mode such as 700",
                              path);
    }
    return NULL;
}

void directory_close(const cache_directory *opened) {
    if (opened->descriptor >= 0) {
        (void)close(opened->descriptor);
    }
}

int directory_open_file(const cache_directory *opened, const char *name, int flags,
                        struct stat *status) {
    int file = openat(opened->descriptor, name, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                      S_IRUSR | S_IWUSR);
    if (file >= 0 &&
        (fstat(file, status) != 0 || !S_ISREG(status->st_mode) || !is_private(status))) {
        (void)close(file);
        return -1;
    }
    return file;
}

typedef struct listed_file {
    char name[FILE_NAME_SIZE];
    int64_t blocks;
    struct timespec used;
} listed_file;

/* Entries, and what killed writers left of theirs. */
typedef struct listing {
    arena memory;
    int descriptor;
    DIR *stream;
    listed_file *items;
    size_t count;
    int64_t blocks, entries;
} listing;

static void read_listing(void *context) {
    listing *files = context;
    for (const struct dirent *found; (found = readdir(files->stream));) {
        const char *name = found->d_name;
        size_t length = strlen(name);
        struct stat status;
        if (length < FILE_NAME_SIZE && strspn(name, "0123456789abcdef") == KEY_DIGITS &&
            strncmp(name + KEY_DIGITS, ENTRY_SUFFIX, strlen(ENTRY_SUFFIX)) == 0 &&
            fstatat(files->descriptor, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            !S_ISDIR(status.st_mode)) {
            listed_file file = {.blocks = blocks_of(status.st_size), .used = status.st_mtim};
            memcpy(file.name, name, length + 1);
            ARENA_PUSH(&files->memory, *files, file);
            files->blocks += file.blocks;
            files->entries += length == KEY_DIGITS + strlen(ENTRY_SUFFIX);
        }
    }
}

/* The caller frees the listing's memory, also after an error. */
static jibe_error *list_files(const cache_directory *opened, listing *files) {
    if (opened->descriptor < 0) {
        return NULL;
    }
    int own = openat(opened->descriptor, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (own < 0) {
        return failure(opened, "list");
    }
    files->descriptor = opened->descriptor;
    files->stream = fdopendir(own);
    if (!files->stream) {
        (void)close(own);
        return error_out_of_memory();
    }
    jibe_error *error = arena_try(&files->memory, read_listing, files);
    (void)closedir(files->stream);
    return error;
}

static int by_last_use(const void *left, const void *right) {
    struct timespec first = ((const listed_file *)left)->used,
                    second = ((const listed_file *)right)->used;
    if (first.tv_sec != second.tv_sec) {
        return first.tv_sec < second.tv_sec ? -1 : 1;
    }
    return (first.tv_nsec > second.tv_nsec) - (first.tv_nsec < second.tv_nsec);
}

static jibe_error *remove_file(const cache_directory *opened, const char *name) {
    return unlinkat(opened->descriptor, name, 0) == 0 || errno == ENOENT
               ? NULL
               : failure(opened, "remove files from");
}

/* Removes the oldest files until at most `*blocks` are left, and writes how many are. */
static jibe_error *trim(const cache_directory *opened, int64_t *blocks) {
    listing files = {0};
    jibe_error *error = list_files(opened, &files);
    if (files.count) {
        qsort(files.items, files.count, sizeof *files.items, by_last_use);
    }
    for (size_t i = 0; !error && i < files.count && (files.blocks > *blocks || !*blocks); i++) {
        error = remove_file(opened, files.items[i].name);
        files.blocks -= files.items[i].blocks;
    }
    *blocks = files.blocks;
    arena_free(&files.memory);
    return error;
}

static bool add_to_tally(int tally, int64_t blocks) {
    static const char marks[256];
    while (blocks > 0) {
        ssize_t written =
            write(tally, marks, (size_t)blocks < sizeof marks ? (size_t)blocks : sizeof marks);
        if (written <= 0) {
            return false;
        }
        blocks -= written;
    }
    return true;
}

/* Frees a quarter of the cache at a time, so that listing it is rare. */
static bool recount(const cache_directory *opened, int tally, int64_t counted, int64_t room) {
    int64_t left = room - room / 4;
    jibe_error *error = trim(opened, &left);
    if (error) {
        jibe_error_free(error);
        return false;
    }
    struct stat now;
    return fstat(tally, &now) == 0 &&
           ftruncate(tally, left + (now.st_size > counted ? now.st_size - counted : 0)) == 0;
}

/* Writing past the process's limit on file size would end it with a signal. */
static bool may_write(int64_t bytes) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)bytes <= limit.rlim_cur;
}

bool directory_make_room(const cache_directory *opened, size_t bytes) {
    int64_t limit = opened->settings.max_bytes / BLOCK_BYTES, needed = blocks_of((int64_t)bytes);
    if (needed > limit || !may_write((int64_t)bytes) || !may_write(2 * limit)) {
        return false;
    }
    struct stat status;
    int tally = directory_open_file(opened, tally_name, O_WRONLY | O_CREAT | O_APPEND, &status);
    if (tally < 0) {
        return false;
    }
    bool fits = status.st_size > 0 && status.st_size + needed <= limit;
    fits = (fits || recount(opened, tally, status.st_size, limit - needed)) &&
           add_to_tally(tally, needed);
    (void)close(tally);
    return fits;
}

jibe_error *jibe_cache_get_info(jibe_cache_info *info) {
    if (!info) {
        return jibe_error_new(JIBE_ERROR_VALUE, "jibe_cache_get_info: info is NULL");
    }
    cache_directory opened;
    TRY(directory_open(&opened, false));
    listing files = {0};
    jibe_error *error = list_files(&opened, &files);
    *info = (jibe_cache_info){.entries = files.entries,
                              .bytes = files.blocks * BLOCK_BYTES,
                              .max_bytes = opened.settings.max_bytes};
    memcpy(info->directory, opened.settings.directory, sizeof info->directory);
    arena_free(&files.memory);
    directory_close(&opened);
    return error;
}

jibe_error *jibe_cache_clear(void) {
    cache_directory opened;
    TRY(directory_open(&opened, false));
    if (opened.descriptor < 0) {
        return NULL;
    }
    jibe_error *error = trim(&opened, &(int64_t){0});
    error = error ? error : remove_file(&opened, tally_name);
    directory_close(&opened);
    return error;
}

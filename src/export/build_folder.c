/* The temporary folder in which a library is put together. It lies beside the library, so that the
 * result can be renamed into place. Programs run inside it and see only names that Jibe chose. */
#include "src/core/check.h"
#include "src/export/export.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_FILE "log"

enum { MAX_LOG_BYTES = 2000 };

static _Noreturn void fail(library *built, const char *verb, const char *object, int number) {
    arena_throw(&built->memory,
                jibe_error_new(JIBE_ERROR_IO, "cannot %s %s: %s", verb, object, strerror(number)));
}

static const char *path_of(library *built, const char *name) {
    return arena_format(&built->memory, "%s/%s", built->build_folder, name);
}

void build_folder_open(library *built) {
    const char *path = built->spec->path;
    char *pattern =
        arena_format(&built->memory, "%.*s.jibe-XXXXXX", (int)(basename(path) - path), path);
    built->build_folder = mkdtemp(pattern);
    if (!built->build_folder) {
        fail(built, "write", path, errno);
    }
}

void build_folder_save(library *built, const char *name, text *content) {
    THROW_IF(&built->memory, content->failed ? error_out_of_memory() : NULL);
    FILE *file = fopen(path_of(built, name), "wbe");
    bool written = file && (!content->length || fwrite(content->bytes, content->length, 1, file));
    if ((file && fclose(file) != 0) || !written) {
        fail(built, "write", built->spec->path, errno);
    }
    text_free(content);
}

static int spawn(const char *folder, const char *const *command, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) {
        return failure;
    }
    if (posix_spawn_file_actions_addchdir_np(&actions, folder) ||
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, LOG_FILE,
                                         O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR) ||
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO)) {
        failure = ENOMEM;
    } else {
        failure = posix_spawnp(child, command[0], &actions, NULL, (char *const *)command, environ);
    }
    (void)posix_spawn_file_actions_destroy(&actions);
    return failure;
}

void build_folder_run(library *built, const char *const *command) {
    pid_t child = 0;
    int status = 0, failure = spawn(built->build_folder, command, &child);
    while (!failure && waitpid(child, &status, 0) < 0) {
        failure = errno == EINTR ? 0 : errno;
    }
    if (failure) {
        fail(built, "run",
             arena_format(&built->memory, "%s, which building a library needs", command[0]),
             failure);
    }
    if (status != 0) {
        char said[MAX_LOG_BYTES + 1] = "";
        FILE *log = fopen(path_of(built, LOG_FILE), "re");
        if (log) {
            (void)!fread(said, 1, MAX_LOG_BYTES, log);
            (void)fclose(log);
        }
        arena_throw(&built->memory, jibe_error_new(JIBE_ERROR_IO, "%s failed to make %s:\n%s",
                                                   command[0], built->spec->path, said));
    }
}

void build_folder_deliver(library *built, const char *name, const char *path) {
    if (rename(path_of(built, name), path) != 0) {
        fail(built, "write", path, errno);
    }
}

void build_folder_close(library *built) {
    DIR *folder = built->build_folder ? opendir(built->build_folder) : NULL;
    if (folder) {
        int descriptor = dirfd(folder);
        for (const struct dirent *entry; descriptor >= 0 && (entry = readdir(folder));) {
            (void)unlinkat(descriptor, entry->d_name, 0);
        }
        (void)closedir(folder);
        (void)rmdir(built->build_folder);
    }
}

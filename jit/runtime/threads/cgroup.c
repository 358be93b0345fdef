#include "jit/runtime/threads/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 2048 };

static FILE *open_in(const char *folder, const char *name) {
    char path[LINE_BYTES];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < LINE_BYTES ? fopen(path, "re")
                                                                           : NULL;
}

/* Without its newline. A line that is too long, as an overlay's mount can be, is cut short. */
static bool read_line(FILE *file, char line[LINE_BYTES]) {
    if (!file || feof(file) || ferror(file) || !fgets(line, LINE_BYTES, file)) {
        return false;
    }
    size_t length = strcspn(line, "\n");
    if (!line[length]) {
        for (int skipped = 0; skipped != '\n' && skipped != EOF; skipped = getc(file)) {
        }
    }
    line[length] = '\0';
    return true;
}

static void close_file(FILE *file) {
    if (file) {
        (void)fclose(file);
    }
}

/* The number at `position` in the file's first line, or 0. */
static long read_number(const char *folder, const char *name, int position) {
    char line[LINE_BYTES], *rest = line;
    FILE *file = open_in(folder, name);
    long number = 0;
    for (int i = read_line(file, line) ? position : -1; i >= 0; i--) {
        number = strtol(rest, &rest, 10);
    }
    close_file(file);
    return number;
}

static long quota_in(const char *folder, bool is_version_2) {
    long quota = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0) { /* "max" in version 2, and -1 in version 1 */
        return LONG_MAX;
    }
    long period = is_version_2 ? read_number(folder, "cpu.max", 1)
                               : read_number(folder, "cpu.cfs_period_us", 0);
    return period > 0 ? (quota - 1) / period + 1 : LONG_MAX;
}

static bool lists_cpu(char *names) {
    while (names) {
        if (strcmp(strsep(&names, ","), "cpu") == 0) {
            return true;
        }
    }
    return false;
}

/* The path of the process's group, in `line`, or NULL. A line is "id:controllers:path", and version
 * 2 names no controllers. */
static const char *find_group(const char *root, bool is_version_2, char line[LINE_BYTES]) {
    FILE *groups = open_in(root, "proc/self/cgroup");
    const char *found = NULL;
    while (!found && read_line(groups, line)) {
        char *path = line;
        (void)strsep(&path, ":");
        char *controllers = strsep(&path, ":");
        found = path && (is_version_2 ? !*controllers : lists_cpu(controllers)) ? path : NULL;
    }
    close_file(groups);
    return found;
}

/* In a mount's paths, a space or a backslash is a backslash and three octal digits. */
static const char *unescaped(char *path) {
    for (char *at = path; (at = strchr(at, '\\')) && strspn(at + 1, "01234567") >= 3; at++) {
        *at = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
    return path;
}

/* The part of the group's path below `top`, the group that a mount shows as its own root. NULL if
 * the group is elsewhere. */
static const char *path_below(const char *group, const char *top) {
    size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    bool is_below = group && strncmp(group, top, length) == 0 &&
                    (group[length] == '/' || !group[length]) && !strstr(group + length, "/..");
    return is_below ? group + length : NULL;
}

/* A line is "id parent device top mount-point options... - type source controllers". */
static long quota_of_mount(const char *root, char *line) {
    char *rest = strstr(line, " - "), *fields[5];
    if (!rest) {
        return LONG_MAX;
    }
    *rest = '\0';
    rest += strlen(" - ");
    const char *type = strsep(&rest, " ");
    (void)strsep(&rest, " ");
    for (int i = 0; i < 5; i++) {
        fields[i] = strsep(&line, " ");
    }
    bool is_version_2 = strcmp(type, "cgroup2") == 0;
    if (!fields[4] || !(is_version_2 || (strcmp(type, "cgroup") == 0 && lists_cpu(rest)))) {
        return LONG_MAX;
    }
    char group[LINE_BYTES], folder[LINE_BYTES];
    const char *below = path_below(find_group(root, is_version_2, group), unescaped(fields[3]));
    if (!below || snprintf(folder, sizeof folder, "%s%s%s/", root, unescaped(fields[4]), below) >=
                      LINE_BYTES) {
        return LONG_MAX;
    }
    long least = LONG_MAX;
    for (char *end, *mounted = folder + strlen(root) + strlen(fields[4]);
         (end = strrchr(mounted, '/'));) {
        *end = '\0';
        long quota = quota_in(folder, is_version_2);
        least = quota < least ? quota : least;
    }
    return least;
}

long cgroup_cpu_quota(const char *root) {
    char line[LINE_BYTES];
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    long least = LONG_MAX;
    while (read_line(mounts, line)) {
        long quota = quota_of_mount(root, line);
        least = quota < least ? quota : least;
    }
    close_file(mounts);
    return least;
}

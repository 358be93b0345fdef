#include "tests/load/usage.h"

#include "tests/harness.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

usage usage_now(void) {
    struct mallinfo2 heap = mallinfo2();
    usage found = {.heap_bytes = (long)(heap.uordblks + heap.hblkhd)};
    char line[4096], *rest;
    FILE *file = fopen("/proc/self/statm", "re");
    ck_assert(file && fgets(line, sizeof line, file));
    (void)fclose(file);
    found.mapped_bytes = strtol(line, &rest, 10) * getpagesize();
    found.resident_bytes = strtol(rest, NULL, 10) * getpagesize();

    file = fopen("/proc/self/maps", "re");
    ck_assert_ptr_nonnull(file);
    while (fgets(line, sizeof line, file)) {
        const char *permissions = strchr(line, ' ') + 1;
        found.mappings++;
        found.writable_and_executable += permissions[1] == 'w' && permissions[2] == 'x';
    }
    (void)fclose(file);
    return found;
}

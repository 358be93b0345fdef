#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <utf8proc.h>

void finding(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    abort();
}

void expect_success(jibe_error *error) {
    if (error) {
        finding("unexpected error: %s", jibe_error_message(error));
    }
}

void expect_text(const char *shown) {
    for (const char *next = shown; *next;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)next, -1, &character);
        if (length < 0 ||
            (utf8proc_category(character) == UTF8PROC_CATEGORY_CC && !strchr("\n\t", *next))) {
            finding("byte %td is not text in: %s", next - shown, shown);
        }
        next += length;
    }
}

bool is_accepted(jibe_error *error) {
    if (!error) {
        return true;
    }
    const char *message = jibe_error_message(error);
    if (jibe_error_get_kind(error) == JIBE_ERROR_INTERNAL || !*message) {
        finding("internal error: %s", message);
    }
    expect_text(message);
    jibe_error_free(error);
    return false;
}

char *copy_input(const uint8_t *data, size_t size) {
    char *copy = calloc(size + 1, 1);
    EXPECT(copy);
    return memcpy(copy, data, size);
}

static char scratch[] = P_tmpdir "/jibe-fuzz-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void) {
    (void)nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void) {
    static bool is_made;
    if (!is_made) {
        is_made = mkdtemp(scratch) && atexit(remove_scratch) == 0;
        EXPECT(is_made);
    }
    return scratch;
}

void write_file(const char *path, const void *bytes, size_t size) {
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    EXPECT(file);
    EXPECT(fchmod(fileno(file), S_IRUSR | S_IWUSR) == 0);
    EXPECT(fwrite(bytes, 1, size, file) == size);
    EXPECT(fclose(file) == 0);
}

uint8_t *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    struct stat status;
    EXPECT(file && fstat(fileno(file), &status) == 0);
    *size = (size_t)status.st_size;
    uint8_t *bytes = malloc(*size ? *size : 1);
    EXPECT(bytes && fread(bytes, 1, *size, file) == *size);
    EXPECT(fclose(file) == 0);
    return bytes;
}

size_t random_below(uint64_t *state, size_t bound) {
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return bound ? (size_t)(*state >> 33) % bound : 0;
}

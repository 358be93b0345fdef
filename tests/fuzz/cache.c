/* The disk cache's loader. The input damages a full cache, and each kernel must then give the right
 * result: from its entry if that is whole, and else from a compile that mends the entry.
 *
 * The trust boundary is the directory's owner and mode. An entry is code to run, so one that is
 * forged with a right checksum can do anything, and is not tried. The harness gets past the
 * checksum in two ways: any bytes must come back as they were stored, and stored bytes that are no
 * object file must cost only a compile. */
#include "jit/cache/directory.h"
#include "jit/support/memory.h"
#include "tests/fuzz/fuzz.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *source;
    int64_t result; /* of f(5) */
} kernels[] = {
    {"def f(n):\n    return n + 1\n", 6},
    {"def f(n):\n    return 100 // n\n", 20},
    {"import math\ndef f(n):\n    return int(math.exp(n))\n", 148},
};

enum { ENTRY_COUNT = COUNT_OF(kernels), MAX_ENTRY_BYTES = 1 << 15 };

typedef struct content {
    uint8_t bytes[MAX_ENTRY_BYTES];
    size_t size;
} content;

typedef enum file_form {
    FORM_PLAIN,
    FORM_ABSENT,
    FORM_SHARED, /* others can write it */
    FORM_LINK,
    FORM_FOLDER,
    FORM_PIPE,
    FORM_SEALED, /* what follows the checksum is stored anew */
    FORM_COUNT,
} file_form;

typedef struct entry {
    char path[PATH_MAX];
    cache_key key;
    content whole, damaged;
    file_form form;
} entry;

static entry entries[ENTRY_COUNT];

/* Returns whether the code came from the cache. */
static bool run_kernel(size_t index) {
    uint64_t hits = jibe_cache_get_stats().hits;
    jibe_module *module;
    jibe_op *op;
    jibe_value argument = jibe_int(5), result;
    expect_success(jibe_module_from_source(NULL, kernels[index].source, &module));
    expect_success(jibe_module_find(module, "f", &op));
    expect_success(jibe_call(op, &argument, 1, &result));
    EXPECT(result.kind == JIBE_PY_INT && result.as.i64 == kernels[index].result);
    jibe_module_free(module);
    return jibe_cache_get_stats().hits > hits;
}

static uint64_t number_in_name(const char *digits) {
    char half[KEY_DIGITS / 2 + 1] = "";
    return strtoull(memcpy(half, digits, KEY_DIGITS / 2), NULL, 16);
}

static void record_entry(size_t index) {
    entry *recorded = &entries[index];
    expect_success(jibe_cache_clear());
    EXPECT(!run_kernel(index));
    glob_t found;
    (void)snprintf(recorded->path, PATH_MAX, "%s/[0-9a-f]*" ENTRY_SUFFIX, scratch_folder());
    EXPECT(glob(recorded->path, 0, NULL, &found) == 0 && found.gl_pathc == 1);
    (void)snprintf(recorded->path, PATH_MAX, "%s", found.gl_pathv[0]);
    globfree(&found);

    const char *name = basename(recorded->path);
    recorded->key = (cache_key){number_in_name(name + KEY_DIGITS / 2), number_in_name(name)};
    uint8_t *bytes = read_file(recorded->path, &recorded->whole.size);
    EXPECT(recorded->whole.size <= MAX_ENTRY_BYTES);
    memcpy(recorded->whole.bytes, bytes, recorded->whole.size);
    free(bytes);
}

typedef enum damage_kind {
    DAMAGE_BYTE,
    DAMAGE_CUT,
    DAMAGE_EXTEND,
    DAMAGE_ZERO_TAIL,
    DAMAGE_SWAP,
    DAMAGE_OTHER_TAIL,
    DAMAGE_FORM,
    DAMAGE_COUNT,
} damage_kind;

/* Five bytes of the input. */
typedef struct damage {
    uint8_t kind, entry, place[2], value;
} damage;

static void apply(const damage *step) {
    entry *victim = &entries[step->entry % ENTRY_COUNT];
    content *file = &victim->damaged, *other = &entries[step->value % ENTRY_COUNT].damaged;
    size_t place = (step->place[0] | (size_t)step->place[1] << 8) % (file->size + 1);
    switch ((damage_kind)(step->kind % DAMAGE_COUNT)) {
    case DAMAGE_BYTE: file->bytes[place % MAX_ENTRY_BYTES] ^= step->value; break;
    case DAMAGE_CUT: file->size = place; break;
    case DAMAGE_EXTEND: file->size = (file->size + place) % MAX_ENTRY_BYTES; break;
    case DAMAGE_ZERO_TAIL: memset(file->bytes + place, 0, file->size - place); break;
    case DAMAGE_SWAP: {
        static content held;
        held = *file, *file = *other, *other = held;
        break;
    }
    case DAMAGE_OTHER_TAIL:
        memmove(file->bytes + place, other->bytes + place, MAX_ENTRY_BYTES - place);
        file->size = other->size;
        break;
    default: victim->form = step->value % FORM_COUNT; break;
    }
}

/* Whether the linker is sure to refuse the bytes: an ELF file starts with its magic number, and
 * these end with their table of sections. */
static bool is_no_object(const entry *checked) {
    const content *file = &checked->damaged, *whole = &checked->whole;
    return file->size < whole->size && memcmp(file->bytes, whole->bytes, file->size) == 0;
}

static void store_and_load(cache_key key, const uint8_t *bytes, size_t size) {
    text loaded = {0};
    cache_store(key, &(text){.bytes = (char *)bytes, .length = size});
    EXPECT(cache_load(key, &loaded));
    EXPECT(loaded.length == size && (!size || memcmp(loaded.bytes, bytes, size) == 0));
    text_free(&loaded);
}

/* Returns whether the entry is now one that the cache must use. */
static bool put_on_disk(const entry *written) {
    const content *file = &written->damaged;
    const char *path = written->path;
    write_file(path, file->bytes, file->size);
    switch (written->form) {
    case FORM_ABSENT: EXPECT(remove(path) == 0); return false;
    case FORM_SHARED: EXPECT(chmod(path, DEFFILEMODE) == 0); return false;
    case FORM_LINK: EXPECT(remove(path) == 0 && symlink(entries[0].path, path) == 0); return false;
    case FORM_FOLDER: EXPECT(remove(path) == 0 && mkdir(path, S_IRWXU) == 0); return false;
    case FORM_PIPE: EXPECT(remove(path) == 0 && mkfifo(path, S_IRWXU) == 0); return false;
    case FORM_SEALED:
        if (file->size >= sizeof(cache_key) && is_no_object(written)) {
            store_and_load(written->key, file->bytes + sizeof(cache_key),
                           file->size - sizeof(cache_key));
        }
        break;
    default: break;
    }
    return file->size == written->whole.size &&
           memcmp(file->bytes, written->whole.bytes, file->size) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!*entries[0].path) {
        jibe_cache_options options = {.use = JIBE_CACHE_ALL, .directory = scratch_folder()};
        expect_success(jibe_cache_configure(&options));
        for (size_t i = 0; i < ENTRY_COUNT; i++) {
            record_entry(i);
        }
    }
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        entries[i].damaged = entries[i].whole;
        entries[i].form = FORM_PLAIN;
    }
    for (size_t at = 0; at + sizeof(damage) <= size; at += sizeof(damage)) {
        apply((const damage *)(data + at));
    }

    store_and_load((cache_key){0}, data, size);
    bool is_whole[ENTRY_COUNT];
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        is_whole[i] = put_on_disk(&entries[i]);
    }
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        EXPECT(run_kernel(i) == is_whole[i]);
        EXPECT(is_whole[i] || run_kernel(i) == (entries[i].form != FORM_FOLDER));
    }
    expect_success(jibe_cache_clear());
    return 0;
}

/* Reading and writing entries. An entry is a checksum and then an object file. The checksum covers
 * the key too, so an entry under another's name is as unusable as a damaged one. */
#include "jit/cache/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static atomic_uint_fast64_t hits, misses;

static void name_entry(char name[static FILE_NAME_SIZE], cache_key key, const char *rest) {
    (void)snprintf(name, FILE_NAME_SIZE, "%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX "%s", key.high,
                   key.low, rest);
}

static bool read_entry(int file, cache_key key, text *object) {
    cache_key checksum;
    if (read(file, &checksum, sizeof checksum) != sizeof checksum) {
        return false;
    }
    char chunk[8192];
    for (ssize_t size; !object->failed && (size = read(file, chunk, sizeof chunk)) > 0;) {
        text_append(object, chunk, (size_t)size);
    }
    cache_key found = cache_key_extend(key, object->bytes, object->length);
    return !object->failed && found.low == checksum.low && found.high == checksum.high;
}

static bool load_from(const cache_directory *opened, cache_key key, text *object) {
    char name[FILE_NAME_SIZE];
    name_entry(name, key, "");
    struct stat status;
    int file = directory_open_file(opened, name, O_RDONLY, &status);
    if (file < 0) {
        return false;
    }
    bool loaded = status.st_size <= opened->settings.max_bytes && read_entry(file, key, object);
    if (loaded) {
        (void)futimens(file, NULL); /* the least recently used go first */
    }
    (void)close(file);
    return loaded;
}

/* jibe_cache_get_info is where a user learns why the cache is unusable. */
static bool open_quietly(cache_directory *opened, bool creating) {
    jibe_error *error = directory_open(opened, creating);
    bool is_open = !error && opened->descriptor >= 0;
    jibe_error_free(error);
    return is_open;
}

bool cache_load(cache_key key, text *object) {
    cache_directory opened;
    bool loaded = open_quietly(&opened, false);
    if (loaded) {
        loaded = load_from(&opened, key, object);
        directory_close(&opened);
    }
    if (!loaded) {
        text_free(object);
    }
    return loaded;
}

static bool write_all(int file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

/* There is no fsync: after a power cut, the checksum rejects what did not reach the disk. */
static void publish(const cache_directory *opened, cache_key key, const text *object) {
    static atomic_uint drafts;
    char name[FILE_NAME_SIZE], draft[FILE_NAME_SIZE], writer[32];
    (void)snprintf(writer, sizeof writer, ".%d.%u", (int)getpid(), drafts++);
    name_entry(name, key, "");
    name_entry(draft, key, writer);
    struct stat status;
    int file = directory_open_file(opened, draft, O_WRONLY | O_CREAT | O_EXCL, &status);
    if (file < 0) {
        return;
    }
    cache_key checksum = cache_key_extend(key, object->bytes, object->length);
    bool written = write_all(file, &checksum, sizeof checksum) &&
                   write_all(file, object->bytes, object->length);
    if (close(file) != 0 || !written ||
        renameat(opened->descriptor, draft, opened->descriptor, name) != 0) {
        (void)unlinkat(opened->descriptor, draft, 0);
    }
}

void cache_store(cache_key key, const text *object) {
    cache_directory opened;
    if (open_quietly(&opened, true)) {
        if (directory_make_room(&opened, sizeof(cache_key) + object->length)) {
            publish(&opened, key, object);
        }
        directory_close(&opened);
    }
}

void cache_count(bool is_hit) {
    atomic_fetch_add(is_hit ? &hits : &misses, 1);
}

jibe_cache_stats jibe_cache_get_stats(void) {
    return (jibe_cache_stats){hits, misses};
}

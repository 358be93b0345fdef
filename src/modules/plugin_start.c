/* Opening a plugin and starting it. */
#include <jibe/plugin.h>

#include "jit/support/memory.h"
#include "src/core/check.h"
#include "src/core/journal.h"
#include "src/core/thread.h"

#include <jibe/op.h>

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

typedef struct library {
    void *handle;
    struct library *next;
} library;

static library *started;

/* dlsym also searches the libraries that this one needs, which may be plugins too. */
static const jibe_plugin *own_entry_point(void *handle) {
    void *entry = dlsym(handle, "jibe_plugin_entry");
    Dl_info where;
    void *found_in, *own;
    bool is_own = entry && dladdr1(entry, &where, &found_in, RTLD_DL_LINKMAP) &&
                  dlinfo(handle, RTLD_DI_LINKMAP, (void *)&own) == 0 && own == found_in;
    return is_own ? ((const jibe_plugin *(*)(void))entry)() : NULL;
}

static jibe_error *check_entry_point(const char *path, const jibe_plugin *entry) {
    if (entry && entry->abi_version != JIBE_ABI_VERSION) {
        return jibe_error_new(JIBE_ERROR_IMPORT,
                              "plugin %s has ABI version %d, and this Jibe needs %d", path,
                              entry->abi_version, JIBE_ABI_VERSION);
    }
    if (!entry || !entry->start) {
        return jibe_error_new(JIBE_ERROR_IMPORT,
                              "%s has no entry point; define one with JIBE_PLUGIN", path);
    }
    return NULL;
}

/* A library that has begun to run is never closed, even if it fails: callbacks that it registered
 * may still be waiting for their release. */
static jibe_error *start(const char *path, void *handle, const jibe_plugin *entry) {
    library *record = memory_allocate(sizeof *record);
    if (!record) {
        return error_out_of_memory();
    }
    record->handle = handle;
    LL_PREPEND(started, record);
    journal_begin();
    jibe_error *failure = entry->start();
    journal_end(failure != NULL);
    if (!failure) {
        return NULL;
    }
    LL_DELETE(started, record);
    memory_free(record);
    if (jibe_error_get_kind(failure) == JIBE_ERROR_MEMORY) {
        return failure;
    }
    jibe_error *error = jibe_error_new(JIBE_ERROR_IMPORT, "plugin %s failed to start: %s", path,
                                       jibe_error_message(failure));
    jibe_error_free(failure);
    return error;
}

static jibe_error *load(const char *path) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (!handle) {
        return jibe_error_new(JIBE_ERROR_IMPORT, "cannot load plugin: %s", dlerror());
    }
    library *known;
    LL_SEARCH_SCALAR(started, known, handle, handle);
    const jibe_plugin *entry = own_entry_point(handle);
    jibe_error *error = check_entry_point(path, entry);
    if (error || known) {
        dlclose(handle);
        return error;
    }
    return start(path, handle, entry);
}

jibe_error *jibe_load_library(const char *path) {
    REQUIRE(path);
    char real_path[PATH_MAX];
    if (!realpath(path, real_path)) {
        return jibe_error_new(JIBE_ERROR_IMPORT, "cannot load plugin %s: %s", path,
                              strerror(errno));
    }
    registry_lock();
    jibe_error *error = load(real_path);
    registry_unlock();
    jibe_collect();
    return error;
}

#include "jit/llvm/provider/api.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"
#include "jit/support/own_directory.h"
#include "jit/support/text.h"

#include <dlfcn.h>
#include <string.h>

const llvm_table *_Atomic llvm;

static jibe_error *open_path(const char *path) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        return jibe_error_new(JIBE_ERROR_IMPORT,
                              "Jibe cannot load " PROVIDER_FILE
                              ", which belongs beside libjibe (%s)",
                              dlerror()); /* NOLINT(concurrency-mt-unsafe): per thread in glibc */
    }
    const llvm_table *(*entry)(void) = dlsym(library, "jibe_llvm_table");
    const llvm_table *table = entry ? entry() : NULL;
    if (!table || strcmp(table->version, PROVIDER_VERSION) != 0) {
        return jibe_error_new(JIBE_ERROR_IMPORT,
                              "%s is from %s, but this is " PROVIDER_VERSION "; install Jibe again",
                              path, table ? table->version : "something other than Jibe");
    }
    llvm = table;
    return NULL;
}

/* No lock is held, since the loader has its own, and a thread that holds that one may call Jibe. */
jibe_error *provider_open(void) {
    char directory[PATH_MAX], *path;
    if (!own_directory(directory)) {
        return open_path(PROVIDER_FILE); /* on the program's own search path */
    }
    text spelled = {0};
    text_printf(&spelled, "%s/" PROVIDER_FILE, directory);
    TRY(text_finish(&spelled, &path));
    jibe_error *error = open_path(path);
    memory_free(path);
    return error;
}

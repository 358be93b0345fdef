#include "src/dispatch/registry/standard.h"

#include "jit/support/error.h"
#include "src/dispatch/provider.h"
#include "src/dispatch/registry/linking.h"
#include "src/dispatch/registry/source.h"

#include <string.h>

static bool file_defines(const standard_file *file, const char *name) {
    for (const char *const *defined = file->defines; *defined; defined++) {
        if (**defined == *name && strcmp(*defined, name) == 0) {
            return true;
        }
    }
    return false;
}

bool standard_defines_bare(const char *name) {
    const standard_file *file = standard_files;
    while (file->name && !file_defines(file, name)) {
        file++;
    }
    return file->name != NULL;
}

bool standard_defines(const char *name) {
    const char *bare = standard_name(name);
    return bare && standard_defines_bare(bare);
}

/* For each file, its module once it is loaded. They are held for good. */
static jibe_module **modules;

static jibe_error *load_file(const standard_file *file, jibe_module **module) {
    unit *parsed;
    TRY(source_parse(file->name, file->source, strlen(file->source), 1, &parsed));
    parsed->is_standard = true;
    return module_load(parsed, &(jibe_module_options){.trusted = true},
                       &(module_origin){.standard = true}, module);
}

jibe_error *standard_load(jibe_op *op) {
    if (!op->standard || op->standard_loaded) {
        return NULL;
    }
    size_t count = 0;
    while (standard_files[count].name) {
        count++;
    }
    if (!modules) {
        modules = (jibe_module **)memory_zeroed(count * sizeof *modules);
        if (!modules) {
            return error_out_of_memory();
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!modules[i] && file_defines(&standard_files[i], standard_name(op->name))) {
            TRY(load_file(&standard_files[i], &modules[i]));
        }
    }
    op->standard_loaded = true;
    return NULL;
}

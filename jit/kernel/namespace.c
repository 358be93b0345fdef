#include "jit/kernel/namespace.h"

#include <string.h>

static const char *const names[NAMESPACE_OTHER] = {
    "std",  "numpy", "numpy.linalg", "numpy.fft", "numpy.random",
    "math", "cmath", "builtins",     "random",
};

const char *namespace_name(standard_namespace space) {
    return names[space];
}

/* The longest name that `spelled` starts with, if `separator` follows it. */
static standard_namespace find(const char *spelled, char separator) {
    for (int space = NAMESPACE_OTHER; space-- > 0;) {
        size_t length = strlen(names[space]);
        if (strncmp(spelled, names[space], length) == 0 && spelled[length] == separator) {
            return (standard_namespace)space;
        }
    }
    return NAMESPACE_OTHER;
}

standard_namespace namespace_of_path(const char *path) {
    return find(path, '.');
}

standard_namespace namespace_of_operator(const char *name) {
    return find(name, ':');
}

bool namespace_is_reserved(const char *name) {
    return find(name, '\0') != NAMESPACE_OTHER;
}

const char *namespace_operator_at(arena *memory, const char *path) {
    static const char ops[] = "jibe.ops.";
    bool is_registered = strncmp(path, ops, sizeof ops - 1) == 0;
    path += is_registered ? sizeof ops - 1 : 0;
    standard_namespace space = namespace_of_path(path);
    size_t length = space == NAMESPACE_OTHER ? strcspn(path, ".") : strlen(names[space]);
    if (!path[length]) {
        return NULL;
    }
    const char *name = path + length + 1;
    bool is_function = space != NAMESPACE_OTHER && space != NAMESPACE_STD && !strchr(name, '.');
    return is_registered || is_function ? arena_format(memory, "%.*s::%s", (int)length, path, name)
                                        : NULL;
}

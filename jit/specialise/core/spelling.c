/* The names of data types and exceptions. */
#include "jit/specialise/core/core.h"

#include <string.h>

const char *after_prefix(const char *path, const char *prefix) {
    return strncmp(path, prefix, strlen(prefix)) == 0 ? path + strlen(prefix) : NULL;
}

bool is_listed(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *found = words; length && (found = strstr(found, word)); found += length) {
        if ((found == words || found[-1] == ' ') && (found[length] == ' ' || !found[length])) {
            return true;
        }
    }
    return false;
}

bool exception_named(const char *dotted_name, exception_class *found) {
    return dotted_name && exception_find(dotted_name + 1, strlen(dotted_name + 1), found);
}

int dtype_spelled(const char *name) {
    jibe_kind kind;
    bool found = name && kind_named(name, strlen(name), DIALECT_NUMPY, &kind);
    return found && kind_is_scalar(kind) ? (int)kind_strong(kind) : -1;
}

int dtype_if_named(const value *name) {
    if (name->kind == VALUE_DTYPE) {
        return (int)name->dtype;
    }
    if (name->kind == VALUE_STRING) {
        return dtype_spelled(name->text + (name->text[0] == '<' || name->text[0] == '='));
    }
    return name->kind == VALUE_LIBRARY ? dtype_spelled(after_prefix(name->text, "builtins.")) : -1;
}

jibe_dtype dtype_named(typer *self, const value *name) {
    int dtype = dtype_if_named(name);
    if (dtype < 0) {
        refuse(self, "%s is not a data type that kernels support",
               name->kind == VALUE_STRING ? name->text : value_describe(self, name));
    }
    return (jibe_dtype)dtype;
}

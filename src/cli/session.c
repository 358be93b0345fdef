/* Loading what a subcommand works on: plugins, the kernel file and the arguments. */
#include "cli.h"
#include "literal.h"
#include "npy.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_standard_namespace(const char *name, size_t length) {
    static const char *const reserved[] = {"std",      "numpy",  "math", "cmath",
                                           "builtins", "random", NULL};
    for (const char *const *each = reserved; *each; each++) {
        if (strlen(*each) == length && memcmp(*each, name, length) == 0) {
            return true;
        }
    }
    return false;
}

/* The file's name up to its first dot, made into an identifier that can name a module. */
static char *module_name_of(const char *path) {
    const char *stem = basename(path);
    size_t length = strcspn(stem, ".");
    bool needs_prefix = !literal_name_length(stem) || is_standard_namespace(stem, length);
    char *name;
    if (asprintf(&name, "%s%.*s", needs_prefix ? "_" : "", (int)length, stem) < 0) {
        return NULL;
    }
    for (size_t valid = literal_name_length(name); name[valid]; valid = literal_name_length(name)) {
        name[valid] = '_';
    }
    return name;
}

jibe_error *session_open(session *loaded, const request *asked) {
    loaded->asked = asked;
    const words *plugins = &asked->options[OPTION_LOAD];
    for (size_t i = 0; i < plugins->count; i++) {
        JIBE_TRY(jibe_load_library(plugins->items[i]));
    }
    if (asked->file) {
        loaded->module_name = module_name_of(asked->file);
        if (!loaded->module_name) {
            return out_of_memory();
        }
        jibe_module_options options = {.name = loaded->module_name};
        JIBE_TRY(jibe_module_from_file(asked->file, &options, &loaded->module));
    }
    return asked->kernel ? session_find(loaded, asked->kernel, &loaded->kernel) : NULL;
}

jibe_error *session_find(const session *loaded, const char *name, jibe_op **op) {
    return strstr(name, "::") ? jibe_op_find(name, op) : jibe_module_find(loaded->module, name, op);
}

static jibe_error *read_argument(const char *word, jibe_value *value) {
    const char *extension = strrchr(word, '.');
    if (!extension || strcasecmp(extension, ".npy") != 0) {
        return literal_parse(word, value);
    }
    return npy_read(word, value);
}

static jibe_error *read_keyword(session *loaded, size_t index, const char **word) {
    size_t length = literal_name_length(*word);
    if (!length || (*word)[length] != '=') {
        return loaded->keywords
                   ? jibe_error_new(JIBE_ERROR_VALUE, "the argument '%s' follows a keyword", *word)
                   : NULL;
    }
    if (!loaded->keywords) {
        loaded->keywords = (const char **)calloc(loaded->count, sizeof *loaded->keywords);
    }
    if (!loaded->keywords) {
        return out_of_memory();
    }
    loaded->keywords[index] = strndup(*word, length);
    *word += length + 1;
    return loaded->keywords[index] ? NULL : out_of_memory();
}

jibe_error *session_read_arguments(session *loaded) {
    const words *given = &loaded->asked->arguments;
    loaded->args = calloc(given->count + 1, sizeof *loaded->args);
    if (!loaded->args) {
        return out_of_memory();
    }
    loaded->count = given->count;
    for (size_t i = 0; i < given->count; i++) {
        const char *word = given->items[i];
        JIBE_TRY(read_keyword(loaded, i, &word));
        JIBE_TRY(read_argument(word, &loaded->args[i]));
    }
    return NULL;
}

jibe_error *session_call(const session *loaded, jibe_value *result) {
    return jibe_call_in(NULL, loaded->kernel, loaded->args, loaded->count, loaded->keywords,
                        result);
}

jibe_error *session_for_each_target(session *loaded, jibe_error *(*work)(session *loaded)) {
    const words *names = &loaded->asked->options[OPTION_TARGET];
    for (size_t i = 0; i < names->count; i++) {
        jibe_target *target;
        jibe_scope scope;
        JIBE_TRY(jibe_target_find(names->items[i], &target));
        JIBE_TRY(jibe_scope_enter(&scope, target));
        jibe_error *error = work(loaded);
        JIBE_TRY(first_error(error, jibe_scope_exit(&scope)));
    }
    return names->count ? NULL : work(loaded);
}

void session_close(session *loaded) {
    for (size_t i = 0; i < loaded->count; i++) {
        jibe_value_release(&loaded->args[i]);
        if (loaded->keywords) {
            free((char *)loaded->keywords[i]);
        }
    }
    free(loaded->args);
    free((void *)loaded->keywords);
    jibe_module_free(loaded->module);
    free(loaded->module_name);
}

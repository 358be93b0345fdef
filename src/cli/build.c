/* `jibe build`. */
#include "cli.h"

#include <stdlib.h>

typedef struct plan {
    char **copies; /* of the arguments, which `functions` point into */
    jibe_library_function *functions;
    jibe_target **targets;
} plan;

static char *trimmed(char *word) {
    for (size_t length = strlen(word); length && word[length - 1] == ' '; length--) {
        word[length - 1] = '\0';
    }
    return word + strspn(word, " ");
}

/* The first `->` outside the strings that types may hold, or NULL. */
static char *find_arrow(char *next) {
    for (char quote = '\0'; *next; next++) {
        if (quote && *next == '\\' && next[1]) {
            next++;
        } else if (quote ? *next == quote : *next == '\'' || *next == '"') {
            quote = (char)(quote ? '\0' : *next);
        } else if (!quote && strncmp(next, "->", strlen("->")) == 0) {
            return next;
        }
    }
    return NULL;
}

/* Cuts `[NAME=]KERNEL(TYPE,...)[->TYPE]` into its parts. */
static jibe_error *read_function(const session *loaded, const char *given, char *copy,
                                 jibe_library_function *function) {
    char *arrow = find_arrow(copy);
    if (arrow) {
        *arrow = '\0';
        function->result = trimmed(arrow + strlen("->"));
    }
    char *kernel = trimmed(copy), *open = strchr(kernel, '('), *close = strrchr(kernel, ')');
    if (!open || !close || close[1]) {
        return jibe_error_new(JIBE_ERROR_VALUE, "'%s' is not of the form KERNEL(TYPE,...)", given);
    }
    *open = *close = '\0';
    function->parameters = open + 1;
    char *equals = strchr(kernel, '=');
    if (equals) {
        *equals = '\0';
        function->name = trimmed(kernel);
        kernel = equals + 1;
    }
    return session_find(loaded, trimmed(kernel), &function->op);
}

static jibe_error *build(const session *loaded, const plan *room) {
    const request *asked = loaded->asked;
    const words *targets = &asked->options[OPTION_TARGET], *prefix = &asked->options[OPTION_PREFIX];
    for (size_t i = 0; i < asked->arguments.count; i++) {
        const char *given = asked->arguments.items[i];
        room->copies[i] = strdup(given);
        JIBE_TRY(room->copies[i]
                     ? read_function(loaded, given, room->copies[i], &room->functions[i])
                     : out_of_memory());
    }
    for (size_t i = 0; i < targets->count; i++) {
        JIBE_TRY(jibe_target_find(targets->items[i], &room->targets[i]));
    }
    const jibe_library_spec spec = {.path = asked->options[OPTION_OUT].items[0],
                                    .prefix = prefix->count ? prefix->items[0] : NULL,
                                    .functions = room->functions,
                                    .function_count = asked->arguments.count,
                                    .targets = room->targets,
                                    .target_count = targets->count};
    return jibe_build_library(NULL, &spec);
}

jibe_error *command_build(session *loaded) {
    size_t count = loaded->asked->arguments.count;
    size_t target_count = loaded->asked->options[OPTION_TARGET].count;
    plan room = {(char **)calloc(count, sizeof *room.copies), calloc(count, sizeof *room.functions),
                 (jibe_target **)calloc(target_count + 1, sizeof *room.targets)};
    jibe_error *error =
        room.copies && room.functions && room.targets ? build(loaded, &room) : out_of_memory();
    for (size_t i = 0; room.copies && i < count; i++) {
        free(room.copies[i]);
    }
    free((void *)room.copies);
    free(room.functions);
    free((void *)room.targets);
    return error;
}

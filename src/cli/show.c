/* `jibe show` and `jibe explain`. */
#include "cli.h"

#include <stdlib.h>

static char *join_types(const words *types) {
    size_t size = 1;
    for (size_t i = 0; i < types->count; i++) {
        size += strlen(", ") + strlen(types->items[i]);
    }
    char *joined = calloc(size, 1);
    char *end = joined;
    for (size_t i = 0; joined && i < types->count; i++) {
        end = stpcpy(stpcpy(end, i ? ", " : ""), types->items[i]);
    }
    return joined;
}

static jibe_error *show(session *loaded) {
    char *types = join_types(&loaded->asked->arguments);
    if (!types) {
        return out_of_memory();
    }
    char *text;
    jibe_error *error = jibe_show(NULL, loaded->kernel, types, loaded->asked->stage, &text);
    free(types);
    if (!error) {
        print_and_free(text);
    }
    return error;
}

jibe_error *command_show(session *loaded) {
    return session_for_each_target(loaded, show);
}

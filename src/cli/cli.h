/* The `jibe` command: what was asked for, what was loaded for it, and the subcommands. */
#ifndef SRC_CLI_CLI_H
#define SRC_CLI_CLI_H

#include "errors.h"

#include <jibe/jibe.h>

typedef enum option_id {
    OPTION_TARGET,
    OPTION_LOAD,
    OPTION_OUT,
    OPTION_PREFIX,
    OPTION_STAGE,
    OPTION_CLEAR,
    OPTION_TRACE,
    OPTION_PROFILE,
    OPTION_PROFILE_JSON,
    OPTION_COUNT,
} option_id;

/* Strings from the command line. */
typedef struct words {
    const char **items;
    size_t count;
} words;

typedef struct request {
    const char *file, *kernel; /* either may be NULL */
    words arguments;           /* what follows the kernel's name */
    words options[OPTION_COUNT];
    jibe_stage stage;
} request;

/* A zeroed session is empty and may be closed. */
typedef struct session {
    const request *asked;
    jibe_module *module;
    char *module_name;
    jibe_op *kernel;
    jibe_value *args;
    const char **keywords; /* NULL when every argument is positional */
    size_t count;
} session;

/* Loads the plugins and the file, and finds the kernel. */
jibe_error *session_open(session *loaded, const request *asked);

/* Finds a kernel of the file, or an operator by its full name. */
jibe_error *session_find(const session *loaded, const char *name, jibe_op **op);

/* Reads the arguments as literals and .npy files. */
jibe_error *session_read_arguments(session *loaded);

jibe_error *session_call(const session *loaded, jibe_value *result);

/* Runs `work` once in a scope of each --target, or once in no scope if none was given. */
jibe_error *session_for_each_target(session *loaded, jibe_error *(*work)(session *loaded));

void session_close(session *loaded);

/* Prints text that Jibe returned, ending in one newline, and frees it. */
void print_and_free(char *text);

/* Prints a name or a path. One that needs escapes is printed as a literal. */
void print_name(const char *name);

jibe_error *command_run(session *loaded);
jibe_error *command_show(session *loaded);
jibe_error *command_bench(session *loaded);
jibe_error *command_build(session *loaded);
jibe_error *command_targets(session *loaded);
jibe_error *command_ops(session *loaded);
jibe_error *command_cache(session *loaded);

#endif

/* Reads the command line, runs a subcommand, and turns its error into an exit status. */
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

#define BIT(option) (1U << (option))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static const char usage[] =
    "usage: jibe COMMAND [ARGUMENTS] [OPTIONS]\n"
    "\n"
    "  run FILE KERNEL [ARG...]       call a kernel and print its result\n"
    "      --out X.npy                save the result instead; repeat it for a tuple's items\n"
    "      --trace                    print each call, nested ones too\n"
    "      --profile                  print a table of counts and times\n"
    "      --profile-json X.json      save the profile as a Chrome trace\n"
    "  show FILE KERNEL [TYPE...]     print what the compiler makes of a kernel\n"
    "      --stage STAGE              ir, typed (the default), passes, llvm or asm\n"
    "  explain FILE KERNEL [TYPE...]  say what became of each call, loop and check, and why\n"
    "  bench FILE KERNEL [ARG...]     time compiling and running, for each --target\n"
    "  build FILE 'KERNEL(TYPE,...)'... -o X.so\n"
    "                                 make a library, or X.o, and X.h, for each --target\n"
    "      --prefix NAME              start its C names with NAME_; the default is X_\n"
    "  targets                        print the tree of targets\n"
    "  ops [FILE]                     list the operators, or a file's, with their overloads\n"
    "  cache                          print the disk cache's directory and size\n"
    "      --clear                    empty it first\n"
    "\n"
    "  --target NAME                  work inside a scope of that target\n"
    "  --load LIBRARY                 load a plugin first; may be repeated\n"
    "  --help, --version\n"
    "\n"
    "An ARG is a Python literal (3, -2.5, [[1,2],[3,4]], float32([1,2])) or a .npy file, with\n"
    "NAME= before it for a keyword. A TYPE is like int, f64, i32[:] or f32[:,::1]. An operator's\n"
    "full name, NAMESPACE::NAME, may stand for FILE KERNEL.\n";

static const struct {
    const char *name;
    bool takes_value;
} options[OPTION_COUNT] = {
    [OPTION_TARGET] = {"--target", true},
    [OPTION_LOAD] = {"--load", true},
    [OPTION_OUT] = {"--out", true},
    [OPTION_PREFIX] = {"--prefix", true},
    [OPTION_STAGE] = {"--stage", true},
    [OPTION_CLEAR] = {"--clear", false},
    [OPTION_TRACE] = {"--trace", false},
    [OPTION_PROFILE] = {"--profile", false},
    [OPTION_PROFILE_JSON] = {"--profile-json", true},
};

typedef enum operands {
    TAKES_NOTHING,
    TAKES_OPTIONAL_FILE,
    TAKES_KERNEL,
    TAKES_SIGNATURES
} operands;

typedef struct command {
    const char *name;
    jibe_error *(*run)(session *loaded);
    operands takes;
    unsigned once, repeated; /* the options allowed, beside --load */
    jibe_stage stage;
} command;

static const command commands[] = {
    {"run", command_run, TAKES_KERNEL,
     .once =
         BIT(OPTION_TARGET) | BIT(OPTION_TRACE) | BIT(OPTION_PROFILE) | BIT(OPTION_PROFILE_JSON),
     .repeated = BIT(OPTION_OUT)},
    {"show", command_show, TAKES_KERNEL, .once = BIT(OPTION_TARGET) | BIT(OPTION_STAGE),
     .stage = JIBE_STAGE_TYPED},
    {"explain", command_show, TAKES_KERNEL, .once = BIT(OPTION_TARGET),
     .stage = JIBE_STAGE_EXPLAIN},
    {"bench", command_bench, TAKES_KERNEL, .repeated = BIT(OPTION_TARGET)},
    {"build", command_build, TAKES_SIGNATURES, .once = BIT(OPTION_OUT) | BIT(OPTION_PREFIX),
     .repeated = BIT(OPTION_TARGET)},
    {"targets", command_targets, .takes = TAKES_NOTHING},
    {"ops", command_ops, TAKES_OPTIONAL_FILE, .once = BIT(OPTION_TARGET)},
    {"cache", command_cache, TAKES_NOTHING, .once = BIT(OPTION_CLEAR)},
};

#define USAGE_ERROR(...) jibe_error_new(JIBE_ERROR_VALUE, __VA_ARGS__)

/* Reads `--name`, `--name VALUE` or `--name=VALUE`, and leaves `*cursor` on its last word. */
static jibe_error *read_option(const command *chosen, char ***cursor, request *asked) {
    const char *word = strcmp(**cursor, "-o") == 0 ? "--out" : **cursor;
    size_t length = strcspn(word, "=");
    unsigned repeated = chosen->repeated | BIT(OPTION_LOAD);
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const char *name = options[id].name;
        if (!((chosen->once | repeated) & BIT(id)) || strlen(name) != length ||
            strncmp(word, name, length) != 0) {
            continue;
        }
        const char *value = word[length] ? word + length + 1 : NULL;
        if (!value && options[id].takes_value) {
            value = *++*cursor;
        }
        if (options[id].takes_value != (value != NULL)) {
            return USAGE_ERROR("%s %s", name, value ? "takes no value" : "needs a value");
        }
        words *given = &asked->options[id];
        if (given->count && !(repeated & BIT(id))) {
            return USAGE_ERROR("'jibe %s' takes %s only once", chosen->name, name);
        }
        given->items[given->count++] = value;
        return NULL;
    }
    return USAGE_ERROR("'jibe %s' has no option %s", chosen->name, word);
}

static const char *shift(words *list) {
    if (!list->count) {
        return NULL;
    }
    list->count--;
    return *list->items++;
}

static jibe_error *read_operands(const command *chosen, request *asked) {
    words *rest = &asked->arguments;
    bool names_operator = chosen->takes == TAKES_KERNEL && rest->count &&
                          strstr(rest->items[0], "::") && access(rest->items[0], F_OK) != 0;
    if (chosen->takes != TAKES_NOTHING && !names_operator) {
        asked->file = shift(rest);
    }
    if (chosen->takes == TAKES_SIGNATURES) {
        return rest->count && asked->options[OPTION_OUT].count
                   ? NULL
                   : USAGE_ERROR("'jibe %s' needs FILE, 'KERNEL(TYPE,...)' and -o", chosen->name);
    }
    if (chosen->takes == TAKES_KERNEL) {
        asked->kernel = shift(rest);
        return asked->kernel ? NULL : USAGE_ERROR("'jibe %s' needs FILE and KERNEL", chosen->name);
    }
    return rest->count ? USAGE_ERROR("unexpected argument '%s'", rest->items[0]) : NULL;
}

static jibe_error *read_stage(const char *name, jibe_stage *stage) {
    static const char *const names[] = {[JIBE_STAGE_IR] = "ir",
                                        [JIBE_STAGE_TYPED] = "typed",
                                        [JIBE_STAGE_LLVM] = "llvm",
                                        [JIBE_STAGE_ASM] = "asm",
                                        [JIBE_STAGE_PASSES] = "passes"};
    for (*stage = 0; *stage < COUNT_OF(names); ++*stage) {
        if (names[*stage] && strcmp(name, names[*stage]) == 0) {
            return NULL;
        }
    }
    return USAGE_ERROR("--stage is ir, typed, passes, llvm or asm, not '%s'", name);
}

static jibe_error *read_request(const command *chosen, char **cursor, request *asked) {
    bool options_ended = false;
    for (; *cursor; cursor++) {
        if (options_ended || (strncmp(*cursor, "--", 2) != 0 && strcmp(*cursor, "-o") != 0)) {
            asked->arguments.items[asked->arguments.count++] = *cursor;
        } else if (strcmp(*cursor, "--") == 0) {
            options_ended = true;
        } else {
            JIBE_TRY(read_option(chosen, &cursor, asked));
        }
    }
    asked->stage = chosen->stage;
    if (asked->options[OPTION_STAGE].count) {
        JIBE_TRY(read_stage(asked->options[OPTION_STAGE].items[0], &asked->stage));
    }
    return read_operands(chosen, asked);
}

static int report_usage(jibe_error *error) {
    (void)fprintf(stderr, "jibe: error: %s\nTry 'jibe --help'.\n", jibe_error_message(error));
    jibe_error_free(error);
    return EXIT_USAGE;
}

static int report(jibe_error *error) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error = first_error(error, file_error("write", "the standard output"));
    }
    if (!error) {
        return EXIT_SUCCESS;
    }
    if (!jibe_error_frame(error, 0)) {
        (void)fprintf(stderr, "jibe: error: %s: ", jibe_error_name(error));
    }
    (void)fprintf(stderr, "%s\n", jibe_error_message(error));
    jibe_error_free(error);
    return EXIT_FAILURE;
}

static int execute(const command *chosen, size_t word_count, char **command_words) {
    /* Room for every word in each list. */
    const char **room = (const char **)calloc((OPTION_COUNT + 1) * (word_count + 1), sizeof *room);
    if (!room) {
        return report(out_of_memory());
    }
    request asked = {.arguments.items = room};
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        asked.options[id].items = room + (id + 1) * word_count;
    }
    int status;
    jibe_error *error = read_request(chosen, command_words, &asked);
    if (error) {
        status = report_usage(error);
    } else {
        session loaded = {0};
        error = session_open(&loaded, &asked);
        status = report(error ? error : chosen->run(&loaded));
        session_close(&loaded);
    }
    free((void *)room);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fputs(usage, stderr);
        return EXIT_USAGE;
    }
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        bool version = strcmp(argv[i], "--version") == 0;
        if (version || strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            (void)fputs(version ? "jibe " JIBE_CLI_VERSION "\n" : usage, stdout);
            return report(NULL);
        }
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            return execute(&commands[i], (size_t)argc - 2, argv + 2);
        }
    }
    return report_usage(USAGE_ERROR("unknown command '%s'", argv[1]));
}

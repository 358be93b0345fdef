/* Runs the cases in each kernel file of this folder. README.md has their format. */
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <jibe/jibe.h>

#include <ctype.h>
#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FOLDER SOURCE_DIR "/tests/jit/passes"

enum { MAX_LINES = 1024, MAX_LINE_BYTES = 256 };

static const char *const stage_names[] = {
    [JIBE_STAGE_TYPED] = "typed", [JIBE_STAGE_EXPLAIN] = "explain", [JIBE_STAGE_LLVM] = "llvm",
    [JIBE_STAGE_ASM] = "asm",     [JIBE_STAGE_PASSES] = "passes",
};

typedef struct test_file {
    const char *path;
    jibe_module *module;
    char lines[MAX_LINES][MAX_LINE_BYTES];
    size_t count;
} test_file;

static const glob_t *test_files(void) {
    static glob_t files;
    if (!files.gl_pathv) {
        glob(FOLDER "/*.py", GLOB_NOCHECK, NULL, &files);
    }
    return &files;
}

static jibe_stage stage_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(stage_names); i++) {
        if (stage_names[i] && strcmp(stage_names[i], name) == 0) {
            return (jibe_stage)i;
        }
    }
    ck_abort_msg("there is no stage '%s'", name);
}

static bool is_case(const char *line) {
    return strncmp(line, "#: ", 3) == 0;
}

static bool is_expectation(const char *line) {
    return line[0] == '#' && (line[1] == '+' || line[1] == '-' || isdigit(line[1]));
}

/* The start of the line after the first one that matches, or NULL if none does. */
static const char *after_match(const regex_t *pattern, const char *output) {
    regmatch_t match;
    if (!*output || regexec(pattern, output, 1, &match, 0) != 0) {
        return NULL;
    }
    const char *end = strchrnul(output + match.rm_eo, '\n');
    return *end ? end + 1 : end;
}

/* `unread` is the part of `output` after the line that the last `#+` matched. */
static bool holds(const char *expectation, const char *output, const char **unread) {
    const char *space = strchr(expectation, ' ');
    regex_t pattern;
    ck_assert_msg(space && regcomp(&pattern, space + 1, REG_EXTENDED | REG_NEWLINE) == 0,
                  "not an expectation: %s", expectation);
    bool is_met;
    if (expectation[1] == '+') {
        const char *rest = after_match(&pattern, *unread);
        is_met = rest != NULL;
        *unread = rest ? rest : *unread;
    } else {
        long matches = 0;
        while ((output = after_match(&pattern, output))) {
            matches++;
        }
        is_met = matches == (expectation[1] == '-' ? 0 : strtol(expectation + 1, NULL, 10));
    }
    regfree(&pattern);
    return is_met;
}

/* Checks the expectations that start at line `first`, and returns how many failed. */
static int check_output(const test_file *file, size_t first, const char *target,
                        const char *output) {
    const char *unread = output;
    int failures = 0;
    for (size_t i = first; i < file->count && is_expectation(file->lines[i]); i++) {
        if (!holds(file->lines[i], output, &unread)) {
            (void)fprintf(stderr, "%s:%zu: fails on %s: %s\n", file->path, i + 1, target,
                          file->lines[i]);
            failures++;
        }
    }
    if (failures) {
        (void)fprintf(stderr, "%.6000s\n", output);
    }
    return failures;
}

/* Cuts the output of the stage `passes` down to the IR after one of them. */
static const char *after_pass(char *output, const char *pass) {
    char heading[96];
    (void)snprintf(heading, sizeof heading, "# after %s\n", pass);
    char *start = strstr(output, heading);
    ck_assert_msg(start, "there is no pass '%s'", pass);
    start += strlen(heading);
    char *end = strstr(start, "\n# after ");
    if (end) {
        *end = '\0';
    }
    return start;
}

static int run_case(const test_file *file, size_t at) {
    char stage[64], kernel[64], targets[128], *types = strchr(file->lines[at], '(');
    char *end = strrchr(file->lines[at], ')');
    ck_assert_msg(types && end && sscanf(file->lines[at], "#: %63s %63[^(]", stage, kernel) == 2 &&
                      sscanf(end, ") on %127[^\n]", targets) == 1 && at + 1 < file->count &&
                      is_expectation(file->lines[at + 1]),
                  "%s:%zu: not a case with expectations", file->path, at + 1);
    *end = '\0';
    char *pass = stage;
    (void)strsep(&pass, ":");
    jibe_op *op;
    ASSERT_OK(jibe_module_find(file->module, kernel, &op));
    int failures = 0;
    for (char *rest = targets, *name; (name = strsep(&rest, " "));) {
        jibe_target *target;
        jibe_scope scope;
        char *output;
        ASSERT_OK(jibe_target_find(name, &target));
        ASSERT_OK(jibe_scope_enter(&scope, target));
        ASSERT_OK(jibe_show(NULL, op, types + 1, stage_named(stage), &output));
        ASSERT_OK(jibe_scope_exit(&scope));
        failures += check_output(file, at + 1, name, pass ? after_pass(output, pass) : output);
        jibe_text_free(output);
    }
    return failures;
}

static void read_lines(test_file *file) {
    FILE *stream = fopen(file->path, "r");
    ck_assert_ptr_nonnull(stream);
    for (char line[MAX_LINE_BYTES]; fgets(line, sizeof line, stream);) {
        ck_assert_uint_lt(file->count, MAX_LINES);
        memcpy(file->lines[file->count++], line, strcspn(line, "\n"));
    }
    ck_assert_int_eq(fclose(stream), 0);
}

TEST_EACH(pass_file, test_files()->gl_pathc) {
    static test_file file;
    file = (test_file){.path = test_files()->gl_pathv[row]};

    /* The output names the file, and no pattern should meet the checkout's path. */
    ck_assert_int_eq(chdir(FOLDER), 0);
    ASSERT_OK(jibe_module_from_file(basename(file.path), NULL, &file.module));
    read_lines(&file);
    int cases = 0, failures = 0;
    bool is_in_case = false;
    for (size_t i = 0; i < file.count; i++) {
        if (is_expectation(file.lines[i])) {
            ck_assert_msg(is_in_case, "%s:%zu: an expectation outside a case", file.path, i + 1);
            continue;
        }
        is_in_case = is_case(file.lines[i]);
        if (is_in_case) {
            cases++;
            failures += run_case(&file, i);
        }
    }
    jibe_module_free(file.module);
    ck_assert_msg(cases > 0 && failures == 0, "%s: %d expectations failed", file.path, failures);
}

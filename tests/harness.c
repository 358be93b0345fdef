#include "tests/harness.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only there to end a test that hangs. */
enum { TIMEOUT_SECONDS = 300 };

static Suite *suite;
static char scratch_root[] = P_tmpdir "/jibe-test-XXXXXX";

void harness_add(const TTest *test, int rows) {
    if (!suite) {
        suite = suite_create(program_invocation_short_name);
    }
    TCase *group = tcase_create(test->name);
    tcase_set_timeout(group, TIMEOUT_SECONDS);
    tcase_add_loop_test(group, test, 0, rows);
    suite_add_tcase(suite, group);
}

/* Check drops a message longer than 4 KiB, so strings are cut short. */
#define FAIL_AT(file, line, ...) _ck_assert_failed(file, line, "Failed", __VA_ARGS__)

void harness_expect_ok(jibe_error *error, const char *file, int line) {
    if (error) {
        FAIL_AT(file, line, "unexpected error: %.3000s", jibe_error_message(error));
    }
}

void harness_expect_fragment(const char *string, const char *fragment, const char *file, int line) {
    if (!string || !strstr(string, fragment)) {
        FAIL_AT(file, line, "expected \"%.500s\" in: %.3000s", fragment, string ? string : "NULL");
    }
}

void harness_expect_error(jibe_error *error, jibe_error_kind kind, const char *fragment,
                          const char *file, int line) {
    if (!error || jibe_error_get_kind(error) != kind) {
        FAIL_AT(file, line, "expected %s with \"%s\", got %s %.3000s", jibe_error_kind_name(kind),
                fragment, error ? jibe_error_kind_name(jibe_error_get_kind(error)) : "success",
                jibe_error_message(error));
    }
    harness_expect_fragment(jibe_error_message(error), fragment, file, line);
    jibe_error_free(error);
}

void harness_expect_value(const jibe_value *value, const char *literal, const char *file,
                          int line) {
    char *printed;
    harness_expect_ok(jibe_value_format(value, &printed), file, line);
    if (strcmp(printed, literal) != 0) {
        FAIL_AT(file, line, "expected %.1500s, got %.1500s", literal, printed);
    }
    jibe_text_free(printed);
}

const char *scratch_path(const char *name) {
    static char paths[64][PATH_MAX];
    static size_t used;
    ck_assert_uint_lt(used, sizeof paths / sizeof *paths);
    char *path = paths[used++];
    int length = snprintf(path, PATH_MAX, "%s/%d/", scratch_root, getpid());
    ck_assert(mkdir(path, 0700) == 0 || errno == EEXIST);
    (void)snprintf(path + length, (size_t)(PATH_MAX - length), "%s", name);
    return path;
}

const char *scratch_file(const char *name, const char *content) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_int_ge(fputs(content, file), 0);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

const char *shell_output(const char *format, ...) {
    static char output[1 << 16];
    char *command;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&command, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);
    scratch_file("command.sh", command);
    free(command);
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    /* NOLINTNEXTLINE(bugprone-command-processor): running a shell is the purpose */
    FILE *shell = popen("PATH='" BUILD_DIR "':$PATH sh command.sh 2>&1 </dev/null", "r");
    ck_assert_ptr_nonnull(shell);
    output[fread(output, 1, sizeof output - 1, shell)] = '\0';
    (void)pclose(shell);
    return output;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void) {
    if (!suite || !mkdtemp(scratch_root)) {
        (void)fputs("no tests, or no scratch folder to run them in\n", stderr);
        return EXIT_FAILURE;
    }
    (void)setenv("JIBE_VERIFY", "1", false);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    (void)nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

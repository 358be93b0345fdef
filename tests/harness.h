/* What every Check suite shares. A suite is a file of TESTs; the harness supplies main.
 *
 * Each test runs in a process of its own. CK_RUN_CASE=name runs one, and CK_FORK=no suits a
 * debugger. SOURCE_DIR and BUILD_DIR are string literals that hold those two folders. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <jibe/value.h>

#include <check.h>

void harness_add(const TTest *test, int rows);

/* TEST_EACH(name, rows) { ... } runs its body once for each `row` from 0 to rows - 1. */
#define TEST_EACH(name, rows)                                        \
    static void name(int row);                                       \
    __attribute__((constructor)) static void add_##name(void) {      \
        static const TTest test = {#name, name, __FILE__, __LINE__}; \
        harness_add(&test, (int)(rows));                             \
    }                                                                \
    static void name(int row __attribute__((unused)))

/* TEST(name) { ... } defines a test and adds it to the suite. */
#define TEST(name) TEST_EACH(name, 1)

/* Fails, showing the message, if the call gives an error. */
#define ASSERT_OK(call) harness_expect_ok(call, __FILE__, __LINE__)

/* Fails unless the call gives an error of that kind with `fragment` in its message. Frees it. */
#define ASSERT_ERROR(call, kind, fragment) \
    harness_expect_error(call, kind, fragment, __FILE__, __LINE__)

/* Fails unless the value, given by address, prints as that Python literal. */
#define ASSERT_VALUE(value, literal) harness_expect_value(value, literal, __FILE__, __LINE__)

#define ASSERT_CONTAINS(string, fragment) \
    harness_expect_fragment(string, fragment, __FILE__, __LINE__)

void harness_expect_ok(jibe_error *error, const char *file, int line);
void harness_expect_error(jibe_error *error, jibe_error_kind kind, const char *fragment,
                          const char *file, int line);
void harness_expect_value(const jibe_value *value, const char *literal, const char *file, int line);
void harness_expect_fragment(const char *string, const char *fragment, const char *file, int line);

/* The path of `name` in a folder that belongs to the running test and is removed after the suite.
 * It lasts as long as the process. */
const char *scratch_path(const char *name);

/* Writes a file there and returns its path. */
const char *scratch_file(const char *name, const char *content);

/* Runs a shell command in that folder, with the built `jibe` on its path. Returns its output and
 * errors together, which last until the next call. */
const char *shell_output(const char *format, ...) JIBE_PRINTF(1);

#endif

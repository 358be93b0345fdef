#include "jit/support/error.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

TEST(a_diagnostic_has_a_caret_and_the_chain_of_calls) {
    jibe_error *error = jibe_error_new(JIBE_ERROR_INDEX, "index %d", 2);
    ck_assert_str_eq(jibe_error_message(error), "index 2");
    error_add_frame(error, &(jibe_frame){"a.py", "at", "\tπ = a[i]\033", 3, 6});
    ASSERT_CONTAINS(jibe_error_message(error), "in at");
    error_add_frame(error, &(jibe_frame){"b.py", "outer", NULL, 7, 5});
    ck_assert_str_eq(jibe_error_message(error), "a.py:3:6: error: IndexError: index 2\n"
                                                "    \tπ = a[i] \n"
                                                "    \t    ^\n"
                                                "  in at\n"
                                                "  called from outer at b.py:7:5");
    ck_assert_str_eq(jibe_error_cause(error), "index 2");
    ck_assert_int_eq(jibe_error_frame(error, 1)->line, 7);
    ck_assert_ptr_null(jibe_error_frame(error, 2));
    jibe_error_free(error);
}

TEST(long_chains_and_lines_are_cut_short) {
    static char line[100000];
    memset(line, 'x', sizeof line - 1);
    jibe_error *error = jibe_error_new(JIBE_ERROR_RECURSION, "too deep");
    for (int i = 0; i < 1032; i++) {
        error_add_frame(error, &(jibe_frame){"a.py", "again", line, 1, 50000});
    }
    ck_assert_uint_lt(strlen(jibe_error_message(error)), 3000);
    ASSERT_ERROR(error, JIBE_ERROR_RECURSION, "and 1000 more calls");
}

static void count_release(void *counter) {
    ++*(int *)counter;
}

TEST(a_payload_is_released_once) {
    int releases = 0;
    jibe_error *error = jibe_error_new(JIBE_ERROR_RUNTIME, "host");
    jibe_error_set_payload(error, &releases, count_release);
    ck_assert_ptr_eq(jibe_error_payload(error, count_release), &releases);
    ck_assert_ptr_null(jibe_error_payload(error, memory_free));
    jibe_error_free(error);
    ck_assert_int_eq(releases, 1);
    jibe_error_set_payload(error_out_of_memory(), &releases, count_release);
    ck_assert_int_eq(releases, 2);
}

TEST_EACH(an_error_can_be_made_without_memory, 2) {
    memory_fail_after(row);
    jibe_error *error = jibe_error_new(JIBE_ERROR_VALUE, "lost");
    ck_assert(memory_stop_failing());
    ASSERT_ERROR(error_add_frame(error, &(jibe_frame){0}), JIBE_ERROR_MEMORY, "out of memory");
}

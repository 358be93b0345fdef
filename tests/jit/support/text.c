#include "jit/support/text.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <math.h>

static void assert_text(text *out, const char *expected) {
    char *string;
    ASSERT_OK(text_finish(out, &string));
    ck_assert_str_eq(string, expected);
    memory_free(string);
}

static const struct {
    double number;
    bool is_float32;
    const char *repr;
} floats[] = {
    {0.0, false, "0.0"},
    {-0.0, false, "-0.0"},
    {0.1 + 0.2, false, "0.30000000000000004"},
    {1500, false, "1500.0"},
    {1e15, false, "1000000000000000.0"},
    {1e16, false, "1e+16"},
    {1e23, false, "1e+23"},
    {0.0001, false, "0.0001"},
    {-0.000015, false, "-1.5e-05"},
    {0x1p-44, false, "5.684341886080802e-14"},
    {0x1p-1074, false, "5e-324"},
    {0x1.fffffffffffffp1023, false, "1.7976931348623157e+308"},
    {-INFINITY, false, "-inf"},
    {-NAN, false, "nan"},
    {0.1F, true, "0.1"},
    {16777216.0F, true, "16777216.0"},
    {0x1p-149, true, "1e-45"},
};

TEST_EACH(floats_print_as_python_does, COUNT_OF(floats)) {
    text out = {0};
    text_float(&out, floats[row].number, floats[row].is_float32);
    assert_text(&out, floats[row].repr);
}

TEST(complex_numbers_print_as_python_does) {
    text out = {0};
    text_complex(&out, 1, -2.5, false);
    text_complex(&out, 0, 3, false);
    text_complex(&out, -0.0, NAN, false);
    assert_text(&out, "(1-2.5j)3j(-0+nanj)");
}

TEST(strings_are_quoted) {
    text out = {0};
    text_quoted(&out, "it's");
    text_quoted(&out, "'\"\\\n\033é");
    assert_text(&out, "\"it's\"'\\'\"\\\\\\n\\x1bé'");
}

static const char *const escaped_names[][2] = {
    {"a\\b 'é' 乘 \U0001f600 \u00a0", "a\\b 'é' 乘 \U0001f600 \u00a0"},
    {"\n\r\t\033\177", "\\n\\r\\t\\x1b\\x7f"},
    {"\xc2\x9b\xe2\x80\xa8\xe2\x81\xa9", "\\x9b\\u2028\\u2069"},
    {"caf\xe9.py", "caf\\udce9.py"},
    {"\x80\xc0\xaf\xe2\x82", "\\udc80\\udcc0\\udcaf\\udce2\\udc82"},
    {"\xed\xa0\x80", "\\udced\\udca0\\udc80"},
    {"\xf4\x90\x80\x80\xf8\x90\x80\x80",
     "\\udcf4\\udc90\\udc80\\udc80\\udcf8\\udc90\\udc80\\udc80"},
};

TEST_EACH(what_is_not_printable_is_escaped, COUNT_OF(escaped_names)) {
    text out = {0};
    text_name(&out, escaped_names[row][0]);
    assert_text(&out, escaped_names[row][1]);
}

TEST(a_message_keeps_its_lines) {
    text out = {0};
    text_lines(&out, "a\n\tb\r");
    assert_text(&out, "a\n\tb\\r");
}

TEST(a_failure_is_remembered) {
    text out = {0};
    assert_text(&out, "");
    text_printf(&out, "%1000d", 1);
    ck_assert_uint_eq(out.length, 1000);
    memory_fail_after(0);
    text_printf(&out, "%5000d", 2);
    text_puts(&out, "3");
    char *string;
    ASSERT_ERROR(text_finish(&out, &string), JIBE_ERROR_MEMORY, "out of memory");
}

#include "src/cli/literal.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

/* Spelling, type, value. */
static const char *const literals[][3] = {
    {"3", "int", "3"},
    {" -0x1_F ", "int", "-31"},
    {"0b101", "int", "5"},
    {"-9223372036854775808", "int", "-9223372036854775808"},
    {"-2.5", "float", "-2.5"},
    {"-0.0", "float", "-0.0"},
    {"1_000.5e-1", "float", "100.05"},
    {"-inf", "float", "-inf"},
    {"True", "bool", "True"},
    {"1e+2-2j", "complex", "(100-2j)"},
    {"(1+2j)", "complex", "(1+2j)"},
    {"None", "None", "None"},
    {"'a\\'b\\n'", "str", "\"a'b\\n\""},
    {"(1,)", "(int,)", "(1,)"},
    {"(1, (2.0, [True]), ())", "(int, (float, b8[::1]), ())", "(1, (2.0, [True]), ())"},
    {"[[1,2],[3,4],]", "i64[:,::1]", "[[1, 2], [3, 4]]"},
    {"[(1, 2.5), (True, 4)]", "f64[:,::1]", "[[1.0, 2.5], [1.0, 4.0]]"},
    {"[1, (2+3j)]", "c128[::1]", "[(1+0j), (2+3j)]"},
    {"[[], []]", "f64[:,::1]", "[[], []]"},
    {"np.float32([0.1, 2])", "f32[::1]", "[0.1, 2.0]"},
    {"uint64(18446744073709551615)", "u64", "18446744073709551615"},
    {"float64(100000000000000000000000)", "f64", "1e+23"},
    {"int8([-128, 127])", "int8[::1]", "[-128, 127]"},
    {"b'ab'", "bytes", "b'ab'"},
    {"slice(4)", "slice(None, int, None)", "slice(None, 4, None)"},
    {"list([1, 2.5])", "list[float]", "[1.0, 2.5]"},
    {"list()", "list[?]", "[]"},
    {"['a', None]", "list[str | None]", "['a', None]"},
    {"[[1], [], [2, 3]]", "list[list[int]]", "[[1], [], [2, 3]]"},
    {"list([int8([1]), int8([])])", "list[int8[::1]]", "[[1], []]"},
    {"{'a': [1], 'b': []}", "dict[str, list[int]]", "{'a': [1], 'b': []}"},
    {"{2, 1, 2}", "set[int]", "{1, 2}"},
    {"(set(), {})", "(set[?], dict[?, ?])", "(set(), {})"},
    {"deque([(1, 'a')])", "deque[(int, str)]", "deque([(1, 'a')])"},
    {"uint8", "dtype(uint8)", "dtype('uint8')"},
};

TEST_EACH(literals_read_as_in_python, COUNT_OF(literals)) {
    jibe_value value;
    char *type;
    ASSERT_OK(literal_parse(literals[row][0], &value));
    ASSERT_OK(jibe_value_format_type(&value, &type));
    ck_assert_str_eq(type, literals[row][1]);
    ASSERT_VALUE(&value, literals[row][2]);
    jibe_text_free(type);
    jibe_value_release(&value);
}

static const char *const mistakes[][2] = {
    {"", "at the end"},
    {"data.csv", "expected a number, a list"},
    {"0x", "expected a number"},
    {"1,5", "nothing more at ',5'"},
    {"1+2", "nothing more"},
    {"[1 2]", "expected ','"},
    {"[1, 2", "at the end"},
    {"[[1], 2]", "differ in length or depth"},
    {"list([1, 'a'])", "none holds both int and str"},
    {"{1: 2, 3}", "needs a value"},
    {"{[1]}", "unhashable"},
    {"int8([[[[[[[[[1]]]]]]]]])", "at most 8"},
    {"((((((((((((((((((((((((((((((((((((((((", "nest"},
    {"([1], 'a", "closing quote"},
    {"'\\", "after the backslash"},
    {"9223372036854775808", "write uint64"},
    {"uint8([1, 256])", "256 is out of range"},
    {"uint8(-1)", "out of range"},
    {"int32(1.5)", "no integer"},
    {"float32(1j)", "is complex"},
    {"float32([1]", "expected ')'"},
};

TEST_EACH(a_bad_literal_says_why, COUNT_OF(mistakes)) {
    jibe_value value;
    ASSERT_ERROR(literal_parse(mistakes[row][0], &value), JIBE_ERROR_VALUE, mistakes[row][1]);
}

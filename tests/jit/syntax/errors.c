#include "tests/jit/units.h"

static const struct {
    const char *source, *place, *cause;
} errors[] = {
    {"x = 1 +", ":1:8:", "expected an expression, found the end of the line"},
    {"x = 1 2", ":1:7:", "expected the end of the statement, found a number"},
    {"x = (1,\n2", ":1:5:", "'(' is never closed"},
    {"x = (1]", ":1:7:", "']' does not match the '(' on line 1"},
    {"x = 1)", ":1:6:", "unmatched ')'"},
    {"x = 'a\n'", ":1:5:", "never closed"},
    {"x = '''a", ":1:5:", "never closed"},
    {"x = f'{a'", ":1:5:", "never closed"},
    {"x = '\\x4'", ":1:5:", "too few hexadecimal digits"},
    {"x = '\\U00110000'", ":1:5:", "beyond Unicode"},
    {"x = 012", ":1:5:", "write 0o"},
    {"x = 1__0", ":1:5:", "invalid number"},
    {"x = 0x", ":1:5:", "invalid number"},
    {"x = 0b12", ":1:5:", "invalid number"},
    {"x = 1e", ":1:5:", "invalid number"},
    {"é = $", ":1:5:", "invalid character '$'"},
    {"x = 1 − 2", ":1:7:", "invalid character U+2212"},
    {"\n# caf\xE9", ":2:6:", "not UTF-8 text: byte 0xe9"},
    {"x = 1 \\ + 2", ":1:7:", "backslash"},
    {"x = 1 \\", ":1:7:", "backslash"},
    {"x = a[]", ":1:5:", "expected an index"},
    {"x = *a", ":1:5:", "`*` unpacks only"},
    {"x = a + not b", ":1:9:", "expected an expression, found 'not'"},
    {"x = a if b", ":1:11:", "expected 'else'"},
    {"x = f(a=1, 2)", ":1:12:", "positional argument follows"},
    {"x = f(a=1, a=2)", ":1:12:", "'a' is repeated"},
    {"x = 1\n y = 2", ":2:2:", "unexpected indent"},
    {"def f():\nreturn", ":2:1:", "expected an indented block"},
    {"def f():\n  x\n y", ":3:2:", "matches no outer level"},
    {"def f():\n        x\n\ty", ":3:2:", "tabs and spaces"},
    {"def f()\n x", ":1:8:", "expected ':'"},
    {"def f(a, a): pass", ":1:10:", "'a' is repeated"},
    {"def f(a=1, b): pass", ":1:12:", "without a default follows"},
    {"def f(/): pass", ":1:7:", "`/` comes once"},
    {"def f(*,): pass", ":1:8:", "expected a name"},
    {"def f(): break", ":1:10:", "`break` is outside a loop"},
    {"def f():\n while a: pass\n else: continue", ":3:8:", "`continue` is outside a loop"},
    {"def f(): g() = 1", ":1:10:", "cannot assign"},
    {"def f(): *a, *b = c", ":1:14:", "only one target may be starred"},
    {"def f(): a, b += c", ":1:10:", "single target"},
    {"@jit\nx = 1", ":2:1:", "expected 'def'"},
    {"return 1", ":1:1:", "found 'return'"},
    {"print(1)", ":1:1:", "the top level of a kernel file"},
    {"for i in a: pass", ":1:1:", "the top level of a kernel file"},
    {"if DEBUG: n = 1", ":1:1:", "the top level of a kernel file"},
    {"if __name__ == '__main__': pass\nelse: n = 1", ":2:1:", "the top level of a kernel file"},
    {"TABLE[0] = 1", ":1:1:", "only to names"},
    {"from math import *", ":1:18:", "list the names"},
    {"from . import a", ":1:6:", "relative imports"},
    {"class P:\n def (self): pass", ":2:6:", "name of a method"},
};

TEST_EACH(a_syntax_error_names_its_place_and_cause, COUNT_OF(errors)) {
    jibe_error *error = parse_error(errors[row].source);
    ASSERT_CONTAINS(jibe_error_message(error), errors[row].place);
    ASSERT_ERROR(error, JIBE_ERROR_SYNTAX, errors[row].cause);
}

TEST(a_nul_does_not_end_the_source) {
    unit *parsed = NULL;
    ASSERT_ERROR(try_parse("x = 1\0 + 2", 10, 1, &parsed), JIBE_ERROR_SYNTAX, "byte 0x00");
}

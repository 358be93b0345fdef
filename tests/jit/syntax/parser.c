#include "tests/jit/units.h"

#include <stdio.h>

static const char *const spellings_of_one_file[] = {
    "def f(x):\n    y = x + 1\n    return y",
    "\xEF\xBB\xBF"
    "def f(x):\r\n    y = x + 1\r\n    return y\r\n",
    "def f(x):\r\ty = x + 1\r\treturn y\r",
    "\f\ndef f(x): y = x + 1; return y;\n\n   # the end",
    "def f(\n  x,  # why\n):\n  y = x \\\n+ 1\n# aside\n\n       \n  return (\ny)\n",
    "    def f(x):\n        y: int = x + 1\n        pass\n        return y\n",
    "def ｆ[T](𝐱: T) -> T:\n    ...\n    y = x + 1\n    'aside'\n    return y\n",
    "from __future__ import annotations\ndef f(x):\n y = x + 1\n return y\n"
    "if '__main__' == __name__:\n with open(f'{x[\"}\"]:{w}}') as g:\n  yield {1: 2}\n",
};

TEST_EACH(files_are_read_as_python_reads_them, COUNT_OF(spellings_of_one_file)) {
    expect_printed(parse(spellings_of_one_file[row]), "def f(x):\n    y = x + 1\n    return y\n");
}

static const char *const expressions[][2] = {
    {"1_000, 0X_fF, 0o17, 0b1_0, 00, 2**64", "(1000, 0xfF, 0o17, 0b10, 0, 2 ** 64)"},
    {"1., .5, 1_0.0_1e-0_1, 1E5, 1e999, 007.5", "(1.0, 0.5, 1.001, 100000.0, 1e999, 7.5)"},
    {"2j, 1.5e1J, 09j", "(2.0j, 15.0j, 9.0j)"},
    {"1if x else 2", "1 if x else 2"},
    {"1 .real + 1..real", "1 .real + 1.0.real"},
    {"'a' \"b\" u'c' '''d'e''' r'\\n'", "\"abcd'e\\\\n\""},
    {"'\\x41\\101\\u00e9\\U0001F600\\q\\t\\\nz'", "'AAé😀\\\\q\\tz'"},
    {"'''a\r\nb'''", "'a\\nb'"},
    {"(-a) ** (-b) ** c, -(a ** b), a ** (b ** c)", "((-a) ** (-b) ** c, -a ** b, a ** b ** c)"},
    {"(a - b) - (c - d) * (e @ f)", "a - b - (c - d) * (e @ f)"},
    {"(a | (b ^ (c & (d << (e + f)))))", "a | b ^ c & d << e + f"},
    {"(a or (b and (not (c < d))))", "a or b and not c < d"},
    {"(a < b) < c is not d not  in e", "(a < b) < c is not d not in e"},
    {"(a if b else c) if d else (e if f else g)", "(a if b else c) if d else e if f else g"},
    {"a[:], a[::], a[1:2:3, ..., None], a[()], a[1,], a[*b]",
     "(a[:], a[:], a[1:2:3, ..., None], a[()], a[1,], a[*b,])"},
    {"f(a, *b or c, d=1, *e,)", "f(a, *(b or c), d=1, *e)"},
    {"lambda: (y := 1), f(z := 2)", "(lambda: (y := 1), f((z := 2)))"},
    {"(lambda a, /, b=lambda: 1, *c, d: a)(1) if (lambda *, k: k) else lambda: 0",
     "(lambda a, /, b=lambda: 1, *c, d: a)(1) if (lambda *, k: k) else lambda: 0"},
    {"[i for i, in x if (i) for j in (a if b else c)], f(i for i in x)",
     "([i for (i,) in x if i for j in (a if b else c)], f((i for i in x)))"},
    {"{}, {1: 2, **a}, {1, *a}, {k: v for k in x}, {k for k in x}",
     "({}, {1: 2, **a}, {1, *a}, {k: v for k in x}, {k for k in x})"},
    {"b'a\\0\\u' rb'\\n', 'a\\0'", "(b'a\\x00\\x5cu\\x5cn', f'a{(0):c}')"},
    {"f'{a = }{b=:3}' 'c' f'{a != b}{d['k']!s}'", "f'a = {a!r}b={b:3}c{(a != b)}{(d['k'])!s}'"},
    {"*a, [], [1,], (), match", "(*a, [], [1], (), match)"},
    {"é + e\xCC\x81 + µ + ﬁ", "é + é + μ + fi"},
};

TEST_EACH(expressions_keep_their_meaning, COUNT_OF(expressions)) {
    char source[256], expected[256];
    (void)snprintf(source, sizeof source, "x = %s", expressions[row][0]);
    (void)snprintf(expected, sizeof expected, "x = %s\n", expressions[row][1]);
    expect_printed(parse(source), expected);
}

static const char *const top_levels[][2] = {
    {"import a.b, a.b as c, d as e", "import a\nfrom a import b as c\nimport d as e\n"},
    {"from a.b import (c as d, e,)", "from a.b import c as d\nfrom a.b import e\n"},
    {"'doc'; n: int; n: int = 1; 'aside'", "'doc'\nn = 1\n"},
    {"a = b = f()", "_jibe_value0 = f()\na = _jibe_value0\nb = _jibe_value0\n"},
    {"a, b = b, a", "_jibe_value1 = (b, a)\na = _jibe_value1[0]\nb = _jibe_value1[1]\n"},
    {"class P(B):\n 'doc'\n x: int = 1\n @property\n def m(self, y=x): self.z = 1",
     "__class__ = 'P·class'\nP·x = 1\n\ndef P·m(self, y=P·x):\n    self.z = 1\n\n"
     "def P·class(_=('P', (B,), (), (('field', 'x'), ('constant', 'x'), ('property', 'm')), "
     "('z',))):\n    return None\n\n"
     "from jibe import user_class as _jibe_user_class\nP = _jibe_user_class(P·class)\n"},
    {"def f(x):\n def g(y=x):\n  'doc'\n  nonlocal x\n  x = y",
     "def f(x):\n    def g(y=x):\n        'doc'\n        nonlocal x\n        x = y\n"},
    {"def f(x):\n match x:\n  case -1 | None if x: g()\n  case _: h()",
     "def f(x):\n    _jibe_subject = x\n"
     "    if (_jibe_subject == -1 or _jibe_subject is None) and x:\n        g()\n"
     "    elif True:\n        h()\n"},
    {"def f(x):\n raise E(f'bad {x!r:>{w}} {{y}} {x}!') from None",
     "def f(x):\n    None\n    raise E(f'bad {x!r:>{w}} \\x7by\\x7d {x}!')\n"},
    {"def f(x):\n del x[0], (x.a, x)\n yield\n yield from x",
     "def f(x):\n    del x[0]\n    del x.a\n    del x\n    yield None\n"
     "    for _jibe_item in x:\n        yield _jibe_item\n"},
    {"def f():\n try: g()\n except E as e: h()\n finally: k()",
     "def f():\n    try:\n        try:\n            g()\n        except E as e:\n            h()\n"
     "    finally:\n        k()\n"},
};

TEST_EACH(the_top_level_becomes_bindings, COUNT_OF(top_levels)) {
    expect_printed(parse(top_levels[row][0]), top_levels[row][1]);
}

static const char *const refusals[][2] = {
    {"y = lambda **a: a", "`**` parameters"},
    {"g(**x)", "`**` arguments"},
    {"import os", "top of the file"},
    {"try: g()\n except* E: pass", "`except*`"},
    {"with a as b:\n  if b:\n   pass", "`with`"},
    {"match x:\n  case [1, *_] if x: pass", "take a sequence"},
    {"match x:\n  case (1) | [2] | P(): pass", "take a sequence"},
    {"@g\n def h():\n  pass", "no decorators"},
    {"def h():\n  y = yield", "statement of its own"},
    {"def h():\n  nonlocal y", "outer names"},
    {"class C: pass", "top level"},
};

TEST_EACH(other_python_loads_and_is_refused_in_place, COUNT_OF(refusals)) {
    char source[256];
    (void)snprintf(source, sizeof source, "def f(x):\n before\n %s\n after\n", refusals[row][0]);
    char *printed = print_and_free(parse(source));
    ASSERT_CONTAINS(printed, "    before\n");
    ASSERT_CONTAINS(printed, refusals[row][1]);
    ASSERT_CONTAINS(printed, "\n    after\n");
    memory_free(printed);
}

static const char *const refused_kernels[][2] = {
    {"def f():\n return 1\n with a:\n  x = yield", "statement of its own"},
    {"def f():\n if False: global n\n n = 1", "outer names"},
    {"def f():\n if False: nonlocal n\n n = 1", "outer names"},
    {"def f(**options): return 1", "`**` parameters"},
    {"async def f(): return 1", "`async`"},
};

TEST_EACH(what_changes_a_whole_function_refuses_all_of_it, COUNT_OF(refused_kernels)) {
    unit *parsed = parse(refused_kernels[row][0]);
    const expr *first = kernel_named(parsed, "f")->body.items[0]->value;
    ck_assert_int_eq(first->kind, EXPR_REFUSED);
    ASSERT_CONTAINS(first->text, refused_kernels[row][1]);
    unit_free(parsed);
}

TEST(locations_count_characters_in_the_whole_file) {
    const char *source = "  def f(é):\n    '''two\n    lines'''; return é + é\n";
    unit *parsed = NULL;
    ASSERT_OK(try_parse(source, strlen(source), 100, &parsed));
    const kernel *located = kernel_named(parsed, "f");
    ck_assert_str_eq(located->docstring, "two\n    lines");
    jibe_frame frame = unit_frame(parsed, "f", located->body.items[0]->value->where);
    ck_assert_int_eq(frame.line, 102);
    ck_assert_int_eq(frame.column, 24);
    ck_assert_str_eq(frame.text, "    lines'''; return é + é");
    ck_assert_str_eq(unit_frame(parsed, "f", (location){99, 1}).text, "");
    unit_free(parsed);
}

TEST(each_failed_allocation_is_a_memory_error) {
    const char *source = "import jibe\nµ, (b, *c) = t\n@jibe.jit('f8(f8[:])')\n"
                         "def f(a: 'f64[:]'):\n for x in a:\n  if x: s = 'text' * 1.5\n return s\n";
    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        memory_fail_after(failures);
        jibe_error *error = parse_error(source);
        failed = memory_stop_failing();
        if (failed) {
            ASSERT_ERROR(error, JIBE_ERROR_MEMORY, "memory");
        } else {
            ASSERT_OK(error);
        }
    }
    ck_assert_int_gt(failures, 3);
}

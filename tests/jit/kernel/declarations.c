#include "tests/jit/units.h"

#include <stdio.h>

static const char prelude[] = "import jibe as nb, numpy as np, numba, functools\n"
                              "import numpy.typing as npt\n"
                              "from jibe import njit as compiled, float32, types\n"
                              "from jibe import overload, vectorize\n"
                              "ON = True\n"
                              "Vector = nb.float64[::1]\n"
                              "quick = compiled(fastmath=ON)\n"
                              "ON = False\n";

static const char *decorated(const char *decorator) {
    static char source[1024];
    (void)snprintf(source, sizeof source, "%s%s\ndef f(x):\n    s = x\n", prelude, decorator);
    return source;
}

static const char *const decorators[][2] = {
    {"@nb.jit", ""},
    {"@numba.njit(nopython=True, inline='always', boundscheck=None, forceobj=False)",
     "@jibe.jit(rules='numba')\n"},
    {"@nb.numba.jit(fastmath=False, error_model='python')",
     "@jibe.jit(fastmath=False, error_model='python', rules='numba')\n"},
    {"@numba.njit(rules='numpy')", ""},
    {"@compiled(fastmath={'nsz', 'arcp', 'contract', 'reassoc'})", "@jibe.jit(fastmath=True)\n"},
    {"@compiled(target='cpu', fastmath=1, boundscheck=ON, parallel=not ON, cache=True, nogil=True)",
     "@jibe.jit(target='cpu', fastmath=True, boundscheck=False, parallel=True, cache=True, "
     "nogil=True)\n"},
    {"@quick", "@jibe.jit(fastmath=True)\n"},
    {"@compiled(fastmath={'nsz', 'arcp'})", ""},
    {"@compiled(fastmath={'fast'})", "@jibe.jit(fastmath=True)\n"},
    {"@compiled(error_model='numpy')", "@jibe.jit(error_model='numpy')\n"},
    {"@compiled('f8(i8[:])')", "@jibe.jit(['f64(i64[:])'])\n"},
    {"@compiled('void(f32[::1, :])')", "@jibe.jit(['None(f32[::1,:])'])\n"},
    {"@compiled(['(boolean,)', 'u1'])", "@jibe.jit(['(b8)', '(uint8)'])\n"},
    {"@compiled(nb.float64(Vector))", "@jibe.jit(['f64(f64[::1])'])\n"},
    {"@compiled([nb.void(float32[:, ::1]), (nb.intp,)])",
     "@jibe.jit(['None(f32[:,::1])', '(i64)'])\n"},
    {"@compiled(types.UniTuple(float32, 2)(types.Tuple((nb.int8, Vector))))",
     "@jibe.jit(['(f32, f32)((int8, f64[::1]))'])\n"},
    {"@compiled((types.Array(float32, 2, 'C', readonly=True),))",
     "@jibe.jit(['(const f32[:,::1])'])\n"},
    {"@compiled(locals={'s': float32, 'absent': Vector})", "@jibe.jit(locals=dict(s='f32'))\n"},
    {"@vectorize(['f4(f4)'], target='parallel')",
     "@jibe.jit(['f32(f32)'], parallel=True)\n@jibe.vectorize\n"},
    {"@compiled('(f8,)((i8,),)')", "@jibe.jit(['(f64,)((i64,))'])\n"},
    {"@compiled(\"int(P(x='a'))\")", "@jibe.jit([\"int(P(x='a'))\"])\n"},
    {"@compiled('bool(Array(f4, 1, \"F\"))')", "@jibe.jit(['b8(f32[::1])'])\n"},
    {"@vectorize(target='cpu')", "@jibe.vectorize\n"},
    {"@overload(np.exp, target='fast')\n@quick",
     "@jibe.overload(np.exp, target='fast')\n@jibe.jit(fastmath=True)\n"},
    {"@overload(pick)", "@jibe.overload(pick)\n"},
};

TEST_EACH(decorators_give_options_that_print_and_parse_again, COUNT_OF(decorators)) {
    unit *parsed = parse(decorated(decorators[row][0]));
    text out = {0};
    kernel_print(&out, kernel_named(parsed, "f"));
    char expected[512];
    (void)snprintf(expected, sizeof expected, "%sdef f(x):\n    s = x\n", decorators[row][1]);
    ck_assert_str_eq(out.bytes, expected);
    expect_printed(parse(out.bytes), expected);
    text_free(&out);
    unit_free(parsed);
}

static const char *const bad_decorators[][2] = {
    {"@compiled(fast=True)", "'fast' is not supported"},
    {"@compiled(forceobj=True)", "'forceobj' is not supported"},
    {"@compiled(parallel=np.pi > 3)", "`parallel` must be True or False"},
    {"@compiled(target=1)", "`target` must be a string"},
    {"@compiled(error_model='c')", "\"python\" or \"numpy\""},
    {"@compiled('f8(f8, f8)')", "has 2 parameters, but f() has 1"},
    {"@compiled('f8(f9)')", "cannot read this signature"},
    {"@compiled('f8(f8[:, ::1, :])')", "cannot read this signature"},
    {"@compiled('UniTuple(UniTuple(f8, 1000), 1000)(f8)')", "cannot read this signature"},
    {"@compiled('f8(f8)', True)", "given by keyword"},
    {"@compiled(locals={'s': 3})", "`locals` must be"},
    {"@overload", "say what this overloads"},
    {"@overload(1 + 2)", "given by its name"},
};

TEST_EACH(a_bad_option_is_an_error, COUNT_OF(bad_decorators)) {
    jibe_error *error = parse_error(decorated(bad_decorators[row][0]));
    ASSERT_CONTAINS(jibe_error_message(error), "demo.py:9:");
    ASSERT_ERROR(error, JIBE_ERROR_TYPING, bad_decorators[row][1]);
}

static const char *const foreign_decorators[] = {
    "@functools.cache",
    "@np.vectorize",
    "def compiled(g): return g\n@compiled",
};

TEST_EACH(an_unknown_decorator_refuses_only_its_kernel, COUNT_OF(foreign_decorators)) {
    unit *parsed = parse(decorated(foreign_decorators[row]));
    const expr *first = kernel_named(parsed, "f")->body.items[0]->value;
    ck_assert_int_eq(first->kind, EXPR_REFUSED);
    ASSERT_CONTAINS(first->text, "decorator");
    unit_free(parsed);
}

TEST(calling_jit_on_a_kernel_defines_another) {
    unit *parsed = parse("from numba import njit\n"
                         "def slow(x): return x\n"
                         "one = njit(slow, fastmath=True)\n"
                         "two = njit(parallel=True)(slow)\n");
    ck_assert(kernel_named(parsed, "one")->options.fastmath);
    ck_assert(kernel_named(parsed, "two")->options.parallel);
    ck_assert(!kernel_named(parsed, "slow")->options.fastmath);
    unit_free(parsed);
}

static const char *const annotations[][2] = {
    {"int", "int"},
    {"'float'", "float"},
    {"np.floating", "float"},
    {"np.float32", "f32"},
    {"np.bool", "b8"},
    {"np.ndarray", "ndarray"},
    {"'np.ndarray'", "ndarray"},
    {"npt.NDArray[np.float64]", "ndarray"},
    {"'f64[:,::1]'", "f64[:,::1]"},
    {"'i8[:]'", "int8[:]"},
    {"\"P(x='a b')\"", "P(x='a b')"},
    {"list", "list"},
    {"nb.f64[:]", "f64[:]"},
    {"Vector", "f64[::1]"},
    {"nb.boolean[:]", "b8[:]"},
    {"(int, float32)", "(int, f32)"},
    {"None", "None"},
    {"list[int]", "list[int]"},
    {"int | None", "any"},
    {"'the count'", "any"},
    {"functools.float32", "any"},
};

TEST_EACH(annotations_give_patterns, COUNT_OF(annotations)) {
    char source[1024];
    (void)snprintf(source, sizeof source, "%sdef f(x: %s): ...", prelude, annotations[row][0]);
    unit *parsed = parse(source);
    ck_assert(kernel_named(parsed, "f")->declares_only);
    text out = {0};
    pattern_print(&out, &kernel_named(parsed, "f")->parameters.items[0].accepts);
    ck_assert_str_eq(out.bytes, annotations[row][1]);
    text_free(&out);
    unit_free(parsed);
}

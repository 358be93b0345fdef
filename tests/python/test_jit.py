"""The decorator: where it works, and its options."""

import functools
import gc
import inspect
import math
import weakref
from math import sqrt

import numpy as np
import pytest

import jibe
from jibe import float32, float64, int32, int64, jit, njit, prange, types, void


def plain_double(x):
    return 2 * x


@jit
def fibonacci(n):
    """The nth Fibonacci number."""
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@jit
def is_even(n):
    return True if n == 0 else is_odd(n - 1)


def is_odd(n):
    return False if n == 0 else is_even(n - 1)


def test_keeps_name_docstring_signature_and_function():
    assert njit is jit
    assert (fibonacci.__name__, fibonacci.__module__) == ("fibonacci", __name__)
    assert fibonacci.__doc__ == "The nth Fibonacci number."
    assert str(inspect.signature(fibonacci)) == "(n)"
    assert inspect.isfunction(fibonacci.py_func) and fibonacci.py_func(1) == 1
    assert repr(fibonacci) == "<jibe kernel fibonacci>"


def test_recursion():
    assert fibonacci(20) == 6765
    assert is_even(10) is True and is_even(7) is False


def test_calls_kernels_plain_functions_and_libraries():
    @jit
    def combined(x):
        return plain_double(x) + fibonacci(5) + sqrt(x) + math.floor(2.5) + np.pi

    assert combined(4.0) == combined.py_func(4.0)


def test_closures_have_their_own_values():
    def make(step):
        @jit
        def advance(x):
            return x + step

        return advance

    assert [make(step)(1) for step in (1, 2.5)] == [2, 3.5]


def test_a_nested_function_can_call_itself():
    @jit
    def factorial(n):
        return 1 if n == 0 else n * factorial(n - 1)

    assert factorial(10) == 3628800


def test_default_and_keyword_arguments():
    @jit
    def affine(x, /, scale=2, *rest, shift=-0.5, kind=np.float32, pair=(1, 2), word="é"):
        return kind(x * scale + shift + len(rest) + pair[1]), word

    for args, kwargs in [((1,), {}), ((1, 3, 0, 0), {}), ((1,), {"shift": 4, "scale": 5})]:
        assert affine(*args, **kwargs) == affine.py_func(*args, **kwargs)


def test_defaults_are_those_of_the_time_of_definition():
    kernels = []
    for offsets in [(1, 2), (3, 4)]:

        @jit
        def first(k=offsets, length=len(offsets) * offsets[0]):  # noqa: B008
            return k[0] + length

        kernels.append(first)
    assert [kernel() for kernel in kernels] == [3, 9]


def test_lambdas():
    add, subtract = jit(lambda a, b=1: a + b), jit(lambda a, b=1: a - b)
    assert (add(5), subtract(5, 2)) == (6, 3)
    make = lambda k: lambda x: x * k  # noqa: E731
    assert jit(make(3))(2) == 6


def test_layouts_of_a_def(write_module):
    module = write_module(
        """\
def on_line_one(a): return a[9]
import jibe
@jibe.jit(
    fastmath=True,
)
def spread(
    größe,  # a comment
    y=(1 +
       2),
) -> int:

    '''Text
at the margin.'''
    return (größe +
y)
class Holder:
\t@staticmethod
\t@jibe.jit
\tdef sum(items):
\t\treturn sum(items)
"""
    )
    assert module.spread(1) == 4
    assert module.Holder.sum((1, 2)) == 3
    with pytest.raises(IndexError) as raised:
        jit(boundscheck=True)(module.on_line_one)(np.zeros(1))
    assert raised.traceback[-1].lineno + 1 == 1


def test_files_in_other_encodings_and_line_endings(write_module):
    source = "# coding: latin-1\r\ndef word():\r\n    return 'é'"
    assert jit(write_module(source, encoding="latin-1").word)() == "é"


def test_a_wrapper_is_not_mistaken_for_what_it_wraps():
    @functools.wraps(plain_double)
    def wrapper(x):
        return plain_double(x) + 1

    assert jit(wrapper)(2) == 5


def test_a_function_that_cannot_be_decompiled_points_to_compile():
    namespace = {}
    exec("def hidden(x):\n try: return x\n finally: x += 1", namespace)
    with pytest.raises(jibe.TypingError, match="no source for hidden.*jibe.compile"):
        jit(namespace["hidden"])


def test_a_file_edited_after_import_is_not_trusted(write_module):
    module = write_module("def step(x):\n    return x + 1\n")
    with open(module.__file__, "w") as file:
        file.write("def step(x):\n    return x - 1\n")
    with pytest.raises(jibe.TypingError, match="no longer holds the source of step"):
        jit(module.step)


@pytest.mark.parametrize("thing", [len, int, 3.5])
def test_only_functions_are_taken(thing):
    with pytest.raises(TypeError):
        jit(thing)(plain_double)


def test_numbas_options_are_accepted():
    @njit(nopython=True, nogil=True, cache=False, inline="always", parallel=True, fastmath={"fast"})
    def total(a):
        s = 0.0
        for i in prange(len(a)):
            s += a[i]
        return s

    assert total(np.arange(10.0)) == total.py_func(np.arange(10.0)) == 45


def test_an_unknown_option_is_named():
    with pytest.raises(jibe.TypingError, match="fastmaths"):
        jit(fastmaths=True)(plain_double)


def test_error_model():
    def divide(a, b):
        return a / b

    assert jit(error_model="numpy")(divide)(1.0, 0.0) == math.inf
    with pytest.raises(ZeroDivisionError):
        jit(divide)(1.0, 0.0)


@pytest.mark.parametrize(
    "signature",
    ["float32(int32)", "f4(i4)", float32(int32), [float32(int32)], types.f4(types.i4)],
    ids=repr,
)
def test_a_signature_casts(signature):
    result = jit(signature)(plain_double)(3)
    assert type(result) is np.float32 and result == 6


def test_array_signatures():
    @jit(void(float64[:, ::1], int64))
    def fill(a, value):
        a[0, 0] = value

    a = np.zeros((2, 2))
    assert fill(a, 3) is None and a[0, 0] == 3
    with pytest.raises(jibe.TypingError):
        fill(np.zeros(2), 3)
    assert type(jit((float64,))(plain_double)(1)) is np.float64


def test_locals():
    @jit(locals={"x": float32})
    def narrow(y):
        x = y
        return x

    assert narrow(0.1) == np.float32(0.1)


def test_type_objects():
    assert jibe.f8 == jibe.f64 == float64 and jibe.i8 == int64
    assert jibe.typeof(np.zeros((2, 3), "f4").T) == float32[::1, :]
    assert jibe.typeof((1, 2.0)) == types.Tuple((int64, float64))
    assert types.Array(int32, 2, "C") == int32[:, ::1]
    with pytest.raises(TypeError, match="each axis"):
        float64[1:2]

    @jit
    def make(n):
        return np.zeros(n, float32), int32(n), jibe.uint8(n)

    for array, small, byte in (make(2), make.py_func(2)):
        assert (array.dtype, type(small), type(byte)) == (np.float32, np.int32, np.uint8)


def test_vectorize():
    @jibe.vectorize([float64(float64, float64)])
    def larger(a, b):
        return a if a > b else b

    assert larger(1.0, 2.0) == 2.0


def test_kernels_as_arguments_and_results():
    @jit
    def twice(f, x):
        return f(f(x))

    assert twice(fibonacci, 6) == 21
    assert jit(lambda f: f)(fibonacci) is fibonacci


def test_shows_what_it_compiled():
    @jit
    def first(a):
        return plain_double(a[0])

    assert first.signatures == []
    first(np.zeros(2, np.float32))
    assert first.signatures == ["f32[::1]"]
    assert "def first(a)" in first.ir()
    assert first.result_type("i32[:]") == first.result_type(int32[:]) == "i32"
    assert first.result_type(np.zeros(1)) == "f64"
    assert "f32" in first.typed_ir()
    assert first.passes().startswith("# after specialise\nfunction jibe.entry")
    assert "define" in first.llvm() and "ret" in first.asm()
    assert "plain_double" in first.explain()


def test_a_kernel_is_freed_with_its_last_reference():
    def make():
        @jit
        def countdown(n):
            return 0 if n == 0 else countdown(n - 1)

        countdown(3)
        return weakref.ref(countdown)

    reference = make()
    gc.collect()
    assert reference() is None


def test_compile():
    module = jibe.compile(
        "K = 3\ndef f(x, y=1):\n    'Doc.'\n    return g(x) + y\ndef g(x): return K * x"
    )
    assert (module.f(2), module.g(2.0)) == (7, 6.0)
    assert (module.f.__doc__, str(inspect.signature(module.f))) == ("Doc.", "(x, y=1)")
    assert jit(lambda x: module.g(x) + 1)(1) == 4
    f = module.f
    module = None
    gc.collect()
    assert f(1.5) == 5.5


def test_compile_with_globals():
    names = {"rate": 2, "helper": plain_double}
    module = jibe.compile("def f(x): return helper(x) * rate", globals=names)
    assert module.f(1) == 4
    names["rate"] = 3
    assert module.f(1) == 6


def test_compiled_text_keeps_its_checks_unless_trusted():
    source = "import jibe\n@jibe.jit(boundscheck=False)\ndef at(a, i): return a[i]"
    assert jibe.compile(source, trusted=True).at(np.ones(1), 0) == 1
    with pytest.raises((jibe.TypingError, ValueError, IndexError)):
        jibe.compile(source).at(np.ones(4)[:1], 2)


def test_a_named_module_is_registered_until_it_is_unloaded(unique):
    jibe.compile("def f(): return 1", unique)
    gc.collect()
    f = getattr(jibe.ops, unique).f
    assert f() == 1
    with pytest.raises(ImportError, match=unique):
        jibe.compile("def f(): return 2", unique)
    module = jibe.compile("def f(): return 2", unique, replace=True)
    assert f() == module.f() == 2
    jibe.unload(module)
    assert not jibe.is_registered(f"{unique}::f")

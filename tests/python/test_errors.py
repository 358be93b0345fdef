"""Errors are Python's own, and point at the user's line."""

import pickle
import traceback

import numpy as np
import pytest

import jibe
from jibe import jit


@jit
def at(a, i):
    return a[i]


@jit
def through(a, i):
    return at(a, i) + 1


def lines_of(error):
    return [(frame.name, frame.line) for frame in traceback.extract_tb(error.__traceback__)]


def test_the_traceback_goes_through_the_kernels():
    with pytest.raises(IndexError, match="index 2 .*axis 0 .*size 2") as raised:
        through(np.zeros(2), 2)
    assert lines_of(raised.value)[-2:] == [
        ("through", "return at(a, i) + 1"),
        ("at", "return a[i]"),
    ]
    shown = "".join(traceback.format_exception(raised.value))
    assert f'File "{__file__}", line {at.py_func.__code__.co_firstlineno + 2}, in at' in shown
    assert through(np.zeros(2), 1) == 1


def test_the_location_survives_pickling():
    with pytest.raises(IndexError) as raised:
        at(np.zeros(2), 2)
    assert __file__ in pickle.loads(pickle.dumps(raised.value)).__notes__[0]


def runaway(n):
    return runaway(n + 1) + 1 if n >= 0 else 0


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (lambda n: n // (n - 1), ZeroDivisionError),
        (lambda n: (n << 62) * 4, OverflowError),
        (lambda n: np.zeros(-n), ValueError),
        (lambda n: np.zeros(n << 44), MemoryError),
        (runaway, RecursionError),
    ],
)
def test_kinds(function, kind):
    with pytest.raises(kind):
        jit(function)(1)


def test_raise_keeps_its_argument():
    @jit
    def check(x):
        if x < 0:
            raise ValueError("negative")

    with pytest.raises(ValueError) as raised:
        check(-1)
    assert raised.value.args == ("negative",)


def test_a_typing_error_quotes_the_line():
    @jit
    def outside(x):
        return unknown(x)  # noqa: F821

    with pytest.raises(jibe.TypingError) as raised:
        outside(1)
    line = outside.py_func.__code__.co_firstlineno + 2
    assert f"{__file__}:{line}:16:" in str(raised.value)
    assert lines_of(raised.value)[-1] == ("outside", "return unknown(x)  # noqa: F821")
    assert type(pickle.loads(pickle.dumps(raised.value))) is jibe.TypingError


def test_wrong_arguments():
    for args, kwargs in [((), {}), ((1, 2, 3), {}), ((1, 2), {"j": 1})]:
        with pytest.raises(TypeError, match="at"):
            at(*args, **kwargs)


def test_a_syntax_error():
    with pytest.raises(SyntaxError) as raised:
        jibe.compile("def f(x):\n    return x +\n", file="formula.py")
    assert (raised.value.filename, raised.value.lineno) == ("formula.py", 2)
    assert raised.value.text.strip() == "return x +"


def test_async_functions_are_refused():
    async def waits():
        return 1

    with pytest.raises(jibe.TypingError, match="async"):
        jit(waits)


def test_a_callbacks_exception_keeps_its_context(unique):
    def fail():
        try:
            int("one")
        except ValueError:
            return {}["one"]

    with jibe.register(f"{unique}::fail", fail):
        try:
            raise OSError
        except OSError:
            with pytest.raises(KeyError) as raised:
                getattr(jibe.ops, unique).fail()
    assert type(raised.value.__context__) is ValueError


def test_a_method_is_named_as_it_is_written():
    with pytest.raises(jibe.TypingError, match=r"\bfill\(\) is missing"):
        jibe.compile("def f(a): a.fill()").f(np.zeros(1))


@pytest.mark.parametrize(
    "raised",
    [
        "SystemExit(n)",
        "ValueError(n / 2)",
        "OSError(None)",
        "UnicodeDecodeError('utf-8', b'ab\\xff', n - 1, n, 'bad')",
        "UnicodeEncodeError('ascii', 'abé', n - 1, n, 'bad')",
        "UnicodeTranslateError('abé', n - 1, n, 'bad')",
    ],
)
def test_an_exception_keeps_arguments_that_are_not_its_message(raised):
    expected = eval(raised, {"n": 3})
    with pytest.raises(type(expected)) as caught:
        jibe.compile(f"def fail(n): raise {raised}", trusted=True).fail(3)
    assert (repr(caught.value), str(caught.value)) == (repr(expected), str(expected))

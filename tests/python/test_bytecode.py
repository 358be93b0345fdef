"""Kernels from functions whose source is in no file."""

import ast
import inspect
import pickle
from pathlib import Path

import numpy as np
import pytest

import jibe
from jibe._bytecode import UnrecoverableError, recover_source
from jibe._bytecode.graph import are_equivalent
from jibe._definition import nested_code

PROGRAMS = sorted((Path(__file__).parents[1] / "programs").glob("*.py"))


def define(source, **names):
    exec(source, names)
    return names["f"]


@pytest.mark.parametrize(
    "body",
    [
        "return x and n or -x",
        "return 1 + (x if 0 < n <= 3 < x else n) * (-2) ** n",
        "a[0], a[1] = a[1], x; a[n % 3] += 2; return a[::-1][1:].sum(axis=0)",
        "u = v = x; (u, v), w = (v + 1, u), n; return u, v, w",
        "while x > 0 and n:\n  x -= 1\n  if x == 2: continue\n  n -= 1\n return x, n",
        "for i in range(n):\n  if a[i] > x: break\n else: i = -1\n return i",
        "for i in range(n):\n  for j in range(i):\n   if i + j == x: return i\n return -1",
        "if x < 0 or not n in (1, 3): x = 7\n elif (y := x * 2) > 4: x = y\n return x",
        "assert x > -5, 'small'\n return (lambda k, m=2: k * m + x)(n)",
        "def add(k):\n  nonlocal x\n  x += k\n add(n); add(1)\n return x",
    ],
)
def test_a_function_from_exec_gives_what_python_does(body):
    function = define(f"def f(a, x, n=2):\n {body}")
    kernel = jibe.jit(function)
    for arguments in (0, 0), (1, 3), (4, 3), (5,), (-1, 1):
        assert kernel(np.arange(4), *arguments) == function(np.arange(4), *arguments)


def test_it_sees_its_globals_and_closure_and_can_be_pickled():
    make = define("def f(k): return lambda x, *rest: x * k + SHIFT + len(rest)", SHIFT=5)
    kernel = jibe.jit(make(3))
    assert kernel(2, 0) == pickle.loads(pickle.dumps(kernel))(2, 0) == 12


def test_an_error_shows_the_recovered_line():
    with pytest.raises(jibe.TypingError, match=r"(?s)<f, decompiled>:2.*return x.nothing"):
        jibe.jit(define("def f(x): return x.nothing"))(1)


def test_every_function_of_the_test_programs_is_recovered():
    modules = [compile(path.read_text(), path, "exec") for path in PROGRAMS]
    codes = [code for module in modules for code in nested_code(module)]
    functions = [code for code in codes if code.co_flags & inspect.CO_NEWLOCALS]
    functions = [code for code in functions if code.co_name.isidentifier()]
    assert len(functions) > 100
    for code in functions:
        if not code.co_exceptiontable:
            assert ast.parse(recover_source(code)).body[0].name == code.co_name


@pytest.mark.parametrize(
    "pair",
    [
        ("return 1", "return 1.0"),
        ("return (0.0,)", "return (-0.0,)"),
        ("return x is None and y", "return x is not None and y"),
        ("if x is None: y = 1\n return y", "if x is not None: y = 1\n return y"),
        ("for i in x:\n  if y: break\n  g()", "for i in x:\n  if y: continue\n  g()"),
        ("return g(x=y)", "return g(y=y)"),
        ("return lambda: x", "return lambda: y"),
    ],
)
def test_the_check_tells_functions_apart(pair):
    first, second = (define(f"def f(x, y):\n {body}").__code__ for body in pair)
    assert are_equivalent(first, first)
    assert not are_equivalent(first, second)


def test_a_wrong_proposal_is_refused(monkeypatch):
    monkeypatch.setattr(
        "jibe._bytecode.function_of", lambda _: ast.parse("def f(x): return x - 1").body[0]
    )
    with pytest.raises(UnrecoverableError):
        recover_source(define("def f(x): return x + 1").__code__)

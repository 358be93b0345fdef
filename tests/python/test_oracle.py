"""Every kernel file's cases hold in plain CPython with NumPy, and through the package."""

import ast
import contextlib
import importlib.util
import math
import sys
import types
import warnings
from pathlib import Path

import numpy as np
import pytest

import jibe

TESTS = Path(__file__).parents[1]
SHARED, JIBE_ONLY = "#: ", "#! "


def cases_in(path, markers):
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    return [(at, line[3:]) for at, line in enumerate(lines, 1) if line.startswith(markers)]


def kernel_files(*markers):
    found = [path for path in sorted(TESTS.glob("kernels/*.py")) if cases_in(path, markers)]
    assert found
    return pytest.mark.parametrize("path", found, ids=lambda path: str(path.relative_to(TESTS)))


class Approx:
    def __init__(self, value):
        self.value = value

    def __repr__(self):
        return f"approx({self.value!r})"


class Raises:
    def __init__(self, kind, cause="", line=""):
        self.kind, self.cause = kind, cause

    def __repr__(self):
        return f"raises({self.kind!r}, {self.cause!r})"

    def is_kind_of(self, error):
        if isinstance(self.kind, str):
            return type(error).__name__ == self.kind
        return isinstance(error, self.kind)


def readonly(array):
    view = array.view()
    view.flags.writeable = False
    return view


VOCABULARY = {
    "b8": np.bool,
    **{
        f"{dtype.kind}{dtype.itemsize * 8}": dtype.type
        for dtype in map(np.dtype, "i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split())
    },
    "inf": math.inf,
    "nan": math.nan,
    "zeros": lambda dtype, shape: np.zeros(shape, dtype),
    "readonly": readonly,
    "approx": Approx,
    "raises": Raises,
    "TypingError": jibe.TypingError,
    "TargetError": jibe.TargetError,
    "LinAlgError": np.linalg.LinAlgError,
}


def same_floats(actual, expected, approximate):
    if approximate:
        tolerance = 1e-6 if np.finfo(expected.dtype).bits == 32 else 1e-13
        return np.allclose(actual, expected, rtol=tolerance, atol=0, equal_nan=True)
    return all(
        np.all(((a == e) & (np.signbit(a) == np.signbit(e))) | (np.isnan(a) & np.isnan(e)))
        for a, e in ((actual.real, expected.real), (actual.imag, expected.imag))
    )


def same(actual, expected, approximate=False):
    if isinstance(expected, Approx):
        return same(actual, expected.value, True)
    if isinstance(expected, tuple | list):
        return (
            isinstance(actual, tuple | list)
            and len(actual) == len(expected)
            and all(same(a, e, approximate) for a, e in zip(actual, expected, strict=True))
        )
    if isinstance(expected, type | np.dtype):
        return isinstance(actual, type | np.dtype) and np.dtype(actual) == np.dtype(expected)
    if not isinstance(expected, np.ndarray | np.generic | float | complex):
        return type(actual) is type(expected) and actual == expected
    if type(actual) is not type(expected) and not (
        isinstance(actual, np.generic) and isinstance(expected, np.generic)
    ):
        return False
    actual, expected = np.asarray(actual), np.asarray(expected)
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return False
    if expected.dtype.kind in "fc":
        return same_floats(actual, expected, approximate)
    return np.array_equal(actual, expected)


def run_case(text, names, checks_causes):
    """Gives what went wrong, or None."""

    def evaluate(node):
        return eval(compile(ast.Expression(node), "<case>", "eval"), names)

    (statement,) = ast.parse(text).body
    if isinstance(statement, ast.Assign):
        names[statement.targets[0].id] = evaluate(statement.value)
        return None
    expected = evaluate(statement.value.comparators[0])
    try:
        actual = evaluate(statement.value.left)
    except Exception as error:
        if isinstance(expected, Raises) and expected.is_kind_of(error):
            told = "\n".join([str(error), *getattr(error, "__notes__", ())])
            if not checks_causes or expected.cause in told:
                return None
        return f"raised {error!r}"
    return (
        None if not isinstance(expected, Raises) and same(actual, expected) else f"gave {actual!r}"
    )


def check_cases(path, markers, kernels, checks_causes):
    names = VOCABULARY | kernels
    with warnings.catch_warnings(action="ignore"):  # NumPy warns where it wraps or divides by zero.
        failures = [
            f"{path}:{line}: {text}\n    {fault}"
            for line, text in cases_in(path, markers)
            if (fault := run_case(text, names, checks_causes))
        ]
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)


def undecorating_jibe():
    """A stand-in for the package, with which kernels stay plain functions."""

    def decorator(wrap):
        def decorate(first=None, **options):
            return wrap(first) if isinstance(first, types.FunctionType) else wrap

        return decorate

    def vectorize(function):
        elementwise = np.vectorize(function)
        return lambda *args: elementwise(*args)[()]

    stub = types.ModuleType("jibe")
    vars(stub).update({name: getattr(jibe, name) for name in [*jibe.types.__all__, "types"]})
    stub.jit = stub.njit = decorator(lambda function: function)
    stub.vectorize = decorator(vectorize)
    stub.overload = lambda *args, **options: lambda function: function
    stub.prange = range
    return stub


@contextlib.contextmanager
def imported(path, package):
    """Runs a file with `package` as `jibe`, and afterwards forgets the files that it imported."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(path.parent)
        patch.setattr(sys, "dont_write_bytecode", True)
        for name in ("jibe", "numba"):
            patch.setitem(sys.modules, name, package)
        before = set(sys.modules)
        try:
            spec = importlib.util.spec_from_file_location("kernel_file", path)
            module = importlib.util.module_from_spec(spec)
            with warnings.catch_warnings(action="ignore"):
                spec.loader.exec_module(module)
            yield {name: value for name, value in vars(module).items() if name not in VOCABULARY}
        finally:
            for name in set(sys.modules) - before:
                if str(TESTS) in repr(sys.modules[name]):
                    del sys.modules[name]


@kernel_files(SHARED)
def test_cpython_agrees(path):
    with imported(path, undecorating_jibe()) as functions:
        check_cases(path, SHARED, functions, checks_causes=False)


@kernel_files(SHARED)
def test_functions_under_jit_agree(path):
    with imported(path, jibe) as names:
        kernels = {
            name: jibe.jit(value) if isinstance(value, types.FunctionType) else value
            for name, value in names.items()
            if isinstance(value, types.FunctionType | jibe.Kernel)
            and any(name in text for _, text in cases_in(path, SHARED))
        }
        check_cases(path, SHARED, kernels, checks_causes=True)


@pytest.fixture(params=["cpu", "x86-64-v2", "x86-64-v3", "x86-64-v4"])
def on_each_level(request):
    if not jibe.target_info(request.param).runs_here:
        pytest.skip("this CPU lacks the level")
    with jibe.default_target(request.param):
        yield


@pytest.mark.usefixtures("on_each_level")
@kernel_files(SHARED, JIBE_ONLY)
def test_compiled_text_agrees(path):
    module = jibe.compile(
        path.read_text(encoding="utf-8"), file=str(path), trusted=True, import_path=path.parent
    )
    used = {
        node.id
        for _, text in cases_in(path, (SHARED, JIBE_ONLY))
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Name) and node.id not in VOCABULARY
    }
    kernels = {name: getattr(module, name) for name in used if hasattr(module, name)}
    check_cases(path, (SHARED, JIBE_ONLY), kernels, checks_causes=True)


@pytest.mark.parametrize(
    "case",
    [
        "1 == 1.0",
        "True == 1",
        "i64(1) == 1",
        "f64(1) == 1.0",
        "0.0 == -0.0",
        "nan == 1.0",
        "i32([1]) == i64([1])",
        "f64([1]) == f64([[1]])",
        "(1, 2) == (1, 2, 3)",
        "1.001 == approx(1.0)",
        "1 == raises(IndexError)",
        "1 // 0 == raises(IndexError)",
        "1 // 0 == raises(ZeroDivisionError, 'another cause')",
    ],
)
def test_the_oracle_notices_a_difference(case):
    assert run_case(case, dict(VOCABULARY), checks_causes=True)

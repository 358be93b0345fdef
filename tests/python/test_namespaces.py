"""Each library has its own names, and they mean what they mean in the real module."""

import builtins
import cmath
import importlib
import math
import pickle
import re

import numpy as np
import pytest
from beside_numpy import assert_same, sample
from manual import ROOT

import jibe

MODULES = "numpy numpy.fft numpy.linalg numpy.random math cmath builtins random".split()
IMPORTS = "import builtins, cmath, collections, jibe, math\nimport numpy as np\n"


def kernel(expression, parameters=""):
    imports = IMPORTS + ("import numba\n" if "numba" in expression else "")
    return jibe.compile(f"{imports}def f({parameters}): return {expression}", trusted=True).f


def names_in(module):
    return set(dir(getattr(jibe.ops, module)))


@pytest.mark.parametrize("module", MODULES)
def test_every_operator_is_a_function_of_the_real_module(module):
    real = importlib.import_module(module)
    assert len(names_in(module)) > 5
    assert {name for name in names_in(module) if not callable(getattr(real, name, None))} == set()


@pytest.mark.parametrize("module", [*MODULES, "collections"])
def test_a_name_that_the_real_module_lacks_is_refused(module):
    known = set().union(dir(jibe.ops.std), dir(jibe.types), *map(names_in, MODULES))
    known |= {*dir(math), *"euler_gamma newaxis rint tgamma int float complex long".split()}
    known |= set("ValueError LinAlgError tuple ndarray range prange dtype".split())
    real = importlib.import_module(module)
    lacking = sorted(name for name in known - set(dir(real)) if not name.startswith("__"))
    lacking = [name for name in lacking if f"{module}.{name}" != "builtins.LinAlgError"]
    kernels = "".join(f"def f{name}(x): return {module}.{name}(x)\n" for name in lacking)
    loaded = jibe.compile(f"import {module}\n{kernels}")
    for name in lacking:
        with pytest.raises(jibe.TypingError, match=f"{name}` is not available"):
            getattr(loaded, f"f{name}")(1.0)


@pytest.mark.parametrize(
    "expression",
    [
        "1.0 == np.tau",
        "math.euler_gamma",
        "np.linalg.pi",
        "numba.pi",
        "np.zeros(1, math.float32)",
        "np.zeros(1, np.f8)",
        "isinstance(1, np.int)",
        "isinstance((), np.tuple)",
        "np.dot.outer(1, 2)",
        "np.random.uniform.reduce((1.0, 2.0))",
        "np.sum.default((1, 2))",
        "np._flattened(1)",
        "numba.ops.std.exp(1.0)",
        "jibe.primitives.kind(1)",
        "np.zeros(1, jibe.primitives)",
    ],
)
def test_constants_types_and_methods_have_their_homes_too(expression):
    with pytest.raises(jibe.TypingError, match="is not available in kernels"):
        kernel(expression)()


def test_maths_functions_do_not_take_numpys_arguments():
    for call in "math.exp(a, a)", "math.sqrt(x=1.0)", "math.log(1.0, 2.0, 3.0)":
        with pytest.raises(jibe.TypingError, match="argument"):
            kernel(call, "a")(np.ones(2))


def test_constants_and_data_types_are_the_real_ones():
    real = {"np": np, "math": math, "cmath": cmath}
    constants = [
        f"{alias}.{name}"
        for alias, module in real.items()
        for name in dir(module)
        if type(getattr(module, name)) is float and name != "nan"
    ]
    assert kernel(", ".join(constants))() == eval(", ".join(constants), real)
    types = [
        f"np.{name}"
        for name, value in vars(np).items()
        if isinstance(value, type) and issubclass(value, np.number | np.bool_)
        if not value.__subclasses__() and np.dtype(value).char not in "egGm"
    ]
    assert len(types) > 25
    assert kernel(", ".join(types))() == tuple(np.dtype(eval(name)) for name in types)


@pytest.mark.parametrize(
    "expression",
    [
        "np.linalg.trace(a)",
        "np.linalg.trace(a, offset=1, dtype=np.float32)",
        "np.linalg.diagonal(a)",
        "np.linalg.diagonal(a, offset=-1)",
        "np.linalg.outer(a[0, 0], a[1, 1])",
        "np.linalg.outer(a[0], a[1])",
        "np.linalg.cross(a, a[::-1])",
        "np.linalg.cross(a, a[::-1] + 1, axis=1)",
        "np.linalg.cross(a[..., :2], a[..., :2])",
        "np.linalg.matmul(a, a)",
        "np.linalg.tensordot(a, a, axes=((1,), (2,)))",
        "np.linalg.trace(a[0, 0])",
    ],
)
def test_linalg_has_its_own_products(expression):
    a = sample(np.int32, (2, 3, 3))
    try:
        expected = eval(expression)
    except ValueError:
        with pytest.raises(ValueError):
            kernel(expression, "a")(a)
    else:
        assert_same(kernel(expression, "a")(a), expected)


def test_random_power_draws_from_the_power_distribution():
    assert kernel("np.random.power(5, 3)")().shape == (3,)
    assert 0 <= kernel("np.random.power(5)")() <= 1
    drawn = kernel("np.random.default_rng(1).power([1, 5], (100000, 2))")()
    np.testing.assert_allclose(drawn.mean(0), [1 / 2, 5 / 6], atol=0.005)
    with pytest.raises(ValueError, match="positive"):
        jibe.ops.numpy.random.power(0)


def test_short_names_are_the_same_operators():
    std, numpy = jibe.ops.std, jibe.ops.numpy
    assert numpy.exp is std.exp is jibe.ops.math.exp and std.exp.name == "std::exp"
    assert numpy.linalg.solve is std.solve and numpy.random.rand is std.rand
    assert numpy.trace is std.trace is not numpy.linalg.trace
    assert numpy.linalg.trace.name == "numpy.linalg::trace"
    assert pickle.loads(pickle.dumps(numpy.linalg)).trace is numpy.linalg.trace
    assert jibe.is_registered("numpy.linalg::norm.default")
    assert not jibe.is_registered("numpy::norm")
    a = np.arange(8).reshape(2, 2, 2)
    traces = kernel("jibe.ops.numpy.linalg.trace(a), jibe.ops.std.trace(a)", "a")(a)
    assert [trace.tolist() for trace in traces] == [[3, 11], [6, 8]]
    assert (jibe.ops.math.gcd(12, 18, 8), jibe.ops.builtins.round(2.5)) == (2, 2)


@pytest.mark.parametrize(
    ("overloaded", "changed"),
    [
        (np.power, ["np.power", "math.pow"]),
        ("numpy.random::power", ["np.random.power"]),
        (np.remainder, ["np.remainder"]),
        (math.remainder, ["math.remainder"]),
        (math.atan2, ["math.atan2", "np.arctan2"]),
        (math.gcd, ["math.gcd"]),
        (builtins.divmod, ["divmod"]),
    ],
)
def test_an_overload_takes_only_its_own_function(overloaded, changed):
    called = "np.power math.pow np.random.power np.remainder math.remainder math.atan2 np.arctan2"
    called = [*called.split(), "math.gcd", "np.gcd", "divmod", "np.divmod"]
    results = kernel(", ".join(f"{name}(x, 2)" for name in called), "x")
    with jibe.register_overload(overloaded, jibe.compile("def f(x, y): return -7").f):
        assert [n for n, r in zip(called, results(5), strict=True) if np.all(r == -7)] == changed


def test_a_host_can_supply_a_function_that_the_library_lacks():
    answer = jibe.compile("def f(x): return 42").f
    with (
        jibe.register_overload(np.linalg.tensorinv, answer),
        jibe.register_overload("std::i0", answer),
    ):
        assert kernel("np.linalg.tensorinv(1), np.i0(1)")() == (42, 42)
        with pytest.raises(jibe.TypingError, match="not available"):
            kernel("np.tensorinv(1)")()


@pytest.mark.parametrize("name", ["std::_combine_row", "numpy::_combine_row", "std::_into"])
def test_helpers_are_private_even_to_trusted_source(name):
    jibe.ops.std.sum(np.ones(2), out=np.zeros(()))
    assert not jibe.is_registered(name)
    with pytest.raises(jibe.TypingError, match="nothing implements"):
        kernel(f"jibe.ops.{name.replace('::', '.')}(1, None)")()


def test_a_module_cannot_take_a_standard_namespace():
    for name in "std", *MODULES:
        with pytest.raises(ValueError, match="cannot name a module"):
            jibe.compile("def gcd(a, b): return 0", name)


def test_each_helper_has_one_home_and_each_import_finds_it():
    texts = {path: path.read_text() for path in (ROOT / "src/ops").rglob("*.py")}
    helpers = [
        (name, ".".join(path.relative_to(ROOT / "src").with_suffix("").parts))
        for path, text in texts.items()
        for name in re.findall(r"^def (_\w+)", text, re.M)
    ]
    assert len(dict(helpers)) == len(helpers)
    imported = {
        (name, module)
        for text in texts.values()
        for module, names in re.findall(r"^from (ops\S+) import (\([^)]*|.*)", text, re.M)
        for name in re.findall(r"\w+", names)
    }
    assert len(imported) > 50 and imported <= set(helpers)

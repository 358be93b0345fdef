"""The float functions: their error, their special values, and that lanes change no bit."""

import math

import numpy as np
import pytest

import jibe

TARGETS = [
    name
    for name in ["cpu", "x86-64-v2", "x86-64-v3", "x86-64-v4"]
    if jibe.target_info(name).runs_here
]
UNARY = "exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh "
UNARY += "acosh atanh cbrt erf erfc sqrt"
BINARY = "pow atan2 hypot"
SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, math.inf, -math.inf, math.nan, 1e-310, 1e-40, 1e30]

SOURCE = """
import math
def one(x, y):
    return math.{name}({arguments})
def every(xs, ys, out):
    for i in range(len(out)):
        out[i] = one(xs[i], ys[i])
"""


def samples(dtype, seed):
    generator = np.random.default_rng(seed)
    wide = generator.choice([-1, 1], 600) * 10 ** generator.uniform(-8, 3, 600)
    special = np.repeat(SPECIAL, len(SPECIAL)) if seed else np.tile(SPECIAL, len(SPECIAL))
    return np.concatenate([special, wide, generator.uniform(-2, 2, 601)]).astype(dtype)


def reference(name, xs, ys):
    """In extended precision, but for the error functions, which NumPy lacks."""
    if name.startswith("erf"):
        return np.array([getattr(math, name)(x) for x in xs.tolist()], np.longdouble)
    return getattr(np, name)(
        *(a.astype(np.longdouble) for a in [xs, ys][: 1 + (name in BINARY.split())])
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", UNARY.split() + BINARY.split())
def test_within_four_ulp_in_lanes_and_out(name, dtype):
    arguments = "x, y" if name in BINARY.split() else "x"
    module = jibe.compile(SOURCE.format(name=name, arguments=arguments))
    xs, ys = samples(dtype, 0), samples(dtype, 1)
    exact = reference(name, xs, ys)
    rounded = exact.astype(dtype)
    is_finite = np.isfinite(rounded)
    for target in TARGETS:
        out = np.empty_like(xs)
        with jibe.switch_target(target):
            assert "vectorised" in module.every.explain(xs, ys, out)
            module.every(xs, ys, out)
            scalars = np.array([module.one(x, y) for x, y in zip(xs, ys, strict=True)], dtype)
        np.testing.assert_array_equal(out, scalars)
        np.testing.assert_array_equal(out[~is_finite], rounded[~is_finite])
        np.testing.assert_array_equal(np.signbit(out[exact == 0]), np.signbit(exact[exact == 0]))
        error = np.abs(out - exact)[is_finite] / np.spacing(np.abs(rounded[is_finite]))
        assert error.max() <= 4, (target, xs[is_finite][error.argmax()])


@pytest.mark.parametrize(
    ("cpu", "features", "bits"),
    [
        ("x86-64", "+avx", None),
        ("x86-64", "+avx2", None),
        ("x86-64", "+avx512f", None),
        ("x86-64-v3", "+avx512f", None),
        ("x86-64-v3", "+avx512bw", 256),
        ("x86-64-v3", "-fma", None),
        ("alderlake", "+avx512vl,+avx512bw", None),
        ("znver1", "+avx512dq", None),
        ("skylake-avx512", "-avx512vl", None),
        ("x86-64-v4", "-avx2", None),
        ("x86-64-v4", "-sse3", None),
        ("native", "-avx512f", None),
        ("native", "-avx,+avx512f", None),
        ("native", None, 128),
        ("native", None, 0),
    ],
)
def test_changed_features_pass_whole_vectors_to_routines(unique, cpu, features, bits):
    kernel = jibe.compile("import numpy as np\ndef f(x):\n    return np.exp(x) + x**x\n").f
    with jibe.register_target(unique, cpu=cpu, features=features, vector_bits=bits):
        if not jibe.target_info(unique).runs_here:
            pytest.skip("this machine lacks a feature")
        with jibe.switch_target(unique):
            for dtype in np.float32, np.float64:
                x = np.linspace(0.5, 3, 101, dtype=dtype)
                np.testing.assert_allclose(kernel(x), np.exp(x) + x**x, rtol=1e-6)


@pytest.mark.parametrize("target", TARGETS)
def test_whole_answers_are_exact(target):
    module = jibe.compile(
        "import math\n"
        "def f(k, two, ten):\n"
        "    a, b = two**k, ten**k\n"
        "    return math.log2(a), math.log10(b), a, b, math.hypot(3 * k, 4 * k)\n"
    )
    with jibe.switch_target(target):
        for k in range(23):
            assert module.f(k, 2.0, 10.0) == (k, k, 2.0**k, 10.0**k, 5 * k)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_pow_from_underflow_to_overflow(dtype):
    generator, limits = np.random.default_rng(0), np.finfo(dtype)
    low, high = np.log(limits.smallest_subnormal), np.log(limits.max)
    near_one = 1 + generator.choice([-1, 1], 5000) * 10 ** generator.uniform(-7, -0.5, 5000)
    xs = np.concatenate([np.exp(generator.uniform(low, high, 5000)), near_one]).astype(dtype)
    ys = (generator.uniform(low - 3, high + 3, len(xs)) / np.log(xs)).astype(dtype)
    exact = reference("pow", xs, ys)
    rounded, found = exact.astype(dtype), jibe.ops.std.pow(xs, ys)
    is_finite = np.isfinite(rounded)
    np.testing.assert_array_equal(found[~is_finite], rounded[~is_finite])
    assert (np.abs(found - exact) / np.spacing(rounded))[is_finite].max() <= 2

    whole = [(x, y) for x in range(2, 300) for y in range(60) if x**y <= 2 ** (limits.nmant + 1)]
    assert jibe.ops.std.pow(*np.array(whole, dtype).T).tolist() == [x**y for x, y in whole]


@pytest.mark.parametrize("update", ["max(best, x)", "max(x, best)", "min(best, x)", "min(x, best)"])
def test_extremes_run_in_lanes_and_treat_nan_as_python_does(update):
    source = f"def f(xs, best):\n    for x in xs:\n        best = {update}\n    return best\n"
    scope = {}
    exec(source, scope)
    kernel = jibe.compile(source).f
    generator = np.random.default_rng(0)
    assert "vectorised" in kernel.explain(np.zeros(9), np.float64(0))
    for size in range(1, 200):
        xs = generator.integers(-3, 4, size) * generator.choice([-1.0, 1.0], size)
        xs[generator.integers(0, size, size % 3)] = math.nan
        assert repr(kernel(xs[1:], xs[0])) == repr(scope["f"](xs[1:], xs[0]))

"""The element-wise functions agree with NumPy, and `cmath` with Python's."""

import cmath
import math

import numpy as np
import pytest
from beside_numpy import DTYPES, assert_same, awkward_values, check, layouts, numpy_answer, sample

import jibe

std = jibe.ops.std

EXACT = """negative positive fabs invert bitwise_count logical_not floor ceil trunc rint isnan isinf
    isfinite isposinf isneginf signbit spacing conjugate real imag isreal iscomplex iscomplexobj
    isrealobj nan_to_num modf frexp round""".split()
ROUNDED = """absolute sqrt cbrt exp log log2 log10 sin cos tan sinh cosh tanh arcsin arccos
    arctan arcsinh arccosh arctanh angle degrees radians""".split()
# NumPy's own complex forms of these are plain formulas, which say nothing of special values.
FORMULAS = "sign square reciprocal exp2 expm1 log1p sinc".split()
BINARY_EXACT = """add subtract floor_divide remainder divmod fmod heaviside gcd lcm equal not_equal
    less less_equal greater greater_equal logical_and logical_or logical_xor bitwise_and bitwise_or
    bitwise_xor left_shift right_shift maximum minimum fmax fmin copysign nextafter""".split()
BINARY_ROUNDED = (
    "multiply divide power float_power hypot arctan2 logaddexp logaddexp2 isclose".split()
)
ALIASES = """abs acos acosh around asin asinh atan atanh bitwise_invert bitwise_not conj deg2rad fix
    rad2deg""".split()
BINARY_ALIASES = "atan2 bitwise_left_shift bitwise_right_shift mod pow true_divide".split()
SOME_DTYPES = [np.dtype(code) for code in "? i1 i8 u2 u8 f4 f8 c16".split()]


def ordinary(dtype):
    values = sample(dtype, 37)
    return values[values != 0]


@pytest.mark.parametrize("name", EXACT + ROUNDED + FORMULAS)
def test_functions_of_one_operand(name):
    for dtype in DTYPES:
        is_formula = name in FORMULAS and (dtype.kind == "c" or name in ("reciprocal", "sinc"))
        values = ordinary(dtype) if is_formula else awkward_values(dtype)
        if name == "sinc":
            values = (values * 0.2).astype(dtype)
        if name != "spacing" or dtype.itemsize > 1:  # NumPy would give that of float16
            check(name, values, ulps=0 if name in EXACT else 8)


@pytest.mark.parametrize("name", BINARY_EXACT + BINARY_ROUNDED)
def test_functions_of_two_operands(name):
    for dtype in SOME_DTYPES:
        is_rounded = name in BINARY_ROUNDED
        values = ordinary(dtype) if is_rounded and dtype.kind == "c" else awkward_values(dtype)
        values = values[:: 1 + len(values) // 60]
        others = values[values >= 0] if "power" in name and dtype.kind == "i" else values
        check(name, values[:, None], others, ulps=16 * is_rounded)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_remainders_are_exact(dtype):
    random, limits = np.random.default_rng(0), np.finfo(dtype)
    count = 200_000
    with np.errstate(over="ignore", under="ignore"):
        exponents = random.integers(limits.minexp - limits.nmant, limits.maxexp, count)
        divisors = np.ldexp(random.uniform(-2, 2, count), exponents).astype(dtype)
        quotients = 2 ** random.uniform(-2, 30, count)
        multiples = (np.rint(quotients) * divisors).astype(dtype)
        anywhere = (quotients * divisors).astype(dtype)
    for dividends in [multiples, np.nextafter(multiples, 0), -anywhere]:
        check("fmod", dividends, divisors)
        check("remainder", dividends, divisors)


def test_aliases():
    for name in ALIASES:
        check(name, sample("i8", 9), ulps=4)
    for name in BINARY_ALIASES:
        check(name, sample("i8", 9), np.arange(9), ulps=4)


@pytest.mark.parametrize("name", ["add", "divide", "maximum", "less", "hypot", "fmod", "power"])
def test_mixed_types_promote(name):
    for left, right in ["?b", "bB", "iQ", "hf", "if", "dF"]:
        check(name, sample(left, 9), abs(sample(right, 9, 1)).astype(right), ulps=16)
    for dtype in ["?", "u1", "f4"]:
        for number in [True, 3, 2.5, np.float64(2)]:
            check(name, sample(dtype, 9), number, ulps=4)


def test_python_ints_out_of_range():
    for name in ["add", "maximum", "less", "fmod"]:
        check(name, sample("i1", 5), 300)
    check("clip", sample("u1", 9), -5, 300)
    check("clip", sample("u8", 9), -5, 2)


@pytest.mark.parametrize(
    "value", [True, -3, 0.5, 1 - 2j, np.float32(2), np.array(2.0), (1, 2.5)], ids=repr
)
def test_numbers_and_tuples(value):
    for name in ["abs", "negative", "isnan", "sign", "square", "conj", "floor"]:
        check(name, value, ulps=4)
    check("exp", value * 1, ulps=4)
    for name in ["add", "multiply", "maximum", "logical_or", "equal", "isclose"]:
        check(name, value, value)


def test_layouts_and_empty_arrays():
    for array in (*layouts(sample("f8", (3, 4, 5))), np.empty((2, 0, 3))):
        check("tanh", array, ulps=4)
        check("minimum", array, array[:1, :, :1])


def test_where_clip_round_and_ldexp():
    for dtype in SOME_DTYPES:
        a, b = sample(dtype, (4, 5)), sample(dtype, 5, 1)
        check("where", a, b, 2)
        check("where", a != 0, 1.5, b)
        check("clip", a, b, 2)
        check("clip", a, None, 1.5)
        check("clip", a, min=b)
    check("where", sample("i4", (3, 4)))
    check("where", (True, False), 1, 2.5)
    check("clip", awkward_values(np.dtype("f8")), -1.0, 1.0)
    for decimals in [-2, -1, 0, 1, 3]:
        for dtype in ["i4", "f4", "f8", "c16"]:
            check("round", (sample("f8", 40) * 333.337).astype(dtype), decimals)
    for dtype in ["i4", "f4", "f8"]:
        check("ldexp", awkward_values(np.dtype(dtype))[:, None], np.array([-2000, -1, 0, 5, 1500]))


def test_closeness():
    a = np.array([1.0, np.nan, np.inf, 1e-9, 100.0])
    b = np.array([1.00001, np.nan, np.inf, 0.0, 101.0])
    for options in [{}, {"equal_nan": True}, {"rtol": 0.1, "atol": 0.0, "equal_nan": True}]:
        check("isclose", a, b, **options)
        check("allclose", a, b, **options)
    check("allclose", a[2:4], b[2:4])
    for other in [a, b, a[:2], a[None]]:
        check("array_equal", a, other, equal_nan=True)
    check("nan_to_num", -a, nan=7.0, neginf=-8.0)
    std.nan_to_num(a, copy=False)
    assert np.isfinite(a).all()


def test_out_follows_the_same_kind_rule():
    for given in SOME_DTYPES:
        for wanted in SOME_DTYPES[::2] + [np.dtype("f4")]:
            a, out = sample(given, 6), np.zeros(6, wanted)
            if np.can_cast(given, wanted, "same_kind"):
                std.maximum(a, a, out=out)
                assert_same(out, a.astype(wanted))
            else:
                with pytest.raises(jibe.TypingError, match="cannot store"):
                    std.maximum(a, a, out=out)


def test_out_shapes_and_overlap():
    a, out = np.arange(4.0), np.zeros((3, 4))
    assert np.shares_memory(std.sqrt(a, out), out)
    assert_same(out, np.sqrt(np.broadcast_to(a, (3, 4))))
    std.add(a[:-1], a[1:], out=(a[1:],))
    assert a.tolist() == [0, 1, 3, 5]
    for wrong in [np.zeros(3), np.broadcast_to(0.0, 4)]:
        with pytest.raises(ValueError):
            std.exp(a, out=wrong)
    with pytest.raises(ValueError, match="dimensions"):
        std.exp(a[None], out=a)
    with pytest.raises(jibe.TypingError, match="must be an array"):
        std.exp(a, out=1.0)


def test_limits():
    for dtype in DTYPES:
        name = "finfo" if dtype.kind in "fc" else "iinfo"
        if dtype.kind != "b":
            for field, value in getattr(std, name)(dtype)._asdict().items():
                assert value == getattr(getattr(np, name)(dtype), field), field
    with pytest.raises(ValueError, match="not int32"):
        std.finfo(np.int32)
    with pytest.raises(ValueError, match="not bool"):
        std.iinfo(np.bool)


@pytest.mark.parametrize(
    "name",
    """sqrt exp log log10 sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh isnan isinf
    isfinite phase""".split(),
)
def test_cmath(name):
    kernel = jibe.compile(f"import cmath\ndef f(z):\n    return cmath.{name}(z)\n").f
    # Signed zeros choose the side of a branch cut.
    sizes = [0.0, -0.0, 1e-200, 0.3, -1.0, 1.0, 2.0, -30.0, 710.0, 1e100]
    for z in [complex(x, y) for x in sizes for y in sizes] + [-4, 0.25]:
        try:
            expected = getattr(cmath, name)(z)
        except (ValueError, OverflowError):
            assert not cmath.isfinite(kernel(z)), z
        else:
            assert_same(kernel(z), expected, 8)


@pytest.fixture
def target(unique):
    with jibe.register_target(unique):
        yield unique


def test_an_overload_for_numbers_changes_arrays(target):
    @jibe.jit
    def every_way(x, a):
        return math.exp(x), np.exp(x), np.exp(a), np.sum(np.exp(a + 0))

    def doubled(x: float):
        return 2 * math.exp(x) + np.exp(x * 0)

    a = np.linspace(0, 1, 50)
    with jibe.register_overload(std.exp, doubled, target=target), jibe.switch_target(target):
        wanted = 2 * np.exp(a) + 1
        assert_same(every_way(1.0, a)[1:], (wanted[-1], wanted, wanted.sum()), 8)
        assert every_way(1.0, a)[0] == pytest.approx(wanted[-1])
        assert_same(std.exp(a, out=np.empty(50)), wanted, 8)
    assert_same(every_way(1.0, a)[2], numpy_answer(np.exp, a), 4)


def test_only_an_annotated_overload_gets_the_whole_array(target):
    def one_number(x):
        return math.tanh(x) if x > 0 else -7.0

    def whole_vector(x: "f64[:]"):  # noqa: F821
        return x[::-1] + 0

    a = np.array([-1.0, 0.0, 40.0])
    with jibe.register_overload(np.tanh, one_number, target), jibe.switch_target(target):
        assert std.tanh(a).tolist() == [-7, -7, 1]
        with jibe.register_overload(np.tanh, whole_vector, target):
            assert std.tanh(a).tolist() == [40, 0, -1]
            assert std.tanh(a[None]).tolist() == [[-7, -7, 1]]


def test_an_overload_may_wrap_the_standard_reduction(target):
    def one_more(a):
        return np.sum(a) + 1

    with jibe.register_overload(std.sum, one_more, target=target), jibe.switch_target(target):
        assert std.sum(np.ones(4)) == 5
        assert jibe.jit(lambda a: a.sum())(np.ones(4)) == 5


def test_sinh_keeps_its_accuracy_up_to_where_it_overflows():
    sizes = np.concatenate([np.geomspace(1e-320, 700, 5000), np.linspace(700, 711, 5000)])
    for values in (sizes, -sizes):
        check("sinh", values, ulps=4)

"""Sums are kept in the precision that NumPy keeps them in, and `out=` acts as NumPy's does."""

import numpy as np
import pytest
from beside_numpy import assert_same, numpy_answer

import jibe

# Single precision cannot add even 64 to this, so a short array shows what a long one would.
BIG = 2**30


def kernel(expression, parameters):
    return jibe.compile(f"import numpy as np\ndef f({parameters}): return {expression}").f


@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
@pytest.mark.parametrize(
    "expression",
    [
        "np.histogram(ones.real, 1, weights=a)[0][0]",
        "np.histogram(ones.real, (0, 2), weights=a)[0][0]",
        "np.correlate(a, ones)[0]",
        "np.convolve(ones, a, 'valid')[0]",
        "np.convolve(np.concatenate((ones, ones[:3])), a[::-1], 'valid')[2]",
        "(np.column_stack((a, a, a, a))[:, ::2].T @ ones)[1]",
        "(ones @ np.column_stack((a, a, a, a))[:, ::2])[1]",
        "np.vdot(a, ones)",
        "np.sum(a)",
        "np.add.reduce(a)",
        "np.nansum(a)",
        "np.mean(a) * len(a)",
        "np.average(a, weights=ones) * len(a)",
        "np.trapezoid(a) + a[0] / 2",
        "np.linalg.norm(a, 1)",
    ],
)
def test_single_precision_sums_go_on_growing(expression, dtype):
    ones = np.ones(2**18, dtype)
    a = ones.copy()
    a[0] = BIG
    found = kernel(expression, "a, ones")(a, ones)
    assert found.dtype.itemsize <= a.itemsize
    assert abs(complex(found) - (BIG + len(a))) < 1024


def test_forty_million_ones():
    ones = np.broadcast_to(np.float32(1), 4 * 10**7)
    assert jibe.ops.std.histogram(ones, 1, weights=ones)[0].tolist() == [4e7]
    assert jibe.ops.std.correlate(ones, ones).tolist() == [4e7]


SUMS = """
    np.sum(a); np.sum(m, 0); np.prod(a); np.cumsum(a); np.cumprod(m, 1); np.mean(a); np.var(m, 0)
    np.std(a); np.nansum(a); np.nanmean(a); np.average(a, weights=a); np.trace(m); np.dot(a, a)
    m @ m; np.vdot(a, a); np.tensordot(m, m); np.kron(m, m); np.convolve(a, a); np.correlate(a, a)
    np.trapezoid(a); np.polyval(a[:3], a); np.cov(m); np.linalg.norm(a); np.linalg.trace(m)
    np.add.reduce(a); np.multiply.accumulate(a[:4]); np.count_nonzero(m, 0)
    np.histogram(np.arange(16) % 2, 2, weights=a)[0]; np.bincount(np.arange(16) % 2, a.real)
""".replace("\n", ";").split(";")


def elements(dtype):
    """Large enough for narrow integers to wrap, and with fractions that single precision rounds."""
    numbers = np.random.default_rng(0).uniform(0.1, 3, (4, 4))
    kind = np.dtype(dtype).kind
    numbers = {"b": numbers > 1, "f": numbers, "c": numbers + 1j * numbers.T}.get(
        kind, 40 * numbers
    )
    return numbers.astype(dtype)


@pytest.mark.parametrize("dtype", "? i1 u1 i4 f4 c8".split())
def test_every_sum_has_numpys_type_and_wraps_where_it_does(dtype):
    m = elements(dtype)
    names = {"np": np, "a": m.ravel(), "m": m}
    expressions = [each.strip() for each in SUMS if each.strip()]
    found = kernel(", ".join(expressions), "a, m")(m.ravel(), m)
    for expression, actual in zip(expressions, found, strict=True):
        print(expression)
        assert_same(actual, numpy_answer(eval, expression, names), ulps=64)


REDUCTIONS = "sum prod mean var std cumsum cumprod max min ptp all any".split()
CALLS = [
    *(f"np.{name}(a, 0, out=out)" for name in REDUCTIONS),
    "np.sum(a, out=out)",
    "np.mean(a, 0, np.int64, out)",
    "np.round(a, 2, out)",
    "np.round(a, -1, out)",
    "np.clip(a, 1, 100, out)",
    "np.add(a, a[::-1], out)",
    "np.negative(a * 1, out)",
    "np.concatenate((a[:1], a[1:]), out=out)",
    "np.stack((a[0], a[1]), out=out)",
]


def with_out(call, a, make_out):
    """NumPy's `out` and Jibe's, or None if NumPy refuses."""
    shape = np.shape(eval(call, {"np": np, "a": elements("f8"), "out": None}))
    (a, expected), (b, actual) = make_out(a.copy(), shape), make_out(a.copy(), shape)
    try:
        numpy_answer(eval, call, {"np": np, "a": a, "out": expected})
    except TypeError:
        return None
    assert np.shares_memory(kernel(call, "a, out")(b, actual), actual)
    return actual, expected


@pytest.mark.parametrize("call", CALLS)
def test_an_out_of_another_type(call):
    pairs = "f4:f8 f8:f4 f4:c16 i1:i8 i1:f8 ?:i4 u1:f4 f8:i8 i8:i4".split()
    results = [
        with_out(call, elements(given), lambda a, shape, to=wanted: (a, np.zeros(shape, to)))
        for given, wanted in (pair.split(":") for pair in pairs)
    ]
    assert results[0] is not None
    for pair, result in zip(pairs, results, strict=True):
        print(pair)
        if result:
            assert_same(*result, ulps=4)


@pytest.mark.parametrize(
    "call",
    [*CALLS, "np.take(a, (3, 0), 0, out)", "np.matmul(a, a, out)", "np.outer(a[0], a[1], out)"],
)
def test_an_out_that_is_strided_or_is_part_of_the_input(call):
    def part_of(a, shape):
        corner = (0,) * (2 - len(shape)) + tuple(slice(length) for length in shape)
        return a, a[::-1].T[(*corner, ...)]

    # What NumPy gives is taken from separate arrays, since a few of its functions misread these.
    a = elements("f8")
    _, expected = with_out(call, a, lambda a, shape: (a, np.zeros(shape)))
    a, out = part_of(a, expected.shape)
    kernel(call, "a, out")(a, out)
    assert_same(out, expected, ulps=4)


def test_rounding_into_a_wider_out_gives_its_own_nearest_number():
    assert jibe.ops.std.round(np.float32([0.35]), 2, np.zeros(1)).tolist() == [0.35]


def test_joining_does_not_cast_to_a_lower_kind():
    a = np.full(2, 0.5)
    for keywords in {"out": np.zeros(4, int)}, {"dtype": np.int64}:
        with pytest.raises(jibe.TypingError, match="cannot store the float64"):
            jibe.ops.std.concatenate((a, a), **keywords)

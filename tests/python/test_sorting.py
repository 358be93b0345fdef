"""Sorting, searching and counting, against NumPy."""

import numpy as np
import pytest
from shape_cases import DTYPES, Snippet, layouts, sample

import jibe


def with_extremes(length, dtype):
    a = sample(length, dtype)
    if dtype.kind in "iu":
        extremes = [np.iinfo(dtype).min, np.iinfo(dtype).max, 0]
    else:
        extremes = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 1e-40]
    if dtype.kind == "c":
        extremes = [complex(real, imaginary) for real in extremes for imaginary in (np.nan, 1, 2)]
    choices = np.random.default_rng(1).integers(len(extremes), size=len(a[::3]))
    a[::3] = np.array(extremes, dtype)[choices]
    return a


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_element_types(dtype):
    snippet = Snippet(
        "s = np.sort(a); s.real, s.imag, np.argsort(a, kind='stable'), "
        "np.searchsorted(s, a), s.searchsorted(a, 'right')"
    )
    for length in (0, 1, 2, 10, 33, 129, 300, 5000):
        snippet.agrees(with_extremes(length, dtype))


@pytest.mark.parametrize(
    "code",
    [
        "np.sort(a, 0), np.sort(a, axis=None), np.argsort(a, 1, stable=True)",
        "a.sort(); b = a.copy(); a.sort(axis=-2); b",
        "np.unique(a), np.unique(a, True, True, True)",
        "np.lexsort((a, a % 2), axis=1)",
    ],
)
def test_axes_and_layouts(code):
    snippet = Snippet(code)
    for a in [*layouts(sample((3, 7, 5), np.int32) // 9), sample((2, 0, 3), np.int32)]:
        snippet.agrees(a)


def test_a_stable_sort_keeps_the_order_of_zeros():
    Snippet("np.signbit(np.sort(a, kind='stable'))").agrees(np.array([0.0, -0.0, 1, 0.0, -0.0]))


def test_argsort_tells_apart_keys_that_differ_in_their_last_bits():
    close = np.random.default_rng(0).integers(0, 50, 3000, np.uint64)
    close[::7] += np.uint64(2**63)
    np.testing.assert_array_equal(jibe.ops.std.argsort(close), np.argsort(close, kind="stable"))


def test_searching():
    snippet = Snippet(
        "order = np.argsort(a); s = a[order]; np.searchsorted(s, 0.1), np.searchsorted(a, b, "
        "sorter=order), np.digitize(b, s), np.digitize(b, s[::-1], True), np.digitize(3, s)"
    )
    a = np.append(sample(20, np.float32), np.float32(0.1))
    snippet.agrees(a, np.stack([a, a + 1]).T)


@pytest.mark.parametrize("dtype", ["?", "u1", "i4", "i8"])
def test_bincount(dtype):
    snippet = Snippet("np.bincount(a), np.bincount(a, minlength=200), np.bincount(a, b)")
    snippet.agrees(abs(sample(300, dtype)), sample(300, np.float32))
    Snippet("np.bincount(a), np.bincount(a, minlength=2)").agrees(sample(0, dtype))


@pytest.mark.parametrize("dtype", ["u1", "i8", "f4", "f8"])
@pytest.mark.parametrize(
    "code",
    [
        "np.histogram(a), np.histogram(a * 0, 3), np.histogram(a[:0])",
        "np.histogram(a, 30, (-3, 60), density=True)",
        "np.histogram(a, [-50, 0, 3, 3, 40], weights=a * np.float64(0.5))",
    ],
)
def test_histogram(code, dtype):
    Snippet(code, tolerance=1e-7).agrees(sample((40, 25), dtype))


def test_histogram_of_numbers_on_the_edges():
    edges = np.linspace(0, 0.7, 71)
    a = np.concatenate([edges, np.nextafter(edges, 1), np.nextafter(edges, -1), [np.nan]])
    Snippet("np.histogram(a, 70, (0, 0.7))").agrees(a)


@pytest.mark.parametrize(
    ("code", "kind", "cause"),
    [
        ("np.sort(a, 1)", ValueError, "axis 1 is out of bounds"),
        ("np.bincount(a - 1)", ValueError, "negative"),
        ("np.bincount(a, a[1:])", ValueError, "weights"),
        ("np.bincount(a << 56)", MemoryError, "allocate"),
        ("np.histogram(a, len(a) - 4)", ValueError, "positive"),
        ("np.histogram(a * np.nan)", ValueError, "finite"),
        ("np.histogram(a, a[::-1])", ValueError, "in order"),
        ("np.searchsorted(a, 1, sorter=a + 9)", (ValueError, IndexError), "out of bounds"),
    ],
)
def test_errors(code, kind, cause):
    Snippet(code).fails(kind, cause, np.arange(4))

"""Statistics, sampled functions, index builders and the methods of ufuncs, against NumPy."""

import numpy as np
import pytest
from shape_cases import Snippet, layouts, sample

import jibe

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

ON_MATRICES = """
    np.median(a), np.median(a, 0), np.median(a, -1, keepdims=True), np.median(a[:0])
    np.quantile(a, 0.3), np.percentile(a, [0, 42, 100], axis=1), np.quantile(a, 1, 0)
    np.quantile(a, [[0.5]], keepdims=True), np.percentile(a, 50, 0, keepdims=True)
    np.average(a), np.average(a, weights=a), np.average(a, 0, np.arange(4), keepdims=True)
    np.corrcoef(a), np.corrcoef(a[0], a[1]), np.corrcoef(a, rowvar=False)
    np.nansum(a, 0), np.nanmean(a), np.nanmean(a, 1), np.nanmin(a), np.nanmax(a, 1, keepdims=True)
    np.trapezoid(a), np.trapezoid(a, a[:, 0], axis=0), np.trapezoid(a[0], dx=0.5)
    np.gradient(a), np.gradient(a, 2.0, 0.5), np.gradient(a, 3.0, axis=1)
    np.polyval(a[0] // 20, a // 30), np.polyval([1, 2], 3), np.cross(a[:, :3], a[0, 2:])
    np.interp(a, [-9, 0, 4, 50], a[:, 0], right=3), np.interp(4, [-9, 4], [1j, 2])
    np.maximum.accumulate(a, 1), np.add.accumulate(a), np.subtract.outer(a, a[0])
    np.add.reduce(a), np.subtract.reduce(a, 1), np.logical_or.reduce(a), np.hypot.reduce(a[0] / 9)
    np.add.at(a, [0, 0, 2], a[1]); np.maximum.at(a, ([1, 1], 2), 7); np.add.at(a, 0, 1); a
    np.split(a, 2), np.array_split(a, 3, axis=1), np.split(a, [1, -1, 9], 1)
    np.delete(a, 3), np.delete(a, [0, -1], 1), np.delete(a, slice(1, 3), 0)
    np.isin(a, a[1:3]), np.isin(a[0, 0], [1, 2]), np.isin(a, np.tile(a[1:3], 9))
    np.isin(a * 999, np.tile(a[1:3] * 999, 9)), np.nanmin(a[2:3], 0), np.nanmax(a[2, 3:4])
"""


@pytest.mark.parametrize("dtype", ["i4", "f4", "f8"])
@pytest.mark.parametrize("code", [line.strip() for line in ON_MATRICES.strip().splitlines()])
def test_matrices(code, dtype):
    snippet = Snippet(code, tolerance=1e-5 if dtype == "f4" else 1e-12)
    a = sample((4, 5), dtype)
    snippet.agrees(a)
    if dtype == "f8":
        a[2, 3] = np.nan
        snippet.agrees(layouts(a)[2])


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("dtype", ["i8", "c16"])
def test_convolution(mode, dtype):
    snippet = Snippet(f"np.convolve(a, b, '{mode}'), np.correlate(a, b, '{mode}')", 1e-9)
    for first, second in (1, 1), (7, 3), (7, 4), (3, 8), (4, 8), (4, 4), (2500, 1100):
        snippet.agrees(sample(first, dtype), sample(second, dtype, 1))


def test_index_builders():
    snippet = Snippet(
        "np.indices((a, 2)), np.triu_indices(a, 1), np.tril_indices(a, -1, 2), "
        "np.ix_([a, 1], [True, False, True]), np.unravel_index([a, 11], (2, 3, 2))"
    )
    snippet.agrees(4)
    snippet.agrees(0)


@pytest.mark.parametrize(
    ("code", "kind", "cause"),
    [
        ("np.percentile(a, len(a) * 30)", ValueError, "from 0 to 100"),
        ("np.average(a, weights=a * 0)", ZeroDivisionError, "sum to zero"),
        ("np.convolve(a, a[:0])", ValueError, "not empty"),
        ("np.interp(1, a, a[1:])", ValueError, "same length"),
        ("np.gradient(a[:1])", ValueError, "two elements"),
        ("np.cross(a, a)", ValueError, "three"),
        ("np.split(a, 3)", ValueError, "4 into 3"),
        ("np.delete(a, 4)", IndexError, "index 4"),
        ("np.unravel_index(a, (1, 3))", ValueError, "out of bounds"),
        ("np.add.at(a, a + 1, 1)", IndexError, "index 4"),
        ("np.nanmax(a[:0])", ValueError, "zero-size"),
    ],
)
def test_errors(code, kind, cause):
    Snippet(code).fails(kind, cause, np.arange(4))


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int16])
@pytest.mark.parametrize("count", [129, 1000, 5001])
def test_quantiles_of_rows_that_are_only_partly_sorted(dtype, count):
    rows = np.random.default_rng(count).normal(0, 300, (3, count)).astype(dtype)
    rows[1] = rows[1] // 200
    if rows.dtype.kind == "f":
        rows[2, count // 3] = np.nan
    np.testing.assert_array_equal(jibe.ops.std.median(rows, 1), np.median(rows, 1))
    for q in (0.0, 0.013, 0.5, 0.77, 1.0):
        found = jibe.ops.std.quantile(rows, q, 1)
        np.testing.assert_allclose(found, np.quantile(rows, q, 1), rtol=1e-5)

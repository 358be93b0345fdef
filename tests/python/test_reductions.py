"""Reductions and scans agree with NumPy."""

import math

import numpy as np
import pytest
from beside_numpy import DTYPES, assert_same, check, layouts, sample

import jibe

std = jibe.ops.std

OVER_AXES = "sum prod mean var std min max all any count_nonzero".split()
OVER_ONE_AXIS = "argmin argmax cumsum cumprod".split()
ULPS = 32


@pytest.mark.parametrize("name", OVER_AXES + OVER_ONE_AXIS)
def test_types(name):
    for dtype in DTYPES:
        check(name, sample(dtype, 75), ulps=ULPS)
    for dtype in ["?", "i1", "f4", "c16"]:
        for axis in [0, -1]:
            check(name, sample(dtype, (5, 19)), axis=axis, ulps=ULPS)


@pytest.mark.parametrize("name", ["sum", "var", "max", "any", "argmin", "cumsum"])
def test_axes_and_layouts(name):
    axes = [None, 0, 1, -1] + [(0, 2), (-1, 1), (), (2, 0, 1)] * (name in ("sum", "max"))
    for array in layouts(sample("f8", (3, 4, 21))):
        for axis in axes:
            check(name, array, axis=axis, ulps=ULPS)
    for axis in axes if name != "cumsum" else ():
        check(name, sample("f8", (3, 4, 21)), axis=axis, keepdims=True, ulps=ULPS)


@pytest.mark.parametrize("name", OVER_AXES + OVER_ONE_AXIS)
def test_empty_arrays_nans_and_bad_axes(name):
    holed = sample("f8", (6, 40))
    holed[1, 35] = holed[1, 37] = holed[4, 35] = np.nan
    holed[2, 3], holed[3, 4], holed[5] = np.inf, -np.inf, -np.inf
    for array in [holed, holed[2:3], holed[5:], holed[:, 33:], np.empty((0, 3)), np.empty((3, 0))]:
        for axis in [None, 0, 1, 2, -3]:
            check(name, array, axis=axis, ulps=ULPS)


@pytest.mark.parametrize("name", ["sum", "std", "amax", "amin", "ptp", "all", "argmax", "cumsum"])
def test_numbers_and_tuples(name):
    for value in [3, np.array(2.5), ((1, 5), (4, 2))]:
        check(name, value)


def test_options():
    a = sample("i1", (4, 70)) * 40
    for name in ["sum", "prod", "mean", "cumsum"]:
        for dtype in ["i1", "f4"]:
            check(name, a[:, :9], axis=1, dtype=dtype, ulps=ULPS)
    for ddof in [1, 2.5, 4, 9]:
        check("var", a, axis=0, ddof=ddof, ulps=ULPS)
    check("std", a, dtype=np.float32, ulps=ULPS)
    check("sum", a, axis=0, initial=5)
    check("max", a[:0], initial=-7)
    check("sum", a, axis=(0, -2))
    check("sum", a, axis=1.0)
    check("argmax", a, axis=(0, 1))
    check("sum", a, axis=0, out=np.zeros(4))
    out = np.zeros(70)
    std.max(a, 0, out)
    assert_same(out, a.max(0).astype(float))


def test_long_rows():
    flags = np.ones(200_001, bool)
    for name in ["count_nonzero", "sum", "all", "argmin"]:
        check(name, flags)
        check(name, np.append(flags, False))


def test_the_first_extreme_wins_across_blocks_and_rows():
    for dtype in ["i2", "f4", "c16"]:
        for first in [0, 1023, 1024, 2999, 3000, 5998]:
            a = np.zeros((2, 3001), dtype)[:, :3000]
            a.flat[[first, (first + 5999) // 2, 5999]] = 1
            check("argmax", a)
            check("argmin", -a, axis=1)


@pytest.mark.parametrize("target", ["checked", "fast", "x86-64-v2"])
def test_other_targets(target):
    with jibe.switch_target(target):
        for name in [*OVER_AXES, "argmax", "isinf", "sign", "tanh"]:
            check(name, sample("f8", (3, 70)), ulps=ULPS)
        for name in ["sum", "min", "argmin", "count_nonzero", "cumsum", "var"]:
            check(name, sample("u1", (3, 70)), axis=0, ulps=ULPS)
        check("bitwise_count", np.array([2**64 - 1], np.uint64))
        check("isfinite", np.array([-128], np.int8))


def test_an_axis_may_be_known_only_at_run_time():
    def weighted(a):
        total = 0.0
        for axis in range(a.ndim):
            total += np.max(np.sum(a, axis)) * (axis + 1)
        return total

    a = sample("f8", (3, 4, 5))
    assert jibe.jit(weighted)(a) == weighted(a)


def test_float32_sums_do_not_drift():
    tenths = np.full(2**25, 0.1, np.float32)
    for total in [std.sum(tenths), std.sum(tenths[:, None], axis=0)[0]]:
        assert total == pytest.approx(3355443.25, rel=1e-6)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_sums_are_as_accurate_as_pairwise_summation(dtype):
    tenths = np.full(600_000, 0.1, dtype)
    columns = tenths.reshape(2, -1).T
    for a, axis in [(tenths, 0), (tenths[::3], 0), (tenths[:, None], 0), (columns[::2], 0)]:
        exact = math.fsum(a.reshape(len(a), -1)[:, 0].tolist())
        error = abs(np.ravel(std.sum(a, axis))[0].item() - exact)
        assert error <= max(
            abs(np.ravel(a.sum(axis))[0].item() - exact), 2 * np.finfo(dtype).eps * exact
        )


def test_diff():
    for dtype in ["?", "u1", "f8"]:
        a = sample(dtype, (5, 6))
        for options in [{}, {"axis": 0}, {"n": 0}, {"n": 3}, {"n": 9}, {"n": -1}, {"axis": 2}]:
            check("diff", a, **options)
    check("diff", a, prepend=1, append=a)
    check("diff", a[0], prepend=0)
    check("diff", 3.0)


@pytest.mark.parametrize("length", [13, 100, 1024, 1025])
@pytest.mark.parametrize("name", ["argmin", "argmax"])
def test_positions_of_extremes_that_tie_or_differ_in_their_last_bits(name, length):
    steps = np.random.default_rng(length).integers(0, 5, (40, length))
    close = 1 + steps * np.finfo(float).eps
    special = np.array([0.0, -0.0, np.inf, -np.inf, -np.nan])
    for a in (close, -close, special[steps], special[steps % 4], special[steps % 2]):
        for axis in (1, None):
            found = getattr(std, name)(a[::2], axis)
            np.testing.assert_array_equal(found, getattr(np, name)(a[::2], axis))

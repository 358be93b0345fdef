"""Writable views in which several elements are the same memory."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import jibe

LAYOUTS = [
    ((4, 3), (8, 8)),
    ((3, 40), (16, 8)),
    ((40, 3), (8, 16)),
    ((50,), (0,)),
    ((2, 50), (0, 8)),
    ((3, 3, 3), (72, 16, 8)),
    ((3, 20), (168, 8)),
    ((40_000, 40), (8, 8)),
]


def in_place(a):
    a += 1


def through_a_view(a):
    a[1:].T[...] *= 3


def by_assignment(a):
    a[...] = a + 1


def by_out(a):
    np.add(a, 1, out=a)


def by_mask(a):
    a[a > 2] += 1


def by_helper(a, depth=1):
    if depth:
        by_helper(a, depth - 1)
    else:
        a += 1


def by_rows(a):
    for i in range(min(len(a), 60)):
        a[i] += 1


def by_elements(a):
    for i in jibe.prange(min(len(a), 5000)):
        if a.ndim == 2:
            for j in range(a.shape[1]):
                a[i, j] += 1
        else:
            a[i] += 1


@pytest.mark.parametrize(
    "function",
    [in_place, through_a_view, by_assignment, by_out, by_mask, by_helper, by_rows, by_elements],
)
def test_each_update_happens_as_in_numpy(function):
    kernel = jibe.jit(parallel=True)(function)
    for shape, strides in LAYOUTS:
        found, expected = np.arange(41_000.0), np.arange(41_000.0)
        kernel(as_strided(found, shape, strides))
        function(as_strided(expected, shape, strides))
        assert np.array_equal(found, expected), (shape, strides)


def test_rows_that_are_one_row_are_not_shared_out_among_threads():
    @jibe.jit(parallel=True)
    def count(a):
        for i in jibe.prange(len(a)):
            for j in range(a.shape[1]):
                a[i, j] += 1

    row = np.zeros(64)
    for _ in range(5):
        count(as_strided(row, (400_000, 64), (0, 8)))
    assert row.tolist() == [2_000_000] * 64

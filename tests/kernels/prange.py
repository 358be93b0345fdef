"""A `prange` that is not certain to have a dependence gives what its loop gives in order."""

import numpy as np

from jibe import njit, prange


def count(h, j, depth):
    if depth:
        count(h, j, depth - 1)
    else:
        h[j] += 1


@njit(parallel=True)
def count_by_recursion(n):
    h = np.zeros(2, np.int64)
    for i in prange(n):
        count(h, i % 2, 3)
    return h


#: count_by_recursion(400000) == i64([200000, 200000])


@njit(parallel=True)
def normalise_rows(d, p):
    for i in prange(len(p) - 1):
        r = d[p[i] : p[i + 1]]
        r /= r.sum()
    return d


#: normalise_rows(f64([1, 3, 5, 2, 2]), i64([0, 2, 3, 5])) == f64([0.25, 0.75, 1, 0.5, 0.5])


@njit(parallel=True)
def quotient(a):
    t = 64.0
    for i in prange(len(a)):
        t /= a[i]
    return t


#: quotient(f64([2, 4])) == f64(8)


@njit(parallel=True)
def every_other(a):
    for i in prange(2, len(a)):
        a[i] = a[i - 2] + 1
    return a


#: every_other(i64([0, 10, 0, 0, 0, 0])) == i64([0, 10, 1, 11, 2, 12])

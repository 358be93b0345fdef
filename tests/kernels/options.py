"""Decorators, as a file ported from Numba has them."""

import numpy as np
import jibe as nb
from jibe import float32, njit, prange, vectorize


@nb.jit(nopython=True, nogil=True, inline="always")
def plain(x):
    return x + 1


#: plain(1) == 2


@njit("float64(int32, float32)")
def from_string(a, b):
    return a + b


#! from_string(1, 0.1) == f64(1.1000000014901161)


@njit(nb.int32(nb.float64[:]))
def from_objects(a):
    return len(a)


#! from_objects(f64([1, 2, 3])[::2]) == i32(2)
#! from_objects(f32([1])) == raises(TypingError)


@njit(["int64(int64)", "float64(float64)"])
def from_list(x):
    return x * 2


def calls_from_list():
    return from_list(2), from_list(2.5)


#! from_list(i8(100)) == i64(200)
#! from_list(f32(0.5)) == f64(1)
#! calls_from_list() == (i64(4), f64(5))


@njit("void(f8[::1])")
def clears(a):
    a[0] = 0


#: clears(f64([1])) == None


@njit(locals={"s": float32})
def narrow_total(a):
    s = 0
    for x in a:
        s += x
    return s


#! narrow_total(f64([16777216, 1])) == f32(16777216)


@njit(error_model="numpy")
def ieee_divide(a, b):
    return a / b


def strict_divide(a, b):
    return a / b


@njit(error_model="numpy")
def calls_strict(a, b):
    return strict_divide(a, b)


#! ieee_divide(1.0, 0.0) == inf
#: calls_strict(1.0, 0.0) == raises(ZeroDivisionError)


def checked_at(a, i):
    return a[i]


@njit(boundscheck=False)
def calls_checked(a, i):
    return a[-1] + checked_at(a, i)


#: calls_checked(i64([1, 2]), 0) == i64(3)
#: calls_checked(i64([1, 2]), 2) == raises(IndexError)


@njit(parallel=True, boundscheck=False)
def copy_unchecked(a, out):
    for i in prange(len(a)):
        out[i] = a[i]
    return out[1]


#: copy_unchecked(i64([1, 2]), i64([0, 0])) == i64(2)


def halve(x):
    return x / 2


fast_halve = njit(halve, fastmath=True)


#: fast_halve(3) == 1.5


@njit(parallel=True)
def parallel_total(n):
    total = 0
    for i in prange(n):
        total += i
    return total


#: parallel_total(100000) == 4999950000


@njit(parallel=True)
def fill_first_column(a, b):
    for i in prange(len(a)):
        b[i, 0] = a[i]
    return b


# Only the test for overlap needs the stride of b's second axis.
#: fill_first_column(f64([3]), f64([[0, 0, 0]])[:, ::2]) == f64([[3, 0]])


@njit(parallel=True)
def parallel_greatest(a):
    best = np.uint8(0)
    for i in prange(len(a)):
        if a[i] == 7:
            best = max(best, np.uint8(255))
        best = max(best, a[i])
    return best


# The first `max` folds to a constant, and is a step of the reduction all the same.
#: parallel_greatest(u8([1, 7, 3])) == u8(255)
#: parallel_greatest(u8([1, 8, 3])) == u8(8)


@njit(parallel=True)
def parallel_histogram(keys):
    counts = np.zeros(3, np.int64)
    for i in prange(len(keys)):
        counts[keys[i]] += 1
    return counts


#: parallel_histogram(u8([0, 2, 2, 1, 2, 0, 2, 2, 2, 2])) == i64([2, 1, 7])
#: parallel_histogram(u8([0, 3])) == raises(IndexError)


@vectorize
def gap(a, b):
    return a - b if a > b else b - a


def calls_gap(a):
    return gap(a, 2.0)


#: gap(f64([[1], [5]]), f64([2, 3])) == f64([[1.0, 2.0], [3.0, 2.0]])
#: calls_gap(f64([1, 5])) == f64([1.0, 3.0])


@njit(boundscheck=False)
def first_large_pick(a, picks):
    for i in range(len(picks)):
        if np.exp(np.sin(a[picks[i]])) > 1:
            return i
    return -1


@njit(boundscheck=False)
def first_large_step(a, step):
    for i in range(1000):
        if np.exp(np.sin(a[i * step])) > 1:
            return i
    return -1


# Iterations past the one that returns would read far outside the array.
#: first_large_pick(f64([1, 2]), i64([0, 100000000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])) == 0
#: first_large_step(f64([1, 2]), 100000000000) == 0
#: first_large_step(f64([-1, -1, 2]), 1) == 2

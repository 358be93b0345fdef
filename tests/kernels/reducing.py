"""Element-wise functions, reductions and scans."""

import cmath

import numpy as np


def totals(a, axis):
    return a.sum(axis), np.max(a, axis=axis, keepdims=True), a.argmin(axis)


#: m = i8([[1, 100, -3], [4, 100, -6]])
#: totals(m, 0) == (i64([5, 200, -9]), i8([[4, 100, -3]]), i64([0, 0, 1]))
#: totals(m.T[::-1], -1) == (i64([-9, 200, 5]), i8([[-3], [100], [4]]), i64([1, 0, 0]))
#: totals(m, 2) == raises(ValueError, "axis 2 is out of bounds", "return a.sum(axis)")
#: totals(zeros(i8, (0, 3)), 0) == raises(ValueError, "no maximum", "return a.sum(axis)")


def running(a, axis):
    return np.cumsum(a, axis)


#: running(m, 0) == i64([[1, 100, -3], [5, 200, -9]])
#: running(m.T, 0) == i64([[1, 4], [101, 104], [98, 98]])
#: running(m.T, None) == i64([1, 5, 105, 205, 202, 196])


def moments(a):
    return a.mean(), a.var(axis=0), np.std(a * 2, axis=1, ddof=1)


#: moments(f32([[1, 3], [5, 11]])) == approx((f32(5), f32([4, 16]), f32([2.828427, 8.485281])))


def safe_quotient(n, d):
    return np.where(d != 0, n // d, 0)


#: safe_quotient(i32([7, 7, -7]), i32([2, 0, 2])) == i32([3, 0, -4])
#: safe_quotient(i32([7, 7, 7]), i32([2, 0])) == raises(ValueError, "broadcast")


def tenths(count):
    return np.sum(np.full(count, 0.1, np.float32))


#: tenths(33554432) == approx(f32(3355443.25))


def shifted_root(a):
    np.sqrt(a[:-1], out=a[1:])
    return a


#: shifted_root(f64([16, 81, 4, 0])) == f64([16, 4, 9, 2])
#: shifted_root(readonly(f64([1, 1]))) == raises(ValueError, "read-only")
#! shifted_root(i64([1, 1])) == raises(TypingError, "cannot store the float64 result")


def of_lists():
    return np.maximum([1, 5], (3, 2)), np.exp([0.0]), np.prod([[1, 2], [3, 4]], axis=(0, 1))


#: of_lists() == (i64([3, 5]), f64([1]), i64(24))


def limits(a):
    return np.finfo(a.dtype).eps, np.iinfo(np.int16).min


#: limits(f32([])) == (f32(1.1920928955078125e-07), -32768)


def polar_and_back(z):
    size, angle = cmath.polar(z)
    return size, cmath.isclose(cmath.rect(size, angle), z), cmath.sqrt(z), cmath.log(8, 2)


#: polar_and_back(-3 + 4j) == approx((5.0, True, 1 + 2j, 3 + 0j))

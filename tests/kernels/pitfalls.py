"""Values that a compiler easily gets wrong."""

import numpy as np
from jibe import njit


def unsigned_comparison(x):
    return 1721142608025344941 >= x + 5000


#: unsigned_comparison(u64(1721142608025339990)) == b8(False)


def square(x):
    return x * x


#: square(u32(2166136261)) == u32(1850947993)


def absorbed(x):
    return (x + 1.0) - x


#: absorbed(f32(16777216)) == f32(0.0)


def cancels(a, b):
    return (a + b) - a


@njit(fastmath=True)
def fast_caller(a, b):
    return cancels(a, b)


#: fast_caller(1e16, 1.0) == 0.0
#: cancels(1e16, 1.0) == 0.0


def not_fused(a, b, c):
    return a * b + c


#: not_fused(0.1, 10.0, -1.0) == 0.0


def in_order(a):
    s = 0.0
    for _ in range(8):
        for x in a:
            s += x
    return s


#: in_order(f64([1e16, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1e16, 1])) == f64(1.0)


def identities(x):
    return x + 0.0, x * 0.0, x - x, x == x


#: identities(-0.0) == (0.0, -0.0, 0.0, True)
#: identities(inf) == (inf, nan, nan, True)
#: identities(nan) == (nan, nan, nan, False)


def shift_within(a):
    a[3:6] = a[2:5]
    return a


def assign_all(target, source):
    target[:] = source


#: shift_within(i64([4, 3, 4, 6, 5, 0, 0, 0])) == i64([4, 3, 4, 4, 6, 5, 0, 0])
#: both = i64([4, 3, 4, 6, 5, 0, 0, 0])
#: assign_all(both[3:6], both[2:5]) == None
#: both == i64([4, 3, 4, 4, 6, 5, 0, 0])


def third(a):
    return a[2]


#: third(i64([1, 2])) == raises(IndexError, "index 2 is out of bounds for axis 0 with size 2")


def long_sum():
    return np.sum(np.full(2**25, 0.1, np.float32))


#: long_sum() == approx(f32(3.3554438e+06))


def byte_total(a):
    s = 0
    for v in a:
        s += v
    return s


#! byte_total(u8([200, 100])) == i64(300)


def guarded_division(n, d):
    return np.where(d != 0, n // d, 0)


#: guarded_division(i64([7, 7]), i64([0, 2])) == i64([0, 3])


def floors():
    return -7 // 2, -7 % 2, 7.5 % -2


#: floors() == (-4, 1, -0.5)


@njit(fastmath=True, target="x86-64-v2")
def portable_power(x, n):
    return x**n


#: portable_power(4.0, i8(2)) == f64(16.0)

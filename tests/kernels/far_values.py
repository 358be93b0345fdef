"""Numbers at and past the limits of their types, where each operation has a rule of its own."""

import numpy as np


def slices(a, far):
    return a[far:], a[:far], a[::far]


#: slices(i8([1, 2]), u64(9223372036854775813)) == (i8([]), i8([1, 2]), i8([1]))


def range_length(start, stop):
    return len(range(start, stop))


def range_end(start, stop):
    return range(start, stop)[-1]


def first_reversed(start, stop):
    for i in reversed(range(start, stop)):
        return i
    return 0


#: range_length(0, 9223372036854775807) == 9223372036854775807
#: range_length(9223372036854775807, -9223372036854775807) == 0
#: range_length(-1, 9223372036854775807) == raises(OverflowError)
#! range_end(-5, 9223372036854775807) == raises(OverflowError, "length of this range")
#! first_reversed(-5, 9223372036854775807) == raises(OverflowError, "length of this range")


def in_range(x, step):
    return x in range(-5 * step, 5 * step, step)


#: in_range(9223372036854775807, 1) == False
#: in_range(u8(3), 1) == True
#: in_range(u8(3), 2) == False
#: in_range(10, -2) == True
#: in_range(-10, -2) == False
#: in_range(4.0, 2) == True
#: in_range(4.5, 2) == False
#: in_range(nan, 2) == False


def narrowed(x):
    return np.float32(x), np.float32(1) * x


# A Python int becomes a float64 first, and so is rounded twice.
#: narrowed(1152921573326323713) == (f32(1152921504606846976.0), f32(1152921504606846976.0))


def equal(x, y):
    return x == y, y != x


#: equal(9007199254740993, 9007199254740992 + 0j) == (False, True)
#: equal(9007199254740992, 9007199254740992 + 0j) == (True, False)
#: equal(9007199254740992, 9007199254740992 + 1j) == (False, True)


def rounded(x, digits):
    return round(x, digits)


#: rounded(700000000000000000, -30) == 0
#: rounded(5000000000000000000, -19) == 0
#! rounded(6000000000000000000, -19) == raises(OverflowError)
#: rounded(u8(255), -1) == u8(4)


def power(x, y):
    return x**y


#: power(0.0, -inf) == inf
#: power(0.0, -1.0) == raises(ZeroDivisionError)


def store_nowhere(a, x):
    a[a > 9] = x


def store_at_no_index(a, x):
    a[a[:0]] = x


#: store_nowhere(u8([1]), 300) == raises(OverflowError)
#: store_nowhere(u8([1]), nan) == raises(ValueError)
#: store_at_no_index(u8([1]), 300) == raises(OverflowError)


def first_of_scans(a):
    a = np.conj(a)
    return np.cumsum(a)[0].imag, np.cumprod(a)[0].imag


#: first_of_scans(c128([inf])) == (f64(-0.0), f64(-0.0))

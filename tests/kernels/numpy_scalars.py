"""NumPy's scalars: promotion, weak Python scalars and wrapping."""

import numpy as np


def add(a, b):
    return a + b


#: add(i8(127), i8(1)) == i8(-128)
#: add(u8(200), 100) == u8(44)
#: add(u8(200), i8(100)) == i16(300)
#: add(u32(1), i32(-2)) == i64(-1)
#: add(u64(1), i64(1)) == f64(2.0)
#: add(i64(9223372036854775807), 1) == i64(-9223372036854775808)
#: add(i16(1), f32(0.5)) == f32(1.5)
#: add(i32(1), f32(0.5)) == f64(1.5)
#: add(i8(1), 0.5) == f64(1.5)
#: add(f32(0.1), 0.2) == f32(0.3)
#: add(f32(0.1), f64(0.2)) == f64(0.30000000149011613)
#: add(f32(1), 1j) == c64(1.0 + 1.0j)
#: add(f64(1), c64(1j)) == c128(1.0 + 1.0j)
#: add(i8(1), 1j) == c128(1.0 + 1.0j)
#: add(b8(True), b8(True)) == b8(True)
#: add(b8(True), True) == b8(True)
#: add(b8(True), 1) == i64(2)
#: add(True, u8(255)) == u8(0)
#: add(u8(1), 256) == raises(OverflowError, "256")
#: add(u8(1), -1) == raises(OverflowError)


def multiply(a, b):
    return a * b


#: multiply(u16(65535), u16(65535)) == u16(1)
#: multiply(i32(65536), i32(32768)) == i32(-2147483648)
#: multiply(b8(True), b8(False)) == b8(False)
#: multiply(f32(1e30), 1e30) == f32(inf)
#: multiply(c64(1 + 2j), 2.0) == c64(2.0 + 4.0j)


def subtract(a, b):
    return a - b


#: subtract(u32(1), 2) == u32(4294967295)
#: subtract(0, u64(1)) == u64(18446744073709551615)
#! subtract(b8(True), b8(True)) == raises(TypingError)


def divide(a, b):
    return a / b


#: divide(i8(1), i8(4)) == f64(0.25)
#: divide(u8(1), 1000) == f64(0.001)
#: divide(f32(1), 3) == f32(0.33333334)
#: divide(f64(1), 0) == f64(inf)
#: divide(-1.0, f32(0)) == f32(-inf)
#: divide(f64(0), 0.0) == f64(nan)
#! divide(i32(1), u64(0)) == raises(ZeroDivisionError)
#! divide(i32(1), i32(0)) == raises(ZeroDivisionError)


def floor_and_remainder(a, b):
    return a // b, a % b


#: floor_and_remainder(i8(-7), i8(2)) == (i8(-4), i8(1))
#: floor_and_remainder(i8(-128), i8(-1)) == (i8(-128), i8(0))
#: floor_and_remainder(i64(-9223372036854775808), -1) == (i64(-9223372036854775808), i64(0))
#: floor_and_remainder(u64(18446744073709551615), 10) == (u64(1844674407370955161), u64(5))
#: floor_and_remainder(f32(-7.5), 2) == (f32(-4.0), f32(0.5))
#: floor_and_remainder(f64(1), 0.0) == (f64(inf), f64(nan))
#: floor_and_remainder(b8(True), b8(True)) == (i8(1), i8(0))
#! floor_and_remainder(u8(1), u8(0)) == raises(ZeroDivisionError)


def power(a, b):
    return a**b


#: power(i8(3), 5) == i8(-13)
#: power(2, u8(9)) == u8(0)
#: power(f32(2), 10) == f32(1024.0)
#: power(f32(4), i64(-1)) == f64(0.25)
#: power(f64(0), -1) == f64(inf)
#: power(f64(-8), 0.5) == f64(nan)
#: power(i32(2), -1) == raises(ValueError)


def shifts(a, b):
    return a << b, a >> b


#: shifts(u8(129), 1) == (u8(2), u8(64))
#: shifts(i8(-127), 1) == (i8(2), i8(-64))
#: shifts(u32(1), 32) == (u32(0), u32(0))
#: shifts(i32(-8), 40) == (i32(0), i32(-1))
#: shifts(u64(18446744073709551615), u64(63)) == (u64(9223372036854775808), u64(1))
#: shifts(i64(-8), i64(-1)) == (i64(0), i64(-1))


def negate(a):
    return -a, abs(a)


#: negate(u8(1)) == (u8(255), u8(1))
#: negate(i8(-128)) == (i8(-128), i8(-128))
#: negate(f32(-0.0)) == (f32(0.0), f32(0.0))
#: negate(c64(3 + 4j)) == (c64(-3.0 - 4.0j), f32(5.0))


def invert(a):
    return ~a, not a


#: invert(u8(1)) == (u8(254), False)
#: invert(b8(True)) == (b8(False), False)


def to_narrow(x):
    return np.int8(x), np.uint16(x), np.float32(x), np.bool_(x)


#: to_narrow(i64(-300)) == (i8(-44), u16(65236), f32(-300.0), b8(True))
#: to_narrow(2.9) == (i8(2), u16(2), f32(2.9), b8(True))
#: to_narrow(True) == (i8(1), u16(1), f32(1.0), b8(True))
#: to_narrow(300) == raises(OverflowError)


def to_wide(x):
    return np.float64(x), np.complex128(x)


#: to_wide(f32(0.1)) == (f64(0.10000000149011612), c128(0.10000000149011612 + 0.0j))
#: to_wide(u64(10000000000000000000)) == (f64(1e+19), c128(1e+19 + 0.0j))


def with_dtype(dtype, x):
    return dtype(x) + 1


#: with_dtype(f32, 2) == f32(3.0)
#: with_dtype(u8, 255) == u8(0)


def describe(x):
    return x.dtype, x.ndim, x.shape, x.size


#: describe(f32(1)) == (f32, 0, (), 1)


def fnv(data):
    h = np.uint32(2166136261)
    for byte in data:
        h = (h ^ byte) * np.uint32(16777619)
    return h


#: fnv(u8([106, 105, 98, 101])) == u32(3409987469)


def weak_sizes(a):
    return a[0] * len(a), a[0] * a.shape[0], a[0] + a.size


#: weak_sizes(f32([1.5, 2])) == (f32(3.0), f32(3.0), f32(3.5))
#: weak_sizes(i8([100, 2])) == (i8(-56), i8(-56), i8(102))


def weak_counter(x):
    for i in range(3):
        x = x + i
    return x


#: weak_counter(f32(0.5)) == f32(3.5)
#: weak_counter(u8(254)) == u8(1)


def quotient(x, y):
    return x / y


# NumPy multiplies by a reciprocal where CPython divides, and has its own answer for a zero.
#: quotient(c128(10), c128(11)) == c128(0.9090909090909092)
#: quotient(10 + 0j, 11 + 0j) == 0.9090909090909091 + 0j
#: quotient(c64([7.23 - 1.5j]), c64([7.23 - 1.5j])) == c64([0.99999994])
#: quotient(c128(1 + 1j), -0.0) == c128(inf + 1e999j)

# Python's complex takes an np.float64 for a float, when it is on the left.
#: quotient(3j, f64(2)) == 1.5j
#: quotient(3j, f64(0)) == raises(ZeroDivisionError)
#: quotient(3j, f32(2)) == c64(1.5j)
#: quotient(f64(3), 1 + 0j) == c128(3)


def floor_quotient(x, y):
    return x // y


# The quotient, less its remainder, rounds to a half.
#: floor_quotient(9007199254741248.0, -3.75) == -2401919801264333.0
#: floor_quotient(f64([9007199254741248]), -3.75) == f64([-2401919801264333])


def clipped(a, low, high):
    return np.clip(a, low, high)


# A Python number takes its type from both of the other operands.
#: clipped(True, 0, u8([5])) == u8([1])
#: clipped(i8([0, 9]), 1.5, f32(4)) == f32([1.5, 4])

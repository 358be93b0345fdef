"""Reading and writing the elements of strided arrays."""

import numpy as np


def at(a, i):
    return a[i]


#: at(b8([False, True]), 1) == b8(True)
#: at(i8([1, -2]), -1) == i8(-2)
#: at(u16([1, 65535]), u8(1)) == u16(65535)
#: at(u64([18446744073709551615]), u64(0)) == u64(18446744073709551615)
#: at(f32([0.5, 1.5]), i8(-2)) == f32(0.5)
#: at(c64([1j, 2 + 3j]), 1) == c64(2.0 + 3.0j)
#: at(readonly(f64([1, 2, 3, 4])[::-2]), 1) == f64(2.0)
#: at(i32([[1, 2], [3, 4]]).T, 1) == i32([2, 4])
#: at(i32([[1, 2], [3, 4]]), (1, 0)) == i32(3)
#: at(f64([1, 2]), 2) == raises(IndexError, "index 2 is out of bounds for axis 0 with size 2")
#: at(f64([1, 2]), -3) == raises(IndexError, "index -3", "return a[i]")
#: at(f64([]), 0) == raises(IndexError)
#: at(f64([1, 2]), -9223372036854775808) == raises(IndexError)
#! at(f64([1, 2]), u64(18446744073709551615)) == raises(OverflowError)
#! at(f64([1, 2]), 1.0) == raises(TypingError)
#! at(f64([1, 2]), (0, 0)) == raises(TypingError)
#! at(1.5, 0) == raises(TypingError)


def at2(a, i, j):
    return a[i, j], a[i][j]


#: grid = i16([[1, 2, 3], [4, 5, 6]])
#: at2(grid, 1, -1) == (i16(6), i16(6))
#: at2(grid.T, 2, 0) == (i16(3), i16(3))
#: at2(grid[::-1, 1:], 0, 0) == (i16(5), i16(5))
#: at2(grid, 0, 3) == raises(IndexError, "axis 1 with size 3")


def highest_rank(a):
    a[1, 0, 1, 0, 1, 0, 1, -1] = 7
    return a[1][0, 1][0, 1, 0][1, 1], a.ndim, a.size


#: highest_rank(zeros(u8, (2, 1, 2, 1, 2, 1, 2, 2))) == (u8(7), 8, 32)


def rank_zero(a):
    a[()] = 2.5
    return a[()], a.shape, a + 1


#: rank_zero(zeros(f64, ())) == (f64(2.5), (), f64(3.5))


def attributes(a):
    return a.shape, a.size, a.ndim, a.dtype, len(a), a.T.shape, a.itemsize


#: attributes(grid) == ((2, 3), 6, 2, i16, 2, (3, 2), 2)
#: attributes(zeros(c64, (0, 3))) == ((0, 3), 0, 2, c64, 0, (3, 0), 8)


def store(a, x):
    a[-1] = x
    return a


#: store(f32([0]), 0.1) == f32([0.1])
#: store(i32([0]), -2.9) == i32([-2])
#: store(u8([0]), 255) == u8([255])
#: store(b8([False]), 0.5) == b8([True])
#: store(f64([0]), True) == f64([1.0])
#: store(c64([0]), 2) == c64([2.0 + 0.0j])
#: store(f64([1, 2, 3])[::-1], 9) == f64([3.0, 2.0, 9.0])
#: store(i32([[1, 2], [3, 4]]), 9) == i32([[1, 2], [9, 9]])
#: store(u8([0]), 256) == raises(OverflowError, "256", "a[-1] = x")
#: store(u8([0]), -1) == raises(OverflowError)
#: store(i32([0]), nan) == raises(ValueError, "NaN")
#: store(i32([0]), 1e10) == raises(OverflowError)
#: store(readonly(f64([0])), 1) == raises(ValueError, "read-only", "a[-1] = x")
#! store(f64([0]), 1j) == raises(TypingError)


def accumulate(a, x):
    a[0] += x
    return a


#: accumulate(u8([250]), 10) == u8([4])
#: accumulate(i32([1]), 1.75) == i32([2])
#: accumulate(f32([0.1]), f64(0.2)) == f32([0.3])


def sliced(a, start, stop, step):
    return a[start:stop:step]


#: digits = i8([0, 1, 2, 3, 4, 5])
#: sliced(digits, 1, 5, 2) == i8([1, 3])
#: sliced(digits, -2, None, None) == i8([4, 5])
#: sliced(digits, None, None, -1) == i8([5, 4, 3, 2, 1, 0])
#: sliced(digits, 100, -100, -4) == i8([5, 1])
#: sliced(digits, 4, 2, 1) == i8([])
#: sliced(digits, -9223372036854775808, 9223372036854775807, 9223372036854775807) == i8([0])
#: sliced(digits, None, None, -9223372036854775807) == i8([5])
#: sliced(digits, 0, 1, 0) == raises(ValueError, "zero")


def views(a):
    return a[:, 1], a[..., ::-2], a[None, 0].shape, a[1, ..., None].shape


#: views(grid) == (i16([2, 5]), i16([[3, 1], [6, 4]]), (1, 3), (3, 1))


def writes_through_views(a):
    a.T[0][1] = 7
    a[0, ::2] = -1
    return a


#: writes_through_views(i8([[1, 2, 3], [4, 5, 6]])) == i8([[-1, 2, -1], [7, 5, 6]])


def complex_parts(z):
    z.imag[0] = 5
    return z.real, z[0]


#: complex_parts(c128([1 + 2j, 3])) == (f64([1.0, 3.0]), c128(1.0 + 5.0j))


def copy_forward(source, target):
    for i in range(len(target)):
        target[i] = source[i] + 1


#: shared = zeros(i64, (40,))
#: copy_forward(shared[:-1], shared[1:]) == None
#: shared[-3:] == i64([37, 38, 39])


def stencil(a):
    out = np.zeros_like(a)
    for i in range(1, a.shape[0] - 1):
        for j in range(a.shape[1]):
            out[i, j] = a[i - 1, j] + a[i + 1, j] + a[i, j - 1]
    return out


#: stencil(i32([[1, 2, 3], [4, 5, 6], [7, 8, 9]])) == i32([[0, 0, 0], [14, 14, 17], [0, 0, 0]])
#: stencil(i32([[1, 2, 3], [4, 5, 6], [7, 8, 9]]).T) == i32([[0, 0, 0], [12, 12, 21], [0, 0, 0]])


def flat_order(a, i):
    a.flat[i] += 4
    digits = 0
    for x in a.flat:
        digits = digits * 10 + int(x)
    return digits, a.flat[-1]


#: flat_order(i8([[1, 2], [3, 4]]).T, 1) == (1724, i8(4))
#: flat_order(zeros(f32, ()), 0) == (4, f32(4.0))
#: flat_order(i8([[1, 2], [3, 4]]), 4) == raises(IndexError, "size 4")

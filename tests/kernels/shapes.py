import numpy as np


def reshaped(a, rows):
    return a.reshape(rows, -1)


#: reshaped(i32([1, 2, 3, 4]), 2) == i32([[1, 2], [3, 4]])
#: reshaped(i32([[1, 2, 3], [4, 5, 6]]).T, 2) == i32([[1, 4, 2], [5, 3, 6]])
#: reshaped(i32([[1, 2], [3, 4], [5, 6]])[::-2], 2) == i32([[5, 6], [1, 2]])
#: reshaped(i32([1, 2, 3]), 2) == raises(ValueError, "size 3", "a.reshape")


def bordered(a, shift):
    return np.concatenate((np.pad(a, 1, "reflect"), np.roll(a, shift), np.repeat(a, a)))


#: bordered(i64([2, 0, 1]), -4) == i64([0, 2, 0, 1, 0, 0, 1, 2, 2, 2, 1])
#: bordered(i64([1, -1]), 0) == raises(ValueError, "-1 times")


def picked(a, rows):
    return a[rows, 1:], a[a > 2]


#: picked(u8([[1, 2], [3, 4]]), i8([-1, 0])) == (u8([[4], [2]]), u8([3, 4]))
#: picked(u8([[1, 2], [3, 4]]), i8([0, 2])) == raises(IndexError, "index 2", "a[rows, 1:]")


def permuted(a):
    a[a] = a[::-1]
    return a


#: permuted(i64([1, 2, 0])) == i64([1, 0, 2])


def mark_after(marks):
    marks[1:][marks[:-1]] = True
    return marks


# The mask is read before anything is written. NumPy leaves this to the order of its loop.
#! mark_after(b8([True, False, False])) == b8([True, True, False])


def ranked(a):
    return np.sort(a), np.argsort(a), np.searchsorted(np.sort(a), a)


#: ranked(f32([2, nan, -1])) == (f32([-1, 2, nan]), i64([2, 0, 1]), i64([1, 2, 0]))
#: ranked(i8([])) == (i8([]), i64([]), i64([]))


def counted(a):
    return np.bincount(a), np.histogram(a, 2)[0], np.nonzero(a)


#: counted(i16([3, 0, 3, 1])) == (i64([1, 1, 0, 2]), i64([2, 2]), (i64([0, 2, 3]),))
#: counted(i16([-1])) == raises(ValueError, "negative")


def zeros_from_a_list(n):
    return np.zeros([2 for _ in range(n)])


def reshapes_to_a_list(a, n):
    return a.reshape([2 for _ in range(n)])


#! zeros_from_a_list(2) == raises(TypingError, "write a tuple", "np.zeros")
#! reshapes_to_a_list(f64([1, 2]), 1) == raises(TypingError, "write a tuple", "a.reshape")

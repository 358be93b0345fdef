"""A variable may change its type in a loop's first iteration."""

import numpy as np

from jibe import jit, prange


def sum_rows(a):
    s = 0
    for row in a:
        s += row
    return s


#: rows = i32([[1, 2], [3, 4], [5, 6]])
#: sum_rows(rows) == i32([9, 12])
#: rows == i32([[1, 2], [3, 4], [5, 6]])
#: sum_rows(f32([[1, 2]])) == f32([1, 2])
#! sum_rows(zeros(f64, (0, 2))) == raises(TypeError, "`s` is still int", "return s")


def mean_row(a):
    s = 0
    for row in a:
        s = s + row
    return s / len(a) if len(a) else np.zeros(a.shape[1])


#: mean_row(f64([[1, 2], [3, 4]])) == f64([2, 3])
#: mean_row(zeros(f64, (0, 2))) == f64([0, 0])


def halve(a, n):
    for _ in range(n):
        a = a / 2
    return a


#: halve(i64([8, 3]), 1) == f64([4, 1.5])
#: halve(i64([8, 3]), 3) == f64([1, 0.375])
#! halve(i64([8, 3]), 0) == raises(TypeError, "give it its final type before the loop")


def halve_until_small(a, tests):
    count = 0
    while is_large(a, tests):
        a = a / 2
        count += 1
    return count, tests[0]


def is_large(a, tests):
    tests[0] += 1
    return a.max() > 1


#: halve_until_small(i64([8, 3]), i64([0])) == (3, i64(4))
#: halve_until_small(i64([1]), i64([0])) == (0, i64(1))


def sum_until_negative(a):
    s = 0
    used = 0
    for i, row in enumerate(a):
        if row[0] < 0:
            break
        if row[0] > 99:
            return -i
        s += row
        used += 1
    else:
        used += 100
    return used + (int(s[1]) * 1000 if used % 100 else 0)


#: sum_until_negative(i64([[1, 2], [3, 4]])) == 6102
#: sum_until_negative(i64([[1, 2], [3, 4], [-1, 9]])) == 6002
#: sum_until_negative(i64([[-1, 2], [3, 4]])) == 0
#: sum_until_negative(i64([[1, 2], [3, 4], [100, 0]])) == -2
#: sum_until_negative(zeros(i64, (0, 2))) == 100


def sum_pixels(image):
    s = 0.0
    for y in range(image.shape[0]):
        for x in range(image.shape[1] - 1, -1, -1):
            s = s * 2 + image[y, x]
    return s


#: sum_pixels(f64([[[1, 0], [0, 1]], [[2, 0], [0, 3]]])) == f64([6, 14])


@jit(parallel=True)
def sum_rows_in_prange(a):
    s = 0
    for i in prange(len(a)):
        s += a[i]
    return s


#: sum_rows_in_prange(i64([[1, 2], [3, 4], [5, 6]])) == i64([9, 12])


def last_pair(n):
    last = 0
    for i in range(n):
        last = (i, i * 0.5)
    return last


#: last_pair(4) == (3, 1.5)


def sum_some_rows(a):
    s = 0
    for row in a:
        if row[0] > 0:
            s += row
    return s


#! sum_some_rows(f64([[1, 2]])) == raises(TypingError, "give it one type")


LONG = (3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4)


def sum_before(stop):
    """A loop over a long tuple has its first iteration peeled off too."""
    s = 0
    for x in LONG:
        if x == stop:
            break
        s -= x
    return s


#: sum_before(3) == 0
#: sum_before(9) == -14
#: sum_before(0) == -97

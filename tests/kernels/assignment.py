"""Assignment in all its forms."""

import numpy as np


def chained(x):
    a = b = c = x + 1
    b += 1
    return a, b, c


#: chained(1) == (2, 3, 2)


def annotated(x: int) -> float:
    y: float = x
    z: int
    z = 2
    return y * z


#: annotated(3) == 6


def retyped(x):
    x = x / 2
    x = (x, x)
    return x


#: retyped(3) == (1.5, 1.5)


def rotate(a, b, c):
    a, b, c = b, c, a
    return a, b, c


#: rotate(1, 2.5, None) == (2.5, None, 1)


def nested(t):
    a, (b, [c, d]) = t
    return a + b + c + d


#: nested((1, (2, (3, 4.5)))) == 10.5
#! nested((1, 2, 3)) == raises(TypingError, "unpack", "= t")


def starred(t):
    first, *middle, last = t
    return first, len(middle), last


#: starred((1, 2, 3, 4)) == (1, 2, 4)
#: starred((1, 2.0)) == (1, 0, 2.0)


def from_array(a):
    x, y = a
    return y, x


#: from_array(f32([1, 2])) == (f32(2.0), f32(1.0))
#: from_array(i8([[1, 2], [3, 4]])) == (i8([3, 4]), i8([1, 2]))
#: from_array(f32([1, 2, 3])) == raises(ValueError, "unpack", "x, y = a")
#: from_array(f32([1])) == raises(ValueError)


def swap_elements(a, i, j):
    a[i], a[j] = a[j], a[i]
    return a


#: swap_elements(i32([1, 2, 3]), 0, 2) == i32([3, 2, 1])
#: swap_elements(i32([[1, 2], [3, 4]]), 0, 1) == i32([[3, 4], [3, 4]])


def left_to_right(a):
    i = 0
    i, a[i] = 1, 9
    j = a[j] = 2
    return a


#: left_to_right(i64([0, 0, 0])) == i64([0, 9, 2])


def next_slot(counter):
    counter[0] += 1
    return counter[0]


def index_runs_once(a):
    counter = np.zeros(1, np.int64)
    a[next_slot(counter)] += 10
    return a, counter


#: index_runs_once(i64([1, 2, 3])) == (i64([1, 12, 3]), i64([1]))


def value_before_index(a):
    counter = np.zeros(1, np.int64)
    a[next_slot(counter)] = next_slot(counter)
    return a


#: value_before_index(i64([0, 0, 0])) == i64([0, 0, 1])


def scalars_are_copied(a):
    x = a[0]
    a[0] = 5
    x += 1
    return x, a


#: scalars_are_copied(i64([1])) == (i64(2), i64([5]))


def arrays_are_shared(a):
    b = a
    b += 1
    b = b + 1
    return a, b


#: arrays_are_shared(i64([1])) == (i64([2]), i64([3]))


def read_too_early():
    y = x + 1
    x = 1
    return y


#: read_too_early() == raises(UnboundLocalError, "`x`", "y = x + 1")


def undefined():
    return nowhere


#! undefined() == raises(TypingError, "nowhere", "return nowhere")


def store_imaginary(a):
    a.imag[0] = 1


#: store_imaginary(f64([1])) == raises(ValueError, "read-only")

"""Arrays that kernels make, keep and return."""

import numpy as np


def filled(n):
    return np.zeros(n), np.ones(n, np.int8), np.full(n, 2.5), np.full(n, 7)


#: filled(2) == (f64([0.0, 0.0]), i8([1, 1]), f64([2.5, 2.5]), i64([7, 7]))
#: filled(0) == (f64([]), i8([]), f64([]), i64([]))
#: filled(-1) == raises(ValueError, "negative", "np.zeros(n)")
#: filled(35184372088832) == raises(MemoryError)
#! filled(2.0) == raises(TypingError)


def shaped(shape, dtype):
    return np.ones(shape, dtype=dtype)


#: shaped((2, 1), b8) == b8([[True], [True]])
#: shaped((2, 0, 3), u16) == zeros(u16, (2, 0, 3))
#: shaped((u8(1), i32(2)), c64) == c64([[1.0 + 0.0j, 1.0 + 0.0j]])
#! shaped((4294967296, 4294967296), f64) == raises(MemoryError)


def named_types():
    return np.zeros(1, int), np.zeros(1, bool), np.zeros(1, "float32")


#: named_types() == (i64([0]), b8([False]), f32([0.0]))


def alike(a):
    return np.zeros_like(a), np.ones_like(a, np.uint8), np.full_like(a, 2.9)


#: alike(i32([[1, 2]]).T) == (i32([[0], [0]]), u8([[1], [1]]), i32([[2], [2]]))


def from_items(x):
    return np.array([[x, 2], [3, 4]]), np.array((x, 0.5))


#: from_items(1) == (i64([[1, 2], [3, 4]]), f64([1.0, 0.5]))
#: from_items(f32(1)) == (f64([[1.0, 2.0], [3.0, 4.0]]), f64([1.0, 0.5]))


def counted(n):
    return np.arange(n), np.arange(n, 0, -2), np.linspace(0, 1, n)


#: counted(3) == (i64([0, 1, 2]), i64([3, 1]), f64([0.0, 0.5, 1.0]))


def copies_are_apart(a):
    b = a.copy()
    b[0] = 9
    return a, b


#: copies_are_apart(i8([1, 2, 3])[::-1]) == (i8([3, 2, 1]), i8([9, 2, 1]))


def converted(a):
    return a.astype(np.int8)


#: converted(i32([1, 200, -129])) == i8([1, -56, 127])
#! converted(f64([1.9, 300, -inf, nan])) == i8([1, 127, -128, 0])


def view_outlives_its_array(n):
    a = np.arange(n)
    return a[::-2]


#: view_outlives_its_array(5) == i64([4, 2, 0])


def same_array_twice():
    a = np.zeros(2)
    return a, a


def write_one_read_other(pair):
    pair[0][0] = 1
    return pair[1]


#: pair = same_array_twice()
#: write_one_read_other(pair) == f64([1.0, 0.0])


def returns_argument(a):
    return a[1:]


#: original = i64([1, 2, 3])
#: tail = returns_argument(original)
#: write_one_read_other((tail, original)) == i64([1, 1, 3])


def given_or_made(a, make):
    return np.ones(1) if make else a


#: given_or_made(f64([5, 6]), True) == f64([1.0])
#: given_or_made(f64([5, 6]), False) == f64([5.0, 6.0])


def grows(n):
    items = np.empty(1, np.int32)
    for i in range(n):
        if i == len(items):
            bigger = np.empty(2 * i, np.int32)
            bigger[:i] = items
            items = bigger
        items[i] = i
    return items[:n]


#: grows(9) == i32([0, 1, 2, 3, 4, 5, 6, 7, 8])


def keeps_an_earlier_one(n):
    kept = np.zeros(1)
    for i in range(n):
        fresh = np.zeros(1)
        fresh[0] += i
        if i == 2:
            kept = fresh
        if i == 4:
            break
    return kept, fresh


#: keeps_an_earlier_one(9) == (f64([2.0]), f64([4.0]))


def returns_from_deep_inside(n):
    for i in range(n):
        outer = np.full(2, i)
        for j in range(n):
            inner = np.full(3, j)
            if outer[0] + inner[0] == 3:
                return inner
    return np.full(1, -1)


#: returns_from_deep_inside(3) == i64([2, 2, 2])
#: returns_from_deep_inside(1) == i64([-1])


def expression_is_a_snapshot(a):
    doubled = a * 2
    a[0] = 100
    return doubled


#: expression_is_a_snapshot(i64([1, 2])) == i64([2, 4])

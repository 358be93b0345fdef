"""`if`, and the types of values that arrive by more than one path."""

import numpy as np


def sign(x):
    if x > 0:
        return 1
    elif x < 0:
        return -1
    else:
        return 0


#: sign(2.5) == 1
#: sign(i8(-3)) == -1
#: sign(nan) == 0


def no_return(x):
    x += 1


#: no_return(1) == None


def maybe(x):
    if x > 0:
        return x


#: maybe(2) == 2
#: maybe(-2) == None


def pick(c, a, b):
    if c:
        x = a
    else:
        x = b
    return x


#: pick(True, 1, 2) == 1
#: pick(False, (1, 2.0), (3, 4.0)) == (3, 4.0)
#: pick(False, f64([1, 2]), f64([3, 4, 5])[::2]) == f64([3.0, 5.0])
#: pick(True, None, 2) == None
#: pick(False, None, 2) == 2
#! pick(True, 1, 2.5) == 1.0
#! pick(True, True, 2) == 1
#! pick(True, u8(200), i8(-1)) == i16(200)
#! pick(False, u8(200), 1000) == i64(1000)
#! pick(True, f32(0.5), 0.1) == f64(0.5)
#! pick(True, 9007199254740993, 0.5) == raises(OverflowError, "would change")
#! pick(False, 9007199254740993, 0.5) == 0.5
#! pick(True, f64([1]), f32([1])) == raises(TypingError, "f32")
#! pick(True, f64([1]), f64([[1]])) == raises(TypingError)
#! pick(True, (1,), (1, 2)) == raises(TypingError)


def relu(x):
    return x if x > 0 else 0


#: relu(f32(2)) == f32(2.0)
#! relu(f32(-2)) == f32(0)
#! relu(u8(0)) == u8(0)


def inexact_literal(x):
    return x if x > 0 else 0.1


#! inexact_literal(f32(-2)) == f64(0.1)


def unread_values_do_not_merge(c):
    if c:
        t = np.ones(2)
        n = len(t)
    else:
        t = 1.5
        n = int(t)
    return n


#: unread_values_do_not_merge(True) == 2
#: unread_values_do_not_merge(False) == 1


def sometimes_assigned(c):
    if c:
        x = 1.5
    return x


#: sometimes_assigned(True) == 1.5
#: sometimes_assigned(False) == raises(UnboundLocalError, "`x`", "return x")


def assigned_when_read(c):
    if c:
        a = np.ones(2)
    if c:
        return len(a)
    return 0


#: assigned_when_read(True) == 2
#: assigned_when_read(False) == 0


def optional_weights(a, weights=None):
    if weights is None:
        weights = np.ones(len(a))
    return a[0] * weights[0]


#: optional_weights(f64([3])) == f64(3.0)
#: optional_weights(f64([3]), f32([2])) == f64(6.0)


def by_rank(a):
    if a.ndim == 1:
        return a[0]
    if a.ndim == 2 and a.dtype == np.int8:
        return a[0, 0], 1
    return None


#: by_rank(f64([3])) == f64(3.0)
#: by_rank(i8([[4]])) == (i8(4), 1)
#: by_rank(u8([[4]])) == None


def best_so_far(a):
    best = None
    for x in a:
        if best is None or x > best:
            best = x
    return best


#: best_so_far(i32([1, 7, 3])) == i32(7)
#: best_so_far(i32([])) == None


def uses_none(c):
    x = None if c else 1
    return x + 1


#: uses_none(False) == 2
#: uses_none(True) == raises(TypeError, "None")


def known_not_none(c):
    x = 2 if c else None
    first = np.full(1, 7 if x is None else x)
    if x is not None:
        return first, np.full(1, x)
    return first, first


#: known_not_none(True) == (i64([2]), i64([2]))
#: known_not_none(False) == (i64([7]), i64([7]))

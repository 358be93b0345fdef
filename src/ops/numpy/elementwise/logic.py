"""Comparisons, and logical and bitwise functions."""

import numpy as np

from jibe import primitives as p
from jibe import vectorize
from ops.numpy.elementwise.operands import _beside, _is_inexact, _operate, _sort_of


def equal(x1, x2, out=None):
    """`x1 == x2`, element by element."""
    return _operate("==", x1, x2, out)


def not_equal(x1, x2, out=None):
    """`x1 != x2`, element by element."""
    return _operate("!=", x1, x2, out)


def less(x1, x2, out=None):
    """`x1 < x2`, element by element."""
    return _operate("<", x1, x2, out)


def less_equal(x1, x2, out=None):
    """`x1 <= x2`, element by element."""
    return _operate("<=", x1, x2, out)


def greater(x1, x2, out=None):
    """`x1 > x2`, element by element."""
    return _operate(">", x1, x2, out)


def greater_equal(x1, x2, out=None):
    """`x1 >= x2`, element by element."""
    return _operate(">=", x1, x2, out)


@vectorize
def logical_and(x1, x2):
    """Whether both elements are nonzero."""
    return (x1 != 0) & (x2 != 0)


@vectorize
def logical_or(x1, x2):
    """Whether either element is nonzero."""
    return (x1 != 0) | (x2 != 0)


@vectorize
def logical_xor(x1, x2):
    """Whether just one of the elements is nonzero."""
    return (x1 != 0) ^ (x2 != 0)


@vectorize
def logical_not(x):
    """Whether each element is zero."""
    return x == 0


def bitwise_and(x1, x2, out=None):
    """`x1 & x2`, element by element."""
    return _operate("&", x1, x2, out)


def bitwise_or(x1, x2, out=None):
    """`x1 | x2`, element by element."""
    return _operate("|", x1, x2, out)


def bitwise_xor(x1, x2, out=None):
    """`x1 ^ x2`, element by element."""
    return _operate("^", x1, x2, out)


@vectorize
def invert(x):
    """`~x`, element by element."""
    return ~_beside(x)


def left_shift(x1, x2, out=None):
    """`x1 << x2`, element by element."""
    return _operate("<<", x1, x2, out)


def right_shift(x1, x2, out=None):
    """`x1 >> x2`, element by element."""
    return _operate(">>", x1, x2, out)


@vectorize
def bitwise_count(x):
    """How many bits of each integer's absolute value are set."""
    if _is_inexact(x):
        p.refuse("bitwise_count takes integers, not {}", x)
    bits = p.cast(abs(p.cast(x, np.int64)) if _sort_of(x) == "i" else x, np.uint64)
    bits -= (bits >> 1) & 0x5555555555555555
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F
    for shift in (8, 16, 32):
        bits += bits >> shift
    return p.cast(bits, np.uint8)

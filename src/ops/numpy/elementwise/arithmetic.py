"""NumPy's arithmetic functions."""

import builtins

import numpy as np

from jibe import primitives as p
from jibe import vectorize
from ops.numpy.elementwise.complex_exponential import _on_parts
from ops.numpy.elementwise.complex_parts import _complex_sign
from ops.numpy.elementwise.operands import _beside, _is_complex, _is_inexact, _operate, _sort_of


def add(x1, x2, out=None):
    """`x1 + x2`, element by element."""
    return _operate("+", x1, x2, out)


def subtract(x1, x2, out=None):
    """`x1 - x2`, element by element."""
    return _operate("-", x1, x2, out)


def multiply(x1, x2, out=None):
    """`x1 * x2`, element by element."""
    return _operate("*", x1, x2, out)


def divide(x1, x2, out=None):
    """`x1 / x2`, element by element."""
    return _operate("/", x1, x2, out)


def floor_divide(x1, x2, out=None):
    """`x1 // x2`, element by element."""
    return _operate("//", x1, x2, out)


def remainder(x1, x2, out=None):
    """`x1 % x2`, element by element."""
    return _operate("%", x1, x2, out)


def divmod(x1, x2):
    """The pair of `x1 // x2` and `x1 % x2`."""
    return np.floor_divide(x1, x2), np.remainder(x1, x2)


@vectorize
def power(x1, x2):
    """`x1 ** x2`, element by element."""
    return _operate("**", x1, x2, None)


@vectorize
def float_power(x1, x2):
    """`x1 ** x2` in double precision."""
    return np.power(p.cast(x1, np.result_type(x1, x2, np.float64)), x2)


@vectorize
def negative(x):
    """`-x`, element by element."""
    return -_beside(x)


@vectorize
def positive(x):
    """`+x`, element by element."""
    return +_beside(x)


@vectorize
def absolute(x):
    """The absolute value of each element."""
    return builtins.abs(_beside(x))


@vectorize
def fabs(x):
    """The absolute value of each real element, as a float."""
    return p.math("fabs", x)


@vectorize
def square(x):
    """`x * x`, element by element."""
    return _beside(x) ** 2 if _sort_of(x) != "b" else np.int8(x)


@vectorize
def reciprocal(x):
    """`1 / x` in the type of `x`."""
    if _is_inexact(x):
        return p.operate("/", 1, x)
    x = np.square(x) if _sort_of(x) == "b" else _beside(x)
    return x if x == 1 or x == -1 else x * 0


@vectorize
def sign(x):
    """-1, 0 or 1 for each real element, and `x / abs(x)` for a complex one."""
    if _is_complex(x):
        return _on_parts(_complex_sign, x)
    x = +_beside(x)
    return x if x != x else p.cast(x > 0, x.dtype) - p.cast(x < 0, x.dtype)


@vectorize
def fmod(x1, x2):
    """The remainder of a division that rounds toward zero."""
    x1, x2 = _beside(x1, x2), _beside(x2, x1)
    if _is_inexact(np.result_type(x1, x2)):
        return p.math("fmod", x1, x2)
    rest = p.operate("%", x1, x2)
    return rest - x2 if rest != 0 and (x1 < 0) != (x2 < 0) else rest


@vectorize
def heaviside(x1, x2):
    """0 where `x1` is negative, 1 where it is positive, and `x2` at zero."""
    dtype = np.copysign(x1, x2).dtype
    return (
        p.cast(x2, dtype) if x1 == 0 else p.cast(x1, dtype) if x1 != x1 else p.cast(x1 > 0, dtype)
    )


@vectorize
def gcd(x1, x2):
    """The greatest common divisor of each pair of integers."""
    dtype = np.result_type(x1, x2)
    if dtype.kind not in "iu":
        p.refuse("gcd and lcm take integers, not {} and {}", x1, x2)
    divisor, other = builtins.abs(dtype.type(x1)), builtins.abs(dtype.type(x2))
    while other:
        divisor, other = other, p.operate("%", divisor, other)
    return builtins.abs(divisor)


@vectorize
def lcm(x1, x2):
    """The least common multiple of each pair of integers."""
    divisor = np.gcd(x1, x2)
    x1, x2 = builtins.abs(divisor.dtype.type(x1)), builtins.abs(divisor.dtype.type(x2))
    return p.operate("//", x1, divisor) * x2

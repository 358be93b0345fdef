"""The special values of floats, their parts, and their closeness."""

import math

import numpy as np

from jibe import jit, vectorize
from jibe import primitives as p
from ops.math.functions import _whole
from ops.numpy.elementwise.choosing import _choose
from ops.numpy.elementwise.operands import (
    _beside,
    _inexact,
    _into,
    _is_complex,
    _is_inexact,
    _operand,
)
from ops.numpy.joining import _each
from ops.numpy.reductions.folding import _fold_rows
from ops.numpy.sorting import _key_type


@vectorize
def isnan(x):
    """Whether each element is NaN."""
    return x != x


@vectorize
def isinf(x):
    """Whether each element is infinite."""
    return (np.fabs(x.real) == np.inf) | (np.fabs(x.imag) == np.inf)


@vectorize
def isfinite(x):
    """Whether each element is neither infinite nor NaN."""
    return (np.fabs(x.real) < np.inf) & (np.fabs(x.imag) < np.inf)


@vectorize
def isposinf(x):
    """Whether each element is positive infinity."""
    return p.math("copysign", x, x) == np.inf


@vectorize
def isneginf(x):
    """Whether each element is negative infinity."""
    return p.math("copysign", x, x) == -np.inf


@vectorize
def signbit(x):
    """Whether each element's sign bit is set."""
    return p.math("copysign", 1, x) < 0


@vectorize
def copysign(x1, x2):
    """`x1` with the sign of `x2`."""
    return p.math("copysign", x1, x2)


@vectorize
def nextafter(x1, x2):
    """The float next to `x1` in the direction of `x2`."""
    return p.math("nextafter", x1, x2)


@vectorize
def spacing(x):
    """The distance from each element to the next float away from zero."""
    x = p.math("copysign", _beside(x), x) + 0
    bits = p.bitcast(x, np.int32 if x.itemsize == 4 else np.int64)
    return p.bitcast(p.operate("+", bits, 1), x.dtype) - x


@vectorize
def ldexp(x1, x2):
    """`x1 * 2**x2`, for integers `x2`."""
    return p.cast(math.ldexp(_inexact(x1), _whole(x2)), _inexact(x1).dtype)


def _normal_bits(x):
    """The bits of a float, with a subnormal scaled up first, and by what power of two."""
    is_subnormal = np.fabs(x) < np.finfo(x.dtype).tiny
    scaled = x * _choose(is_subnormal, p.cast(2.0**64, x.dtype), 1)
    return p.bitcast(scaled, _key_type(x.dtype)), np.int32(is_subnormal) * 64


def _has_exponent(x):
    return (x != 0) & (np.fabs(x) < np.inf)


def _exponent_field(x):
    """The mask of the exponent's bits, and what they hold in one half."""
    bits = _key_type(x.dtype)
    return p.bitcast(p.cast(np.inf, x.dtype), bits), p.bitcast(p.cast(0.5, x.dtype), bits)


def _mantissa(x):
    x = _inexact(x)
    field, half = _exponent_field(x)
    return _choose(_has_exponent(x), p.bitcast(_normal_bits(x)[0] & ~field | half, x.dtype), x)


def _exponent(x):
    x = _inexact(x)
    field, half = _exponent_field(x)
    bits, scale = _normal_bits(x)
    shift = 23 if x.itemsize == 4 else 52
    exponent = p.cast((bits & field) >> shift, np.int32) - p.cast(half >> shift, np.int32)
    return _choose(_has_exponent(x), exponent - scale, 0)


@jit(boundscheck=False)
def _split_row(done, row, length, mantissas, exponents):
    for i in p.lanes(length):
        x = row[i]
        mantissas[done + i], exponents[done + i] = _mantissa(x), _exponent(x)
    return done + length


def _split_floats(a):
    """Both results come from one pass over `a`."""
    mantissas = p.allocate(a.size, np.result_type(a, np.float32))
    exponents = p.allocate(a.size, np.int32)
    _fold_rows(_split_row, 0, a, mantissas, exponents)
    return p.view(mantissas, a.shape), p.view(exponents, a.shape)


def frexp(x):
    """The mantissa and the power of two of each element."""
    x = _operand(x)
    if np.ndim(x) == 0:
        return p.map(_mantissa, x), p.map(_exponent, x)
    x = p.fuse(x)
    return _each(np.transpose, _split_floats(x.T)) if p.prefers_fortran(x) else _split_floats(x)


def _made_finite(x, nan, posinf, neginf):
    if _is_complex(x):
        real = _made_finite(x.real, nan, posinf, neginf)
        return p.make_complex(real, _made_finite(x.imag, nan, posinf, neginf))
    if not _is_inexact(x):
        return x
    largest = np.finfo(x.dtype).max
    if x == np.inf:
        return largest if posinf is None else p.cast(posinf, x.dtype)
    if x == -np.inf:
        return -largest if neginf is None else p.cast(neginf, x.dtype)
    return x if x == x else p.cast(nan, x.dtype)


def nan_to_num(x, copy=True, nan=0.0, posinf=None, neginf=None):
    """`x` with numbers in place of NaN and the infinities."""
    x = _beside(_operand(x))
    finite = p.map(_made_finite, x, nan, posinf, neginf)
    return finite if p.kind(x) != "array" or p.constant(copy, "copy") else _into(finite, x)


def _is_close(a, b, rtol, atol, equal_nan):
    b = b * 1.0 if not _is_inexact(b) else b
    is_near = (abs(a - b) <= atol + rtol * abs(b)) & np.isfinite(b)
    return is_near | (a == b) | ((equal_nan != 0) & (a != a) & (b != b))


def isclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False):
    """Whether each `abs(a - b)` is at most `atol + rtol * abs(b)`."""
    return p.map(_is_close, _operand(a), _operand(b), _operand(rtol), _operand(atol), equal_nan)


def allclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False):
    """Whether `isclose` holds throughout."""
    return bool(np.all(np.isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a1, a2, equal_nan=False):
    """Whether two arrays have the same shape and elements."""
    a1, a2 = np.asarray(a1), np.asarray(a2)
    if a1.ndim != a2.ndim or a1.shape != a2.shape:
        return False
    return bool(np.all((a1 == a2) | ((equal_nan != 0) & (a1 != a1) & (a2 != a2))))

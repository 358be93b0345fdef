"""Rounding."""

import numpy as np

from jibe import primitives as p
from jibe import vectorize
from ops.numpy.elementwise.operands import (
    _beside,
    _inexact,
    _into,
    _is_complex,
    _is_inexact,
    _operand,
    _part_type,
)


@vectorize
def floor(x):
    """Each element rounded down."""
    return p.math("floor", x) if _is_inexact(x) else x


@vectorize
def ceil(x):
    """Each element rounded up."""
    return p.math("ceil", x) if _is_inexact(x) else x


@vectorize
def trunc(x):
    """Each element rounded toward zero."""
    return p.math("trunc", x) if _is_inexact(x) else x


def fix(x, out=None):
    """Another name for `trunc`."""
    return np.trunc(x, out)


@vectorize
def rint(x):
    """Each element rounded to the nearest whole float, with ties to even."""
    if _is_complex(x):
        return p.make_complex(p.math("rint", x.real), p.math("rint", x.imag))
    return p.math("rint", x)


def _round_scaled(x, scale, is_coarse, out_type=None):
    """As in NumPy, the steps after the scaling are done in the type of a float `out`."""
    if _is_complex(x):
        real = _round_scaled(x.real, scale, is_coarse)
        return p.make_complex(real, _round_scaled(x.imag, scale, is_coarse))
    scaled = x / scale if is_coarse else x * scale
    scaled = p.math("rint", scaled if out_type is None else p.cast(scaled, out_type))
    return scaled * scale if is_coarse else scaled / scale


def _round_integer(x, scale, is_coarse, out_type):
    """A narrow integer that is rounded past its limit wraps."""
    if out_type is not None:
        return _round_scaled(x, scale, True, out_type) if is_coarse else p.cast(x, out_type)
    wide = x.dtype if x.itemsize == 8 else np.int64
    return p.cast(p.cast(_round_scaled(x, scale, True), wide), x.dtype) if is_coarse else x


def round(a, decimals=0, out=None):
    """Each element rounded to a number of decimals, with ties to even."""
    a = _beside(_operand(a))
    if _is_inexact(decimals):
        p.refuse("decimals must be an integer, not {}", decimals)
    if a.dtype.kind == "b" or (p.is_constant(decimals) and decimals == 0 and _is_inexact(a)):
        return np.rint(a, out)
    scale = 1.0
    for _ in range(p.minimum(abs(int(decimals)), 309)):
        scale *= 10.0
    rounder = _round_scaled if _is_inexact(a) else _round_integer
    out_type = _part_type(out.dtype) if p.kind(out) == "array" and _is_inexact(out) else None
    return _into(p.map(rounder, a, scale, decimals < 0, out_type), out)


def around(a, decimals=0, out=None):
    """Another name for `round`."""
    return np.round(a, decimals, out)


def _fraction(x):
    x = _inexact(x)
    return p.math("copysign", 0 if np.isinf(x) else x - p.math("trunc", x), x)


def modf(x):
    """The fractional and the whole part of each element."""
    x = _operand(x)
    return p.map(_fraction, x), np.trunc(p.map(_inexact, x))

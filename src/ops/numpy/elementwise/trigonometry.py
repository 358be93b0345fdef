"""Circular and hyperbolic functions."""

import numpy as np

from jibe import primitives as p
from jibe import vectorize
from ops.numpy.elementwise.choosing import _choose
from ops.numpy.elementwise.complex_exponential import _on_parts
from ops.numpy.elementwise.complex_trigonometry import (
    _complex_cos,
    _complex_cosh,
    _complex_sin,
    _complex_sinh,
    _complex_tan,
    _complex_tanh,
)
from ops.numpy.elementwise.operands import _beside, _inexact, _is_complex


@vectorize
def sin(x):
    """The sine of each element."""
    return _on_parts(_complex_sin, x) if _is_complex(x) else p.math("sin", x)


@vectorize
def cos(x):
    """The cosine of each element."""
    return _on_parts(_complex_cos, x) if _is_complex(x) else p.math("cos", x)


@vectorize
def tan(x):
    """The tangent of each element."""
    return _on_parts(_complex_tan, x) if _is_complex(x) else p.math("tan", x)


def _real_sinh(x):
    """libmvec's expm1 and a division are quicker than its sinh of doubles."""
    if _inexact(x).itemsize == 4:
        return p.math("sinh", x)
    size = np.fabs(_inexact(x))
    is_huge = size > 709  # exp overflows a little before sinh does
    grown = p.math("expm1", _choose(is_huge, 0.5, 1.0) * size)
    factor = _choose(is_huge, grown, 1.0)
    return p.math(
        "copysign", 0.5 * _choose(is_huge, grown, grown + grown / (grown + 1)) * factor, x
    )


@vectorize
def sinh(x):
    """The hyperbolic sine of each element."""
    return _on_parts(_complex_sinh, x) if _is_complex(x) else _real_sinh(x)


@vectorize
def cosh(x):
    """The hyperbolic cosine of each element."""
    return _on_parts(_complex_cosh, x) if _is_complex(x) else p.math("cosh", x)


@vectorize
def tanh(x):
    """The hyperbolic tangent of each element."""
    return _on_parts(_complex_tanh, x) if _is_complex(x) else p.math("tanh", x)


@vectorize
def hypot(x1, x2):
    """`sqrt(x1**2 + x2**2)`, without overflow."""
    return p.math("hypot", x1, x2)


@vectorize
def sinc(x):
    """`sin(pi * x) / (pi * x)`, and 1 at zero."""
    turned = np.pi * _beside(x)
    return np.sin(turned) / turned if x != 0 else turned + 1


@vectorize
def degrees(x):
    """Each angle from radians to degrees."""
    return p.math("copysign", x, x) * (180 / np.pi)


@vectorize
def radians(x):
    """Each angle from degrees to radians."""
    return p.math("copysign", x, x) * (np.pi / 180)


def rad2deg(x, out=None):
    """Another name for `degrees`."""
    return np.degrees(x, out)


def deg2rad(x, out=None):
    """Another name for `radians`."""
    return np.radians(x, out)

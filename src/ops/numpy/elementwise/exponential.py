"""Roots, exponentials and logarithms."""

import numpy as np

from jibe import primitives as p
from jibe import vectorize
from ops.numpy.elementwise.complex_exponential import (
    _complex_exp,
    _complex_exp2,
    _complex_expm1,
    _complex_log,
    _complex_log1p,
    _complex_log2,
    _complex_log10,
    _complex_sqrt,
    _on_parts,
)
from ops.numpy.elementwise.operands import _is_complex


@vectorize
def sqrt(x):
    """The square root of each element."""
    return _on_parts(_complex_sqrt, x) if _is_complex(x) else p.math("sqrt", x)


@vectorize
def cbrt(x):
    """The cube root of each element."""
    return p.math("cbrt", x)


@vectorize
def exp(x):
    """e to the power of each element."""
    return _on_parts(_complex_exp, x) if _is_complex(x) else p.math("exp", x)


@vectorize
def exp2(x):
    """2 to the power of each element."""
    return _on_parts(_complex_exp2, x) if _is_complex(x) else p.math("exp2", x)


@vectorize
def expm1(x):
    """`exp(x) - 1`, accurate near zero."""
    return _on_parts(_complex_expm1, x) if _is_complex(x) else p.math("expm1", x)


@vectorize
def log(x):
    """The natural logarithm of each element."""
    return _on_parts(_complex_log, x) if _is_complex(x) else p.math("log", x)


@vectorize
def log2(x):
    """The base-2 logarithm of each element."""
    return _on_parts(_complex_log2, x) if _is_complex(x) else p.math("log2", x)


@vectorize
def log10(x):
    """The base-10 logarithm of each element."""
    return _on_parts(_complex_log10, x) if _is_complex(x) else p.math("log10", x)


@vectorize
def log1p(x):
    """`log(1 + x)`, accurate near zero."""
    return _on_parts(_complex_log1p, x) if _is_complex(x) else p.math("log1p", x)


@vectorize
def logaddexp(x1, x2):
    """`log(exp(x1) + exp(x2))`, without overflow."""
    larger, gap = _larger_and_gap(x1, x2)
    return larger + np.log1p(np.exp(-gap))


@vectorize
def logaddexp2(x1, x2):
    """`log2(2**x1 + 2**x2)`, without overflow."""
    larger, gap = _larger_and_gap(x1, x2)
    return larger + np.log1p(np.exp2(-gap)) * 1.4426950408889634


def _larger_and_gap(x1, x2):
    x1, x2 = p.math("copysign", x1, x1), p.math("copysign", x2, x2)
    return p.maximum(x1, x2), 0 if x1 == x2 else p.math("fabs", x1 - x2)

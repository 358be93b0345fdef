"""The inverses of the circular and hyperbolic functions."""

from jibe import primitives as p
from jibe import vectorize
from ops.numpy.elementwise.complex_exponential import _on_parts
from ops.numpy.elementwise.complex_trigonometry import (
    _complex_arccos,
    _complex_arccosh,
    _complex_arcsin,
    _complex_arcsinh,
    _complex_arctan,
    _complex_arctanh,
)
from ops.numpy.elementwise.operands import _is_complex


@vectorize
def arcsin(x):
    """The inverse sine of each element."""
    return _on_parts(_complex_arcsin, x) if _is_complex(x) else p.math("asin", x)


@vectorize
def arccos(x):
    """The inverse cosine of each element."""
    return _on_parts(_complex_arccos, x) if _is_complex(x) else p.math("acos", x)


@vectorize
def arctan(x):
    """The inverse tangent of each element."""
    return _on_parts(_complex_arctan, x) if _is_complex(x) else p.math("atan", x)


@vectorize
def arcsinh(x):
    """The inverse hyperbolic sine of each element."""
    return _on_parts(_complex_arcsinh, x) if _is_complex(x) else p.math("asinh", x)


@vectorize
def arccosh(x):
    """The inverse hyperbolic cosine of each element."""
    return _on_parts(_complex_arccosh, x) if _is_complex(x) else p.math("acosh", x)


@vectorize
def arctanh(x):
    """The inverse hyperbolic tangent of each element."""
    return _on_parts(_complex_arctanh, x) if _is_complex(x) else p.math("atanh", x)


@vectorize
def arctan2(x1, x2):
    """The angle of each point whose y is `x1` and whose x is `x2`."""
    return p.math("atan2", x1, x2)

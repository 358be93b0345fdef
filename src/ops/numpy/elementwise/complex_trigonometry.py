"""Complex circular and hyperbolic functions, on the two parts as doubles.

The inverses follow Kahan's "Branch Cuts for Complex Elementary Functions". Exchanging the parts,
before and after, turns an odd hyperbolic function into its circular one.
"""

import math

from jibe import primitives as p
from ops.numpy.elementwise.complex_exponential import _complex_sqrt, _log_hypot, _scaled_exp

_HUGE = 1e150  # its square is finite, and 1 is nothing beside it


def _complex_sinh(x, y):
    if math.fabs(x) > 709:
        real, imag = _scaled_exp(math.fabs(x), y, 0.5)
        return -real if x < 0 and math.isfinite(y) else real, imag
    real = x if x == 0 and not math.isfinite(y) else p.math("sinh", x) * p.math("cos", y)
    return real, y if y == 0 else p.math("cosh", x) * p.math("sin", y)


def _complex_cosh(x, y):
    if math.fabs(x) > 709:
        real, imag = _scaled_exp(math.fabs(x), y, 0.5)
        return real, math.copysign(1.0, x) * imag
    imag = p.math("sinh", x) * p.math("sin", y)
    return p.math("cosh", x) * p.math("cos", y), 0.0 if imag != imag and (
        x == 0 or y == 0
    ) else imag


def _complex_tanh(x, y):
    if math.isinf(x) and not math.isfinite(y):
        return math.copysign(1.0, x), math.copysign(0.0, y)
    tangent = p.math("tan", y)
    secant_squared = 1 + tangent * tangent
    if math.fabs(x) > 22 and math.isfinite(y):
        decay = p.math("exp", -2 * math.fabs(x))
        return math.copysign(1.0, x), p.operate("/", 4 * tangent, secant_squared) * decay
    sine = p.math("sinh", x)
    below = 1 + secant_squared * sine * sine
    real = p.operate("/", secant_squared * p.math("sqrt", 1 + sine * sine) * sine, below)
    return x if x == 0 else real, y if y == 0 else p.operate("/", tangent, below)


def _complex_sin(x, y):
    return _complex_sinh(y, x)[::-1]


def _complex_cos(x, y):
    return _complex_cosh(-y, x)


def _complex_tan(x, y):
    return _complex_tanh(y, x)[::-1]


def _arcs(x, y):
    """The real parts of arcsin and arccos, and the imaginary part of arcsin."""
    if math.fabs(x) > _HUGE or math.fabs(y) > _HUGE:
        height = math.copysign(_log_hypot(x, y) + 0.6931471805599453, y)
        return p.math("atan2", x, math.fabs(y)), p.math("atan2", math.fabs(y), x), height
    if x == 0 and y != y:
        return x, math.pi / 2, y
    left_real, left_imag = _complex_sqrt(1 - x, -y)
    right_real, right_imag = _complex_sqrt(1 + x, y)
    return (
        p.math("atan2", x, left_real * right_real - left_imag * right_imag),
        2 * p.math("atan2", left_real, right_real),
        p.math("asinh", left_real * right_imag - left_imag * right_real),
    )


def _complex_arcsin(x, y):
    real, _, imag = _arcs(x, y)
    return real, imag


def _complex_arccos(x, y):
    _, real, imag = _arcs(x, y)
    return real, -imag


def _complex_arcsinh(x, y):
    return _complex_arcsin(y, x)[::-1]


def _complex_arccosh(x, y):
    _, imag, real = _arcs(x, y)
    return math.fabs(real), math.copysign(imag, y)


def _complex_arctanh(x, y):
    size = p.math("hypot", x, y)
    if size > _HUGE:
        real = 0.0 if math.isinf(size) else p.operate("/", p.operate("/", x, size), size)
        return math.copysign(real, x), y if y != y else math.copysign(math.pi / 2, y)
    gap = 1 - math.fabs(x)
    if gap == 0 and math.fabs(y) < 1 / _HUGE:
        real = 0.5 * (0.6931471805599453 - p.math("log", math.fabs(y)))
        return math.copysign(real, x), math.copysign(math.pi / 4, y) if y else y
    real = 0.25 * p.math("log1p", p.operate("/", 4 * math.fabs(x), gap * gap + y * y))
    imag = 0.5 * p.math("atan2", 2 * y, gap * (1 + math.fabs(x)) - y * y)
    return x if x == 0 else math.copysign(real, x), imag


def _complex_arctan(x, y):
    return _complex_arctanh(y, x)[::-1]

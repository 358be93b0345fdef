"""Complex roots, exponentials and logarithms, with the special values of C's Annex G.

Each function takes and gives the two parts as doubles.
"""

import math

from jibe import primitives as p
from ops.numpy.elementwise.operands import _beside

_LOG_2 = 0.6931471805599453


def _on_parts(function, z):
    real, imag = function(float(z.real), float(z.imag))
    return p.cast(p.make_complex(real, imag), _beside(z).dtype)


def _safe_scale(x, y):
    """The even power of two that keeps `hypot(x, y)` from overflow and from subnormal numbers."""
    size = p.maximum(math.fabs(x), math.fabs(y))
    return (
        (0.25, 0.5, -2.0)
        if size > 1e307
        else (2.0**108, 2.0**54, 108.0)
        if size < 1e-300
        else (1.0, 1.0, 0.0)
    )


def _complex_sqrt(x, y):
    if math.isinf(y):
        return math.inf, y
    if x == 0 and y == 0:
        return 0.0, y
    scale, root_scale, _ = _safe_scale(x, y)
    size = math.fabs(x * scale)
    large = p.math("sqrt", 0.5 * (size + p.math("hypot", size, y * scale))) / root_scale
    large = math.inf if math.isinf(x) else large
    small = p.operate("/", math.fabs(y), 2 * large)
    return (small, math.copysign(large, y)) if x < 0 else (large, math.copysign(small, y))


def _scaled_exp(x, y, factor):
    """`factor * exp(x + iy)`, which may be finite where `exp(x)` is not."""
    if math.isinf(x) and not math.isfinite(y):
        return (math.inf, math.nan) if x > 0 else (0.0, math.copysign(0.0, y))
    size = p.math("exp", x - 700 if x > 709 else x) * factor
    rest = 1.0142320547350045e304 if x > 709 else 1.0
    return size * p.math("cos", y) * rest, y if y == 0 else size * p.math("sin", y) * rest


def _complex_exp(x, y):
    return _scaled_exp(x, y, 1.0)


def _complex_exp2(x, y):
    return _complex_exp(x * _LOG_2, y * _LOG_2)


def _complex_expm1(x, y):
    half_sine = p.math("sin", y / 2)
    real = p.math("expm1", x) * p.math("cos", y) - 2 * half_sine * half_sine
    return real, p.math("exp", x) * p.math("sin", y)


def _log_hypot(x, y):
    scale, _, exponent = _safe_scale(x, y)
    size = p.math("hypot", x * scale, y * scale)
    if 0.7 < size < 1.4:
        large, small = p.maximum(math.fabs(x), math.fabs(y)), p.minimum(math.fabs(x), math.fabs(y))
        return 0.5 * p.math("log1p", (large - 1) * (large + 1) + small * small)
    return p.math("log", size) - exponent * _LOG_2


def _complex_log(x, y):
    return _log_hypot(x, y), p.math("atan2", y, x)


def _complex_log2(x, y):
    real, imag = _complex_log(x, y)
    return real / _LOG_2, imag / _LOG_2


def _complex_log10(x, y):
    real, imag = _complex_log(x, y)
    return real * 0.4342944819032518, imag * 0.4342944819032518


def _complex_log1p(x, y):
    if math.fabs(x) < 0.25 and math.fabs(y) < 0.25:
        return 0.5 * p.math("log1p", x * (2 + x) + y * y), p.math("atan2", y, x + 1)
    return _complex_log(x + 1, y)

"""The parts of complex numbers."""

import numpy as np

from jibe import primitives as p
from jibe import vectorize
from ops.numpy.elementwise.complex_exponential import _safe_scale
from ops.numpy.elementwise.operands import _is_complex, _operand, _sort_of


def real(val):
    """The real part, as a view."""
    return _operand(val).real


def imag(val):
    """The imaginary part, as a view."""
    return _operand(val).imag


@vectorize
def conjugate(x):
    """The complex conjugate of each element."""
    if _is_complex(x):
        return p.make_complex(x.real, -x.imag)
    return np.int8(x) if _sort_of(x) == "b" else x


def _phase(z):
    return np.arctan2(z.imag, z.real) if _is_complex(z) else np.arctan2(0, z)


def angle(z, deg=False):
    """The angle of each element from the positive real axis."""
    return p.map(_phase, _operand(z)) * (180 / np.pi if deg else 1.0)


@vectorize
def isreal(x):
    """Whether each element has no imaginary part."""
    return x.imag == 0


@vectorize
def iscomplex(x):
    """Whether each element has an imaginary part."""
    return x.imag != 0


def iscomplexobj(x):
    """Whether the type of the elements is complex."""
    return _is_complex(_operand(x))


def isrealobj(x):
    """Whether the type of the elements is not complex."""
    return not _is_complex(_operand(x))


def _complex_sign(x, y):
    if np.isinf(x) != np.isinf(y):
        x, y = _infinite_sign(x), _infinite_sign(y)
    scale = _safe_scale(x, y)[0]
    size = np.hypot(x * scale, y * scale)
    return (0.0, 0.0) if size == 0 else (x * scale / size, y * scale / size)


def _infinite_sign(x):
    return p.math("copysign", 1.0, x) if np.isinf(x) else 0.0

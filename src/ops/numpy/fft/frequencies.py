"""The frequencies of a transform's terms, and putting them in order."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _sort_of
from ops.numpy.views import _as_tuple, _constant_axis


def _spacing(n, d):
    if p.kind(n) != "scalar" or _sort_of(n) not in "iu":
        raise ValueError("n should be an integer")
    return 1.0 / (n * d)


def fftfreq(n, d=1.0):
    """The frequency of each term of `fft`, for `n` samples that are `d` apart."""
    spacing = _spacing(n, d)
    cycles = p.indices(n, 0)
    return np.where(cycles <= (int(n) - 1) // 2, cycles, cycles - int(n)) * spacing


def rfftfreq(n, d=1.0):
    """The frequency of each term of `rfft`, for `n` samples that are `d` apart."""
    spacing = _spacing(n, d)
    return np.arange(int(n) // 2 + 1) * spacing


def _rolled_by_half(x, axes, sign):
    axes = tuple(range(x.ndim)) if axes is None else _as_tuple(axes)
    shifts = ()
    for axis in axes:
        shifts += (sign * (x.shape[_constant_axis(axis, x.ndim)] // 2),)
    return np.roll(x, shifts, axes)


def fftshift(x, axes=None):
    """A copy with the term of frequency zero in the middle of some axes, by default all."""
    return _rolled_by_half(np.asarray(x), axes, 1)


def ifftshift(x, axes=None):
    """The inverse of `fftshift`."""
    return _rolled_by_half(np.asarray(x), axes, -1)

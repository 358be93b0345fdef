"""Functions given by samples: filtering, interpolation and calculus."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_complex, _is_inexact, _sort_of, _wide_type
from ops.numpy.making import _allocate_like
from ops.numpy.views import _along, _constant_axes

_MOST_NARROW_TERMS = 256  # that are added in single precision, before their sum moves to double


def _vector(a, name):
    a = np.atleast_1d(a)
    if a.ndim != 1 or len(a) == 0:
        p.fail(ValueError, "{} takes vectors that are not empty", name)
    return p.store(a)


@jit(boundscheck=False)
def _convolution(a, v, first, length):
    """Part of the full convolution, a block at a time so that the sums stay in the cache."""
    result = np.zeros(length, np.result_type(a, v))
    wide = _wide_type(result.dtype)
    is_long = wide != result.dtype and min(len(a), len(v)) > _MOST_NARROW_TERMS
    if wide != result.dtype:
        carried = np.zeros(length if is_long else 0, wide)
    for start in range(first, first + length, 1024):
        stop = min(start + 1024, first + length)
        end = min(stop, len(v))
        for k in range(max(start - len(a) + 1, 0), end):
            weight = v[k]
            for i in p.lanes(max(start, k), min(stop, k + len(a))):
                result[i - first] += weight * a[i - k]
            if is_long and (k % _MOST_NARROW_TERMS == 0 or k == end - 1):
                for i in p.lanes(start - first, stop - first):
                    total = carried[i] + result[i]
                    carried[i], result[i] = total, total if k == end - 1 else 0
    return result


def _convolve_in_mode(a, v, mode, leans_right):
    shorter, longer = min(len(a), len(v)), max(len(a), len(v))
    if mode == "full":
        return _convolution(a, v, 0, longer + shorter - 1)
    if mode == "same":
        return _convolution(a, v, (shorter - 1 + leans_right) // 2, longer)
    if mode != "valid":
        p.refuse("mode must be 'full', 'same' or 'valid'")
    return _convolution(a, v, shorter - 1, longer - shorter + 1)


def convolve(a, v, mode="full"):
    """The convolution of two vectors."""
    return _convolve_in_mode(_vector(a, "convolve"), _vector(v, "convolve"), mode, False)


def correlate(a, v, mode="valid"):
    """The cross-correlation of two vectors."""
    a, v = _vector(a, "correlate"), _vector(v, "correlate")
    v = p.store(np.conj(v)) if _is_complex(v) else v
    return _convolve_in_mode(a, v[::-1], mode, len(a) < len(v))


@jit(boundscheck=False)
def _interpolated(x, after, table, left, right):
    xp, fp = table
    if x != x and len(xp) > 1:
        return left * x
    if after == 0:
        return left
    if x == xp[after - 1]:
        return fp[after - 1]
    if after == len(xp):
        return right
    slope = (fp[after] - fp[after - 1]) / (xp[after] - xp[after - 1])
    found = slope * (x - xp[after - 1]) + fp[after - 1]
    if found != found:  # An infinity on one side may leave the other usable.
        found = slope * (x - xp[after]) + fp[after]
    return fp[after] if found != found and fp[after - 1] == fp[after] else found


def interp(x, xp, fp, left=None, right=None):
    """The value at `x` of the straight lines through the points (`xp`, `fp`), with `xp` rising."""
    xp = _vector(np.asarray(xp, np.float64), "interp")
    fp = _vector(np.asarray(fp, np.result_type(np.asarray(fp), np.float64)), "interp")
    if len(xp) != len(fp):
        raise ValueError("xp and fp must have the same length")
    x = np.float64(x) if p.kind(x) == "scalar" else np.asarray(x, np.float64)
    left = p.cast(fp[0] if left is None else left, fp.dtype)
    right = p.cast(fp[-1] if right is None else right, fp.dtype)
    return p.map(_interpolated, x, np.searchsorted(xp, x, "right"), (xp, fp), left, right)


def _phase_correction(jump, discont, period):
    half = period / 2 if _is_inexact(jump) else period // 2
    low = -half
    wrapped = (jump - low) % period + low
    if wrapped == low and jump > 0 and (_is_inexact(jump) or period % 2 == 0):
        wrapped = p.cast(half, wrapped.dtype)
    return p.cast(0 if abs(jump) < discont else wrapped - jump, jump.dtype)


def _unwrap(phases, discont, axis, period):
    phases = np.moveaxis(np.asarray(phases), axis, -1)
    if _sort_of(phases) not in "if" or p.kind(period) != "scalar":
        p.refuse("unwrap takes floats or signed integers, and a number as the period")
    dtype = np.result_type(phases, period)
    jumps = np.astype(np.diff(phases), dtype)
    discont = period / 2 if discont is None else discont
    corrections = p.map(_phase_correction, jumps, discont, period)
    unwrapped = np.array(phases, dtype)
    unwrapped[..., 1:] += np.cumsum(corrections, -1)
    return np.moveaxis(unwrapped, -1, axis)


def unwrap(p, discont=None, axis=-1, *, period=2 * np.pi):
    """The phases, with whole periods added so that neighbours differ by at most half of one."""
    return _unwrap(p, discont, axis, period)  # NumPy's name for them hides the primitives.


def trapezoid(y, x=None, dx=1.0, axis=-1):
    """The integral along an axis by the trapezoidal rule."""
    y = np.moveaxis(np.asarray(y), axis, -1)
    if x is not None:
        dx = np.diff(x if np.ndim(x) == 1 else np.moveaxis(np.asarray(x), axis, -1))
    return np.sum(dx * (y[..., 1:] + y[..., :-1]) / 2.0, -1)


def _slopes(f, spacing, axis):
    if np.ndim(spacing) > 0:
        p.refuse("gradient takes one number as the spacing of each axis, not {}", spacing)
    if f.shape[axis] < 2:
        raise ValueError("a gradient needs at least two elements along the axis")
    slopes = _allocate_like(f)
    inner = f[_along(axis, slice(2, None))] - f[_along(axis, slice(-2))]
    slopes[_along(axis, slice(1, -1))] = inner / (2.0 * spacing)
    slopes[_along(axis, 0)] = (f[_along(axis, 1)] - f[_along(axis, 0)]) / spacing
    slopes[_along(axis, -1)] = (f[_along(axis, -1)] - f[_along(axis, -2)]) / spacing
    return slopes


def gradient(f, *spacings, axis=None):
    """The slope along each axis, by central differences inside and one-sided ones at the ends."""
    f = np.asarray(f, None if _is_inexact(np.asarray(f)) else np.float64)
    axes = tuple(range(f.ndim)) if axis is None else _constant_axes(axis, f.ndim)
    if len(spacings) not in (0, 1, len(axes)):
        p.refuse("gradient takes one spacing, or one for each axis")
    spacings = spacings if len(spacings) else (1.0,)
    slopes = ()
    for i, each in enumerate(axes):
        slopes += (_slopes(f, spacings[i % len(spacings)], each),)
    return slopes[0] if len(axes) == 1 else slopes

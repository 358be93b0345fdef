"""Discrete Fourier transforms. The runtime does one axis at a time, on arrays in C order."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _into, _sort_of
from ops.numpy.views import _along, _as_tuple, _constant_axis, _product_of, _replaced


def _point_count(n):
    if p.kind(n) != "scalar" or _sort_of(n) not in "iu":
        p.refuse("the number of points must be an integer, not {}", n)
    if n < 1:
        p.fail(ValueError, "invalid number of FFT data points ({})", n)
    return int(n)


def _scale(norm, n, is_forward):
    if norm not in (None, "backward", "ortho", "forward"):
        p.refuse("norm must be 'backward', 'ortho' or 'forward'")
    if norm == "ortho":
        return 1.0 / np.sqrt(n)
    return np.float64(1.0 / n if (norm == "forward") == is_forward else 1.0)


def _real_type(a):
    return np.float32 if a.dtype in (np.float32, np.complex64) else np.float64


def _complex_type(a):
    return np.result_type(_real_type(a), np.complex64)


def _fitted(a, axis, length, dtype):
    """A copy that is cut, or padded with zeros, to that length along an axis."""
    made = p.allocate(_replaced(a.shape, axis, length), dtype)
    kept = min(length, a.shape[axis])
    made[_along(axis, slice(kept))] = a[_along(axis, slice(kept))]
    made[_along(axis, slice(kept, None))] = 0
    return made


def _with_axis_in_middle(a, axis):
    return p.view(a, (_product_of(a.shape[:axis]), a.shape[axis], _product_of(a.shape[axis + 1 :])))


def _run(source, result, axis, is_forward, scale):
    if result.size:
        source, flat = _with_axis_in_middle(source, axis), _with_axis_in_middle(result, axis)
        p.runtime("fourier_transform", p.readonly(source), flat, is_forward, scale)
    return result


def _complex_to_complex(a, n, axis, norm, is_forward):
    axis = _constant_axis(axis, a.ndim)
    n = _point_count(a.shape[axis] if n is None else n)
    made = _fitted(a, axis, n, _complex_type(a))
    return _run(made, made, axis, is_forward, _scale(norm, n, is_forward))


def _real_to_half(a, n, axis, norm, is_forward):
    if a.dtype.kind == "c":
        p.refuse("this transform takes real numbers, not {}; use `.real`, or np.fft.fft", a)
    axis = _constant_axis(axis, a.ndim)
    n = _point_count(a.shape[axis] if n is None else n)
    source = _fitted(a, axis, n, _real_type(a))
    made = p.allocate(_replaced(a.shape, axis, n // 2 + 1), _complex_type(a))
    return _run(source, made, axis, is_forward, _scale(norm, n, is_forward))


def _half_to_real(a, n, axis, norm, is_forward):
    axis = _constant_axis(axis, a.ndim)
    n = _point_count(2 * (a.shape[axis] - 1) if n is None else n)
    source = _fitted(a, axis, n // 2 + 1, _complex_type(a))
    made = p.allocate(_replaced(a.shape, axis, n), _real_type(a))
    return _run(source, made, axis, is_forward, _scale(norm, n, is_forward))


def fft(a, n=None, axis=-1, norm=None, out=None):
    """The discrete Fourier transform along an axis, which is cut or padded to `n` points."""
    return _into(_complex_to_complex(np.asarray(a), n, axis, norm, True), out)


def ifft(a, n=None, axis=-1, norm=None, out=None):
    """The inverse of `fft`."""
    return _into(_complex_to_complex(np.asarray(a), n, axis, norm, False), out)


def rfft(a, n=None, axis=-1, norm=None, out=None):
    """The `n // 2 + 1` terms of a real signal's transform whose frequencies are not negative."""
    return _into(_real_to_half(np.asarray(a), n, axis, norm, True), out)


def irfft(a, n=None, axis=-1, norm=None, out=None):
    """The inverse of `rfft`: `n` real points, by default an even number."""
    return _into(_half_to_real(np.asarray(a), n, axis, norm, False), out)


def hfft(a, n=None, axis=-1, norm=None, out=None):
    """The real transform of a signal with Hermitian symmetry, given its first half."""
    return _into(_half_to_real(np.asarray(a), n, axis, norm, True), out)


def ihfft(a, n=None, axis=-1, norm=None, out=None):
    """The inverse of `hfft`."""
    return _into(_real_to_half(np.asarray(a), n, axis, norm, False), out)


def _steps(a, s, axes):
    """For each axis to transform, its number of points or None, and the axis."""
    if axes is None:
        axes = tuple(range(-(a.ndim if s is None else len(s)), 0))
    axes = _as_tuple(p.constant(axes, "the axes"))
    if s is not None and len(s) != len(axes):
        raise ValueError("shape and axes have different lengths")
    steps = ()
    for axis in axes:
        whole = a.shape[_constant_axis(axis, a.ndim)]
        n = None if s is None else s[len(steps)]
        steps += ((n if n is None else whole if n == -1 else n, axis),)
    return steps


def _along_each(a, shape, steps, norm, is_forward):
    for n, axis in steps:
        a = _complex_to_complex(a, shape[axis] if n is None else n, axis, norm, is_forward)
    return a


def fftn(a, s=None, axes=None, norm=None, out=None):
    """The transform along several axes, by default all, cut or padded to the shape `s`."""
    a = np.asarray(a)
    return _into(_along_each(a, a.shape, _steps(a, s, axes)[::-1], norm, True), out)


def ifftn(a, s=None, axes=None, norm=None, out=None):
    """The inverse of `fftn`."""
    a = np.asarray(a)
    return _into(_along_each(a, a.shape, _steps(a, s, axes)[::-1], norm, False), out)


def rfftn(a, s=None, axes=None, norm=None, out=None):
    """As `fftn` for a real signal, with the last of the axes halved as by `rfft`."""
    a = np.asarray(a)
    steps = _steps(a, s, axes)
    halved = _real_to_half(a, *steps[-1], norm, True)
    return _into(_along_each(halved, a.shape, steps[:-1][::-1], norm, True), out)


def irfftn(a, s=None, axes=None, norm=None, out=None):
    """The inverse of `rfftn`."""
    a = np.asarray(a)
    steps = _steps(a, s, axes)
    halved = _along_each(a, a.shape, steps[:-1], norm, False)
    return _into(_half_to_real(halved, *steps[-1], norm, False), out)


def fft2(a, s=None, axes=(-2, -1), norm=None, out=None):
    """`fftn`, by default along the last two axes."""
    return fftn(a, s, axes, norm, out)


def ifft2(a, s=None, axes=(-2, -1), norm=None, out=None):
    """The inverse of `fft2`."""
    return ifftn(a, s, axes, norm, out)


def rfft2(a, s=None, axes=(-2, -1), norm=None, out=None):
    """`rfftn`, by default along the last two axes."""
    return rfftn(a, s, axes, norm, out)


def irfft2(a, s=None, axes=(-2, -1), norm=None, out=None):
    """The inverse of `rfft2`."""
    return irfftn(a, s, axes, norm, out)

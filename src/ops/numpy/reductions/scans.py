"""Running totals and differences."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_complex
from ops.numpy.reductions.folding import _fold_rows, _normal_axis, _on_axis, _stored_in
from ops.numpy.reductions.sums import _plus, _times, _total_type
from ops.numpy.views import _along


@jit(boundscheck=False)
def _scan_row(state, row, length, result, combine):
    total, done = state
    for i in range(length):
        # No start would leave the infinities and zeros of a complex number as they are.
        is_first = _is_complex(total) and done + i == 0
        total = p.cast(row[i], total.dtype) if is_first else combine(total, row[i])
        result[done + i] = total
    return total, done + length


@jit(boundscheck=False)
def _combine_into(result, before, a, combine):
    for i in p.lanes(len(a)) if a.ndim == 1 else range(len(a)):
        if a.ndim == 1:
            result[i] = combine(before[i], a[i])
        else:
            _combine_into(result[i], before[i], a[i], combine)


@jit(boundscheck=False)
def _scan_into(result, a, axis, combine, start):
    if a.ndim == 1:
        _scan_row((start, 0), a, len(a), result, combine)
    elif axis > 0:
        for i in range(len(a)):
            _scan_into(result[i], a[i], axis - 1, combine, start)
    elif len(a):
        result[0] = a[0]
        for i in range(1, len(a)):
            _combine_into(result[i], result[i - 1], a[i], combine)


def _scan_axis(a, axis, combine, start):
    is_fortran = p.prefers_fortran(a)
    result = p.allocate(a.shape, start.dtype, False, is_fortran)
    if is_fortran:
        _scan_into(result.T, a.T, a.ndim - 1 - axis, combine, start)
    else:
        _scan_into(result, a, axis, combine, start)
    return result


def _scan(a, axis, dtype, out, combine, start):
    a = np.asarray(a)
    a, start = p.fuse(a if a.ndim else a[None]), p.cast(start, _total_type(a, dtype, out))
    if axis is not None:
        return _stored_in(_on_axis(_scan_axis, a, axis, combine, start), out)
    result = p.allocate(a.size, start.dtype)
    _fold_rows(_scan_row, (start, 0), a, result, combine)
    return _stored_in(result, out)


def cumsum(a, axis=None, dtype=None, out=None):
    """The running sum along an axis, or of the flattened array."""
    return _scan(a, axis, dtype, out, _plus, -0.0)


def cumprod(a, axis=None, dtype=None, out=None):
    """The running product along an axis, or of the flattened array."""
    return _scan(a, axis, dtype, out, _times, 1)


def _difference(a, axis):
    later, earlier = a[_along(axis, slice(1, None))], a[_along(axis, slice(-1))]
    return later != earlier if a.dtype.kind == "b" else later - earlier


def _differences(a, axis, n):
    if p.is_constant(n) and n in (1, 2):
        return _difference(a if n == 1 else _difference(a, axis), axis)
    for _ in range(p.minimum(n, a.shape[axis])):
        a = _difference(a, axis)
    return a


def _edge(values, a, axis):
    """A number stands for a slice of `a` that is filled with it."""
    values = np.asarray(values)
    if values.ndim:
        return values
    shape = ()
    for each, length in enumerate(a.shape):
        shape += (1 if each == _normal_axis(axis, a.ndim) else length,)
    return p.broadcast(values, shape)


def diff(a, n=1, axis=-1, prepend=None, append=None):
    """The differences between neighbours along an axis, taken `n` times."""
    a = np.asarray(a)
    if n < 0:
        p.fail(ValueError, "order must be non-negative but got {}", n)
    if prepend is not None:
        a = np.concatenate((_edge(prepend, a, axis), a), axis)
    if append is not None:
        a = np.concatenate((a, _edge(append, a, axis)), axis)
    return _on_axis(_differences, a, axis, n)


def ediff1d(ary, to_end=None, to_begin=None):
    """The differences between neighbours in the flattened array, with numbers at either end."""
    a = np.ravel(ary)
    if to_begin is None and to_end is None:
        return a[1:] - a[:-1]
    before, after = () if to_begin is None else (to_begin,), () if to_end is None else (to_end,)
    return np.concatenate((*before, a[1:] - a[:-1], *after), None, dtype=a.dtype)

"""Diagonals and triangles of matrices."""

import numpy as np

from jibe import primitives as p


def _diagonal_view(a, offset):
    """A writable view of a diagonal of the last two axes."""
    offset = int(offset)
    corner = a[..., max(-offset, 0) :, max(offset, 0) :]
    length = min(corner.shape[-2], corner.shape[-1])
    strides = corner.strides
    return p.view(corner, (*a.shape[:-2], length), (*strides[:-2], strides[-2] + strides[-1]))


def diagonal(a, offset=0, axis1=0, axis2=1):
    """A read-only view of a diagonal, which becomes the last axis."""
    return p.readonly(_diagonal_view(np.moveaxis(np.asarray(a), (axis1, axis2), (-2, -1)), offset))


def eye(N, M=None, k=0, dtype=None, order="C"):
    """A matrix with ones on diagonal `k` and zeros elsewhere."""
    made = np.zeros((N, N if M is None else M), dtype, order)
    _diagonal_view(made, k)[...] = 1
    return made


def identity(n, dtype=None):
    """The identity matrix."""
    return eye(n, dtype=dtype)


def diag(v, k=0):
    """Diagonal `k` of a matrix, or the matrix that has a vector on diagonal `k`."""
    v = np.asarray(v)
    if v.ndim == 2:
        return diagonal(v, k)
    if v.ndim != 1:
        raise ValueError("diag takes an array of 1 or 2 dimensions")
    side = len(v) + abs(int(k))
    made = np.zeros((side, side), v.dtype)
    _diagonal_view(made, k)[...] = v
    return made


def diagflat(v, k=0):
    """The matrix that has the flattened `v` on diagonal `k`."""
    return diag(np.ravel(v), k)


def fill_diagonal(a, val, wrap=False):
    """Sets the main diagonal in place, repeating `val` as needed. With `wrap`, the diagonal of a
    tall matrix starts again one row below its end."""
    if a.ndim < 2 or (a.ndim > 2 and a.shape != (len(a),) * a.ndim):
        raise ValueError("fill_diagonal takes a matrix, or more axes that all have one length")
    values = val if p.kind(val) == "scalar" else np.array(val, a.dtype, order="C").ravel()
    if np.size(values) == 0:
        return
    done = 0
    for first in range(0, len(a) if wrap and a.size else 1, a.shape[1] + 1):
        line = a[first:]
        for _ in a.shape[1:]:
            line = _diagonal_view(line, 0)
        if p.kind(values) == "scalar":
            line[...] = values
        else:
            for i in range(len(line)):
                line[i] = values[(done + i) % len(values)]
        done += len(line)


def _kept_or_zero(element, kept):
    return element if kept else p.cast(0, np.result_type(element))


def _diagonal_numbers(shape):
    if len(shape) == 0:
        raise ValueError("a triangle needs an array of at least 1 dimension")
    square = shape[-2:] if len(shape) > 1 else shape * 2
    return p.indices(square, 1) - p.indices(square, 0)


def tri(N, M=None, k=0, dtype=float):
    """A matrix with ones on and below diagonal `k`, and zeros above."""
    return np.astype(_diagonal_numbers((max(N, 0), max(N if M is None else M, 0))) <= k, dtype)


def triu(m, k=0):
    """`m` with zeros below diagonal `k`."""
    m = np.asarray(m)
    return p.map(_kept_or_zero, m, _diagonal_numbers(m.shape) >= k)


def tril(m, k=0):
    """`m` with zeros above diagonal `k`."""
    m = np.asarray(m)
    return p.map(_kept_or_zero, m, _diagonal_numbers(m.shape) <= k)

"""The norms of vectors and matrices."""

import math

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_inexact, _part_type
from ops.numpy.reductions.sums import _squared_distance
from ops.numpy.views import _as_tuple, _constant_axes, _other_axes


def _squared_size(a):
    return p.map(_squared_distance, a, 0)


def _euclidean_norm(x, axis, keepdims):
    return np.sqrt(np.sum(_squared_size(x), axis, keepdims=keepdims))


def _greatest_size(sizes, axis, keepdims):
    """Unlike `max`, it is 0 where there are no elements."""
    if sizes.size == 0:
        return np.sum(sizes, axis, keepdims=keepdims)
    return np.max(sizes, axis, keepdims=keepdims)


def _vector_norm(x, order, axis, keepdims):
    if p.kind(order) == "string":
        raise ValueError("the order of a vector's norm must be a number")
    if order == 2:
        return _euclidean_norm(x, axis, keepdims)
    if order == 1:
        return np.sum(np.abs(x), axis, keepdims=keepdims)
    if order == math.inf:
        return _greatest_size(np.abs(x), axis, keepdims)
    if order == -math.inf:
        return np.min(np.abs(x), axis, keepdims=keepdims)
    dtype = _part_type(x.dtype)
    if order == 0:
        return np.sum(x != 0, axis, dtype=dtype, keepdims=keepdims)
    power = p.cast(order, dtype)
    return np.sum(np.abs(x) ** power, axis, keepdims=keepdims) ** (1 / power)


def _matrix_norm(x, order):
    """Over the last two axes."""
    if order == "nuc":
        return np.sum(np.linalg.svd(x, compute_uv=False), -1)
    if order in (2, -2):
        sizes = np.linalg.svd(x, compute_uv=False)
    elif order in (1, -1):
        sizes = np.sum(np.abs(x), -2)
    elif order in (math.inf, -math.inf):
        sizes = np.sum(np.abs(x), -1)
    else:
        raise ValueError("the order of a matrix's norm is 'fro', 'nuc', or ± 1, 2 or infinity")
    return _greatest_size(sizes, -1, False) if order > 0 else np.min(sizes, -1)


def norm(x, ord=None, axis=None, keepdims=False):
    """The norm of a vector, or over two axes of a matrix; by default, the root of all squares."""
    x = np.asarray(x)
    x = x if _is_inexact(x) else x * 1.0
    if ord is None and axis is None:
        return _euclidean_norm(x, None, keepdims)
    axes = tuple(range(x.ndim)) if axis is None else _as_tuple(axis)
    if len(axes) not in (1, 2):
        raise ValueError("a norm is taken over one axis or two")
    if ord is None or (len(axes) == 2 and ord in ("fro", "f")):
        return _euclidean_norm(x, axes, keepdims)
    if len(axes) == 1:
        return _vector_norm(x, ord, axes[0], keepdims)
    axes = _constant_axes(axes, x.ndim)
    norms = _matrix_norm(p.permute(x, _other_axes(axes, x.ndim) + axes), ord)
    return np.expand_dims(norms, axes) if p.constant(keepdims, "keepdims") else norms

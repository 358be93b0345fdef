"""The products and diagonals that `numpy` has too, with the rules of `numpy.linalg`."""

import numpy as np


def matmul(x1, x2):
    """The matrix product."""
    return np.matmul(x1, x2)


def tensordot(x1, x2, *, axes=2):
    """Sums products over the last `axes` of `x1` and the first of `x2`, or over a pair of lists."""
    return np.tensordot(x1, x2, axes)


def outer(x1, x2):
    """The outer product of two vectors."""
    if np.ndim(x1) != 1 or np.ndim(x2) != 1:
        raise ValueError("np.linalg.outer takes arrays of 1 dimension")
    return np.outer(x1, x2)


def cross(x1, x2, *, axis=-1):
    """The cross product of vectors of three elements, along an axis."""
    x1, x2 = np.moveaxis(np.asarray(x1), axis, -1), np.moveaxis(np.asarray(x2), axis, -1)
    return np.moveaxis(np.cross(x1, x2), -1, axis)


def diagonal(x, *, offset=0):
    """A read-only view of a diagonal of the last two axes."""
    return np.diagonal(x, offset, -2, -1)


def trace(x, *, offset=0, dtype=None):
    """The sum along a diagonal of the last two axes."""
    return np.trace(x, offset, -2, -1, dtype)

"""Arrays of indices."""

import numpy as np

from jibe import primitives as p
from ops.numpy.diagonals import _diagonal_numbers
from ops.numpy.indexing import _integers, _is_mask
from ops.numpy.joining import _each
from ops.numpy.views import _as_tuple, _product_of


def indices(dimensions, dtype=int):
    """For each axis of a shape, every element's index along it."""
    grids = ()
    for axis in tuple(range(len(dimensions))):
        grids += (p.indices(dimensions, axis),)
    return np.stack(_each(np.astype, grids, dtype))


def _positions_in(vector):
    vector = _integers(vector, "the vectors of ix_")
    if vector.ndim != 1:
        raise ValueError("ix_ takes vectors")
    return np.flatnonzero(vector) if _is_mask(vector) else vector


def ix_(*vectors):
    """The index that picks every combination of the given rows, columns and so on."""
    return np.meshgrid(*_each(_positions_in, vectors), copy=False, sparse=True, indexing="ij")


def triu_indices(n, k=0, m=None):
    """The rows and columns of the elements on and above diagonal `k`."""
    return np.nonzero(_diagonal_numbers((n, n if m is None else m)) >= k)


def tril_indices(n, k=0, m=None):
    """The rows and columns of the elements on and below diagonal `k`."""
    return np.nonzero(_diagonal_numbers((n, n if m is None else m)) <= k)


def _matrix_shape(arr):
    if arr.ndim != 2:
        raise ValueError("the array must have 2 dimensions")
    return arr.shape


def triu_indices_from(arr, k=0):
    """`triu_indices` for the shape of a matrix."""
    rows, columns = _matrix_shape(arr)
    return triu_indices(rows, k, columns)


def tril_indices_from(arr, k=0):
    """`tril_indices` for the shape of a matrix."""
    rows, columns = _matrix_shape(arr)
    return tril_indices(rows, k, columns)


def diag_indices(n, ndim=2):
    """The index of the main diagonal of an array whose axes all have length `n`."""
    return (p.store(np.arange(n)),) * p.constant(ndim, "ndim")


def ravel_multi_index(multi_index, dims):
    """The positions in the flattened array of an index along each axis."""
    dims = _as_tuple(dims)
    if p.kind(multi_index) != "tuple" or len(multi_index) != len(dims):
        p.refuse("ravel_multi_index takes a tuple with an index for each axis, not {}", multi_index)
    positions, size = np.int64(0), 1.0
    for along, length in zip(multi_index, dims):  # noqa: B905
        along, size = np.asarray(_integers(along, "the indices"), np.int64), size * length
        if size >= 2.0**63 or length < 0 or np.any((along < 0) | (along >= length)):
            raise ValueError("an index is out of bounds for the shape, or the shape is too large")
        positions = positions * int(length) + along
    return positions


def unravel_index(indices, shape):
    """The index along each axis of positions in the flattened array."""
    if p.kind(indices) == "scalar":
        positions = np.int64(indices)
    else:
        positions = np.asarray(_integers(indices, "the indices of unravel_index"), np.int64)
    if np.any((positions < 0) | (positions >= _product_of(_as_tuple(shape)))):
        raise ValueError("an index is out of bounds for the shape")
    found = (positions + 0,)
    for length in _as_tuple(shape)[:0:-1]:
        outer = found[0] // length
        outer = outer if p.kind(outer) == "scalar" else p.store(outer)
        found = (outer, found[0] - outer * length, *found[1:])
    return found if len(_as_tuple(shape)) else ()

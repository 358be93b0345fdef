"""Functions that write to chosen elements of their first argument."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _check_same_kind, _into, _operand, _sort_of
from ops.numpy.indexing import _apart_from, _fill_masked, _integers
from ops.numpy.reshaping import _flattened


def _write_flat(a, positions, values):
    """The positions are in the flattened array, and may count from its end."""
    if np.any((positions < -a.size) | (positions >= a.size)):
        p.fail(IndexError, "an index is out of bounds for an array of size {}", a.size)
    a, positions = np.atleast_1d(a), np.where(positions < 0, positions + a.size, positions)
    a[np.unravel_index(positions, a.shape)] = values


def _values_for(a, values):
    if p.kind(a) != "array":
        p.refuse("expected an array to write to, not {}", a)
    return p.store(_flattened(np.asarray(values, a.dtype)))


def put(a, ind, v):
    """Sets the elements at positions of the flattened array, repeating `v` as needed."""
    values = _values_for(a, v)
    positions = np.asarray(_flattened(_integers(ind, "the indices of put")), np.int64)
    if len(values):
        _write_flat(a, positions, np.resize(values, len(positions)))


def putmask(a, mask, values):
    """Where `mask` is true, sets each element to the one at its position in `values` repeated."""
    values = _values_for(a, values)
    if np.size(mask) != a.size:
        raise ValueError("the mask and the array must have the same size")
    if len(values):
        copyto(a, np.resize(values, a.shape), where=np.reshape(mask, a.shape) != 0)


def copyto(dst, src, *, where=None):
    """Copies `src`, broadcast, to the elements of `dst` for which `where` is true, or to all."""
    src = _operand(src)
    src = np.result_type(src, dst).type(src) if p.is_weak(src) else src
    if where is None:
        _into(src, dst)
        return
    if _sort_of(_operand(where)) != "b":
        p.refuse("`where` must be Boolean, not {}", where)
    _check_same_kind(src, dst.dtype)
    mask = _apart_from(np.broadcast_to(where, dst.shape), dst)
    values = _apart_from(np.broadcast_to(np.asarray(src, dst.dtype), dst.shape), dst)
    _fill_masked(*np.atleast_1d(dst, mask, values))

"""`np.add.at`, `np.maximum.accumulate` and their like. `function` takes two elements."""

import numpy as np

from jibe import primitives as p
from ops.numpy.indexing import _update_indexed
from ops.numpy.reductions.extremes import _one_axis
from ops.numpy.reductions.statistics import _with_kept_axes
from ops.numpy.reshaping import _flattened


def _ufunc_outer(function, a, b):
    return function(np.asarray(a)[(...,) + (None,) * np.ndim(b)], b)


def _ufunc_at(function, a, indices, b):
    indices = indices if isinstance(indices, tuple) else (indices,)
    has_arrays = False
    for item in indices:
        has_arrays |= p.kind(item) in ("array", "tuple", "range") and np.ndim(item) > 0
    if has_arrays:
        _update_indexed(a, indices, b if p.kind(b) == "scalar" else np.asarray(b), function)
    else:
        a[indices] = function(a[indices], b)


def _rows_to_fold(function, a, axis):
    """The rows along `axis`, and the type of what folding them gives."""
    rows = p.store(np.moveaxis(np.asarray(a), _one_axis(axis), 0))
    one = rows.dtype.type(1)
    return rows, function(one, one).dtype


def _ufunc_accumulate(function, a, axis=0):
    if function is np.add or function is np.multiply:
        return np.cumsum(a, axis) if function is np.add else np.cumprod(a, axis)
    rows, dtype = _rows_to_fold(function, a, axis)
    running = np.array(rows, dtype)
    for i in range(1, len(rows)):
        running[i] = function(running[i - 1], rows[i])
    return np.moveaxis(running, 0, axis)


def _ufunc_reduce(function, a, axis=0, *, keepdims=False):
    for combine, reduction in (
        (np.add, np.sum),
        (np.multiply, np.prod),
        (np.minimum, np.min),
        (np.maximum, np.max),
        (np.logical_and, np.all),
        (np.logical_or, np.any),
    ):
        if function is combine:
            return reduction(a, axis, keepdims=keepdims)
    rows, dtype = _rows_to_fold(function, *((_flattened(a), 0) if axis is None else (a, axis)))
    if len(rows) == 0:
        raise ValueError("this function cannot reduce an empty axis")
    total = np.astype(rows[0], dtype)
    for row in rows[1:]:
        total = function(total, row)
    return _with_kept_axes(total, a, axis, keepdims)

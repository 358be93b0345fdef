"""`np.add.at`, `np.maximum.accumulate` and their like. `function` takes two elements."""

import numpy as np

from jibe import primitives as p


def _ufunc_outer(function, a, b):
    return function(asarray(a)[(...,) + (None,) * ndim(b)], b)


def _ufunc_at(function, a, indices, b):
    indices = indices if isinstance(indices, tuple) else (indices,)
    has_arrays = False
    for item in indices:
        has_arrays |= p.kind(item) in ("array", "tuple", "range") and ndim(item) > 0
    if has_arrays:
        _update_indexed(a, indices, b if p.kind(b) == "scalar" else asarray(b), function)
    else:
        a[indices] = function(a[indices], b)


def _rows_to_fold(function, a, axis):
    """The rows along `axis`, and the type of what folding them gives."""
    rows = p.store(moveaxis(asarray(a), _one_axis(axis), 0))
    one = rows.dtype.type(1)
    return rows, function(one, one).dtype


def _ufunc_accumulate(function, a, axis=0):
    if function is np.add or function is np.multiply:
        return cumsum(a, axis) if function is np.add else cumprod(a, axis)
    rows, dtype = _rows_to_fold(function, a, axis)
    running = array(rows, dtype)
    for i in range(1, len(rows)):
        running[i] = function(running[i - 1], rows[i])
    return moveaxis(running, 0, axis)


def _ufunc_reduce(function, a, axis=0, *, keepdims=False):
    for combine, reduction in (
        (np.add, sum),
        (np.multiply, prod),
        (np.minimum, min),
        (np.maximum, max),
        (np.logical_and, all),
        (np.logical_or, any),
    ):
        if function is combine:
            return reduction(a, axis, keepdims=keepdims)
    rows, dtype = _rows_to_fold(function, *((_flattened(a), 0) if axis is None else (a, axis)))
    if len(rows) == 0:
        raise ValueError("this function cannot reduce an empty axis")
    total = astype(rows[0], dtype)
    for row in rows[1:]:
        total = function(total, row)
    return _with_kept_axes(total, a, axis, keepdims)

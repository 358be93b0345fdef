"""Making arrays."""

import numpy as np

from jibe import jit, prange
from jibe import primitives as p
from ops.numpy.views import _with_rank

_BAND = 4


def _is_fortran(order):
    if order not in ("C", "F"):
        p.refuse("order must be 'C' or 'F'")
    return order == "F"


def _allocate(shape, dtype=None, order="C", zeroed=False):
    return p.allocate(shape, np.float64 if dtype is None else dtype, zeroed, _is_fortran(order))


def empty(shape, dtype=None, order="C"):
    """An array whose elements are not set. Source that is not trusted gets zeros."""
    return _allocate(shape, dtype, order, not p.is_trusted())


def _numpy_ndarray(shape, dtype=None, *, order="C"):
    return empty(shape, dtype, order)


def zeros(shape, dtype=None, order="C"):
    """An array of zeros."""
    return _allocate(shape, dtype, order, True)


def full(shape, fill_value, dtype=None, order="C"):
    """An array with every element `fill_value`."""
    made = _allocate(shape, np.result_type(fill_value) if dtype is None else dtype, order)
    made[...] = fill_value
    return made


def ones(shape, dtype=None, order="C"):
    """An array of ones."""
    return full(shape, 1, np.float64 if dtype is None else dtype, order)


def _allocate_like(a, dtype=None, order="K", shape=None, zeroed=False):
    a = asarray(a)
    fortran = p.prefers_fortran(a) if order == "K" else _is_fortran(order)
    dtype = a.dtype if dtype is None else dtype
    return p.allocate(a.shape if shape is None else shape, dtype, zeroed, fortran)


def empty_like(a, dtype=None, order="K", *, shape=None):
    """An array with the shape and type of `a`, whose elements are as from `empty`."""
    return _allocate_like(a, dtype, order, shape, not p.is_trusted())


def zeros_like(a, dtype=None, order="K", *, shape=None):
    """Zeros with the shape and type of `a`."""
    return _allocate_like(a, dtype, order, shape, True)


def full_like(a, fill_value, dtype=None, order="K", *, shape=None):
    """`fill_value` with the shape and type of `a`."""
    made = _allocate_like(a, dtype, order, shape)
    made[...] = fill_value
    return made


def ones_like(a, dtype=None, order="K", *, shape=None):
    """Ones with the shape and type of `a`."""
    return full_like(a, 1, dtype, order, shape=shape)


def _nested_shape(items):
    if p.kind(items) == "tuple":
        return (len(items), *_nested_shape(items[0])) if len(items) else (0,)
    if p.kind(items) == "range":
        return (len(items),)
    return items.shape if p.kind(items) == "array" else ()


def _nested_dtype(items):
    if p.kind(items) != "tuple":
        return np.int64 if p.kind(items) == "range" else np.result_type(items)
    dtype = np.bool_ if len(items) else np.float64
    for item in items:
        dtype = np.result_type(dtype, _nested_dtype(item))
    return dtype


def _fill_nested(made, items):
    if p.kind(items) in ("tuple", "range"):
        if made.ndim == 0 or len(items) != len(made):
            raise ValueError("the rows of an array must all have one length")
        for i, item in enumerate(items):
            if made.ndim == 1 and p.kind(item) == "scalar":
                made[i] = item  # a view for each number would make a long table slow to compile
            else:
                _fill_nested(made[i, ...], item)
    elif _nested_shape(items) != made.shape:
        raise ValueError("the rows of an array must all have one length")
    else:
        made[...] = items


def _from_nested(items, dtype, order):
    dtype = _nested_dtype(items) if dtype is None else dtype
    made = _allocate(_nested_shape(items), dtype, "C" if order == "K" else order)
    _fill_nested(made, items)
    return made


def array(object, dtype=None, *, copy=True, order="K", ndmin=0):
    """A new array from an array, a number, or nested lists."""
    items = object
    if p.kind(items) != "array":
        made = _from_nested(items, dtype, order)
    elif p.constant(copy, "copy"):
        made = _copy_as(items, dtype, order)
    elif copy is None:
        made = asarray(items, dtype, order)
    else:
        p.refuse("write np.asarray(...) to avoid a copy where that is possible")
    ndmin = p.constant(ndmin, "ndmin")
    return _with_rank(made, ndmin) if ndmin else made


def asarray(a, dtype=None, order="K"):
    """`a` itself if it is an array of that type and order, and otherwise a new array."""
    if p.kind(a) != "array" or (dtype is not None and a.dtype != dtype):
        return array(a, dtype, order=order)
    if order == "K":
        return a
    return _in_c_order(a.T).T if _is_fortran(order) else _in_c_order(a)


def asarray_chkfinite(a, dtype=None, order="K"):
    """As `asarray`, but a NaN or an infinity is an error."""
    a = asarray(a, dtype, order)
    if not np.all(np.isfinite(a)):
        raise ValueError("array must not contain infs or NaNs")
    return a


def _suits_block_copy(made, a):
    """The C library beats a loop on blocks too large for the nearest cache, until threads help."""
    if p.is_lazy(a) or a.dtype != made.dtype or not 2**15 <= a.size * a.itemsize <= 2**20:
        return False
    return p.is_contiguous(a) and p.is_contiguous(made)


def _copy_as(a, dtype, order):
    made = _allocate_like(a, dtype, order)
    if _suits_block_copy(made, a):
        p.runtime("copy_block", made, p.readonly(a))
    else:
        made[...] = a
    return made


def copy(a, order="K"):
    """A copy of `a` in memory of its own."""
    return _copy_as(asarray(a), None, order)


@jit(boundscheck=False, parallel=True)
def _columns_to_rows(a):
    """Copies a matrix in Fortran order by bands of rows, which share the cache lines they read."""
    made = p.allocate(a.shape, a.dtype)
    bands = len(a) // _BAND if a.size else 0
    for band in prange(bands):
        for j in range(a.shape[1]):
            for row in tuple(range(_BAND)):
                made[band * _BAND + row, j] = a[band * _BAND + row, j]
    made[bands * _BAND :] = a[bands * _BAND :]
    return made


def _copy_in_c_order(a):
    return _columns_to_rows(a) if a.ndim == 2 and p.prefers_fortran(a) else copy(a, "C")


def _in_c_order(a):
    # Both outcomes have the same strides, so loops over the result know them.
    return p.view(a if p.is_contiguous(a) else _copy_in_c_order(a), a.shape)


def ascontiguousarray(a, dtype=None):
    """`a` itself if it is in C order and of that type, and otherwise such a copy."""
    return asarray(np.atleast_1d(a), dtype, "C")


def asfortranarray(a, dtype=None):
    """`a` itself if it is in Fortran order and of that type, and otherwise such a copy."""
    return asarray(np.atleast_1d(a), dtype, "F")


def astype(a, dtype, order="K", *, copy=True):
    """The elements of `a` converted to `dtype`."""
    if p.kind(a) == "scalar":
        return p.cast(a, dtype)
    if a.dtype == dtype and not p.constant(copy, "copy"):
        return asarray(a, dtype, order)
    if order != "K" or a.ndim == 0:
        return _copy_as(a, dtype, order)
    return p.map(p.cast, a, np.dtype(dtype))

"""The methods of arrays that differ from the NumPy function of the same name."""

from collections import namedtuple

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _sort_of
from ops.numpy.encoded.records import _typed_view
from ops.numpy.views import _as_tuple

Flags = namedtuple("Flags", ("c_contiguous", "f_contiguous", "contiguous"))


def _layout_flags(a):
    """`a.flags`."""
    a = p.store(a)
    is_c, is_fortran = a.size == 0 or p.is_contiguous(a), a.size == 0 or p.is_contiguous(a.T)
    return Flags(is_c, is_fortran, is_c)


def _imaginary_zeros(a):
    """`a.imag` of a real array."""
    return p.readonly(np.zeros_like(a))


def _method_copy(a, order="C"):
    return np.copy(a, order) if p.kind(a) == "array" else a


def _method_reshape(a, *shape, order="C"):
    return np.reshape(a, shape[0] if len(shape) == 1 else shape, order)


def _method_transpose(a, *axes):
    if len(axes) == 1 and p.kind(axes[0]) != "scalar":
        return np.transpose(a, axes[0])
    return np.transpose(a, axes if len(axes) else None)


def _method_fill(a, value):
    if np.ndim(value) > 0:
        p.refuse("fill takes a number, not {}", value)
    a[...] = value


def _python_number(number):
    kind = _sort_of(number)
    if kind == "b":
        return bool(number)
    return complex(number) if kind == "c" else float(number) if kind == "f" else int(number)


def _method_item(a, *index):
    if p.kind(a) == "scalar":
        return _python_number(a)
    if len(index) == 0:
        if a.size != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        return _python_number(a[(0,) * a.ndim])
    index = _as_tuple(index[0]) if len(index) == 1 else index
    if len(index) == a.ndim:
        return _python_number(a[index])
    if len(index) != 1:
        raise ValueError("item takes one index, or one for each axis")
    return _python_number(a[np.unravel_index(range(a.size)[index[0]], a.shape)])


def _method_tolist(a):
    return _method_item(a) if a.ndim == 0 else [_method_tolist(item) for item in a]


def _view_as(a, memory, dtype):
    """`memory` is the plain array or number that holds `a`."""
    if p.kind(memory) == "scalar":
        return _view_as(np.array(a), np.array(memory), dtype)[()]
    shape, strides, itemsize = a.shape, a.strides, dtype.itemsize
    if itemsize != a.itemsize:
        if a.ndim == 0 or (strides[-1] != a.itemsize and shape[-1] != 1 and a.size):
            raise ValueError("for a type of another size, the last axis must be contiguous")
        if (a.itemsize if itemsize < a.itemsize else shape[-1] * a.itemsize) % itemsize:
            raise ValueError("the size of the new type must divide that of the last axis")
        shape = (*shape[:-1], shape[-1] * a.itemsize // itemsize)
        strides = (*strides[:-1], itemsize)
    return _typed_view(memory, shape, strides, 0, dtype)


def _method_view(a, dtype=None):
    return a[...] if dtype is None else _view_as(a, a, np.dtype(dtype))

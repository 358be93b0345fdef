"""`np.lib.stride_tricks`: views in which one element may appear many times."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _sort_of
from ops.numpy.joining import _each
from ops.numpy.views import _as_tuple, _constant_axis, _replaced


def _check_read_only(writeable):
    if p.constant(writeable, "writeable"):
        p.refuse("a view whose elements may overlap is read-only in a kernel: write to its source")


def _window_length(length):
    if p.kind(length) != "scalar" or _sort_of(length) not in "iu":
        p.refuse("the length of a window must be an integer, not {}", length)
    return int(length)


def _stride_tricks_sliding_window_view(x, window_shape, axis=None, *, writeable=False):
    _check_read_only(writeable)
    x, widths = p.store(np.asarray(x)), _each(_window_length, _as_tuple(window_shape))
    axes = tuple(range(x.ndim)) if axis is None else _each(_constant_axis, _as_tuple(axis), x.ndim)
    if len(widths) != len(axes):
        raise ValueError("a window needs one length for each axis")
    shape, strides = x.shape, x.strides
    for each, width in zip(axes, widths):  # noqa: B905
        if not 0 <= width <= shape[each]:
            p.fail(ValueError, "a window of {} does not fit an axis of {}", width, shape[each])
        shape = (*_replaced(shape, each, shape[each] - width + 1), width)
        strides += (x.strides[each],)
    return _read_only_view(x, shape, strides)


def _stride_tricks_as_strided(x, shape=None, strides=None, *, writeable=False):
    if not p.is_trusted():
        p.refuse("as_strided needs trusted source; sliding_window_view does not")
    _check_read_only(writeable)
    x = p.store(np.asarray(x))
    shape = x.shape if shape is None else _as_tuple(shape)
    if strides is None:
        p.refuse("as_strided needs the strides in a kernel")
    if len(strides) != len(shape):
        raise ValueError("the shape and the strides must have the same length")
    for stride in strides:
        if stride % x.itemsize:
            p.fail(ValueError, "a stride of {} is not a whole number of elements", stride)
    return _read_only_view(x, shape, strides)


def _read_only_view(x, shape, strides):
    """Broadcasting checks the shape for negative lengths, and for a size too large to count."""
    return np.broadcast_to(p.view(x, shape, strides), shape)

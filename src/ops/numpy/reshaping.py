"""The same elements in another shape: a view where the strides allow it, and else a copy."""

import numpy as np

from jibe import primitives as p
from ops.numpy.joining import _each
from ops.numpy.making import _in_c_order, _is_fortran
from ops.numpy.views import _as_tuple, _product_of


def _read_length(length):
    """One in an array is read only once, so that it cannot change after it is checked."""
    return int(length) if p.kind(length) == "array" else length


def _complete_shape(lengths, count):
    """`lengths` with its -1 worked out, checked to hold `count` elements."""
    known, unknowns = 1.0, 0  # A float cannot overflow, and is exact for any size that exists.
    for length in lengths:
        unknowns += length < 0
        known *= 1 if length < 0 else int(length)
    if unknowns > 1:
        raise ValueError("only one dimension of a shape can be unknown")
    given = p.cast(p.minimum(known, 2.0**62), int)
    missing = int(count // p.maximum(given, 1)) if unknowns else 1
    if given * missing != count or (unknowns and given == 0):
        p.fail(ValueError, "cannot reshape an array of size {} into this shape", count)
    shape, span = (), 1.0
    for length in lengths:
        shape += (missing if length < 0 else length if p.is_weak(length) else int(length),)
        span *= p.maximum(length, 1)
    if span > 2.0**48:
        raise ValueError("the new shape is too large")
    return shape


def _runs(a):
    """For each axis from the last: the elements in one step of it, its stride, and whether it
    starts a run of evenly spaced elements."""
    runs, inner, expected = (), 1, 0
    for length, stride in zip(a.shape[::-1], a.strides[::-1]):  # noqa: B905
        runs += ((inner, stride, length > 1 and (inner == 1 or stride != expected)),)
        expected = stride * length if length > 1 else expected
        inner *= length
    return runs


def _strides_for(a, shape):
    """Strides that give the elements of `a` this shape, and whether they do: each run of `a` must
    start where an axis of the shape does."""
    runs = _runs(a)
    steps, strides, fits = (), (), True
    for axis in tuple(range(len(shape))):
        step, found = _product_of(shape[axis + 1 :]), a.itemsize
        for inner, stride, starts in runs:
            found = stride * (step // inner) if starts and 0 < inner <= step else found
        steps, strides = (*steps, step), (*strides, found)
    for inner, _, starts in runs:
        fits &= not starts or inner in steps
    return strides, fits


def reshape(a, shape, order="C"):
    """The elements of `a` in a new shape, in which one length may be -1."""
    if p.kind(shape) == "array" and shape.ndim > 0:  # A list has become one by now.
        p.refuse(
            "the number of dimensions must be known when compiling, and the length of this list "
            "or array is not; write a tuple, as in `(sizes[0], sizes[1])`"
        )
    a = np.asarray(a)
    if _is_fortran(order):
        return reshape(a.T, _as_tuple(shape)[::-1]).T
    shape = _complete_shape(_each(_read_length, _as_tuple(shape)), a.size)
    contiguous = p.is_contiguous(a)
    if p.is_constant(contiguous) and contiguous:
        return p.view(a, shape)
    strides, fits = _strides_for(a, shape)
    if a.ndim == 1 or fits:
        return p.view(a, shape, strides)
    return p.view(np.copy(a, "C"), shape)


def ravel(a, order="C"):
    """The elements in one row: a view if they are contiguous, and else a copy."""
    a = np.asarray(a)
    return p.view(_in_c_order(a.T if _is_fortran(order) else a), (a.size,))


def _flattened(a):
    """The elements in one row, for a caller that only reads them."""
    return np.asarray(a) if np.ndim(a) == 1 else ravel(a)

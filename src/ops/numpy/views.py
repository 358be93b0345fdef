"""Other views of the same elements."""

import numpy as np

from jibe import primitives as p
from ops.numpy.joining import _each
from ops.numpy.making import _nested_shape
from ops.numpy.reductions.folding import _normal_axis


def shape(a):
    """The length of each axis."""
    return _nested_shape(a)


def ndim(a):
    """The number of axes."""
    return len(shape(a))


def size(a, axis=None):
    """The number of elements, in all or along an axis."""
    return _product_of(shape(a)) if axis is None else shape(a)[axis]


def isscalar(element):
    """Whether it is a number or a string, as opposed to an array of any rank."""
    return p.kind(element) in ("scalar", "string")


def _product_of(lengths):
    total = 1
    for length in lengths:
        total *= length
    return total


def _as_tuple(items):
    return tuple(items) if p.kind(items) in ("tuple", "range") else (items,)


def _replaced(items, position, item):
    return (*items[:position], item, *items[position + 1 :])


def _constant_axis(axis, rank):
    return _normal_axis(p.constant(axis, "the axis"), rank)


def _constant_axes(axes, rank):
    found = ()
    for axis in _as_tuple(axes):
        if _constant_axis(axis, rank) in found:
            raise ValueError("repeated axis")
        found += (_constant_axis(axis, rank),)
    return found


def _other_axes(axes, rank):
    others = ()
    for axis in tuple(range(rank)):
        if axis not in axes:
            others += (axis,)
    return others


def _along(axis, index):
    """The index that applies `index` to that axis."""
    return (slice(None),) * axis + (index, ...)


def _index_of_axes(axes, rank, index):
    """The index that applies `index` to each of `axes`, and keeps the others whole."""
    items = ()
    for axis in tuple(range(rank)):
        items += (index if axis in axes else slice(None),)
    return (*items, ...)


def transpose(a, axes=None):
    """A view with the axes reversed, or in the order given."""
    return np.asarray(a).T if axes is None else p.permute(np.asarray(a), axes)


def swapaxes(a, axis1, axis2):
    """A view with two axes exchanged."""
    first, second = _constant_axis(axis1, a.ndim), _constant_axis(axis2, a.ndim)
    return p.permute(a, _replaced(_replaced(tuple(range(a.ndim)), first, second), second, first))


def matrix_transpose(x):
    """A view with the last two axes exchanged."""
    return swapaxes(np.asarray(x), -2, -1)


def moveaxis(a, source, destination):
    """A view with some axes moved to new places, and the others in their order."""
    sources, places = _constant_axes(source, a.ndim), _constant_axes(destination, a.ndim)
    if len(sources) != len(places):
        raise ValueError("source and destination must have the same number of axes")
    order = tuple(range(a.ndim))
    sources += _other_axes(sources, a.ndim)
    for axis, place in zip(sources, places + _other_axes(places, a.ndim)):  # noqa: B905
        order = _replaced(order, place, axis)
    return p.permute(a, order)


def expand_dims(a, axis):
    """A view with new axes of length 1."""
    rank = ndim(a) + len(_as_tuple(axis))
    return np.asarray(a)[_index_of_axes(_constant_axes(axis, rank), rank, None)]


def squeeze(a, axis=None):
    """A view without the named axes, which must have length 1."""
    if axis is None:
        p.refuse("squeeze needs an axis, since a type cannot depend on a shape")
    axes = _constant_axes(axis, a.ndim)
    for each in axes:
        if a.shape[each] != 1:
            p.fail(ValueError, "cannot squeeze out axis {}, of length {}", each, a.shape[each])
    return a[_index_of_axes(axes, a.ndim, 0)]


def _with_rank(a, rank):
    a = np.asarray(a)
    return a[(None,) * (rank - a.ndim) + (...,)] if a.ndim < rank else a


def _with_three_axes(a):
    a = _with_rank(a, 2)
    return a[..., None] if a.ndim == 2 else a


def _unless_single(results):
    return results[0] if len(results) == 1 else results


def atleast_1d(*arys):
    """Each array with at least one axis."""
    return _unless_single(_each(_with_rank, arys, 1))


def atleast_2d(*arys):
    """Each array with at least two axes."""
    return _unless_single(_each(_with_rank, arys, 2))


def atleast_3d(*arys):
    """Each array with at least three axes. A vector lies along the second."""
    return _unless_single(_each(_with_three_axes, arys))


def broadcast_shapes(*shapes):
    """The shape that arrays of these shapes broadcast to."""
    stand_ins = ()
    for each in shapes:
        stand_ins += (p.indices((*_as_tuple(each), 1), 0),)
    return p.common_shape(*stand_ins)[:-1] if len(shapes) else ()


def broadcast_arrays(*arrays):
    """Read-only views of the arrays, all of one shape."""
    return _each(broadcast_to, arrays, broadcast_shapes(*_each(shape, arrays)))


def broadcast_to(array, shape):
    """A read-only view that repeats the elements to fill `shape`."""
    if ndim(array) > len(_as_tuple(shape)):
        raise ValueError("cannot broadcast an array to a shape with fewer dimensions")
    return p.readonly(p.broadcast(p.store(np.asarray(array)), shape))


def flip(m, axis=None):
    """A view with the elements in reverse order along some axes, or all."""
    m = np.asarray(m)
    axes = tuple(range(m.ndim)) if axis is None else _constant_axes(axis, m.ndim)
    return m[_index_of_axes(axes, m.ndim, slice(None, None, -1))]


def flipud(m):
    """A view with the rows in reverse order."""
    return flip(m, 0)


def fliplr(m):
    """A view with the columns in reverse order."""
    return flip(m, 1)


def rot90(m, k=1, axes=(0, 1)):
    """A view turned `k` quarter turns, from the first of two axes towards the second."""
    m = np.asarray(m)
    if len(axes) != 2:
        raise ValueError("rot90 takes two axes")
    first, second = _constant_axes(axes, m.ndim)
    turns = int(k) % 4
    if turns % 2:
        return swapaxes(flip(m, second) if turns == 1 else flip(m, first), first, second)
    return flip(m, (first, second)) if turns else m[...]

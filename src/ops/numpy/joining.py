"""Joining arrays, and cutting them up."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _check_same_kind, _sort_of
from ops.numpy.making import _allocate_like
from ops.numpy.reductions.folding import _stored_in
from ops.numpy.reshaping import _flattened
from ops.numpy.views import _along, _constant_axis, _other_axes, _replaced, _with_rank


def _each(function, arrays, *arguments):
    """`function` applied to each of some arrays. For a tuple it is a tuple. For a list or the rows
    of an array, it is an object that applies the function when an item is read."""
    if p.kind(arrays) in ("array", "list", "mapped"):
        return p.object("mapped", source=arrays, function=function, arguments=arguments)
    if p.kind(arrays) != "tuple":
        p.refuse("expected a tuple or list of arrays, not {}", arrays)
    results = ()
    for a in arrays:
        results += (function(a, *arguments),)
    return results


def _mapped__len__(self):
    return len(self.source)


def _mapped__getitem__(self, index):
    return self.function(self.source[index], *self.arguments)


def _mapped__iter__(self):
    for item in self.source:
        yield self.function(item, *self.arguments)


def _plain_data(encoded):
    return encoded.data


def _check_joinable(a, first, axis):
    if a.ndim != first.ndim:
        raise ValueError("all the arrays must have the same number of dimensions")
    for other in _other_axes((axis,), a.ndim):
        if a.shape[other] != first.shape[other]:
            message = "cannot join arrays whose axis {} has lengths {} and {}"
            p.fail(ValueError, message, other, first.shape[other], a.shape[other])


def concatenate(arrays, axis=0, out=None, *, dtype=None):
    """The arrays one after another along an axis."""
    if axis is None:
        return concatenate(_each(_flattened, arrays), 0, out, dtype=dtype)
    arrays = _each(np.asarray, arrays)
    if len(arrays) == 0:
        raise ValueError("need at least one array to concatenate")
    first = arrays[0]
    axis = _constant_axis(axis, first.ndim)
    if p.kind(first) == "encoded":  # They are a list's, and so all of one type.
        if out is not None or dtype is not None:
            p.refuse("joining a list of {} takes no `out` or `dtype` in a kernel", first)
        joined = concatenate(_each(_plain_data, arrays), axis)
        return p.object("encoded", element=first.element, data=joined)
    total = 0
    for a in arrays:
        _check_joinable(a, first, axis)
        total += a.shape[axis]
    is_fixed = p.kind(arrays) == "tuple"
    if dtype is None and p.kind(out) == "array":
        dtype = out.dtype
    elif dtype is None:
        dtype = np.result_type(*arrays) if is_fixed else first.dtype
    joined = p.allocate(_replaced(first.shape, axis, total), dtype)
    start = 0
    for a in arrays:
        _check_same_kind(a, np.dtype(dtype))
        if not is_fixed:  # Another thread may have changed the list.
            _check_joinable(a, first, axis)
            if a.shape[axis] > total - start:
                raise RuntimeError("the list changed while its arrays were joined")
        # With the shape of `a` itself, the copy needs no broadcasting.
        p.view(joined, a.shape, joined.strides, start * joined.strides[axis])[...] = a
        start += a.shape[axis]
    if not is_fixed and start != total:
        raise RuntimeError("the list changed while its arrays were joined")
    return _stored_in(joined, out)


def stack(arrays, axis=0, out=None, *, dtype=None):
    """Arrays of one shape, side by side along a new axis."""
    return concatenate(_each(np.expand_dims, arrays, axis), axis, out, dtype=dtype)


def vstack(tup, *, dtype=None):
    """The arrays as rows, one below another."""
    return concatenate(_each(np.atleast_2d, tup), 0, dtype=dtype)


def hstack(tup, *, dtype=None):
    """Vectors end to end, or matrices side by side."""
    arrays = _each(np.atleast_1d, tup)
    if len(arrays) == 0:
        raise ValueError("need at least one array to concatenate")
    return concatenate(arrays, 1 if arrays[0].ndim > 1 else 0, dtype=dtype)


def row_stack(tup, *, dtype=None):
    """An older name for `vstack`."""
    return vstack(tup, dtype=dtype)


def dstack(tup):
    """Matrices one behind another, along a third axis."""
    return concatenate(_each(np.atleast_3d, tup), 2)


def _as_columns(a):
    return np.atleast_2d(a).T if np.ndim(a) < 2 else a


def column_stack(tup):
    """Vectors as the columns of a matrix."""
    return concatenate(_each(_as_columns, tup), 1)


# NumPy's other functions take a list for one array. These take it item by item.
def _list__numpy__concatenate(arrays, axis=0, out=None, *, dtype=None):
    return concatenate(_each(np.asarray, arrays), axis, out, dtype=dtype)


def _list__numpy__stack(arrays, axis=0, out=None, *, dtype=None):
    return stack(_each(np.asarray, arrays), axis, out, dtype=dtype)


def _list__numpy__vstack(tup, *, dtype=None):
    return vstack(_each(np.asarray, tup), dtype=dtype)


def _list__numpy__hstack(tup, *, dtype=None):
    return hstack(_each(np.asarray, tup), dtype=dtype)


def _list__numpy__dstack(tup):
    return dstack(_each(np.asarray, tup))


def _list__numpy__column_stack(tup):
    return column_stack(_each(np.asarray, tup))


def append(arr, values, axis=None):
    """A copy of `arr` with `values` at its end."""
    return concatenate((arr, values), axis)


def _even_cuts(length, sections):
    if p.is_fake():
        sections = p.constant(sections, "the number of sections")
    if sections < 1:
        raise ValueError("the number of sections must be positive")
    if not p.is_constant(sections):
        later = np.arange(1, sections)
        return later * (length // int(sections)) + np.minimum(later, length % int(sections))
    cuts = ()
    for i in tuple(range(1, sections)):
        cuts += (i * (length // sections) + p.minimum(i, length % sections),)
    return cuts


def array_split(ary, indices_or_sections, axis=0):
    """A list of views of the parts between some indices, or of a number of nearly equal parts."""
    axis, cuts = _constant_axis(axis, ary.ndim), indices_or_sections
    if p.kind(cuts) == "scalar":
        cuts = _even_cuts(ary.shape[axis], cuts)
    if p.kind(cuts) == "tuple":
        bounds = zip((0, *cuts), (*cuts, None))  # noqa: B905
        parts = ()
        for start, stop in bounds:
            parts += (ary[_along(axis, slice(start, stop))],)
        return list(parts)
    parts, start = [], 0
    for stop in cuts:
        parts.append(ary[_along(axis, slice(start, stop))])
        start = int(stop)
    parts.append(ary[_along(axis, slice(start, None))])
    return parts


def split(ary, indices_or_sections, axis=0):
    """A list of views of the parts between some indices, or of a number of equal parts."""
    parts = array_split(ary, indices_or_sections, axis)
    if p.kind(indices_or_sections) == "scalar" and ary.shape[axis] % len(parts):
        p.fail(ValueError, "cannot split {} into {} equal parts", ary.shape[axis], len(parts))
    return parts


def hsplit(ary, indices_or_sections):
    """`split` between columns, or along a vector."""
    return split(ary, indices_or_sections, 1 if ary.ndim > 1 else 0)


def vsplit(ary, indices_or_sections):
    """`split` between rows."""
    if ary.ndim < 2:
        raise ValueError("vsplit needs an array of at least 2 dimensions")
    return split(ary, indices_or_sections, 0)


def dsplit(ary, indices_or_sections):
    """`split` along the third axis."""
    return split(ary, indices_or_sections, 2)


def _gap_before(index, length):
    if not -length <= index <= length:
        p.fail(IndexError, "cannot insert at index {} of an axis with size {}", index, length)
    return int(index) + length if index < 0 else int(index)


def _with_block(a, axis, gap, values):
    count = values.shape[axis]
    made = _allocate_like(a, shape=_replaced(a.shape, axis, a.shape[axis] + count))
    made[_along(axis, slice(gap))] = a[_along(axis, slice(gap))]
    made[_along(axis, slice(gap, gap + count))] = values
    made[_along(axis, slice(gap + count, None))] = a[_along(axis, slice(gap, None))]
    return made


def _with_scattered(a, axis, gaps, values):
    places = p.allocate(len(gaps), np.int64)
    for earlier, i in enumerate(np.argsort(gaps)):
        places[i] = gaps[i] + earlier
    made = _allocate_like(a, shape=_replaced(a.shape, axis, a.shape[axis] + len(gaps)))
    is_old = np.ones(made.shape[axis], np.bool_)
    is_old[places] = False
    made[(slice(None),) * axis + (places,)] = values
    made[(slice(None),) * axis + (is_old,)] = a
    return made


def insert(arr, obj, values, axis=None):
    """A copy with `values` before an index of an axis, or before each of a vector of indices."""
    arr = _flattened(arr) if axis is None else np.asarray(arr)
    axis = 0 if axis is None else _constant_axis(axis, arr.ndim)
    values, length = _with_rank(np.asarray(values, arr.dtype), arr.ndim), arr.shape[axis]
    if p.kind(obj) == "slice" or np.ndim(obj) > 1 or _sort_of(np.asarray(obj)) not in "iu":
        p.refuse("insert takes an integer or a vector of integers as its index, not {}", obj)
    if np.ndim(obj) == 0:
        return _with_block(arr, axis, _gap_before(int(obj), length), np.moveaxis(values, 0, axis))
    gaps = p.allocate(len(obj), np.int64)
    for i, index in enumerate(obj):
        gaps[i] = _gap_before(index, length)
    if len(gaps) == 1:
        return _with_block(arr, axis, gaps[0], values)
    return _with_scattered(arr, axis, gaps, values)


def _without_one(a, axis, index):
    length = a.shape[axis]
    if not -length <= index < length:
        p.fail(
            IndexError, "index {} is out of bounds for axis {} with size {}", index, axis, length
        )
    gap = int(index) + length if index < 0 else int(index)
    rest = _allocate_like(a, shape=_replaced(a.shape, axis, length - 1))
    rest[_along(axis, slice(gap))] = a[_along(axis, slice(gap))]
    rest[_along(axis, slice(gap, None))] = a[_along(axis, slice(gap + 1, None))]
    return rest


def delete(arr, obj, axis=None):
    """A copy without the elements that an index, slice, index array or mask picks on an axis."""
    arr = _flattened(arr) if axis is None else np.asarray(arr)
    axis = 0 if axis is None else _constant_axis(axis, arr.ndim)
    if p.kind(obj) == "scalar" and _sort_of(obj) in "iu":
        return _without_one(arr, axis, obj)
    kept = np.ones(arr.shape[axis], np.bool_)
    kept[obj,] = False
    return arr[(slice(None),) * axis + (kept,)]

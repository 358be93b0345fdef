"""Reads and writes through Boolean masks and index arrays."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.joining import _each
from ops.numpy.reductions.folding import _stored_in
from ops.numpy.reshaping import _flattened
from ops.numpy.searching import _compress
from ops.numpy.views import _constant_axis, _other_axes, _product_of, _replaced


def _integers(items, role):
    """`items` as an array of integers in memory."""
    items = np.asarray(items, np.int64 if p.kind(items) == "tuple" and not len(items) else None)
    if items.dtype.kind not in "biu":
        p.refuse("{} must be integers, not {}", role, items)
    return p.store(items)


def _is_mask(item):
    return p.kind(item) == "array" and item.ndim > 0 and item.dtype == np.bool_


def _check_mask(mask, a, first_axis):
    for axis, length in enumerate(mask.shape, first_axis):
        if length != a.shape[axis]:
            message = "a Boolean index of length {} does not match axis {}, of length {}"
            p.fail(IndexError, message, length, axis, a.shape[axis])


@jit(boundscheck=False)
def _check_positions(positions, length, axis):
    if positions.ndim > 1:
        for row in positions if positions.size else positions[:0]:
            _check_positions(row, length, axis)
        return
    outside = 0
    for i in p.lanes(len(positions)):
        outside |= p.cast(not -length <= positions[i] < length, np.int64)
    for position in positions if outside else positions[:0]:
        if not -length <= position < length:
            message = "index {} is out of bounds for axis {} with size {}"
            p.fail(IndexError, message, position, axis, length)


def _index_items(a, indices):
    """The index with arrays for its lists, and the number of axes that `...` stands for."""
    items, skipped, ellipses = (), a.ndim, 0
    for item in indices:
        if p.kind(item) in ("tuple", "range", "array"):
            item = _integers(item, "the elements of an index array")
        items += (item,)
        ellipses += p.kind(item) == "ellipsis"
        skipped -= item.ndim if _is_mask(item) else p.kind(item) not in ("none", "ellipsis")
    if skipped < 0 or ellipses > 1:
        p.refuse("too many indices for {}", a)
    return items, skipped


def _selection(a, indices):
    """Splits an index in two. Its slices and integers give a view. Its arrays give `picks`, checked
    positions along the axes of that view which follow the first `lead`."""
    items, skipped = _index_items(a, indices)
    basic, picks, picked_axes = (), (), ()
    axis = view_axis = lead = groups = 0
    was_picking = False
    for item in items:
        kind = p.kind(item)
        # NumPy puts the picked axes first unless arrays and integers all stand together.
        is_picking = kind not in ("none", "ellipsis", "slice")
        if is_picking and not was_picking:
            groups, lead = groups + 1, 0 if groups else view_axis
        was_picking = is_picking
        if kind == "array" and item.ndim > 0:
            if _is_mask(item):
                _check_mask(item, a, axis)
            else:
                _check_positions(item, a.shape[axis], axis)
            for positions in np.nonzero(item) if _is_mask(item) else (item,):
                basic += (slice(None),)
                picks, picked_axes = (*picks, positions), (*picked_axes, view_axis)
                axis, view_axis = axis + 1, view_axis + 1
        else:
            basic += (item,)
            axis += skipped if kind == "ellipsis" else kind != "none"
            view_axis += skipped if kind == "ellipsis" else not is_picking
    view = a[basic]
    others = _other_axes(picked_axes, view.ndim)
    return p.permute(view, others[:lead] + picked_axes + others[lead:]), picks, lead


def _selected_shape(view, picks, lead):
    return view.shape[:lead] + p.common_shape(*picks) + view.shape[lead + len(picks) :]


@jit(boundscheck=False)
def _row_of(a, i):
    return a[i, ...] if p.kind(a) == "array" else a


@jit(boundscheck=False)
def _transfer_rows(view, picks, lead, other, combine):
    if lead:
        for i in range(len(view)):
            _transfer_rows(view[i], picks, lead - 1, _row_of(other, i), combine)
    elif picks[0].ndim:
        # Writes go in order, so that the last one to an element wins.
        for i in p.lanes(len(picks[0])) if combine is None else range(len(picks[0])):
            _transfer_rows(view, _each(_row_of, picks, i), 0, _row_of(other, i), combine)
    else:
        for pick in picks:
            position = p.cast(pick[()], np.int64)
            position = position + len(view) if position < 0 else position
            if p.cast(position, np.uint64) >= p.cast(len(view), np.uint64):
                raise IndexError("an index changed while it was being used")
            view = view[position, ...]
        if combine is None:
            other[...] = view
        else:
            view[...] = combine(view, other)


def _transfer(view, picks, lead, other, combine):
    """Copies the selected elements to `other`, which has their shape. Or with `combine`, sets each
    to that function of itself and its counterpart in `other`, which may be a number."""
    if _product_of(_selected_shape(view, picks, lead)):
        picks = _each(p.broadcast, picks, p.common_shape(*picks))
        _transfer_rows(view, picks, lead, other, combine)


def _is_whole_mask(a, indices):
    return len(indices) == 1 and _is_mask(indices[0]) and indices[0].ndim == a.ndim


def _read_indexed(a, indices):
    if _is_whole_mask(a, indices):
        _check_mask(indices[0], a, 0)
        return _compress(_flattened(indices[0]), _flattened(a))
    view, picks, lead = _selection(p.store(a), indices)
    result = p.allocate(_selected_shape(view, picks, lead), a.dtype)
    _transfer(view, picks, lead, result, None)
    return result


@jit(boundscheck=False)
def _fill_masked(a, mask, values):
    """`values` is a number, or has the shape of `a`."""
    if a.ndim > 1:
        for i in range(len(a) if a.size else 0):
            _fill_masked(a[i], mask[i], _row_of(values, i))
    else:
        for i in p.lanes(len(a)):
            if mask[i]:
                a[i] = values[i] if p.kind(values) == "array" else values


def _apart_from(source, target):
    """`source`, or a copy of it if writing to `target` could change it."""
    return np.copy(source) if p.overlaps(target, source) else source


def _write_indexed(a, indices, value):
    if p.kind(value) == "scalar":
        value = a.dtype.type(value)  # One that does not fit is an error, even if it goes nowhere.
    if p.kind(value) == "scalar" and _is_whole_mask(a, indices):
        _check_mask(indices[0], a, 0)
        mask = p.fuse(indices[0])
        if p.overlaps(a, mask, True):
            _fill_masked(a, np.copy(mask), value)
        else:
            _fill_masked(a, mask, value)
    else:
        _update_indexed(a, indices, value, _newer)


def _newer(old, new):
    return new


def _update_indexed(a, indices, value, combine):
    view, picks, lead = _selection(a, indices)
    if p.kind(value) != "scalar":
        value = p.store(value) if p.kind(value) == "array" else np.array(value, a.dtype)
        value = p.broadcast(_apart_from(value, a), _selected_shape(view, picks, lead))
    _transfer(view, _each(_apart_from, picks, a), lead, value, combine)


def _within(indices, length, mode):
    if mode not in ("wrap", "clip"):
        p.refuse("mode must be 'raise', 'wrap' or 'clip'")
    indices = np.int64(indices) if p.kind(indices) == "scalar" else np.astype(indices, np.int64)
    return indices % max(length, 1) if mode == "wrap" else np.clip(indices, 0, max(length - 1, 0))


def take(a, indices, axis=None, out=None, mode="raise"):
    """The elements at `indices` along an axis. `mode` may wrap or clip those out of bounds."""
    a = _flattened(a) if axis is None else np.asarray(a)
    axis = 0 if axis is None else _constant_axis(axis, a.ndim)
    if p.kind(indices) != "scalar":
        indices = _integers(indices, "the indices of take")
        indices = np.astype(indices, np.int64) if indices.dtype == np.bool_ else indices
    indices = indices if mode == "raise" else _within(indices, a.shape[axis], mode)
    taken = a[(slice(None),) * axis + (indices,)]
    return _stored_in(np.copy(taken) if np.ndim(indices) == 0 and a.ndim > 1 else taken, out)


def take_along_axis(arr, indices, axis=-1):
    """For each row along an axis, the elements at that row's own `indices`."""
    if axis is None:
        return take(arr, indices)
    if indices.ndim != arr.ndim:
        raise ValueError("the indices and the array must have the same number of dimensions")
    picks = ()
    for each, length in enumerate(arr.shape):
        picks += (p.indices(_replaced((1,) * arr.ndim, each, length), each),)
    return arr[_replaced(picks, _constant_axis(axis, arr.ndim), indices)]

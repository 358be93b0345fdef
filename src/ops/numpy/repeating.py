"""Copies of an array with its elements shifted, repeated or continued past its edges."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.indexing import _integers
from ops.numpy.making import _allocate_like
from ops.numpy.ranges import _counting
from ops.numpy.reductions.folding import _on_axis
from ops.numpy.reshaping import _flattened
from ops.numpy.views import _along, _as_tuple, _constant_axis, _replaced, _with_rank


def _roll_axis(a, axis, shift):
    rolled = _allocate_like(a)
    length = a.shape[axis]
    wrapped = int(shift) % max(length, 1)
    rolled[_along(axis, slice(wrapped))] = a[_along(axis, slice(length - wrapped, None))]
    rolled[_along(axis, slice(wrapped, None))] = a[_along(axis, slice(length - wrapped))]
    return rolled


def roll(a, shift, axis=None):
    """The elements moved along some axes, with those that fall off one end at the other."""
    a = np.asarray(a)
    if axis is None:
        return p.view(roll(_flattened(a), shift, 0), a.shape)
    shifts, axes = _as_tuple(shift), _as_tuple(axis)
    shifts = shifts * len(axes) if len(shifts) == 1 else shifts
    axes = axes * len(shifts) if len(axes) == 1 else axes
    if len(shifts) != len(axes):
        raise ValueError("roll needs one shift for each axis")
    for each_shift, each_axis in zip(shifts, axes):  # noqa: B905
        a = _on_axis(_roll_axis, a, each_axis, each_shift)
    return a if len(axes) else np.copy(a)


def _check_count(count):
    if count < 0:
        p.fail(ValueError, "cannot repeat elements {} times", count)


def _multiplied(a, axis, count, new_axis):
    """A copy with `count` times the length along `axis`, spread from a new axis beside it."""
    _check_count(count)
    spread = a[_along(new_axis, None)]
    spread = p.broadcast(spread, _replaced(spread.shape, new_axis, count))
    length = a.shape[axis] * spread.shape[new_axis]
    return p.view(np.copy(spread, "C"), _replaced(a.shape, axis, length))


@jit(boundscheck=False)
def _repeated_elements(elements, counts):
    total, least = 0.0, np.int64(0)  # A float cannot wrap, and is exact for any size that exists.
    for i in p.lanes(len(counts)):
        total += np.float64(counts[i])
        least = p.minimum(least, p.cast(counts[i], np.int64))
    _check_count(least)
    repeated, elements = p.allocate(p.cast(total, np.int64), elements.dtype), p.fuse(elements)
    start = np.int64(0)
    for i in range(len(counts)):
        element, count = elements[i], p.cast(counts[i], np.int64)
        if p.cast(count, np.uint64) > p.cast(len(repeated) - start, np.uint64):
            break
        for j in p.lanes(count):
            repeated[start + j] = element
        start += count
    else:
        if start == len(repeated):
            return repeated
    raise ValueError("the counts changed while the elements were being repeated")


def repeat(a, repeats, axis=None):
    """Each element repeated, by one count for all or a count for each."""
    a = _flattened(a) if axis is None else np.atleast_1d(a)
    axis = 0 if axis is None else _constant_axis(axis, a.ndim)
    if p.kind(repeats) == "scalar":
        return _multiplied(a, axis, repeats, axis + 1)
    counts = p.broadcast(_integers(repeats, "the counts of repeat"), a.shape[axis])
    if a.ndim == 1:
        return _repeated_elements(a, counts)
    return np.take(a, _repeated_elements(_counting(len(counts)), counts), axis)


def tile(A, reps):
    """The whole array repeated along each axis."""
    counts = _as_tuple(reps)
    tiled = _with_rank(A, len(counts))
    first = tiled.ndim - len(counts)
    for axis, count in enumerate(counts, first):
        if axis == first or not p.is_constant(count) or count != 1:
            tiled = _multiplied(tiled, axis, count, axis)
    return tiled if len(counts) else np.copy(tiled)


def resize(a, new_shape):
    """The elements, repeated or cut short to fill a shape. With none, it is filled with zeros."""
    elements = p.store(_flattened(a))
    made = np.zeros(new_shape, elements.dtype)
    row = p.view(made, (made.size,))
    done = min(len(elements), len(row))
    row[:done] = elements[:done]
    while 0 < done < len(row):
        count = min(done, len(row) - done)
        row[done : done + count] = row[:count]
        done += count
    return made


def _pair_for_axis(given, axis, rank):
    """What pad takes for before and after: a number, a pair, or one of those for each axis."""
    if np.ndim(given) == 2:
        if len(given) not in (1, rank):
            raise ValueError("pad takes one pair, or a pair for each axis")
        given = given[axis if len(given) > 1 else 0]
    if np.ndim(given) == 0:
        return given, given
    if len(given) not in (1, 2):
        raise ValueError("pad takes one number or two for an axis")
    return given[0], given[-1]


def _padding_source(position, length, mode):
    """The element whose value belongs at a position outside the array."""
    if mode == "edge":
        return 0 if position < 0 else length - 1
    if mode == "wrap":
        return position % length
    repeats_edge = int(mode == "symmetric")
    period = max(2 * (length - 1 + repeats_edge), 1)
    position %= period
    return position if position < length else period - repeats_edge - position


def _extend_axis(padded, before, length, mode):
    """Fills the two ends of the first axis from the `length` rows between them."""
    if length == 0 and len(padded) > 0:
        raise ValueError("only the mode 'constant' can extend an empty axis")
    for count in range(len(padded) - length if padded.size else 0):
        row = count if count < before else count + length
        padded[row, ...] = padded[before + _padding_source(row - before, length, mode), ...]


def pad(array, pad_width, mode="constant", *, constant_values=0):
    """A copy with a border: constant, or from the edge, wrapped, reflected or symmetric."""
    if mode not in ("constant", "edge", "wrap", "reflect", "symmetric"):
        p.refuse("pad does not have the mode '{}' in a kernel", mode)
    a = np.asarray(array)
    lengths, middle = (), ()
    for axis, length in enumerate(a.shape):
        before, after = _pair_for_axis(pad_width, axis, a.ndim)
        if before < 0 or after < 0:
            raise ValueError("the width of a border cannot be negative")
        lengths += (int(before) + length + int(after),)
        middle += (slice(before, int(before) + length),)
    padded = p.allocate(lengths, a.dtype)
    padded[(*middle, ...)] = a
    for axis, kept in enumerate(middle):
        rows = np.moveaxis(padded, axis, 0)
        if mode == "constant":
            rows[: kept.start], rows[kept.stop :] = _pair_for_axis(constant_values, axis, a.ndim)
        else:
            _extend_axis(rows, int(kept.start), a.shape[axis], mode)
    return padded

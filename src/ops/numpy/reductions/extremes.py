"""The least and the greatest elements, and where they are."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.elementwise.choosing import _choose, _greater_of, _lesser_of
from ops.numpy.limits import _extreme_value
from ops.numpy.reductions.folding import (
    _axes_where,
    _combine_row,
    _fold_rows,
    _reduce,
    _reduced_size,
    _reduction,
    _total,
)

_SHORT_ROW = 12
_BLOCK = 1024
_NOWHERE = 2**62


def _extreme_axes(a, reduced, is_greatest, initial):
    if initial is None and _reduced_size(a, reduced) == 0:
        name = "maximum" if is_greatest else "minimum"
        p.fail(ValueError, "a zero-size array has no {}", name)
    start = _extreme_value(a.dtype, not is_greatest) if initial is None else a.dtype.type(initial)
    return _reduce(a, reduced, _greater_of if is_greatest else _lesser_of, start, _total)


def max(a, axis=None, out=None, keepdims=False, initial=None):
    """The greatest element, over the given axes or all; a NaN wins."""
    return _reduction(_extreme_axes, a, axis, keepdims, out, True, initial)


def min(a, axis=None, out=None, keepdims=False, initial=None):
    """The least element, over the given axes or all; a NaN wins."""
    return _reduction(_extreme_axes, a, axis, keepdims, out, False, initial)


def amax(a, axis=None, out=None, keepdims=False, initial=None):
    """Another name for `max`."""
    return np.max(a, axis, out, keepdims, initial)


def amin(a, axis=None, out=None, keepdims=False, initial=None):
    """Another name for `min`."""
    return np.min(a, axis, out, keepdims, initial)


def ptp(a, axis=None, out=None, keepdims=False):
    """The greatest element less the least, over the given axes or all."""
    least = np.min(a, axis, None, keepdims)
    return np.subtract(np.max(a, axis, out, keepdims), least, out)


@jit(boundscheck=False)
def _locate_short_row(state, row, length, is_greatest):
    """A `while` loop stays scalar, and so has no lanes to combine at its end."""
    best, position, passed = state
    i = 0
    while i < length and best == best:
        x = row[i]
        if not (x <= best if is_greatest else x >= best):
            best, position = x, passed + i
        i += 1
    return best, position, passed + length


def _winning_key(x, is_greatest):
    """An integer that is greater for a better float, with a NaN best of all."""
    bits = p.bitcast(np.float64(x) + 0.0 if is_greatest else 0.0 - np.float64(x), np.int64)
    return _choose(x != x, 2**63 - 1, bits ^ (bits >> 63 & 2**63 - 1))


@jit(boundscheck=False)
def _guess_position(row, length, is_greatest):
    """One pass, with positions in place of the lowest bits of the keys. Also tells whether the
    guess is right, as it is unless those bits would have decided."""
    exact = tagged = np.int64(-(2**63))
    for i in p.lanes(length):
        key = _winning_key(row[i], is_greatest)
        exact, tagged = p.maximum(exact, key), p.maximum(tagged, (key | _BLOCK - 1) ^ i)
    guess = int(~tagged & _BLOCK - 1)
    return guess, _winning_key(row[guess], is_greatest) == exact


@jit(boundscheck=False)
def _locate_row(state, row, length, is_greatest):
    """Finds the best block, and then searches it. Both loops are plain reductions."""
    best, position, passed = state
    if length <= _SHORT_ROW:
        return _locate_short_row(state, row, length, is_greatest)
    if row.dtype.kind == "f" and length <= _BLOCK:
        guess, is_sure = _guess_position(row, length, is_greatest)
        if is_sure:
            x = row[guess]
            wins = (best == best) & (not (x <= best if is_greatest else x >= best))
            return _choose(wins, x, best), passed + guess if wins else position, passed + length
    combine, best_start = _greater_of if is_greatest else _lesser_of, -1
    for start in range(0, length, _BLOCK):
        if best != best:
            break
        found = _combine_row(best, row, p.minimum(start + _BLOCK, length), combine, start)
        if found != best:
            best, best_start = found, start
    if best_start >= 0:
        first = _NOWHERE
        for i in p.lanes(best_start, p.minimum(best_start + _BLOCK, length)):
            first = p.minimum(first, _index_if_equal(row[i], best, i))
        position = passed + first
    return best, position, passed + length


def _locate(a, is_greatest):
    start = _extreme_value(a.dtype, not is_greatest), 0, 0
    return np.int64(_fold_rows(_locate_row, start, a, is_greatest)[1])


def _locate_greatest(a, combine, start):
    return _locate(a, True)


def _locate_least(a, combine, start):
    return _locate(a, False)


def _index_if_equal(x, best, index):
    return index if (x == best) | (x != x) else _NOWHERE


def _locate_axes(a, reduced, is_greatest):
    if _reduced_size(a, reduced) == 0:
        p.fail(ValueError, "a zero-size array has no {}", "argmax" if is_greatest else "argmin")
    if False not in reduced:
        return _locate(p.fuse(a), is_greatest)
    if reduced[0 if p.prefers_fortran(a) else -1]:
        locate = _locate_greatest if is_greatest else _locate_least
        return _reduce(a, reduced, None, np.int64(0), locate)
    # Across rows, two passes in memory order beat one that strides.
    best = _extreme_axes(a, reduced, is_greatest, None)
    indices = p.indices(a.shape, _axes_where(reduced, True)[0])
    return _extreme_axes(p.map(_index_if_equal, a, best, indices), reduced, False, None)


def _one_axis(axis):
    if p.kind(axis) == "tuple":
        p.refuse("this function takes one axis, not {}", axis)
    return axis


def argmax(a, axis=None, out=None, *, keepdims=False):
    """The index of the first greatest element, along an axis or in the flattened array."""
    return _reduction(_locate_axes, a, _one_axis(axis), keepdims, out, True)


def argmin(a, axis=None, out=None, *, keepdims=False):
    """The index of the first least element, along an axis or in the flattened array."""
    return _reduction(_locate_axes, a, _one_axis(axis), keepdims, out, False)

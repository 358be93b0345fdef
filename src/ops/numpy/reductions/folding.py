"""The loop nests of the reductions, and their handling of `axis` and `keepdims`.

`reduced` is a constant with one Boolean for each axis. A reducer takes an array and `reduced`, and
gives a number if every axis is reduced, and otherwise an array with the reduced axes of length 1.
"""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.elementwise.operands import _sort_of
from ops.numpy.reductions.sums import _float_total


def _reduction(reducer, a, axis, keepdims, out, *options):
    a = np.asarray(a)
    if p.kind(axis) == "scalar" and not p.is_constant(axis) and a.ndim:
        result = _on_axis(_reduce_axes, a, axis, reducer, keepdims, *options)
    else:
        result = _reduce_axes(a, p.constant(axis, "a tuple of axes"), reducer, keepdims, *options)
    return _stored_in(result, out)


def _stored_in(result, out):
    """A reduction's `out` takes any type, and does not broadcast."""
    if out is None:
        return result
    if p.kind(out) != "array":
        p.refuse("`out` must be an array, not {}", out)
    if out.shape != result.shape:
        raise ValueError("`out` does not have the shape of the result")
    out[...] = result
    return out


def _normal_axis(axis, ndim):
    if p.kind(axis) != "scalar" or _sort_of(axis) not in "iu":
        p.refuse("an axis must be an integer, not {}", axis)
    if not -ndim <= axis < ndim:
        p.fail(ValueError, "axis {} is out of bounds for array of dimension {}", axis, ndim)
    return int(axis) + ndim if axis < 0 else int(axis)


def _on_axis(function, a, axis, *options):
    """Calls `function` with the axis as a constant, as each axis needs its own loops."""
    axis = _normal_axis(axis, a.ndim)
    for known in tuple(range(a.ndim - 1)):
        if axis == known:
            return function(a, known, *options)
    return function(a, a.ndim - 1, *options)


def _reduced_axes(axis, ndim):
    if axis is None or (ndim == 0 and axis in (0, -1)):
        return (True,) * ndim
    reduced = (False,) * ndim
    for each in axis if p.kind(axis) == "tuple" else (axis,):
        each = _normal_axis(each, ndim)
        if reduced[each]:
            raise ValueError("duplicate value in 'axis'")
        reduced = (*reduced[:each], True, *reduced[each + 1 :])
    return reduced


def _reduce_axes(a, axis, reducer, keepdims, *options):
    reduced = _reduced_axes(axis, a.ndim)
    result = reducer(a, reduced, *options)
    if p.constant(keepdims, "keepdims") and a.ndim:
        return result if False in reduced else np.full((1,) * a.ndim, result)
    index = ()
    for is_reduced in reduced:
        index += (0 if is_reduced else slice(None),)
    return result[index] if False in reduced else result


def _reduced_size(a, reduced):
    """How many elements go into each result."""
    size = 1
    for axis, is_reduced in enumerate(reduced):
        size *= a.shape[axis] if is_reduced else 1
    return size


def _reduce(a, reduced, combine, start, total):
    """Folds with `combine`, in memory order. `total(a, combine, start)` folds a whole array."""
    a = p.fuse(a)
    if p.prefers_fortran(a):
        result = _reduce_in_order(a.T, reduced[::-1], combine, start, total)
        return result.T if False in reduced else result
    return _reduce_in_order(a, reduced, combine, start, total)


def _reduce_in_order(a, reduced, combine, start, total):
    if False not in reduced:
        return total(a, combine, start)
    shape = ()
    for axis, is_reduced in enumerate(reduced):
        shape += (1 if is_reduced else a.shape[axis],)
    result = p.allocate(shape, start.dtype)
    result[...] = start
    if total is _float_total and not reduced[-1] and _reduces_inmost_axis(a, reduced):
        # Adding one row at a time would be less accurate than NumPy is for such a layout.
        kept, summed = _axes_where(reduced, False), _axes_where(reduced, True)
        reduced = (False,) * len(kept) + (True,) * len(summed)
        order = kept + summed
        _reduce_into(p.permute(result, order), p.permute(a, order), reduced, combine, total)
    else:
        _reduce_into(result, a, reduced, combine, total)
    return result


def _axes_where(reduced, wanted):
    axes = ()
    for axis, is_reduced in enumerate(reduced):
        axes += (axis,) * (is_reduced == wanted)
    return axes


def _reduces_inmost_axis(a, reduced):
    """Whether, at run time, some reduced axis has a shorter step than any other."""
    found = False
    for summed in _axes_where(reduced, True):
        is_inmost = a.shape[summed] > 1
        for kept in _axes_where(reduced, False):
            is_inmost &= (a.shape[kept] == 1) | (p.stride(a, kept) > p.stride(a, summed))
        found |= is_inmost
    return found


@jit(boundscheck=False)
def _reduce_into(result, a, reduced, combine, total):
    if False not in reduced:
        result[(0,) * a.ndim] = total(a, combine, result[(0,) * a.ndim])
    elif True not in reduced:
        result[...] = p.map(combine, result, a)
    else:
        for i in range(len(a)):
            _reduce_into(result[0 if reduced[0] else i], a[i], reduced[1:], combine, total)


def _fold_rows(fold_row, state, a, *options):
    """Passes `state` through `fold_row(state, row, length, *options)`, joining rows if it can."""
    a = a if a.ndim else a[None]
    return _fold_nest(fold_row, state, a, p.loop_shape(a), options)


@jit(boundscheck=False)
def _fold_nest(fold_row, state, a, counts, options):
    if a.ndim == 1:
        return fold_row(state, a, counts[0], *options)
    for i in range(counts[0]):
        state = _fold_nest(fold_row, state, a[i], counts[1:], options)
    return state


@jit(boundscheck=False)
def _combine_row(state, row, stop, combine, start=0):
    for i in p.lanes(start, stop):
        state = combine(state, row[i])
    return state


def _total(a, combine, start):
    return _fold_rows(_combine_row, start, a, combine)

"""Sums, products and moments."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_complex, _is_inexact, _wide_type
from ops.numpy.reductions.folding import (
    _combine_row,
    _fold_rows,
    _reduce,
    _reduced_size,
    _reduction,
    _total,
)


def _total_type(a, dtype, out):
    """With an `out`, NumPy works in the type that holds both its elements and those of `a`."""
    if dtype is not None:
        return np.dtype(dtype)
    if p.kind(out) == "array":
        return np.result_type(a, out)
    return a.dtype if _is_inexact(a) else np.uint64 if a.dtype.kind == "u" else np.int64


def _plus(total, x):
    return total + p.cast(x, total.dtype)


def _times(total, x):
    return total * p.cast(x, total.dtype)


@jit(boundscheck=False)
def _add_widened(total, row, length, narrow):
    for i in p.lanes(length):
        total += p.cast(row[i], narrow)
    return total


def _add_blocks(state, row, length):
    """Each lane adds a few elements, and what is lost in adding up the blocks is kept apart."""
    total, lost = state
    is_dense = p.stride(row, 0) <= 16
    step = 512 if p.is_constant(is_dense) and is_dense else 16  # a strided row may get one lane
    for start in range(0, length, step):
        block = _combine_row(
            total.dtype.type(0), row, p.minimum(start + step, length), _plus, start
        )
        both = total + block
        added = both - total
        lost += (total - (both - added)) + (block - added)
        total = both
    return total, lost


def _float_total(a, combine, start):
    wide = _wide_type(start.dtype)
    if start.dtype != wide:
        return p.cast(_fold_rows(_add_widened, wide.type(start), a, start.dtype), start.dtype)
    total, lost = _fold_rows(_add_blocks, (start, wide.type(0)), a)
    return total + lost if lost == lost else total


def _sum_axes(a, reduced, dtype, out, initial=0):
    start = _total_type(a, dtype, out).type(initial)
    return _reduce(a, reduced, _plus, start, _float_total if _is_inexact(start) else _total)


def sum(a, axis=None, dtype=None, out=None, keepdims=False, initial=0):
    """The sum of the elements, over the given axes or all."""
    return _reduction(_sum_axes, a, axis, keepdims, out, dtype, out, initial)


def _prod_axes(a, reduced, dtype, out, initial):
    return _reduce(a, reduced, _times, _total_type(a, dtype, out).type(initial), _total)


def prod(a, axis=None, dtype=None, out=None, keepdims=False, initial=1):
    """The product of the elements, over the given axes or all."""
    return _reduction(_prod_axes, a, axis, keepdims, out, dtype, out, initial)


def _quotient(total, count):
    return p.cast(p.operate("/", total, count), total.dtype)


def _updated(result, out, function, *options):
    """Applies a function to a reducer's result, in place unless `out` asks for more precision."""
    if p.kind(out) == "array":
        result = np.astype(result, np.result_type(result, out), copy=False)
    if p.kind(result) == "scalar":
        return function(result, *options)
    result[...] = p.map(function, result, *options)
    return result


def _mean_axes(a, reduced, dtype, out):
    dtype = np.float64 if dtype is None and not _is_inexact(a) else dtype
    count = float(_reduced_size(a, reduced))
    return _updated(_sum_axes(a, reduced, dtype, out), out, _quotient, count)


def mean(a, axis=None, dtype=None, out=None, keepdims=False):
    """The mean of the elements, over the given axes or all."""
    return _reduction(_mean_axes, a, axis, keepdims, out, dtype, out)


def _squared_distance(x, centre):
    gap = x - centre
    return gap.real * gap.real + gap.imag * gap.imag if _is_complex(gap) else gap * gap


def _root_of_quotient(total, count):
    return p.cast(np.sqrt(_quotient(total, count)), total.dtype)


def _spread_axes(a, reduced, dtype, out, ddof, finish):
    squares = np.asarray(p.map(_squared_distance, a, _mean_axes(a, reduced, dtype, None)))
    freedom = max(float(_reduced_size(a, reduced)) - float(ddof), 0.0)
    return _updated(_sum_axes(squares, reduced, dtype, out), out, finish, freedom)


def var(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False):
    """The variance, dividing by the number of elements less `ddof`."""
    return _reduction(_spread_axes, a, axis, keepdims, out, dtype, out, ddof, _quotient)


def std(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False):
    """The standard deviation, dividing by the number of elements less `ddof`."""
    return _reduction(_spread_axes, a, axis, keepdims, out, dtype, out, ddof, _root_of_quotient)

"""Reductions that ask only whether elements are zero."""

import numpy as np

from jibe import primitives as p
from ops.numpy.reductions.folding import _combine_row, _fold_rows, _reduce, _reduction

_BLOCK = 2**14


def _search_row(state, row, length, combine, undecided):
    for start in range(0, length, _BLOCK):
        if state != undecided:
            break
        # Lanes of bytes combine with less delay than mask registers do.
        stop = p.minimum(start + _BLOCK, length)
        state = _combine_row(np.uint8(state), row, stop, combine, start) != 0
    return state


def _both(state, x):
    return state & (x != 0)


def _either(state, x):
    return state | (x != 0)


def _search(a, combine, start):
    return _fold_rows(_search_row, start, a, combine, np.bool_(combine is _both))


def all(a, axis=None, out=None, keepdims=False):
    """Whether every element is nonzero, over the given axes or all."""
    return _reduction(_reduce, a, axis, keepdims, out, _both, np.bool_(True), _search)


def any(a, axis=None, out=None, keepdims=False):
    """Whether some element is nonzero, over the given axes or all."""
    return _reduction(_reduce, a, axis, keepdims, out, _either, np.bool_(False), _search)


def _counted(count, x):
    return count + (x != 0)


def _count_row(count, row, length):
    """A narrow count fits more lanes."""
    for start in range(0, length, _BLOCK):
        count += _combine_row(np.uint16(0), row, p.minimum(start + _BLOCK, length), _counted, start)
    return count


def _count(a, combine, start):
    return _fold_rows(_count_row, start, a)


def count_nonzero(a, axis=None, *, keepdims=False):
    """How many elements are nonzero, over the given axes or all."""
    return _reduction(_reduce, a, axis, keepdims, None, _counted, np.int64(0), _count)

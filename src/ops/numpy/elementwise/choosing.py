"""Element-wise functions that choose among their operands."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import (
    _beside,
    _into,
    _is_complex,
    _map_promoted,
    _operand,
    _sort_of,
)
from ops.numpy.joining import _each


def _choose(condition, x, y):
    dtype = np.result_type(x, y)
    return p.cast(x, dtype) if condition else p.cast(y, dtype)


def where(condition, x=None, y=None):
    """`x` where the condition holds and `y` elsewhere; with neither, `nonzero(condition)`."""
    if x is None and y is None:
        return np.nonzero(condition)
    if x is None or y is None:
        p.fail(ValueError, "either both or neither of x and y should be given")
    x, y = _operand(x), _operand(y)
    return p.map(_choose, _operand(condition), _beside(x, y), _beside(y, x))


def select(condlist, choicelist, default=0):
    """For each element, the choice of the first condition that holds, or else `default`."""
    if p.kind(condlist) != "tuple" or p.kind(choicelist) != "tuple":
        p.refuse("select takes two tuples or lists, not {} and {}", condlist, choicelist)
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise ValueError("select needs at least one condition, and a choice for each")
    dtype = np.result_type(_operand(default), *_each(_operand, choicelist))
    chosen = np.asarray(default, dtype)
    for condition, choice in zip(condlist[::-1], choicelist[::-1]):  # noqa: B905
        if _sort_of(_operand(condition)) != "b":
            p.refuse("the conditions of select must be Boolean, not {}", condition)
        chosen = where(condition, choice, chosen)
    return np.asarray(chosen)


def _greater_of(x1, x2):
    if _is_complex(np.result_type(x1, x2)):
        return _choose((x1 != x1) | (x1 >= x2), x1, x2)
    return p.maximum(x1, x2)


def _lesser_of(x1, x2):
    if _is_complex(np.result_type(x1, x2)):
        return _choose((x1 != x1) | (x1 <= x2), x1, x2)
    return p.minimum(x1, x2)


def maximum(x1, x2, out=None):
    """The greater of each pair of elements; a NaN wins."""
    return _map_promoted(_greater_of, x1, x2, out)


def minimum(x1, x2, out=None):
    """The lesser of each pair of elements; a NaN wins."""
    return _map_promoted(_lesser_of, x1, x2, out)


def _greater_number(x1, x2):
    return _choose((x2 != x2) | (x1 >= x2), x1, x2)


def _lesser_number(x1, x2):
    return _choose((x2 != x2) | (x1 <= x2), x1, x2)


def fmax(x1, x2, out=None):
    """The greater of each pair of elements; a NaN loses."""
    return _map_promoted(_greater_number, x1, x2, out)


def fmin(x1, x2, out=None):
    """The lesser of each pair of elements; a NaN loses."""
    return _map_promoted(_lesser_number, x1, x2, out)


def _clip_bound(bound, a, is_upper):
    """A Python int beyond the range of the elements bounds nothing."""
    if p.is_weak(bound) and _sort_of(bound) == "i" and _sort_of(a) in "iu":
        limits = np.iinfo(a.dtype)
        if not is_upper:
            return p.maximum(bound, limits.min)
        return bound if a.itemsize == 8 else p.minimum(bound, limits.max)
    return bound


def clip(a, a_min=None, a_max=None, out=None, *, min=None, max=None):
    """`a` with each element brought between the bounds, either of which may be None."""
    a = _beside(_operand(a))
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    if low is None and high is None:
        return np.maximum(a, a, out)
    raised = a
    if low is not None and high is not None:
        # All three meet at once, so a Python number takes the type of either of the others.
        raised = np.astype(a, np.result_type(a, _operand(low), _operand(high)), copy=False)
    raised = raised if low is None else np.maximum(raised, _clip_bound(low, a, False))
    return _into(raised if high is None else np.minimum(raised, _clip_bound(high, a, True)), out)

"""What the element-wise functions share."""

import numpy as np

from jibe import primitives as p


def _sort_of(x):
    """NumPy's letter for the type of a number, an array or a data type."""
    return np.result_type(x).kind


def _is_complex(x):
    return _sort_of(x) == "c"


def _is_inexact(x):
    return _sort_of(x) in "fc"


def _part_type(dtype):
    return p.cast(0, dtype).real.dtype


def _wide_type(dtype):
    """What a long sum is kept in: single precision cannot even count past 2**24."""
    return np.result_type(dtype, np.float64) if _is_inexact(dtype) else dtype


def _inexact(x):
    """A number in the narrowest float or complex type that holds it."""
    return p.cast(x, np.result_type(np.result_type(x), np.float32))


def _operand(x):
    """A list as an array. Python's numbers stay weak."""
    return x if p.kind(x) in ("array", "scalar") else np.asarray(x)


def _beside(x, *others):
    """A number takes the common type here, so that its range is checked outside the loop."""
    return np.result_type(x, *others).type(x) if p.kind(x) == "scalar" else x


def _map_promoted(function, x1, x2, out):
    x1, x2 = _operand(x1), _operand(x2)
    return _into(p.map(function, _beside(x1, x2), _beside(x2, x1)), out)


def _operate(symbol, x1, x2, out):
    if p.is_weak(x1) and p.is_weak(x2):
        x1 = _beside(x1, x2)
    return _into(p.ufunc(symbol, x1, x2), out)


def _into(result, out):
    """`result`, or `out` once it holds it."""
    if out is None:
        return result
    if p.kind(out) == "tuple" and len(out) == 1:
        return _into(result, out[0])
    if p.kind(out) != "array":
        p.refuse("`out` must be an array, not {}", out)
    _check_same_kind(result, out.dtype)
    if p.kind(result) == "array" and result.ndim > out.ndim:
        p.fail(ValueError, "the result has {} dimensions, and `out` has {}", result.ndim, out.ndim)
    out[...] = result
    return out


def _check_same_kind(result, dtype):
    if _sort_of(result) not in _castable_sorts(dtype.kind):
        p.refuse("cannot store the {} result in an array of {}", result.dtype.name, dtype.name)


def _castable_sorts(sort):
    """Those that NumPy's "same_kind" rule lets into `sort`."""
    for sorts in ("b", "bu", "bui", "buif"):
        if sort in sorts:
            return sorts
    return "buifc"

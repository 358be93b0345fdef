"""Arithmetic on datetime64 and timedelta64. NaT is the least int64, and spreads as NaN does."""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.conversions import _converted, _stored_type
from ops.numpy.encoded.dates import _as_ticks, _finer_unit, _nat, _ticks_in, _time_type, _unit_of
from ops.numpy.encoded.encodings import _encoded, _family, _is_time


def _letter_of(x):
    """NumPy's kind, with "i" for every integer and Boolean."""
    kind = x.dtype.kind if p.kind(x) == "encoded" else np.result_type(x).kind
    return "i" if kind in "biu" else kind


def _either_is_nat(left, right):
    return (left == _nat()) | (right == _nat())


def _combined_ticks(left, right, operator):
    is_nat = _either_is_nat(left, right) | ((right == 0) & (operator == "%"))
    return _nat() if is_nat else p.operate(operator, left, right)


def _compared_ticks(left, right, operator):
    """NaT is the least of all, so it is enough to look for it on the lesser side."""
    if operator == "!=":
        return (left != right) | (left == _nat())
    return p.operate(operator, left, right) & ((right if ">" in operator else left) != _nat())


def _ratio_of_ticks(left, right, operator):
    if operator == "/":
        return np.float64(np.nan) if _either_is_nat(left, right) else p.operate("/", left, right)
    return np.int64(0) if _either_is_nat(left, right) else p.operate("//", left, right)


def _scaled_ticks(ticks, number, operator):
    if _letter_of(number) == "f":
        scaled = _as_ticks(p.operate(operator, np.float64(ticks), np.float64(number)))
    elif operator == "*":
        scaled = ticks * p.cast(number, np.int64)
    else:  # NumPy rounds towards zero here, even for `//`.
        divisor = p.cast(number, np.int64)
        scaled = p.operate("//", ticks - np.fmod(ticks, divisor), divisor)
        scaled = scaled if divisor else _nat()
    return ticks if ticks == _nat() else scaled


def _time_operation(operator, left, right):
    letters = _letter_of(left) + _letter_of(right)
    if operator == "*" and letters in ("im", "fm"):
        return _time_operation(operator, right, left)
    if operator in ("*", "/", "//") and letters in ("mi", "mf"):
        factor = _converted(right, np.float64) if _family(right) == "float16" else right
        scaled = p.map(_scaled_ticks, left.data, factor, "*" if operator == "*" else "/")
        return _encoded(scaled, left.element)
    if operator in ("+", "-"):
        allowed = " Mm Mi mm mi im " + ("mM iM " if operator == "+" else "MM ")
    else:
        allowed = "" if operator == "*" else " mm " if operator in "// %" else " MM mm mi im "
    if " " + letters + " " not in allowed:
        p.refuse("{} does not apply to {} and {}", operator, left, right)
    unit = _finer_unit(_unit_of(left), _unit_of(right))
    operands = _ticks_in(left, unit), _ticks_in(right, unit), operator
    if operator not in ("+", "-", "%"):
        return p.map(_ratio_of_ticks if operator in "//" else _compared_ticks, *operands)
    family = "datetime64" if "M" in letters and letters != "MM" else "timedelta64"
    return _encoded(p.map(_combined_ticks, *operands), _time_type(family, unit).element)


def _operator_of(name):
    arithmetic = ("add", "+"), ("subtract", "-"), ("multiply", "*"), ("divide", "/")
    division = ("floor_divide", "//"), ("remainder", "%"), ("equal", "=="), ("not_equal", "!=")
    order = ("less", "<"), ("less_equal", "<="), ("greater", ">"), ("greater_equal", ">=")
    for each, operator in arithmetic + division + order:
        if each == name:
            return operator
    return None


def _time_ufunc(name, x, other=None):
    """None if NumPy has no such function of times."""
    if _operator_of(name) is not None:
        return _time_operation(_operator_of(name), x, other)
    if name in ("isnan", "isfinite"):
        return x.data == _nat() if name == "isnan" else x.data != _nat()
    if _family(x) != "timedelta64":
        return None
    # The least integer is its own negation.
    if name in ("negative", "positive"):
        return _encoded(-x.data if name == "negative" else +x.data, x.element)
    return _encoded(abs(x.data), x.element) if name == "absolute" else None


def isnat(x):
    """Whether a datetime64 or a timedelta64 is "not a time"."""
    p.refuse("isnat takes a datetime64 or a timedelta64, not {}", x)


def _encoded__numpy__isnat(x):
    x = np.asarray(x) if p.kind(x) == "tuple" else x
    if not _is_time(x):
        p.refuse("isnat takes a datetime64 or a timedelta64, not {}", x)
    return x.data == _nat()


def _total_duration(name, a, axis=None, keepdims=False):
    """`sum`, `cumsum` or `mean`."""
    if name == "cumsum":
        total, has_nat = np.cumsum(a.data, axis), np.cumsum(a.data == _nat(), axis) > 0
    else:
        total = np.sum(a.data, axis, keepdims=keepdims)
        has_nat = np.any(a.data == _nat(), axis, keepdims=keepdims)
    total = _encoded(p.map(_unless_nat, total, has_nat), a.element)
    return total / (a.size // max(total.size, 1)) if name == "mean" else total


def _unless_nat(ticks, is_nat):
    return _nat() if is_nat else ticks


def _clipped_times(a, a_min=None, a_max=None, *, min=None, max=None):
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    raised = np.maximum(a, a if low is None else low)
    return raised if high is None else np.minimum(raised, high)


def _position_among_times(a, v, side="left"):
    """`searchsorted`. NaTs come last, and the ticks before them are in order."""
    dtype = _stored_type(v, a.dtype)
    a, v = p.store(_converted(a, dtype).data), _converted(v, dtype).data
    low, high = 0, len(a)
    while low < high and a[-1] == _nat():
        middle = (low + high) // 2
        low, high = (low, middle) if a[middle] == _nat() else (middle + 1, high)
    at_nat = high if side == "left" else len(a)
    return p.map(_position_unless_nat, np.searchsorted(a[:high], v, side), v, at_nat)


def _position_unless_nat(position, ticks, at_nat):
    return np.int64(at_nat) if ticks == _nat() else position


def _encoded__numpy__arange(start, stop=None, step=None, dtype=None):
    if stop is None:
        start, stop = 0, start
    step = 1 if step is None else step
    family = _family(dtype if dtype is not None else start if _is_time(start) else stop)
    if family not in ("datetime64", "timedelta64"):
        p.refuse("arange cannot make this type in a kernel; use astype on its result")
    if family == "datetime64" and p.kind(start) == "scalar" and dtype is None:
        raise ValueError("arange needs both a start and a stop for datetime64")
    is_length = family == "datetime64" and (
        p.kind(stop) == "scalar" or _family(stop) == "timedelta64"
    )
    generic = np.dtype(family)
    start, step = _converted(start, generic), _converted(step, np.timedelta64)
    stop = _converted(stop, np.timedelta64 if is_length else generic)
    unit = _unit_of(dtype) or _finer_unit(
        _finer_unit(_unit_of(start), _unit_of(stop)), _unit_of(step)
    )
    first, last, by = _ticks_in(start, unit), _ticks_in(stop, unit), _ticks_in(step, unit)
    if _nat() in (first, last, by) or by == 0:
        raise ValueError("arange takes no NaT, and no step of zero")
    ticks = np.arange(first, first + last if is_length else last, by)
    return _encoded(ticks, _time_type(family, unit).element)

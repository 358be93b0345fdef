"""Converting to and from encoded types."""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.dates import _finer_unit, _parsed_time, _ticks_in, _time_type, _unit_of
from ops.numpy.encoded.encodings import _encoded, _family, _is_time
from ops.numpy.encoded.halves import _narrowed, _widened


def _is_date_text(value):
    return p.kind(value) in ("string", "str")


def _converted_to_time(value, dtype):
    family = _family(dtype)
    if value is None or _is_date_text(value):
        value = _parsed_time("NaT" if value is None else value, family)
    is_number = p.kind(value) in ("scalar", "array") and np.result_type(value).kind != "c"
    if _family(value) != family and not is_number:
        p.refuse("{} cannot become {}", value, family)
    unit = _unit_of(dtype) or _unit_of(value)
    return _encoded(_ticks_in(value, unit), _time_type(family, unit).element)


def _converted(value, dtype):
    """As `astype`, but the result may share the value's memory. Not for records."""
    if p.kind(value) in ("tuple", "range", "list"):
        return np.array(value, dtype)
    if _is_time(dtype):
        return _converted_to_time(value, dtype)
    if _family(value) == "record" or _family(dtype) == "record":
        p.refuse("{} cannot become {}", value, dtype)
    if _family(value) == _family(dtype) == "float16":
        return value
    if p.kind(value) == "encoded":
        value = value.data if _is_time(value) else _widened(value)
    elif p.kind(value) not in ("scalar", "array"):
        p.refuse("{} cannot become {}", value, dtype)
    return _narrowed(value) if _family(dtype) == "float16" else p.map(p.cast, value, dtype)


def _common_type(first, second):
    """Of two encoded types of one family."""
    if _family(first) != _family(second) or (not _is_time(first) and first != second):
        p.refuse("{} and {} have no common type in a kernel; convert with astype", first, second)
    if not _is_time(first):
        return first
    return _time_type(_family(first), _finer_unit(_unit_of(first), _unit_of(second)))


def _stored_type(items, dtype):
    """The type that holds all of nested sequences, given what is known of it so far, or None."""
    if p.kind(items) == "tuple":
        for item in items:
            dtype = _stored_type(item, dtype)
        return dtype
    if _is_date_text(items) and _is_time(dtype):
        items = _parsed_time(items, _family(dtype))
    if p.kind(items) == "encoded":
        return items.dtype if dtype is None else _common_type(dtype, items.dtype)
    if _family(dtype) != "timedelta64" or np.result_type(items).kind not in "biu":
        p.refuse("{} does not mix with the other values here; convert it first", items)
    return dtype


def _encoded__array__(self):
    if _family(self) != "float16":
        p.refuse("{} is no number, nor an array of them; convert a time with astype", self)
    return _widened(self)


def _encoded__float__(self):
    return float(_encoded__array__(self))


def _encoded__int__(self):
    return int(_encoded__array__(self))


def _encoded__bool__(self):
    return bool(self.data if _is_time(self) else _encoded__array__(self))


def _encoded__item(self):
    return _encoded__array__(self).item()

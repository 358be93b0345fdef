"""Data types that the compiler lacks: float16, dates, durations and records.

Such a type is an object of the class `encoding`, whose `element` is its spelling. A scalar or an
array of it is an object of the class `encoded`, whose `data` is a plain scalar or array: the bits
of a float16, the ticks of a time, or a record's bytes along one more axis.
"""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.conversions import _converted
from ops.numpy.encoded.dates import _time_from


def _encoded(data, element):
    return p.object("encoded", element=element, data=data)


def _family(x):
    """Of a value or a data type: "float16", "datetime64", "timedelta64", "record" or "plain"."""
    return p.layout(x.element).family if p.kind(x) in ("encoded", "encoding") else "plain"


def _is_time(x):
    return _family(x) in ("datetime64", "timedelta64")


def _is_one_element(x):
    """Whether an encoded value is a scalar or a single record."""
    return x.data.ndim == 1 if _family(x) == "record" else p.kind(x.data) == "scalar"


def _encoding__call__(self, value=None, unit=None):
    if _is_time(self):
        return _time_from(_family(self), value, unit)
    if _family(self) != "float16" or unit is not None:
        p.refuse("{} cannot be called so", self)
    return _converted(0 if value is None else value, self)


def _same_fields(left, right):
    first, second = p.layout(left.element), p.layout(right.element)
    same = first.size == second.size and first.names == second.names
    for name in first.names:
        same = same and p.field(left.element, name) == p.field(right.element, name)
    return same


def _encoding__eq__(self, other):
    if p.kind(other) not in ("encoding", "string"):
        return False
    other = np.dtype(other)
    if _family(self) != _family(other):
        return False
    return _same_fields(self, other) if _family(self) == "record" else self.element == other.element


def _encoding__getitem__(self, key):
    key = p.constant(key, "which field is meant")
    found = p.field(self.element, key) if _family(self) == "record" else None
    if found is None or len(found[1]):
        p.refuse("{} has no such field, or that field is an array", self)
    return found[0]


def _encoding__get__itemsize(self):
    return p.layout(self.element).size


def _encoding__get__names(self):
    return p.layout(self.element).names if _family(self) == "record" else None


def _encoding__get__kind(self):
    if _is_time(self):
        return "M" if _family(self) == "datetime64" else "m"
    return "f" if _family(self) == "float16" else "V"


def _encoding__get__type(self):
    if _family(self) == "record":
        p.refuse("a kernel cannot use the class of a record; use the data type itself")
    return np.dtype(_family(self))

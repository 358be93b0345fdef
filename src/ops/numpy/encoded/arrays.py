"""The attributes, methods, indexing and operators of encoded scalars and arrays."""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.conversions import _converted
from ops.numpy.encoded.dates import _hash_of_time, _nat, _time_as_text, _unit_of
from ops.numpy.encoded.encodings import _encoded, _family, _is_one_element, _is_time
from ops.numpy.encoded.functions import _is_listed, _store_result
from ops.numpy.encoded.halves import _half_as_text
from ops.numpy.encoded.records import _read_field, _read_records, _write_records
from ops.numpy.methods import (
    _layout_flags,
    _method_fill,
    _method_reshape,
    _method_transpose,
    _view_as,
)
from ops.numpy.views import _product_of

_FUNCTION_METHODS = (
    " all any argmax argmin argpartition argsort astype clip cumprod cumsum diagonal dot flatten"
    " max mean min nonzero prod ravel repeat round searchsorted squeeze std sum swapaxes take var "
)


def _encoded__get__dtype(self):
    return p.object("encoding", element=self.element)


def _encoded__get__shape(self):
    return self.data.shape[:-1] if _family(self) == "record" else self.data.shape


def _encoded__get__strides(self):
    return self.data.strides[:-1] if _family(self) == "record" else self.data.strides


def _encoded__get__ndim(self):
    return len(self.shape)


def _encoded__get__size(self):
    if _family(self) == "record" and _is_one_element(self) and "size" in self.dtype.names:
        p.refuse('a record\'s `size` is 1 in NumPy, whatever its fields; write ["size"]')
    return _product_of(self.shape)


def _encoded__get__itemsize(self):
    return p.layout(self.element).size


def _encoded__get__nbytes(self):
    return _product_of(self.shape) * self.itemsize


def _encoded__get__T(self):
    return np.transpose(self)


def _encoded__getattr__(self, name):
    if _is_listed(name, _FUNCTION_METHODS):
        return p.method(self, name)
    if _family(self) == "record" and name in self.dtype.names:
        return _read_field(self, name)
    if name == "flags" and _family(self) != "record":
        return _layout_flags(self.data)
    p.refuse("{} has no attribute `{}` in a kernel", self, name)


def _encoded__setattr__(self, name, value):
    if _family(self) != "record" or name not in self.dtype.names:
        p.refuse("{} has no field `{}`", self, name)
    _write_records(self, name, value)


def _encoded__len__(self):
    return len(self.dtype.names if _family(self) == "record" and self.ndim == 0 else self.data)


def _encoded__iter__(self):
    """A `for` does not come here for an array, since the compiler counts its rows."""
    if self.ndim:
        return (row for row in self)
    if _family(self) != "record":
        p.refuse("cannot iterate over {}", self)
    fields = ()
    for name in self.dtype.names:
        fields += (_read_field(self, name),)
    return fields


def _encoded__contains__(self, value):
    return np.any(self == value)


def _encoded__getitem__(self, index):
    if _family(self) == "record":
        return _read_records(self, index)
    return _encoded(self.data[index], self.element)


def _encoded__setitem__(self, index, value):
    if _family(self) == "record":
        _write_records(self, index, value)
        return
    if _is_time(self) and p.kind(value) == "scalar" and np.result_type(value).kind == "f":
        p.refuse("{} cannot be stored in {}", value, self)
    value = _converted(value, self.dtype)
    if _is_time(self) and _unit_of(value) != _unit_of(self):
        p.refuse("{} cannot be stored without its unit", value)
    self.data[index] = value.data


def _encoded__copy(self, order="C"):
    return self if p.kind(self.data) == "scalar" else np.copy(self, order)


def _encoded__reshape(self, *shape, order="C"):
    return _method_reshape(self, *shape, order=order)


def _encoded__transpose(self, *axes):
    return _method_transpose(self, *axes)


def _encoded__fill(self, value):
    if isinstance(value, tuple) and _family(self) == "record":
        self[...] = value
    else:
        _method_fill(self, value)


def _encoded__sort(self, axis=-1, kind=None):
    self[...] = np.sort(self, int(axis), kind)


def _encoded__tobytes(self):
    return np.asarray(self.data).tobytes()


def _encoded__tolist(self):
    if _family(self) != "float16":
        p.refuse("a kernel has no Python objects for the items of {}; write list(a)", self)
    return _converted(self, np.float32).tolist()


def _encoded__hash__(self):
    if _family(self) == "record" or p.kind(self.data) == "array":
        p.refuse("{} can change, and so has no hash; use a tuple of its items", self)
    return _hash_of_time(self) if _is_time(self) else hash(float(self))


def _encoded__str__(self):
    if _family(self) == "record" or p.kind(self.data) == "array":
        p.refuse("a kernel cannot write {} as text; write its parts, or convert it", self)
    return _time_as_text(self) if _is_time(self) else _half_as_text(self)


def _encoded__repr__(self):
    text = _encoded__str__(self)
    if not _is_time(self):
        return f"np.float16({text})"
    unit = f",'{_unit_of(self)}'" if _unit_of(self) else ""
    if _family(self) == "timedelta64":
        return f"np.timedelta64({repr(text) if self.data == _nat() else str(self.data)}{unit})"
    if self.data == _nat():
        return f"np.datetime64('NaT','{_unit_of(self) or 'generic'}')"
    return f"np.datetime64('{text}'{unit if _unit_of(self) == 'h' else ''})"


def _encoded__format__(self, spec):
    if _is_time(self) and len(spec) == 0:
        return _encoded__str__(self)
    return format(float(self), spec)


def _encoded__view(self, dtype=None):
    if dtype is None or dtype == np.ndarray:
        return self
    if dtype != np.recarray:
        return _view_as(self, self.data, np.dtype(dtype))
    if _family(self) != "record":
        p.refuse("{} has no fields", self)
    is_already = p.layout(self.element).has_attributes
    return self if is_already else _encoded(self.data, "record " + self.element)


def _applied(ufunc, left, right):
    for each in left, right:
        if p.kind(each) not in ("encoded", "scalar", "array", "tuple", "list", "string", "str"):
            return NotImplemented
    return ufunc(left, right)


def _applied_in_place(ufunc, target, other):
    return (
        NotImplemented if _is_one_element(target) else _store_result(ufunc(target, other), target)
    )


def _encoded__eq__(self, other):
    return _applied(np.equal, self, other)


def _encoded__ne__(self, other):
    return _applied(np.not_equal, self, other)


def _encoded__lt__(self, other):
    return _applied(np.less, self, other)


def _encoded__le__(self, other):
    return _applied(np.less_equal, self, other)


def _encoded__gt__(self, other):
    return _applied(np.greater, self, other)


def _encoded__ge__(self, other):
    return _applied(np.greater_equal, self, other)


def _encoded__add__(self, other):
    return _applied(np.add, self, other)


def _encoded__radd__(self, other):
    return _applied(np.add, other, self)


def _encoded__iadd__(self, other):
    return _applied_in_place(np.add, self, other)


def _encoded__sub__(self, other):
    return _applied(np.subtract, self, other)


def _encoded__rsub__(self, other):
    return _applied(np.subtract, other, self)


def _encoded__isub__(self, other):
    return _applied_in_place(np.subtract, self, other)


def _encoded__mul__(self, other):
    return _applied(np.multiply, self, other)


def _encoded__rmul__(self, other):
    return _applied(np.multiply, other, self)


def _encoded__imul__(self, other):
    return _applied_in_place(np.multiply, self, other)


def _encoded__truediv__(self, other):
    return _applied(np.divide, self, other)


def _encoded__rtruediv__(self, other):
    return _applied(np.divide, other, self)


def _encoded__itruediv__(self, other):
    return _applied_in_place(np.divide, self, other)


def _encoded__floordiv__(self, other):
    return _applied(np.floor_divide, self, other)


def _encoded__rfloordiv__(self, other):
    return _applied(np.floor_divide, other, self)


def _encoded__ifloordiv__(self, other):
    return _applied_in_place(np.floor_divide, self, other)


def _encoded__mod__(self, other):
    return _applied(np.remainder, self, other)


def _encoded__rmod__(self, other):
    return _applied(np.remainder, other, self)


def _encoded__imod__(self, other):
    return _applied_in_place(np.remainder, self, other)


def _encoded__pow__(self, other):
    return _applied(np.power, self, other)


def _encoded__rpow__(self, other):
    return _applied(np.power, other, self)


def _encoded__ipow__(self, other):
    return _applied_in_place(np.power, self, other)


def _encoded__neg__(self):
    return np.negative(self)


def _encoded__pos__(self):
    return np.positive(self)


def _encoded__abs__(self):
    return np.absolute(self)

"""Numba's types of Python's values and of NumPy's data types."""

from typing import Any

import numpy as np

from .._operator import Operator
from . import types
from .errors import NumbaNotImplementedError

_ELEMENT_TYPES: dict[np.dtype[Any], types.Type] = {
    np.dtype(each.name): each for each in (types.boolean, *types.number_domain)
}


def from_dtype(dtype: Any) -> types.Type:
    if (found := _ELEMENT_TYPES.get(np.dtype(dtype))) is None:
        raise NumbaNotImplementedError(f"Jibe has no type for the data type {np.dtype(dtype)}")
    return found


def as_dtype(nbtype: types.Type) -> np.dtype[Any]:
    nbtype = nbtype.dtype if isinstance(nbtype, types.DTypeSpec) else types.unliteral(nbtype)
    if not isinstance(nbtype, types.Number | types.Boolean):
        raise NumbaNotImplementedError(f"{nbtype} is no data type of NumPy's")
    return np.dtype(nbtype.name)


def as_plain(item: Any) -> Any:
    """With Python's numbers in place of NumPy's."""
    if isinstance(item, tuple):
        return tuple.__new__(type(item), map(as_plain, item))
    is_number = isinstance(item, np.number | np.bool) and not isinstance(item, np.timedelta64)
    return item.item() if is_number else item


def is_nonelike(given: object) -> bool:
    return given is None or isinstance(given, types.NoneType | types.Omitted)


def typeof(val: Any) -> types.Type:
    if isinstance(val, np.ndarray):
        layout = "C" if val.flags.c_contiguous else "F" if val.flags.f_contiguous else "A"
        return types.Array(from_dtype(val.dtype), val.ndim, layout, not val.flags.writeable)
    if isinstance(val, str):
        return types.unicode_type
    if isinstance(val, int | float | complex | np.generic):
        return from_dtype(np.result_type(val))
    if val is None:
        return types.none
    if isinstance(val, tuple):
        return types.tuple_type(map(typeof, val), type(val))
    if type(val) in (list, set) and val:
        return (types.List if type(val) is list else types.Set)(typeof(next(iter(val))), True)
    if isinstance(val, np.dtype):
        return types.DType(from_dtype(val))
    if isinstance(val, types.Number | types.Boolean):
        return types.NumberClass(val)
    if isinstance(val, type) and issubclass(val, np.generic):
        return types.NumberClass(from_dtype(val))
    if isinstance(own := getattr(val, "_numba_type_", None), types.Type):
        return own
    if isinstance(val, Operator):
        return types.Dispatcher(val)
    raise ValueError(f"Cannot determine Numba type of {type(val)}")

"""What the functions on pointers do outside a kernel, where pointers are those of `ctypes`."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np


def address_of(x: Any, dtype: Any = None) -> int:
    """The address in a pointer, or that of a contiguous array, whose elements must be `dtype`."""
    if isinstance(x, np.ndarray):
        if not (x.flags.c_contiguous or x.flags.f_contiguous):
            raise ValueError("this array is not contiguous; pass np.ascontiguousarray(a)")
        _check_target(x.dtype, dtype)
        return int(x.ctypes.data)
    _check_target(_target_of(x), dtype)
    return int(x) if isinstance(x, np.integer) else ctypes.cast(x, ctypes.c_void_p).value or 0


def _target_of(x: object) -> np.dtype[Any] | None:
    return np.dtype(x._type_) if isinstance(x, ctypes._Pointer) else None


def _check_target(target: np.dtype[Any] | None, dtype: Any) -> None:
    if target is not None and dtype is not None and target != np.dtype(dtype):
        raise TypeError(f"this needs a pointer to {np.dtype(dtype)}, and not to {target}")


def pointer(address: Any, dtype: Any = None) -> Any:
    """A pointer to elements of `dtype`, or to `void`, which is indexed with no bounds check."""

    def class_for(target: Any) -> Any:
        if isinstance(target, tuple):
            return ctypes.POINTER(class_for(target[0]))
        if target is None:
            return ctypes.c_void_p
        return ctypes.POINTER(np.ctypeslib.as_ctypes_type(np.dtype(target)))

    return ctypes.cast(address_of(address), class_for(dtype))


def carray(pointer: Any, shape: Any, dtype: Any = None) -> np.ndarray[Any, Any]:
    """An array in C order over the memory behind a pointer, which it does not keep alive."""
    element = _target_of(pointer) if dtype is None else np.dtype(dtype)
    if element is None:
        raise TypeError(f"an array over {pointer!r} needs a dtype")
    memory = ctypes.c_char * (int(np.prod(shape)) * element.itemsize)
    return np.ndarray(shape, element, memoryview(memory.from_address(address_of(pointer, element))))


def farray(pointer: Any, shape: Any, dtype: Any = None) -> np.ndarray[Any, Any]:
    """Like `carray`, in Fortran order."""
    return carray(pointer, shape[::-1] if isinstance(shape, tuple) else shape, dtype).T

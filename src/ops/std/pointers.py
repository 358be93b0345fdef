"""Raw pointers, which only trusted source can make.

A pointer's `target` is a data type, None for `void`, or a tuple of one target for another pointer.
"""

import numpy as np

from jibe import primitives as p


def _require_trust():
    if not p.is_trusted():
        p.refuse("only trusted source may use pointers and addresses")


def _pointee_dtype(target):
    if target is None:
        return np.uint8
    if p.kind(target) == "tuple":
        return np.uint64
    return np.dtype(target)


def _target_named(target):
    if p.kind(target) == "tuple":
        return (_target_named(target[0]),)
    return None if target is None else np.dtype(target)


def _jibe_address_of(x, dtype=None):
    _require_trust()
    if x is None:
        return np.uint64(0)
    if p.kind(x) == "array":
        if not p.is_contiguous(x) and not p.is_contiguous(x.T):
            raise ValueError("this array is not contiguous; pass np.ascontiguousarray(a)")
        return _jibe_address_of(_array_ctypes(x), dtype)
    if p.kind(x) == "pointer":
        if dtype is not None and x.target is not None and x.target != _target_named(dtype):
            p.refuse("this needs a pointer to {}, and not to {}", dtype, x.target)
        return p.data_address(x.elements)
    if not isinstance(x, (int, np.integer)):
        p.refuse("expected a pointer, an array, an address or None, not {}", x)
    return p.cast(x, np.uint64)


def _jibe_pointer(address, dtype=None):
    elements = p.at_address(_jibe_address_of(address), _pointee_dtype(dtype))
    return p.object("pointer", elements=elements, target=_target_named(dtype))


def _array_ctypes(a):
    _require_trust()
    return p.object("pointer", elements=p.view(a, (a.size,)), target=a.dtype)


def _pointer__get__data(self):
    return int(p.cast(_jibe_address_of(self), np.int64))


def _pointer__bool__(self):
    return bool(_jibe_address_of(self))


def _pointer__eq__(self, other):
    return bool(_jibe_address_of(self) == _jibe_address_of(other))


def _pointed_at(self, index):
    _require_trust()
    if self.target is None:
        p.refuse("a void pointer has no elements; use jibe.pointer(p, dtype) or jibe.carray")
    if not isinstance(index, (int, np.integer)):
        p.refuse("a pointer takes one integer as an index, not {}; use jibe.carray", index)
    offset = p.cast(index, np.int64) * self.elements.itemsize
    return p.view(self.elements, (1,), None, offset)


def _pointer__getitem__(self, index):
    element = _pointed_at(self, index)[0]
    if p.kind(self.target) == "tuple":
        return _jibe_pointer(element, self.target[0])
    return element


def _pointer__setitem__(self, index, value):
    if p.kind(self.target) == "tuple":
        _pointed_at(self, index)[0] = _jibe_address_of(value, self.target[0])
    else:
        _pointed_at(self, index)[0] = value


def _jibe_carray(pointer, shape, dtype=None):
    if dtype is None:
        if p.kind(pointer) != "pointer" or p.kind(pointer.target) != "dtype":
            p.refuse("an array over {} needs a dtype", pointer)
        return _jibe_carray(pointer, shape, pointer.target)
    for length in shape if p.kind(shape) == "tuple" else (shape,):
        if length < 0:
            raise ValueError("negative dimensions are not allowed")
    return p.view(p.at_address(_jibe_address_of(pointer, dtype), np.dtype(dtype)), shape)


def _jibe_farray(pointer, shape, dtype=None):
    return _jibe_carray(pointer, shape[::-1] if p.kind(shape) == "tuple" else shape, dtype).T

"""Types for signatures, annotations and `locals=`, under Numba's names and Jibe's."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _core

__all__ = [
    "b1", "b8", "bool_", "boolean", "byte", "c8", "c16", "c64", "c128", "complex64", "complex128",
    "double", "f4", "f8", "f32", "f64", "float32", "float64", "i1", "i2", "i4", "i8", "i16", "i32",
    "i64", "int8", "int16", "int32", "int64", "int_", "intc", "intp", "none", "typeof", "u1", "u2",
    "u4", "u8", "u16", "u32", "u64", "uint", "uint8", "uint16", "uint32", "uint64", "uintc",
    "uintp", "void",
]  # fmt: skip


@dataclasses.dataclass(frozen=True, repr=False)
class Signature:
    """The types that a kernel casts its arguments and its result to."""

    return_type: Type
    args: tuple[Type, ...]

    def __repr__(self) -> str:
        return f"{self.return_type}({', '.join(map(repr, self.args))})"


@dataclasses.dataclass(frozen=True, repr=False)
class Type:
    """Calling a type on other types makes a signature, of which it is the result."""

    spelling: str

    def __repr__(self) -> str:
        return self.spelling

    def __call__(self, *args: Any) -> Any:
        if not all(isinstance(arg, Type) for arg in args):
            raise TypeError(f"a signature is made of types, not of {args!r}")
        return Signature(self, args)


class Scalar(Type):
    """An element type. Index it for an array type, as in `float64[:, ::1]`, or call it to cast."""

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype("bool" if self.spelling == "b8" else self.spelling)

    def __call__(self, *args: Any) -> Any:
        if len(args) == 1 and not isinstance(args[0], Type):
            return self.dtype.type(args[0])
        return super().__call__(*args)

    def __getitem__(self, index: slice | tuple[slice, ...]) -> Type:
        axes = index if isinstance(index, tuple) else (index,)
        dense, strided = slice(None, None, 1), slice(None)
        layouts = {
            "A": (strided,) * len(axes),
            "C": (strided,) * (len(axes) - 1) + (dense,),
            "F": (dense,) + (strided,) * (len(axes) - 1),
        }
        for layout, written in layouts.items():
            if axes == written:
                return Array(self, len(axes), layout)
        raise TypeError("each axis of an array type is `:`, or `::1` if it is the first or last")


def Array(dtype: Scalar, ndim: int, layout: str, readonly: bool = False) -> Type:
    """An array type. The layout is "C", "F", or "A" for any."""
    if layout not in ("A", "C", "F"):
        raise ValueError(f'a layout is "C", "F" or "A", not {layout!r}')
    axes = [":"] * ndim
    if axes and layout != "A":
        axes[-1 if layout == "C" else 0] = "::1"
    return Type(f"{'const ' if readonly else ''}{dtype}[{','.join(axes) or '()'}]")


def Tuple(items: Iterable[Type]) -> Type:
    return Type(repr(tuple(items)))


def UniTuple(dtype: Type, count: int) -> Type:
    return Tuple([dtype] * count)


def from_dtype(dtype: Any) -> Scalar:
    described = np.dtype(dtype)
    if described not in _core.DTYPES:
        raise TypeError(f"kernels have no element type {described}")
    return Scalar("b8" if described.kind == "b" else described.name)


def typeof(value: object) -> Type:
    """The type that a value has in a signature, where Python's scalars count as NumPy's widest."""
    if isinstance(value, tuple):
        return Tuple(map(typeof, value))
    if isinstance(value, int | float | complex | np.generic):
        return from_dtype(np.result_type(value))
    if isinstance(value, np.ndarray):
        layout = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "A"
        return Array(from_dtype(value.dtype), value.ndim, layout, not value.flags.writeable)
    if value is None:
        return void
    raise TypeError(f"a {type(value).__name__} has no type that a signature can name")


# Numba's short names count bytes and Jibe's count bits. `i8` and `u8` are Numba's.
boolean = bool_ = b1 = b8 = Scalar("b8")
int8 = i1 = Scalar("int8")
int16 = i2 = i16 = Scalar("int16")
int32 = intc = i4 = i32 = Scalar("int32")
int64 = intp = int_ = i8 = i64 = Scalar("int64")
uint8 = byte = u1 = Scalar("uint8")
uint16 = u2 = u16 = Scalar("uint16")
uint32 = uintc = u4 = u32 = Scalar("uint32")
uint64 = uintp = uint = u8 = u64 = Scalar("uint64")
float32 = f4 = f32 = Scalar("float32")
float64 = double = f8 = f64 = Scalar("float64")
complex64 = c8 = c64 = Scalar("complex64")
complex128 = c16 = c128 = Scalar("complex128")
void = none = Type("None")

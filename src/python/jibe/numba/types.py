"""Numba's types. `_spelling` turns them into Jibe's and back."""
# ruff: noqa: F405

from __future__ import annotations

import functools
import typing
from collections.abc import Iterable

import numpy as np

from ._internals import internals_of
from ._type_base import *  # noqa: F403

__all__ = [
    "b1", "bool_", "boolean", "byte", "c8", "c16", "char", "complex64", "complex128", "double",
    "f4", "f8", "float32", "float64", "i1", "i2", "i4", "i8", "int8", "int16", "int32", "int64",
    "int_", "intc", "intp", "long_", "longlong", "none", "optional", "short", "size_t", "ssize_t",
    "u1", "u2", "u4", "u8", "uchar", "uint", "uint8", "uint16", "uint32", "uint64", "uintc",
    "uintp", "ulong", "ulonglong", "ushort", "void",
]  # fmt: skip

__path__: list[str] = []  # so that the names below it can be imported
__getattr__ = internals_of(globals())

_Value = typing.Any


class Boolean(Hashable):
    def cast_python_value(self, value: _Value) -> bool:
        return bool(value)


@functools.total_ordering
class Number(Hashable):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.bitwidth = 8 * np.dtype(name).itemsize

    def __lt__(self, other: Number) -> bool:
        return self.bitwidth < other.bitwidth if type(self) is type(other) else NotImplemented

    def cast_python_value(self, value: _Value) -> _Value:
        return np.dtype(self.name).type(value)


class Integer(Number):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.signed = name.startswith("int")
        self.minval, self.maxval = int(np.iinfo(name).min), int(np.iinfo(name).max)

    @staticmethod
    def from_bitwidth(bitwidth: int, signed: bool = True) -> Integer:
        return Integer(f"{'int' if signed else 'uint'}{bitwidth}")


class Float(Number): ...


class Complex(Number):
    @property
    def underlying_float(self) -> Float:
        return Float(f"float{self.bitwidth // 2}")


class Opaque(Type): ...


class NoneType(Opaque): ...


class PyObject(Type): ...


class RawPointer(Opaque): ...


class UnicodeType(IterableType, Hashable): ...


class SliceType(Type): ...


class IntegerLiteral(Literal, Integer):
    def __init__(self, value: int) -> None:
        Integer.__init__(self, "int64")
        self.literal_value, self.literal_type, self.name = value, int64, f"Literal[int]({value})"


class BooleanLiteral(Literal, Boolean):
    def __init__(self, value: bool) -> None:
        super().__init__(f"Literal[bool]({value})")
        self.literal_value, self.literal_type = value, boolean


class StringLiteral(Literal):
    def __init__(self, value: str) -> None:
        super().__init__(f"Literal[str]({value})")
        self.literal_value, self.literal_type = value, unicode_type


def literal(value: _Value) -> Literal:
    return {bool: BooleanLiteral, int: IntegerLiteral, str: StringLiteral}[type(value)](value)  # type: ignore[no-any-return]


def unliteral(given: Type) -> Type:
    return given.literal_type if isinstance(given, Literal) else given


class Omitted(Opaque):
    """In a signature, an argument that is left to its default."""

    def __init__(self, value: _Value) -> None:
        super().__init__(f"omitted(default={value!r})")
        self.value = value


class Optional(Type):
    def __init__(self, typ: Type) -> None:
        super().__init__(f"OptionalType({typ})")
        self.type = typ


class NumberClass(Callable, DTypeSpec):
    def __init__(self, instance_type: Type) -> None:
        super().__init__(f"class({instance_type})")
        self.instance_type = self.dtype = instance_type


class DType(DTypeSpec, Opaque):
    def __init__(self, dtype: Type) -> None:
        super().__init__(f"dtype({dtype})")
        self.dtype = dtype


class CPointer(Type):
    def __init__(self, dtype: Type) -> None:
        super().__init__(f"{dtype}*")
        self.dtype = dtype


class FunctionType(Callable):
    def __init__(self, signature: Signature) -> None:
        super().__init__(f"FunctionType[{signature}]")
        self.signature, self.nargs = signature, len(signature.args)


class Dispatcher(Callable):
    def __init__(self, dispatcher: _Value) -> None:
        super().__init__(f"type({dispatcher})")
        self.dispatcher = dispatcher


class Array(Buffer):
    def __init__(
        self, dtype: Type, ndim: int, layout: str, readonly: bool = False, aligned: bool = True
    ) -> None:
        if layout not in ("A", "C", "F"):
            raise ValueError(f'a layout is "C", "F" or "A", not {layout!r}')
        super().__init__(f"{'readonly ' if readonly else ''}array({dtype}, {ndim}d, {layout})")
        self.dtype, self.ndim, self.layout = dtype, ndim, layout
        self.mutable, self.aligned = not readonly, aligned
        self.is_c_contig = layout == "C" or (ndim <= 1 and layout == "F")
        self.is_f_contig = layout == "F" or (ndim <= 1 and layout == "C")
        self.is_contig = layout != "A"

    def copy(
        self,
        dtype: Type | None = None,
        ndim: int | None = None,
        layout: str | None = None,
        readonly: bool | None = None,
    ) -> Array:
        return Array(
            self.dtype if dtype is None else dtype,
            self.ndim if ndim is None else ndim,
            layout or self.layout,
            not self.mutable if readonly is None else readonly,
        )


class UniTuple(BaseAnonymousTuple, Sequence):
    def __init__(self, dtype: Type, count: int) -> None:
        super().__init__(f"UniTuple({dtype} x {count})")
        self.dtype, self.types = dtype, (dtype,) * count


class Tuple(BaseAnonymousTuple):
    """Of items that are all alike, it makes a `UniTuple`."""

    def __new__(cls, types: Iterable[Type] = ()) -> _Value:
        items = tuple(types)
        return UniTuple(items[0], len(items)) if len(set(items)) == 1 else super().__new__(cls)

    def __init__(self, types: Iterable[Type]) -> None:
        self.types = tuple(types)
        super().__init__(f"Tuple({', '.join(map(str, self.types))})")


class NamedUniTuple(BaseNamedTuple, Sequence):
    def __init__(self, dtype: Type, count: int, cls: type) -> None:
        super().__init__(f"{cls.__name__}({dtype} x {count})")
        self.dtype, self.types, self.instance_class = dtype, (dtype,) * count, cls


class NamedTuple(BaseNamedTuple):
    def __init__(self, types: Iterable[Type], cls: type) -> None:
        self.types, self.instance_class = tuple(types), cls
        super().__init__(f"{cls.__name__}({', '.join(map(str, self.types))})")


def tuple_type(items: Iterable[Type], cls: type = tuple) -> Type:
    """The type of a tuple, or of a named tuple, with such items."""
    types = tuple(items)
    if not hasattr(cls, "_fields"):
        return Tuple(types)
    is_uniform = len(set(types)) == 1
    return NamedUniTuple(types[0], len(types), cls) if is_uniform else NamedTuple(types, cls)


class List(MutableSequence):
    """A Python list."""

    def __init__(self, dtype: Type, reflected: bool = False) -> None:
        super().__init__(f"{'reflected ' if reflected else ''}list({dtype})")
        self.dtype, self.reflected = dtype, reflected


class Set(Container):
    def __init__(self, dtype: Type, reflected: bool = False) -> None:
        super().__init__(f"{'reflected ' if reflected else ''}set({dtype})")
        self.dtype, self.reflected = dtype, reflected


class ListType(IterableType):
    """A `typed.List`."""

    mutable = True

    def __init__(self, itemty: Type) -> None:
        super().__init__(f"ListType[{itemty}]")
        self.item_type = self.dtype = itemty


class DictType(IterableType):
    mutable = True

    def __init__(self, keyty: Type, valty: Type) -> None:
        super().__init__(f"DictType[{keyty},{valty}]")
        self.key_type, self.value_type = keyty, valty


class ClassInstanceType(Type):
    """An instance of a `jitclass`."""


class StructRef(Type):
    def __init__(self, fields: Iterable[tuple[str, Type]]) -> None:
        self.field_dict = dict(fields)
        super().__init__(f"numba.{type(self).__name__}{tuple(self.field_dict.items())}")


boolean = bool_ = b1 = Boolean("bool")
int8 = char = i1 = Integer("int8")
int16 = short = i2 = Integer("int16")
int32 = intc = i4 = Integer("int32")
int64 = intp = int_ = long_ = longlong = ssize_t = i8 = Integer("int64")
uint8 = byte = uchar = u1 = Integer("uint8")
uint16 = ushort = u2 = Integer("uint16")
uint32 = uintc = u4 = Integer("uint32")
uint64 = uintp = uint = ulong = ulonglong = size_t = u8 = Integer("uint64")
float32 = f4 = Float("float32")
float64 = double = f8 = Float("float64")
complex64 = c8 = Complex("complex64")
complex128 = c16 = Complex("complex128")
void = none = NoneType("none")
voidptr = RawPointer("void*")
pyobject = PyObject("pyobject")
unicode_type = string = UnicodeType("unicode_type")
slice2_type, slice3_type = SliceType("slice<a:b>"), SliceType("slice<a:b:c>")
Any = Opaque("any")
optional = Optional

signed_domain = frozenset([int8, int16, int32, int64])
unsigned_domain = frozenset([uint8, uint16, uint32, uint64])
integer_domain = signed_domain | unsigned_domain
real_domain = frozenset([float32, float64])
complex_domain = frozenset([complex64, complex128])
number_domain = integer_domain | real_domain | complex_domain

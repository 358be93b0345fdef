"""The root of Numba's types, signatures, and the classes that only group other types."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

__all__ = [
    "ArrayCompatible", "BaseAnonymousTuple", "BaseNamedTuple", "BaseTuple", "Buffer", "Callable",
    "Container", "DTypeSpec", "Hashable", "IterableType", "Literal", "MutableSequence", "Sequence",
    "Signature", "Sized", "Type", "signature",
]  # fmt: skip


class Type:
    """Two types are equal if their classes and their `key`s are."""

    mutable = False

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def key(self) -> Any:
        return self.name

    def __repr__(self) -> str:
        return self.name

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and type(self) is type(other) and self.key == other.key

    def __call__(self, *args: Any) -> Any:
        """Gives a signature with this result, or casts a number."""
        if len(args) == 1 and not isinstance(args[0], Type):
            return self.cast_python_value(args[0])
        return Signature(self, args)

    def __getitem__(self, index: Any) -> Any:
        """Gives an array type, as in `float64[:, ::1]`."""
        from .types import Array

        axes = index if isinstance(index, tuple) else (index,)
        if not all(isinstance(axis, slice) for axis in axes):
            raise KeyError(f"each axis of an array type is `:` or `::1`, not {index!r}")
        is_dense = [axis.step == 1 for axis in axes]
        return Array(self, len(axes), "C" if is_dense[-1] else "F" if is_dense[0] else "A")

    def cast_python_value(self, value: Any) -> Any:
        raise NotImplementedError(f"nothing casts a value to {self}")

    def is_precise(self) -> bool:
        return True


class Signature:
    def __init__(self, return_type: Type | None, args: tuple[Type, ...], recvr: None = None):
        self.return_type, self.args, self.recvr = return_type, tuple(args), recvr

    def __repr__(self) -> str:
        return f"{self.args} -> {self.return_type}"

    def __hash__(self) -> int:
        return hash((self.return_type, self.args))

    def __eq__(self, other: object) -> bool:
        parts = self.return_type, self.args
        return isinstance(other, Signature) and parts == (other.return_type, other.args)

    def as_type(self) -> Type:
        from .types import FunctionType

        return FunctionType(self)


def signature(return_type: Type | None, *args: Type) -> Signature:
    return Signature(return_type, args)


class Hashable(Type): ...


class Callable(Type): ...


class DTypeSpec(Type):
    dtype: Type


class IterableType(Type): ...


class Sized(Type): ...


class Container(Sized, IterableType): ...


class Sequence(Container): ...


class MutableSequence(Sequence):
    mutable = True


class ArrayCompatible(Type): ...


class Buffer(IterableType, ArrayCompatible): ...


class BaseTuple(Hashable, Sized):
    types: tuple[Type, ...]

    @property
    def count(self) -> int:
        return len(self.types)

    def __len__(self) -> int:
        return len(self.types)

    def __iter__(self) -> Iterator[Type]:
        return iter(self.types)

    def __getitem__(self, index: Any) -> Any:
        return self.types[index]


class BaseAnonymousTuple(BaseTuple): ...


class BaseNamedTuple(BaseTuple):
    instance_class: Any

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(self.instance_class._fields)


class Literal(Type):
    literal_value: Any
    literal_type: Type

    @property
    def key(self) -> Any:
        return self.literal_value

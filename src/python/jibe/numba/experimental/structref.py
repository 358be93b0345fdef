"""Mutable structures whose fields take the types of the constructor's arguments."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

from ..._extending.generated import Generated
from .._internals import internals_of
from ._fields import Field, storage_of

__getattr__ = internals_of(globals())


class _Initialiser(Generated):
    """Kernels call it as `__init__`. For Python, `__new__` has done so."""

    def __get__(self, instance: object, owner: type | None = None) -> Callable[..., None]:
        return self if instance is None else lambda *args, **kwargs: None


def _make(cls: Any, *args: Any) -> Any:
    made = object.__new__(cls)
    cls.__init__(made, *args)
    return made


class StructRefProxy:
    """Its `__new__` is for Python alone. Kernels pass over one that is no function."""

    __module__ = "structref"  # so that kernels take it for a class of the user's
    __new__ = functools.partial(_make)


def register(struct_type: type) -> type:
    """All that a kernel needs comes with `define_proxy`."""
    return struct_type


def define_proxy(py_class: Any, struct_typeclass: type, fields: Iterable[str]) -> None:
    """Lets kernels make and take the class. Each field replaces any property of its name."""
    names = list(fields)
    for name in names:
        setattr(py_class, name, Field(name))
    py_class.__annotations__ = dict.fromkeys(map(storage_of, names), object)
    body = [f"self.{storage_of(name)} = {name}" for name in names]
    py_class.__init__ = _Initialiser("__init__", ["self", *names], body or ["pass"])
    py_class.__new__ = functools.partial(py_class.__new__)
    py_class._numba_type_ = property(lambda _: struct_typeclass(()))

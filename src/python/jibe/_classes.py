"""Python's classes, described to the compiler as jit/kernel/class_names.h says."""

import abc
import collections
import dataclasses
import dis
import enum
import functools
import gc
import inspect
import itertools
import re
import sys
import typing
import weakref
from collections.abc import Callable, Iterable, Iterator
from types import FunctionType, MemberDescriptorType
from typing import Any

from . import _core
from ._definition import nested_code
from ._errors import TypingError, own_exception_bases
from ._operator import Operator, Source

PREFIX = "_·"
_MARKER_BASES = (object, abc.ABC, typing.Generic, typing.Protocol)
_ENUM_BASES = (enum.Enum, enum.IntEnum, enum.Flag, enum.IntFlag)
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_LIBRARIES = (sys.stdlib_module_names - {"__main__"}) | {"jibe", "numba", "numpy"}
_ARRAY_HOOKS = ("__array_interface__", "__buffer__", "__dlpack__", "__jibe_dispatch__")
_WRAPPERS = {staticmethod: "staticmethod", classmethod: "classmethod"}


def is_tuple_class(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def _bases_of(cls: type) -> list[type]:
    return [base for base in cls.__bases__ if base not in _MARKER_BASES]


def _is_written(function: object) -> bool:
    """Whether it is the user's, and not one that a library has put in the class."""
    function = getattr(function, "__func__", function)
    function = getattr(function, "__wrapped__", function)
    if not isinstance(function, FunctionType):
        return True
    home = function.__globals__.get("__name__") or ""
    return not (
        home in ("abc", "collections", "dataclasses", "enum", "functools", "typing")
        or home.startswith("namedtuple_")
        or "__create_fn__" in function.__code__.co_qualname
    )


def is_method(member: object) -> bool:
    kinds = (FunctionType, Operator, property, staticmethod, classmethod)
    return isinstance(member, kinds) and _is_written(member)


def is_user_class(cls: object) -> typing.TypeGuard[type]:
    """Whether it and its bases, of which each has one, are written in Python."""
    if not isinstance(cls, type) or cls.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) != _HEAP_TYPE:
        return False
    bases = _bases_of(cls)
    if is_tuple_class(cls):  # One with no methods needs no more than its fields.
        written = any(map(is_method, vars(cls).values()))
        return len(bases) == 1 and (written or is_user_class(bases[0]))
    if type(cls) is enum.EnumType:
        bases = bases[1:] if bases[:1] == [int] else bases
        return len(bases) == 1 and (bases[0] in _ENUM_BASES or is_user_class(bases[0]))
    return (
        type(cls) in (type, abc.ABCMeta, type(typing.Protocol))
        and cls.__module__.partition(".")[0] not in _LIBRARIES
        and not any(hasattr(cls, name) for name in _ARRAY_HOOKS)
        and (len(bases) == 1 and is_user_class(bases[0]) if bases else _has_plain_instances(cls))
    )


def _has_plain_instances(cls: type) -> bool:
    """False for a class made in C, whose instances hold more than their attributes."""
    return "__slots__" in vars(cls) or (
        "__dict__" in dir(cls) and type(vars(cls).get("__new__")) is not type(len)
    )


def _assigned_by(function: object) -> Iterator[str]:
    function = getattr(function, "py_func", function)
    if not isinstance(function, FunctionType):
        return
    for code in (function.__code__, *nested_code(function.__code__)):
        if "__setattr__" in code.co_names:
            yield "__setattr__"
        if {"setattr", "__setattr__"} & set(code.co_names):
            yield from (c for c in code.co_consts if isinstance(c, str) and c.isidentifier())
        yield from (
            each.argval for each in dis.get_instructions(code) if each.opname == "STORE_ATTR"
        )


def _is_class_variable(annotation: object) -> bool:
    return str(annotation).removeprefix("typing.").startswith("ClassVar")


def _attributes_declared(cls: type) -> Iterator[str]:
    """A name that a method assigns may be another class's attribute, and a method here."""
    if dataclasses.is_dataclass(cls):
        yield from (field.name for field in dataclasses.fields(cls))
    for base in reversed(own_exception_bases(cls) or [*filter(is_user_class, cls.__mro__[:-1])]):
        annotations = {} if "__dataclass_params__" in vars(base) else inspect.get_annotations(base)
        names = [name for name, written in annotations.items() if not _is_class_variable(written)]
        for name, member in list(vars(base).items()):
            if isinstance(member, MemberDescriptorType):
                names.append(name)
            elif is_method(member):
                parts = (getattr(member, n, None) for n in ("fget", "fset", "__func__"))
                names += (name for part in (member, *parts) for name in _assigned_by(part))
        yield from (
            name
            for name in names
            if name == "__setattr__" or not is_method(inspect.getattr_static(cls, name, None))
        )


class ClassOperator(Operator):
    """Stands for a class. Its members are looked up as they are used, as globals are."""

    _module: Source

    qualified_name: str
    _members: "Members"

    def __new__(cls, described: type) -> typing.Self:
        members = Members(described)
        module = re.sub(r"\W", "_", described.__name__) + f"·{next(_serial_numbers)}"
        made = super().__new__(cls, loaders[-1](members, module), f"{PREFIX}class")
        made._members, made.qualified_name = members, f"{module}::{PREFIX}class"
        return made

    def __init__(self, described: type) -> None:
        super().__init__(self._module, f"{PREFIX}class")
        self.described = described
        _by_name[self.qualified_name] = self

    def attributes_with(self, seen: Iterable[str]) -> tuple[str, ...]:
        """Those of its instances, which from now on have room for these too."""
        if self._members.add_attributes(seen):
            self._module.invalidate(self._module.dependencies)
        return tuple(name for name in self._members.attributes if name != "__setattr__")

    def sets_directly(self) -> bool:
        return "__setattr__" in self._members.attributes

    def __repr__(self) -> str:
        return f"<jibe class {self.described.__qualname__}>"


class Members:
    """Answers for the names in a class's source."""

    def __init__(self, described: type) -> None:
        self._class = described
        (self._namespace,) = gc.get_referents(vars(described))  # A real dict is cheap to watch.
        self._is_dataclass = "__dataclass_params__" in self._namespace
        self._fields = dict(self._own_fields())
        self.attributes: dict[str, None] = {}  # It only grows, as code relies on the order.
        self.add_attributes(_attributes_declared(described))

    def add_attributes(self, names: Iterable[str]) -> bool:
        count = len(self.attributes)
        self.attributes |= dict.fromkeys(names)
        return len(self.attributes) > count

    def _own_fields(self) -> Iterator[tuple[str, Any]]:
        if self._is_dataclass:
            for name, field in self._namespace["__dataclass_fields__"].items():
                is_own = name in self._class.__annotations__
                if is_own and not _is_class_variable(field.type):
                    yield name, field

    def _write_base(self) -> str:
        bases = _bases_of(self._class)
        return "".join(f"{PREFIX}{i}·base, " for i in range(len(bases)))

    def _write_decorators(self) -> str:
        written = ""
        if any(getattr(m, "__module__", "") == "functools" for m in self._orderings()):
            written += "total_ordering, "
        if self._is_dataclass:
            given = self._namespace["__dataclass_params__"]
            names = ("init", "repr", "eq", "order", "unsafe_hash", "frozen")
            written += f"dataclass({', '.join(f'{n}={bool(getattr(given, n))}' for n in names)}), "
        return written

    def _orderings(self) -> Iterator[object]:
        return (self._namespace.get(f"__{name}__") for name in ("lt", "le", "gt", "ge"))

    def _write_field(self, name: str, field: Any) -> str:
        flags = ("init", "repr", "compare", "kw_only", "hash")
        options = [f"{n}={bool(getattr(field, n))}" for n in flags if getattr(field, n) is not None]
        for option in ("default", "default_factory"):
            if getattr(field, option) is not dataclasses.MISSING:
                options.append(f"{option}={PREFIX}{name}·{option}")
        return f"{PREFIX}{name} = field({', '.join(options)})\n"

    def source_text(self) -> str:
        return (
            "from dataclasses import dataclass, field\nfrom functools import total_ordering\n"
            + "".join(self._write_field(*each) for each in self._fields.items())
            + f"def {PREFIX}class(_=({self._class.__name__!r}, ({self._write_base()}), "
            f"({self._write_decorators()}), {PREFIX}·members, {PREFIX}·attributes)): return\n"
        )

    def _list_annotations(self) -> Iterator[tuple[str, str]]:
        for name, field in self._fields.items():
            is_stored = field in dataclasses.fields(self._class)
            yield from (("field" if is_stored else "InitVar", name), ("constant", name))

    def _list_members(self) -> Iterator[tuple[str, str]]:
        yield from self._list_annotations()
        is_enum = issubclass(self._class, enum.Enum)
        values = self._namespace["_member_map_"] if is_enum else {}
        yield from (("constant", name) for name in values)
        tuple_fields = getattr(self._class, "_fields", ()) if is_tuple_class(self._class) else ()
        for name, member in list(self._namespace.items()):
            if name in self._fields or name in values or name in tuple_fields:
                continue
            if isinstance(member, MemberDescriptorType):
                continue
            if isinstance(member, property):
                yield from [("property", name), ("setter", name)][: 2 if member.fset else 1]
            elif is_method(member):
                yield _WRAPPERS.get(type(member), "def"), name
            elif name.startswith("__") or (is_enum and name.startswith("_")):
                if name == "__hash__" and member is None:
                    yield "constant", name
            elif _is_written(member) and not name.startswith("_abc_"):
                yield "refused" if hasattr(type(member), "__get__") else "constant", name

    def find(self, name: str) -> tuple[object, list[_core.Binding]]:
        """What a name in the source stands for, and what to watch for a change."""
        member, _, part = name.removeprefix(PREFIX).partition("·")
        if not member:
            listed = self.attributes if part == "attributes" else self._list_members()
            return tuple(listed), []
        if part == "base":
            base = _bases_of(self._class)[int(member)]
            return (plain_tuple_class(self._class) if base is tuple else base), []
        if part.startswith("default"):
            return getattr(self._fields[member], part), []
        if member in self._namespace.get("_member_map_", ()):
            return self._namespace["_member_map_"][member]._value_, []
        binding = _core.Binding(self._namespace, member)
        found = binding.get(None)
        if isinstance(found, property):
            found = found.fset if part else found.fget
        return getattr(found, "__func__", found) if type(found) in _WRAPPERS else found, [binding]


def plain_tuple_class(cls: Any) -> type:
    """A named tuple's class without its methods."""
    defaults = cls.__new__.__defaults__
    return collections.namedtuple(cls.__name__, cls._fields, rename=True, defaults=defaults)


# An operator holds its class, so the class's id cannot be used again while the entry lasts.
_operators: weakref.WeakValueDictionary[int, ClassOperator] = weakref.WeakValueDictionary()
_by_name: weakref.WeakValueDictionary[str, ClassOperator] = weakref.WeakValueDictionary()
_serial_numbers = itertools.count(1)

# Set by the module that knows how to answer for globals, which builds on this one.
loaders: list[Callable[[Members, str], Source]] = []


def class_named(qualified_name: str) -> type:
    return _by_name[qualified_name].described


@functools.lru_cache(maxsize=256)  # Nothing else holds that of a class which is only passed.
def operator_of_class(cls: type) -> ClassOperator:
    if known := _operators.get(id(cls)):
        return known
    if is_tuple_class(cls) and any(
        is_method(vars(cls).get(name))
        for name in ("__new__", "__init__", *cls._fields)  # type: ignore[attr-defined]
    ):
        raise TypingError(
            f"a kernel cannot use {cls.__name__}, which redefines a field or has a constructor of "
            "its own"
        )
    return _operators.setdefault(id(cls), ClassOperator(cls))

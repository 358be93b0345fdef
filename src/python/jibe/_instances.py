"""Instances and members of Enums as they enter and leave kernels, in the form that
jit/specialise/boundary/instances.h describes."""

import dataclasses
import enum
import functools
from collections.abc import Iterable, Iterator
from types import MemberDescriptorType
from typing import Any

from ._classes import class_named, is_method, is_tuple_class, is_user_class, operator_of_class
from ._operator import mark_globally_reachable

_ABSENT = object()


@functools.lru_cache(maxsize=1024)
def _tuple_class(name: str, fields: tuple[str, ...]) -> type[tuple[Any, ...]]:
    return type(name, (tuple,), {"_fields": fields, "__slots__": ()})


@functools.lru_cache(maxsize=256)
def _slots_of(cls: Any) -> tuple[str, ...]:
    members = (each for base in reversed(cls.__mro__) for each in vars(base).items())
    return tuple(name for name, member in members if isinstance(member, MemberDescriptorType))


def attributes_of(instance: Any) -> Iterator[tuple[str, object]]:
    for name in _slots_of(instance.__class__):
        try:
            yield name, object.__getattribute__(instance, name)
        except AttributeError:
            continue
    yield from getattr(instance, "__dict__", {}).items()


def _is_keyed_by_value(cls: type[enum.Enum]) -> bool:
    values = (member._value_ for member in cls.__members__.values())
    return all(isinstance(v, int) and type(v) is not bool and abs(v) < 2**63 for v in values)


def _key_of(member: enum.Enum) -> int:
    cls = type(member)
    by_value = _is_keyed_by_value(cls)
    return int(member._value_) if by_value else list(cls.__members__).index(member._name_)


def _fields_of(value: Any) -> dict[str, object]:
    if isinstance(value, enum.Enum):
        return {"key": _key_of(value)}
    if isinstance(value, tuple):
        return dict(zip(value._fields, value, strict=True))  # type: ignore[attr-defined]
    return {} if isinstance(value, type) else dict(attributes_of(value))


def constant_stand_in(value: object) -> tuple[Any, ...] | None:
    """For a global: its attributes as they are now, and then its class's operator. None for a value
    that is no class of the user's, nor an instance of one."""
    cls = value if isinstance(value, type) else type(value)
    if not is_user_class(cls):
        return None
    fields = _fields_of(value) | {
        "tag·class" if cls is value else "tag·frozen": operator_of_class(cls)
    }
    return _tuple_class(cls.__name__, tuple(fields))(fields.values())


def has_operators(cls: type) -> bool:
    """Whether a named tuple's class has special methods, which run without being named."""
    members = (each for base in cls.__mro__ if is_user_class(base) for each in vars(base).items())
    return any(
        name.startswith("__") and name not in ("__init__", "__new__") and is_method(member)
        for name, member in members
    )


class _Passing:
    """How the values of one class are passed."""

    def __init__(self, cls: Any) -> None:
        self._class = cls
        self._operator = operator_of_class(cls)
        mark_globally_reachable(self._operator)  # A kernel may use its methods and never name it.
        self._members: dict[object, tuple[Any, ...]] = {}
        self._names: tuple[str, ...] = ()
        self._sort = "int" if issubclass(cls, int) else "member"
        if not issubclass(cls, enum.Enum):
            self._sort = "tuple" if issubclass(cls, tuple) else "instance"
            self._take_attributes(())
        options = vars(cls).get("__dataclass_params__")
        if options and options.frozen and options.eq and not self._operator.sets_directly():
            fields = tuple(field.name for field in dataclasses.fields(cls))
            self._sort = "frozen" if fields == self._names else self._sort

    def _take_attributes(self, seen: Iterable[str]) -> None:
        self._names = self._operator.attributes_with(seen)
        self._known = frozenset(self._names)
        self._record = self._tagged("instance", self._names)

    def _tagged(self, sort: str, names: Iterable[str]) -> type[tuple[Any, ...]]:
        return _tuple_class(f"{sort} {self._operator.qualified_name}", tuple(names))

    def _default(self, name: str) -> tuple[object] | None:
        found = getattr(self._class, name, _ABSENT)
        return None if found is _ABSENT or hasattr(type(found), "__get__") else (found,)

    def stand_in(self, value: Any) -> tuple[Any, ...]:
        if value is self._class:
            return self._tagged("class", ())()
        if self._sort in ("int", "member"):
            if (known := self._members.get(id(value))) is None:  # Its class keeps it alive.
                known = self._members[id(value)] = self._tagged(self._sort, ["key"])(
                    [_key_of(value)]
                )
            return known
        fields = _fields_of(value)
        if self._sort != "instance":
            return self._tagged(self._sort, fields)(fields.values())
        if not self._known.issuperset(fields):
            self._take_attributes(fields)
        return self._record(
            [(fields[n],) if n in fields else self._default(n) for n in self._names]
        )


@functools.lru_cache(maxsize=256)
def _passing(cls: Any) -> _Passing | None:
    return _Passing(cls) if is_user_class(cls) else None


def argument_stand_in(value: object) -> tuple[Any, ...] | None:
    passing = _passing(value if isinstance(value, type) else type(value))
    return passing.stand_in(value) if passing else None


def instance_from(tag: str, names: tuple[str, ...], values: tuple[Any, ...]) -> object:
    sort, _, qualified_name = tag.partition(" ")
    cls: Any = class_named(qualified_name)
    if sort == "class":
        return cls
    if issubclass(cls, enum.Enum):
        (key,) = values
        return cls(key) if _is_keyed_by_value(cls) else list(cls.__members__.values())[key]
    if is_tuple_class(cls):
        return tuple.__new__(cls, values)
    made = object.__new__(cls)
    for name, value in zip(names, values, strict=True):
        if sort != "instance" or value:
            object.__setattr__(made, name, value[0] if sort == "instance" else value)
    return made


def write_back_instance(instance: object, old: Any, new: list[Any]) -> None:
    for name, before, after in zip(old._fields, old, new, strict=True):
        if after is not before and after:
            object.__setattr__(instance, name, after[0])

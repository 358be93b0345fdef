"""Instances and members of Enums, as they enter and leave kernels: named tuples whose last item is
the operator of their class."""

import enum
import functools
from collections.abc import Iterable, Iterator
from types import MemberDescriptorType
from typing import Any

from ._classes import ClassOperator, is_method, is_tuple_class, is_user_class, operator_of_class
from ._errors import TypingError

_TAG = "tag·"


@functools.lru_cache(maxsize=1024)
def _tagged_class(name: str, fields: tuple[str, ...]) -> type:
    return type(name, (tuple,), {"_fields": fields, "__slots__": ()})


def tagged(cls: type, tag: str, names: Iterable[str], items: Iterable[object]) -> tuple[Any, ...]:
    made: tuple[Any, ...] = _tagged_class(cls.__name__, (*names, _TAG + tag))(
        (*items, operator_of_class(cls))
    )
    return made


@functools.lru_cache(maxsize=256)
def _slots_of(cls: type) -> tuple[str, ...]:
    members = (each for base in reversed(cls.__mro__) for each in vars(base).items())
    return tuple(name for name, member in members if isinstance(member, MemberDescriptorType))


def attributes_of(instance: Any) -> Iterator[tuple[str, object]]:
    for name in _slots_of(type(instance)):
        try:
            yield name, object.__getattribute__(instance, name)
        except AttributeError:
            continue
    yield from getattr(instance, "__dict__", {}).items()


def _is_keyed_by_value(cls: type[enum.Enum]) -> bool:
    values = (member._value_ for member in cls.__members__.values())
    return all(isinstance(v, int) and type(v) is not bool and abs(v) < 2**63 for v in values)


@functools.lru_cache(maxsize=1024, typed=True)
def tagged_member(member: enum.Enum) -> tuple[Any, ...]:
    cls = type(member)
    by_value = _is_keyed_by_value(cls)
    key = int(member._value_) if by_value else list(cls.__members__).index(member._name_)
    return tagged(cls, "frozen", ["key"], [key])


def stand_in_for_instance(value: object) -> tuple[Any, ...] | None:
    """None for a value that is no class of the user's, nor an instance of one."""
    cls = type(value)
    if is_user_class(value):
        return tagged(value, "class", (), ())
    if not is_user_class(cls):
        return None
    if isinstance(value, enum.Enum):
        return tagged_member(value)
    if isinstance(value, tuple):
        return tagged(cls, "frozen", value._fields, value)  # type: ignore[attr-defined]
    attributes = dict(attributes_of(value))
    return tagged(cls, "frozen", attributes, attributes.values())


def has_operators(cls: type) -> bool:
    """Whether a named tuple's class has special methods, which run without being named."""
    members = (each for base in cls.__mro__ if is_user_class(base) for each in vars(base).items())
    return any(
        name.startswith("__") and name not in ("__init__", "__new__") and is_method(member)
        for name, member in members
    )


def stand_in_for_argument(value: object) -> tuple[Any, ...] | None:
    options = vars(type(value)).get("__dataclass_params__")
    is_fixed = isinstance(value, enum.Enum | tuple) or (options and options.frozen and options.eq)
    return stand_in_for_instance(value) if is_fixed else None


def instance_from(items: tuple[Any, ...], names: tuple[str, ...]) -> object:
    *values, operator = items
    if not isinstance(operator, ClassOperator):
        raise TypingError("this tuple has the tag of an instance, but no class")
    cls: Any = operator.described
    if names[-1] == f"{_TAG}class":
        return cls
    if issubclass(cls, enum.Enum):
        (key,) = values
        return cls(key) if _is_keyed_by_value(cls) else list(cls.__members__.values())[key]
    if is_tuple_class(cls):
        return tuple.__new__(cls, values)
    made = object.__new__(cls)
    for name, value in zip(names, values, strict=False):
        object.__setattr__(made, name, value)
    return made

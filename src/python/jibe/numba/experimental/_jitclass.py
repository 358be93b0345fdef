"""`jitclass`."""

import contextlib
import typing
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from .. import config, types
from .._dispatcher import njit
from .._spelling import spell
from .._typeof import from_dtype
from ._fields import Field, storage_of

_GENERATED = {"__annotations__", "__dict__", "__weakref__"}


def _type_of_annotation(annotation: object) -> types.Type:
    """What is no number is inferred from what is stored."""
    if isinstance(annotation, types.Type):
        return annotation
    if annotation in (bool, int, float, complex) or annotation in np.sctypeDict.values():
        with contextlib.suppress(TypeError):
            return from_dtype(annotation)
    return types.Any


def _compiled(name: str, member: object) -> object:
    if isinstance(member, FunctionType):
        return njit(member)
    if isinstance(member, staticmethod):
        return staticmethod(njit(member.__func__))
    if isinstance(member, property) and not member.fdel:
        getter, setter = (each and njit(each) for each in (member.fget, member.fset))
        return property(getter, setter, doc=member.__doc__)
    if name.startswith("__"):
        return member
    raise TypeError(f"a jitclass has methods, static methods and properties, and {name} is none")


def _make_class(cls: type, spec: Any) -> type:
    if config.DISABLE_JIT:
        return cls
    fields = {name: _type_of_annotation(each) for name, each in typing.get_type_hints(cls).items()}
    fields |= dict(spec or ())
    if not all(isinstance(each, types.Type) for each in fields.values()):
        raise TypeError(f"the spec of {cls.__name__} must give one of Numba's types for each field")
    written = {name: each for base in cls.__mro__[-2::-1] for name, each in vars(base).items()}
    if shared := written.keys() & fields.keys():
        raise NameError(f"{min(shared)} is both a field and a member of {cls.__name__}")
    members = {name: _compiled(name, written[name]) for name in written.keys() - _GENERATED}
    members |= {name: Field(name, spell(each)) for name, each in fields.items()}
    instance_type = types.ClassInstanceType(f"instance.jitclass.{cls.__name__}")
    members |= {
        "__qualname__": cls.__qualname__,
        "__slots__": tuple(map(storage_of, fields)),
        "_numba_type_": instance_type,
        "class_type": SimpleNamespace(instance_type=instance_type, struct=fields),
    }
    return type(cls.__name__, (), members)


def jitclass(cls_or_spec: Any = None, spec: Any = None) -> Any:
    """Compiles a class's methods. Its fields are its annotations and the pairs in `spec`."""
    if isinstance(cls_or_spec, type):
        return _make_class(cls_or_spec, spec)
    return lambda cls: _make_class(cls, spec or cls_or_spec)

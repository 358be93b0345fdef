"""`jibe.ops`: the registry's operators as attributes."""

import inspect
import os
import threading
import weakref
from typing import Any

from . import _core
from ._operator import Operator, read_signature

_entries: weakref.WeakValueDictionary[str, "Entry"] = weakref.WeakValueDictionary()
_adding = threading.RLock()
os.register_at_fork(
    before=_adding.acquire, after_in_parent=_adding.release, after_in_child=_adding.release
)


class Entry(Operator):
    # An operator of the registry. Its attributes are its named overloads.

    def __init__(self, module: None, name: str) -> None:
        super().__init__(module, name)
        self.__name__ = self.name.partition("::")[2]

    @property
    def default(self) -> "Entry":
        return find_entry(self.name + ".default")

    def __getattr__(self, overload: str) -> "Entry":
        if overload.startswith("_") or "." in self.__name__:
            raise AttributeError(f"the operator {self.name} has no attribute {overload!r}")
        entry = find_entry(f"{self.name}.{overload}")
        setattr(self, overload, entry)
        return entry

    def __dir__(self) -> list[str]:
        overloads = (name.rpartition(".")[2] for name in _core.list_ops(self.name + "."))
        return sorted({*dir(type(self)), *overloads})

    @property
    def __doc__(self) -> str | None:  # type: ignore[override]
        return self._host_functions[-1].__doc__ if self._host_functions else self._describe()[1]

    @property
    def __signature__(self) -> inspect.Signature:
        if self._host_functions:
            return inspect.signature(self._host_functions[-1])
        return read_signature(self._describe()[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return find_entry, (self.name,)


def find_entry(name: str) -> Entry:
    """Makes the entry if need be. There is one object for each, however its name is spelled."""
    if known := _entries.get(name):
        return known
    made = Entry(None, name)
    with _adding:
        return _entries.setdefault(name, _entries.setdefault(made.name, made))


def is_registered(name: str) -> bool:
    """Whether anything implements `namespace::name`. Asking makes no entry."""
    return _core.is_registered(name)


def _refuse_dunder(owner: object, name: str) -> None:
    # Tools probe objects for names such as `__wrapped__`, `_repr_html_` and `_ipython_display_`.
    if name.startswith("_") and name.endswith("_"):
        raise AttributeError(f"{owner!r} has no attribute {name!r}")


class Namespace:
    """The operators whose names start with one namespace."""

    def __init__(self, name: str) -> None:
        self.__name__ = name
        if name == "numpy":
            self.linalg, self.random = Namespace("numpy.linalg"), Namespace("numpy.random")
            self.fft = Namespace("numpy.fft")

    def __getattr__(self, name: str) -> Entry:
        _refuse_dunder(self, name)
        entry = find_entry(f"{self.__name__}::{name}")
        setattr(self, name, entry)
        return entry

    def __dir__(self) -> list[str]:
        names = _core.list_ops(f"{self.__name__}::")
        return sorted({name.partition("::")[2].partition(".")[0] for name in names})

    def __repr__(self) -> str:
        return f"jibe.ops.{self.__name__}"

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (ops, self.__name__)


class Registry:
    """The namespaces of the registry: `jibe.ops.NAMESPACE.NAME` is an operator."""

    def __getattr__(self, name: str) -> Namespace:
        _refuse_dunder(self, name)
        namespace = Namespace(name)
        setattr(self, name, namespace)
        return namespace

    def __dir__(self) -> list[str]:
        return sorted({name.partition("::")[0] for name in _core.list_ops("")} | {"numpy"})

    def __repr__(self) -> str:
        return "jibe.ops"

    def __reduce__(self) -> str:
        return "ops"


ops = Registry()


def forget_namespace(name: str) -> None:
    """Lets its entries go, unless something else refers to them."""
    vars(ops).pop(name, None)

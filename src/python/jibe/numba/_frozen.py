"""Globals and closure variables that keep the values that they had when the function compiled."""

import builtins
from collections.abc import Iterator, Mapping
from types import CellType, FunctionType, ModuleType
from typing import Any, NoReturn

import numpy as np

from .. import _core
from .._definition import global_names
from .._errors import TypingError
from .._globals import UNBOUND, Globals, library_path
from .._kernel import Kernel
from . import types
from ._internals import Internal, unsupported_error
from ._typeof import as_dtype

_LARGEST_COPIED = 10**6  # in bytes. Numba refers to a larger array where it lies.
_MOST_DOTS = 3


def _refuse_function(function: FunctionType) -> NoReturn:
    raise TypingError(
        f"{function.__qualname__} is a plain Python function; decorate it with njit, or with "
        "register_jitable"
    )


def _frozen(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        is_copied = value.flags.forc and value.nbytes <= _LARGEST_COPIED
        value = value.copy(order="K") if is_copied else value.view()
        value.flags.writeable = False
    elif type(value) in (tuple, list):
        return type(value)(map(_frozen, value))
    elif isinstance(value, tuple) and hasattr(value, "_make"):
        return tuple.__new__(type(value), map(_frozen, value))
    return value


def _type_as_constant(given: types.Type) -> object:
    """As src/ops/builtins/containers/typed.py takes it."""
    if isinstance(given, types.BaseAnonymousTuple):
        return tuple(map(_type_as_constant, given))
    return as_dtype(given) if isinstance(given, types.Number | types.Boolean) else given.name


def _is_ours(module: ModuleType) -> bool:
    return module.__name__.startswith("jibe.numba")


def _kernels_in(value: object) -> Iterator[Kernel]:
    if isinstance(value, Kernel):
        yield value
    elif type(value) is tuple:
        for item in value:
            yield from _kernels_in(item)


class FrozenGlobals(Globals):
    """No code depends on a binding, so nothing makes it stale and calls check nothing."""

    def __init__(self, function: FunctionType, cells: Mapping[str, CellType]) -> None:
        super().__init__(function.__globals__, _refuse_function, cells)
        self._code = function.__code__
        self._values: dict[str, object] | None = None
        self._answers: dict[str, tuple[int, object]] = {}

    def freeze(self, with_callees: bool = False) -> None:
        if self._values is not None:
            return
        values: dict[str, object] = {}
        names = global_names(self._code)

        def record(path: str, value: object) -> None:
            values[path] = _frozen(value)
            is_users = isinstance(value, ModuleType) and not library_path(value)
            if is_users and path.count(".") < _MOST_DOTS:
                for name in names & vars(value).keys():
                    record(f"{path}.{name}", vars(value)[name])

        # At its decorator, a recursive function's name is not yet its own.
        for name in {*names, *self._cells} - ({self._code.co_name} if with_callees else set()):
            if (value := self._present_value(name)) is not UNBOUND:
                record(name, value)
        self._values = values
        for callee in _kernels_in(tuple(values.values())) if with_callees else ():
            if isinstance(callee._body.names, FrozenGlobals):
                callee._body.names.freeze(with_callees)

    def _present_value(self, name: str) -> object:
        if name not in self._cells:
            return self._variables.get(name, UNBOUND)
        try:
            return self._cells[name].cell_contents
        except ValueError:
            return UNBOUND

    def _value_of(self, dotted_name: str) -> object:
        if self._values and dotted_name in self._values:
            return self._values[dotted_name]
        owner, _, name = dotted_name.rpartition(".")
        if owner:
            return _frozen(getattr(self._value_of(owner), name, UNBOUND))
        value = self._present_value(name)
        return vars(builtins).get(name, UNBOUND) if value is UNBOUND else _frozen(value)

    def look_up(self, dotted_name: str) -> tuple[int, object]:
        if dotted_name in self._answers:
            return self._answers[dotted_name]
        self.freeze()
        answer = self._classify(self._value_of(dotted_name), [])
        if answer[0] == _core.SYMBOL_MISSING:
            return answer
        return self._answers.setdefault(dotted_name, answer)

    def _classify(self, value: object, bindings: list[_core.Binding]) -> tuple[int, object]:
        if isinstance(value, Internal):
            raise unsupported_error(value._path)
        if isinstance(value, type) and value.__module__ == "jibe.numba.typed":
            return _core.SYMBOL_LIBRARY, f"jibe.typed.{value.__name__}"
        if isinstance(value, ModuleType) and _is_ours(value):
            return _core.SYMBOL_NAMESPACE, None
        return super()._classify(value, bindings)

    def _as_constant(self, value: Any, bindings: list[_core.Binding]) -> object:
        if isinstance(value, types.Type):
            return _type_as_constant(value)
        if type(value) is int and 2**63 <= value < 2**64:
            return np.uint64(value)
        return super()._as_constant(value, bindings)

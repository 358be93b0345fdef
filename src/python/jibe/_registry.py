"""Giving operators their overloads, host functions, fakes and rules, and loading plugins."""

import importlib
import os
import typing
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, Self, TypeVar

from . import _core
from ._globals import library_path
from ._kernel import Kernel, jit, kernel_of
from ._modes import check_mode_class
from ._operator import Operator, RegisteredOverload
from ._ops import find_entry
from ._parameters import (
    check_fake_fits,
    check_host_function_fits,
    check_rule_fits,
    check_waiting_fake_fits,
    label_of,
)

_Function = TypeVar("_Function", bound=Callable[..., Any])

# A qualified name, an operator, a plain function that kernels call, or one such as `np.sum`.
OperatorLike = str | Callable[..., Any]


class Registration:
    """Undoes a registration, by `release()` or at the end of a `with` block.

    A handle that is merely dropped leaves the registration in place.
    """

    __module__ = "jibe"

    def __init__(
        self, handle: _core.RegistrationHandle | RegisteredOverload, *undo: Callable[[], object]
    ) -> None:
        self._undo = [handle.release, *undo]

    def release(self) -> None:
        undo, self._undo = self._undo, []
        for step in undo:
            step()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()


def _as_operator(wanted: OperatorLike) -> Operator:
    if isinstance(wanted, Operator):
        return wanted
    if isinstance(wanted, str):
        return find_entry(wanted)
    if path := library_path(wanted):
        return find_entry("::".join(path.rsplit(".", 1)))
    if not isinstance(wanted, FunctionType):
        raise TypeError(f"expected an operator, its name or a function, not {wanted!r}")
    # What is registered for the function's kernel must last as long as the function.
    kernel = vars(wanted)["__jibe_kernel__"] = kernel_of(wanted)
    return kernel


def register_overload(
    operator: OperatorLike, kernel: Callable[..., Any], target: str | None = None
) -> Registration:
    """Makes a kernel an overload of an operator, for a target and its descendants."""
    overloaded = _as_operator(operator)
    added = kernel if isinstance(kernel, Operator) else jit(kernel)
    check_waiting_fake_fits(overloaded, added)
    return Registration(RegisteredOverload(overloaded, added, target))


def overload(
    function: OperatorLike, target: str | None = None, **options: Any
) -> Callable[[Callable[..., Any]], Kernel]:
    """Decorates an overload of `function`. Annotations narrow it, and the options are `jit`'s."""

    def decorate(implementation: Callable[..., Any]) -> Kernel:
        if isinstance(implementation, Kernel) and not options:
            kernel = implementation
        else:
            kernel = jit(implementation, **options)
        overloaded = _as_operator(function)
        register_overload(overloaded, kernel, target)
        if kernel is not implementation and isinstance(function, FunctionType):
            kernel._overloaded = overloaded  # Autoreload may empty the function's `__dict__`.
        return kernel

    return decorate


def _listed_while_registered(
    handle: _core.RegistrationHandle,
    operator: Operator,
    listed: list[Callable[..., Any]],
    function: Callable[..., Any],
) -> Registration:
    listed.append(function)
    operator._note_registrations()
    return Registration(handle, lambda: listed.remove(function), operator._note_registrations)


def _register_now_or_later(
    function: Callable[..., Any] | None, add: Callable[[Callable[..., Any]], Registration]
) -> Any:
    def decorate(decorated: _Function) -> _Function:
        add(decorated)
        return decorated

    return decorate if function is None else add(function)


@typing.overload
def register(
    name: OperatorLike, *, target: str | None = ...
) -> Callable[[_Function], _Function]: ...
@typing.overload
def register(
    name: OperatorLike, function: Callable[..., Any], *, target: str | None = ...
) -> Registration: ...
def register(
    name: OperatorLike, function: Callable[..., Any] | None = None, *, target: str | None = None
) -> Any:
    """Registers a host function, which takes the operator's calls on `target`, or everywhere.

    Like `register_fake` and `register_rule`, it is a decorator when the function is left out.
    """

    def add(host_function: Callable[..., Any]) -> Registration:
        operator = _as_operator(name)
        label = label_of(host_function)
        check_host_function_fits(operator, host_function)
        handle = _core.register_function(operator, target, host_function, label)
        return _listed_while_registered(handle, operator, operator._host_functions, host_function)

    return _register_now_or_later(function, add)


@typing.overload
def register_fake(operator: OperatorLike) -> Callable[[_Function], _Function]: ...
@typing.overload
def register_fake(operator: OperatorLike, fake: Callable[..., Any]) -> Registration: ...
def register_fake(operator: OperatorLike, fake: Callable[..., Any] | None = None) -> Any:
    """Registers what takes the operator's calls that have a `FakeArray` among their arguments."""

    def add(function: Callable[..., Any]) -> Registration:
        faked, label = _as_operator(operator), label_of(function)
        check_fake_fits(faked, function)
        handle = _core.register_fake(faked, function, label)
        return _listed_while_registered(handle, faked, faked._fakes, function)

    return _register_now_or_later(fake, add)


def check_fake(operator: OperatorLike, /, *args: object, **kwargs: object) -> list[str]:
    """Runs the fake and then the real operator, and describes each difference in their results."""
    return list(_as_operator(operator)._check_fake(*args, **kwargs))


@typing.overload
def register_rule(operator: OperatorLike, cls: type) -> Callable[[_Function], _Function]: ...
@typing.overload
def register_rule(operator: OperatorLike, cls: type, rule: Callable[..., Any]) -> Registration: ...
def register_rule(operator: OperatorLike, cls: type, rule: Callable[..., Any] | None = None) -> Any:
    """Registers `rule(mode_or_class, op, args, kwargs)` in place of one exact class's handler."""
    check_mode_class(cls)

    def add(function: Callable[..., Any]) -> Registration:
        ruled, label = _as_operator(operator), label_of(function)
        check_rule_fits(ruled, function)
        return Registration(_core.register_rule(ruled, cls, function, label))

    return _register_now_or_later(rule, add)


def find_rule(operator: OperatorLike, cls: type) -> Callable[..., Any] | str | None:
    """The rule for an operator and an exact class, if any. A plugin's is given by its label."""
    check_mode_class(cls)
    return _core.find_rule(_as_operator(operator), cls)


def load_library(path: str | os.PathLike[str]) -> None:
    """Loads a plugin, for good. Loading the same file again does nothing."""
    _core.load_library(path)


def import_module(name: str) -> ModuleType | None:
    """Imports a Python module for its registrations, and gives it.

    If Python has none of that name, a kernel file in `JIBE_PLUGIN_PATH` is registered under it.
    """
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
    _core.import_module(name)
    return None

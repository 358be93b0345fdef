"""Overloads that a Python function picks from the types of a call's arguments."""

from __future__ import annotations

import dataclasses
import inspect
import typing
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .. import _core
from .._kernel import kernel_of
from .._operator import Operator, mark_globally_reachable
from .._parameters import label_of
from .._registry import OperatorLike, Registration, _as_operator, _register_now_or_later
from .argument_types import ArgumentType, describe

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Argument(NamedTuple):
    spelling: str
    keyword: str | None
    constant: Any  # an integer, a Boolean or a string that is known when compiling, or None


Call = tuple[Argument, ...]

# An operator, None to decline, or a mask of the arguments that have to be constants.
Choice = Operator | int | None


def split_call(call: Call, values: Iterable[Any]) -> tuple[list[Any], dict[str, Any]]:
    """Arranges one value for each argument as the call does: by position and by keyword."""
    pairs = list(zip(call, values, strict=True))
    positional = [value for each, value in pairs if each.keyword is None]
    return positional, {each.keyword: value for each, value in pairs if each.keyword}


def positions_by_name(signature: inspect.Signature, call: Call) -> dict[str, Any] | None:
    """Which arguments each parameter takes, or None if the call does not fit."""
    positional, keywords = split_call(call, range(len(call)))
    try:
        return dict(signature.bind(*positional, **keywords).arguments)
    except TypeError:
        return None


def add_chooser(
    operator: Operator, choose: Callable[[Call], Choice], label: str, target: str | None = None
) -> Registration:
    """The library holds `choose` until the operator is freed, so it must not lead back to that."""
    kept: set[Operator] = set()
    # Calls of the operator must notice when the globals of what was chosen are rebound.
    watched = operator._module.chosen if operator._module else None

    def answer(rows: tuple[tuple[Any, ...], ...]) -> Choice:
        plain = (
            (*row[:2], row[2].item() if isinstance(row[2], np.generic) else row[2]) for row in rows
        )
        choice = choose(tuple(map(Argument._make, plain)))
        if isinstance(choice, Operator):
            choice._refresh()
            if choice not in kept:
                kept.add(choice)
                if watched is None:
                    mark_globally_reachable(choice)
                else:
                    watched.append(choice)
                    _core.note_new_dependency()
        return choice

    handle = _core.register_chooser(operator, target, answer, label)
    if watched is None:
        _entries.add(operator)
    return Registration(handle)


# Entries of the registry last as long as their choosers may.
_entries: set[Operator] = set()


def by_types(
    function: Callable[..., Any], constants: Iterable[str] = ()
) -> Callable[[Call], Choice]:
    """Asks a function of `ArgumentType`s, once for each set of them."""
    signature = inspect.signature(function)
    wanted = {constants} if isinstance(constants, str) else set(constants)
    if unknown := wanted - signature.parameters.keys():
        raise TypeError(f"{label_of(function)} has no parameter named {min(unknown)!r}")
    answers: dict[object, Operator | None] = {}

    def choose(call: Call) -> Choice:
        positions = positions_by_name(signature, call)
        if positions is None:
            return None
        needed = {at for name, at in positions.items() if name in wanted and isinstance(at, int)}
        if missing := sum(1 << at for at in needed if call[at].constant is None):
            return missing
        described: list[ArgumentType] = [describe(each.spelling) for each in call]
        for at in needed:
            described[at] = dataclasses.replace(described[at], value=call[at].constant)
        key = tuple((each.spelling, each.value) for each in described), *(a.keyword for a in call)
        if key not in answers:
            positional, keywords = split_call(call, described)
            answers[key] = _as_choice(function, function(*positional, **keywords))
        return answers[key]

    return choose


def _as_choice(chooser: Callable[..., Any], answer: object) -> Operator | None:
    if answer is None or isinstance(answer, Operator):
        return answer
    if not isinstance(answer, FunctionType):
        raise TypeError(f"{label_of(chooser)} must give a function or None, not {answer!r}")
    return kernel_of(answer)


@typing.overload
def register_chooser(
    operator: OperatorLike, *, target: str | None = ..., constants: Iterable[str] = ...
) -> Callable[[_Function], _Function]: ...
@typing.overload
def register_chooser(
    operator: OperatorLike,
    chooser: Callable[..., Any],
    *,
    target: str | None = ...,
    constants: Iterable[str] = ...,
) -> Registration: ...
def register_chooser(
    operator: OperatorLike,
    chooser: Callable[..., Any] | None = None,
    *,
    target: str | None = None,
    constants: Iterable[str] = (),
) -> Any:
    """Registers a function that gets the `ArgumentType`s of a call while it is compiled, and gives
    the kernel to run, or None to decline. The parameters named in `constants` have a `value`.
    """

    def add(function: Callable[..., Any]) -> Registration:
        label = label_of(function)
        return add_chooser(_as_operator(operator), by_types(function, constants), label, target)

    return _register_now_or_later(chooser, add)

"""Asking a function of Numba's types about a call, as Numba's typing does."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from .. import types as jibe_types
from .._extending.argument_types import Pointer
from .._extending.choosers import Argument, Call, Choice, split_call
from .._operator import Operator
from . import types
from ._spelling import ANYTHING, read, spell
from .errors import ForceLiteralArg, NumbaError, TypingError

_POINTER = re.compile(r"<object '?pointer\(.*target=(\(*)(None|dtype\(\w+\))[,)]*'?>")


def to_jibe(given: types.Type) -> jibe_types.Type:
    """For the signature of a ufunc or of foreign code."""
    if given == types.voidptr:
        return Pointer()
    if isinstance(given, types.CPointer):
        return Pointer(None if given.dtype == types.void else to_jibe(given.dtype))
    if ANYTHING in (spelled := spell(given)):
        raise TypingError(f"Jibe cannot use the type {given} here")
    is_scalar = isinstance(types.unliteral(given), types.Number | types.Boolean)
    return (jibe_types.Scalar if is_scalar else jibe_types.Type)(spelled)


def _type_of(argument: Argument, as_literal: bool) -> types.Type:
    if as_literal and type(argument.constant) in (bool, int, str):
        return types.literal(argument.constant)
    if not (pointer := _POINTER.fullmatch(argument.spelling)):
        return types.unliteral(read(argument.spelling))
    found: types.Type = types.voidptr
    if isinstance(target := read(pointer[2]), types.DType):
        found = types.CPointer(target.dtype)
    for _ in pointer[1]:
        found = types.CPointer(found)
    return found


def types_of(call: Call, literals: bool = False) -> tuple[types.Type, ...]:
    return tuple(_type_of(each, literals) for each in call)


def _namesake(given: types.Type) -> types.Type:
    """Numba tells apart two sorts of list, and `np.int8` from its data type. Jibe does not."""
    if isinstance(given, types.ListType):
        return types.List(given.dtype)
    if isinstance(given, types.List):
        return types.ListType(given.dtype)
    return types.NumberClass(given.dtype) if isinstance(given, types.DType) else given


class Typer:
    """It asks with plain types and then with literal ones, once for each set of them."""

    def __init__(self, function: Callable[..., Any], prefers_literals: bool) -> None:
        self._function, self._order = function, (prefers_literals, not prefers_literals)
        self._answers: dict[object, Operator | None] = {}

    def ask(self, call: Call, make: Callable[[Any], Operator], reasons: list[str]) -> Choice:
        """What `make` makes of the function's answer, or the mask of the constants that it needs.

        A function that raises one of Numba's errors declines, and adds to `reasons`.
        """
        tried = [types_of(call, literals) for literals in self._order]
        for given in dict.fromkeys([*tried, *(tuple(map(_namesake, each)) for each in tried)]):
            key = given, *((each.spelling, each.keyword) for each in call)
            try:
                if key not in self._answers:
                    positional, keywords = split_call(call, given)
                    answer = self._function(*positional, **keywords)
                    self._answers[key] = None if answer is None else make(answer)
                if self._answers[key] is not None:
                    return self._answers[key]
            except ForceLiteralArg as error:
                missing: int = sum(1 << at for at in error.args[0] if call[at].constant is None)
                if missing:
                    return missing
            except (NumbaError, TypingError) as error:
                reasons.append(str(error))
        return None


def no_match(name: str, call: Call, reasons: list[str]) -> TypingError:
    described = ", ".join(map(str, types_of(call)))
    details = "".join(f"\n  {reason}" for reason in dict.fromkeys(reasons))
    return TypingError(f"No implementation of function {name} found for ({described}){details}")

"""Numba's ways of giving a function an implementation for kernels."""

from __future__ import annotations

import ast
import functools
import inspect
import operator
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

from .._definition import definition_of, global_names
from .._extending.c_functions import cython_function_address as get_cython_function_address
from .._extending.choosers import Call, Choice, add_chooser, positions_by_name
from .._extending.generated import Generated
from .._globals import library_path, stand_ins
from .._operator import Operator
from .._ops import find_entry
from .._registry import _as_operator
from . import types
from ._dispatcher import Dispatcher, njit
from ._internals import internals_of
from ._intrinsic import intrinsic
from ._objmode import ObjectFunction
from ._types_of_calls import Typer, no_match, types_of
from .errors import ForceLiteralArg, TypingError

__all__ = [
    "get_cython_function_address",
    "intrinsic",
    "is_jitted",
    "overload",
    "overload_attribute",
    "overload_method",
    "register_jitable",
]

__getattr__ = internals_of(globals())

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Decorator = Callable[[_Function], _Function]

_SPECIAL_METHODS = {
    **{vars(operator)[name]: name for name in dir(operator) if name[2:-2] in vars(operator)},
    **{vars(operator)[f"{name}_"]: f"__{name}__" for name in ("and", "or")},
    **{each: f"__{each.__name__}__" for each in (abs, bool, float, hash, int, len, repr, str)},
}


def is_jitted(function: object) -> bool:
    return isinstance(function, Dispatcher | ObjectFunction)


def _compile(function: FunctionType, options: dict[str, Any]) -> Operator:
    made = njit(**options)(function)
    if not isinstance(made, Operator):
        raise TypingError(f"{function.__qualname__} cannot be compiled while the JIT is disabled")
    return made


def _literal_parameters(function: FunctionType) -> set[str]:
    """Those that it passes to `literally`."""
    if "literally" not in global_names(function.__code__):
        return set()
    return {
        ast.unparse(node.args[0])
        for node in ast.walk(ast.parse(definition_of(function).text))
        if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).endswith("literally")
    }


class _Overload:
    def __init__(
        self,
        function: Callable[..., Any],
        jit_options: dict[str, Any] | None,
        prefer_literal: bool,
        first_class: Any = types.Type,
    ) -> None:
        self._signature, self._first_class = inspect.signature(function), first_class
        self._options = dict(jit_options or {})
        self._typer = Typer(self._implement(function), prefer_literal)

    def _implement(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def implement(*args: types.Type, **kwargs: types.Type) -> Any:
            answer = function(*args, **kwargs)
            answer = answer[1] if isinstance(answer, tuple) else answer
            if isinstance(answer, FunctionType):
                given = [*args, *kwargs.values()]
                names = [*answer.__code__.co_varnames[: len(args)], *kwargs]
                forced = _literal_parameters(answer)
                if plain := [
                    at
                    for at, (name, each) in enumerate(zip(names, given, strict=False))
                    if name in forced and not isinstance(each, types.Literal)
                ]:
                    raise ForceLiteralArg(plain)
            return answer

        return implement

    def _make(self, answer: object) -> Operator:
        if not isinstance(answer, FunctionType):
            raise TypeError(f"an overload gives a plain function or None, not {answer!r}")
        return _compile(answer, self._options)

    def ask(self, call: Call, reasons: list[str]) -> Choice:
        if positions_by_name(self._signature, call) is None:
            reasons.append(f"the arguments do not fit {self._signature}")
            return None
        if call and not isinstance(types_of(call[:1])[0], self._first_class):
            return None
        return self._typer.ask(call, self._make, reasons)


# For each function or operator, its overloads in the order of registration.
_overloads: dict[int, list[_Overload]] = {}


def _add(overloaded: Any, added: _Overload) -> None:
    if id(overloaded) in _overloads:
        _overloads[id(overloaded)].append(added)
        return
    listed = _overloads[id(overloaded)] = [added]
    is_entry = isinstance(overloaded, Operator)
    name = overloaded.name if is_entry else getattr(overloaded, "__name__", "function")
    earlier = stand_ins.get(id(overloaded))

    def choose(call: Call) -> Choice:
        reasons: list[str] = []
        for each in listed:
            if (choice := each.ask(call, reasons)) is not None:
                return choice
        if earlier or is_entry:
            return earlier[1]() if earlier else None
        raise no_match(name, call, reasons)

    @functools.cache
    def make() -> Operator:
        made = overloaded if is_entry else Generated(name)
        add_chooser(made, choose, f"the overloads of {name}")
        return made

    if is_entry:
        _kept.append(make())
    else:
        stand_ins[id(overloaded)] = overloaded, make


_kept: list[Operator] = []


def _is_for_cpu(options: dict[str, Any]) -> bool:
    return options.get("target", "cpu") in ("cpu", "generic")


def overload(
    func: Any,
    jit_options: dict[str, Any] | None = None,
    strict: bool = True,
    inline: Any = "never",
    prefer_literal: bool = False,
    **kwargs: Any,
) -> _Decorator[Any]:
    """Decorates a function that takes the types of a call of `func`, and gives what to compile."""

    def decorate(function: _Function) -> _Function:
        if not _is_for_cpu(kwargs):
            return function
        overloaded = func
        if isinstance(func, type | type(len)) and func in _SPECIAL_METHODS:
            overloaded = find_entry(f"method::{_SPECIAL_METHODS[func]}")
        elif library_path(func):
            overloaded = _as_operator(func)
        _add(overloaded, _Overload(function, jit_options, prefer_literal))
        return function

    return decorate


def _overload_member(namespace: str, typ: Any, attr: str, options: dict[str, Any]) -> Any:
    def decorate(function: _Function) -> _Function:
        if _is_for_cpu(options):
            first_class = typ if isinstance(typ, type) else type(typ)
            prefers = options.get("prefer_literal", False)
            added = _Overload(function, options.get("jit_options"), prefers, first_class)
            _add(find_entry(f"{namespace}::{attr}"), added)
        return function

    return decorate


def overload_method(typ: Any, attr: str, **kwargs: Any) -> _Decorator[Any]:
    """Like `overload`, for a method of the values whose type is of that class."""
    return _overload_member("method", typ, attr, kwargs)  # type: ignore[no-any-return]


def overload_attribute(typ: Any, attr: str, **kwargs: Any) -> _Decorator[Any]:
    """Like `overload_method`, for an attribute."""
    return _overload_member("attribute", typ, attr, kwargs)  # type: ignore[no-any-return]


def register_jitable(*args: Any, **kwargs: Any) -> Any:
    """Lets kernels call a function, which stays as it is for Python."""

    def decorate(function: Any) -> Any:
        if isinstance(function, FunctionType) and _is_for_cpu(kwargs):
            options = {name: value for name, value in kwargs.items() if name != "target"}
            stand_ins[id(function)] = function, functools.cache(lambda: _compile(function, options))
        return function

    return decorate(*args) if args else decorate

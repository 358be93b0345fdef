"""`extending.intrinsic`: the author's callback writes LLVM IR, which becomes an overload."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, Self

from .. import _core
from .._extending.c_functions import from_foreign, to_foreign
from .._extending.choosers import Call, Choice, add_chooser, positions_by_name
from .._extending.generated import Decorated, Generated
from .._operator import Operator
from . import types
from ._internals import internal
from ._types_of_calls import Typer, no_match, to_jibe, types_of
from .errors import TypingError

_TYPING_CONTEXT = internal("numba.core.typing.Context")


def _is_known(given: types.Type) -> bool:
    """Whether its type says all about a value, so that nothing is passed."""
    return isinstance(given, types.Literal | types.NoneType | types.Omitted | types.DTypeSpec)


def _build(name: str, own: inspect.Signature, call: Call, answer: Any) -> Operator:
    from ._lowering import lower  # Only now is llvmlite needed.

    sig, codegen = answer
    names = [each.keyword or f"a{i}" for i, each in enumerate(call)]
    positions: list[int | None] = []
    for parameter in own.parameters.values():
        at = (positions_by_name(own, call) or {}).get(parameter.name)
        positions += at if isinstance(at, tuple) else [at]
    rest = [each for each in own.parameters.values() if each.kind == each.VAR_POSITIONAL]
    declared = list(sig.args)
    if rest and len(declared) == len(own.parameters) and isinstance(declared[-1], types.BaseTuple):
        declared[-1:] = declared[-1]  # Numba passes `*args` as one tuple.
    if len(declared) != len(positions) and len(declared) != len(call):
        raise TypingError(f"the intrinsic {name} gave a signature that does not fit its call")

    spellings, passed, given = [], [], types_of(call)
    for wanted, at in zip(declared, positions, strict=False):
        if _is_known(wanted):
            continue
        if at is None:
            raise TypingError(f"the intrinsic {name} needs all of its arguments that are not None")
        is_same = isinstance(wanted, types.Array | types.BaseTuple) and wanted == given[at]
        spellings.append(call[at].spelling if is_same else to_jibe(wanted).spelling)
        passed.append(to_foreign(to_jibe(wanted), names[at]))

    text, is_pure = lower(name, sig, codegen, _is_known)
    result, raw = to_jibe(sig.return_type), Generated(name)
    try:
        _core.register_foreign(
            raw, None, ", ".join(spellings), result.spelling, 0, text, name, is_pure
        )
    except ValueError as error:
        raise TypingError(f"the intrinsic {name} cannot be used: {error}") from None
    called = f"__raw({', '.join(passed)})"
    body = [f"return {from_foreign(result, called)}"]
    return Generated(name, names, body, {"__raw": raw}, "@jibe.jit(rules='numba')")


class _Intrinsic(Decorated):
    @classmethod
    def _make(cls, function: Any, prefer_literal: bool) -> Self:  # type: ignore[override]
        made = super()._make(function.__name__)
        made._wrap(function, function, prefer_literal)
        name, typed = made.name, functools.partial(function, _TYPING_CONTEXT)
        own, typer = inspect.signature(typed), Typer(typed, prefer_literal)

        def choose(call: Call) -> Choice:
            reasons: list[str] = []
            if positions_by_name(own, call) is not None:
                choice = typer.ask(call, functools.partial(_build, name, own, call), reasons)
                if choice is not None:
                    return choice
            raise no_match(name, call, reasons)

        add_chooser(made, choose, f"the intrinsic {name}")
        _core.redirect_calls(made, True)
        return made

    def _call(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{self} is only usable in jit context")

    def __repr__(self) -> str:
        return f"<intrinsic {self.__name__}>"


def intrinsic(*args: Any, prefer_literal: bool = False, **kwargs: Any) -> Any:
    """Decorates a function of types that gives a signature, and a callback that builds LLVM IR."""

    def decorate(function: Callable[..., Any]) -> _Intrinsic:
        return _Intrinsic(function, prefer_literal)

    return decorate(*args) if args else decorate

"""`jibe.vectorize`: kernels on numbers that are ufuncs too."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, overload

import numpy as np

from .. import _core
from .._errors import TypingError
from .._kernel import Kernel, _decorate, _Signatures
from .._modes import no_dispatch
from .._operator import Operator
from ..types import Type, from_dtype
from .argument_types import describe, dtype_of, read_signature
from .generated import Generated
from .numpy_calls import (
    Dtypes,
    Loops,
    UfuncMethods,
    as_outputs,
    checked_identity,
    has_override,
    is_jibes_own,
    loop_inputs,
    operand_dtype,
)

_NUMPY_OPTIONS = frozenset({"where", "dtype", "casting", "order", "subok", "signature"})
_WEAK = {int: "int", float: "float", complex: "complex"}


def element_loop(
    name: str, scalar: Operator, conversions: Sequence[str], options: dict[str, Any]
) -> Operator:
    """It keeps the order of the elements, on which `reduce` and `accumulate` rely."""
    inputs = [f"a{i}" for i in range(len(conversions))]
    elements = (f"{cast}({each}[i])" for cast, each in zip(conversions, inputs, strict=True))
    body = ["for i in jibe.prange(len(out)):", f"    out[i] = __scalar({', '.join(elements)})"]
    return loop_kernel(name, [*inputs, "out"], body, {"__scalar": scalar}, options)


def loop_kernel(
    name: str,
    parameters: Iterable[str],
    body: Iterable[str],
    names: dict[str, Any],
    options: dict[str, Any],
) -> Operator:
    """An inner loop, with those options of its ufunc that bear on it."""
    own: dict[str, Any] = {
        each: options[each] for each in ("cache", "parallel", "rules") if each in options
    }
    if (target := options.get("target") or "cpu") != "cpu":
        own |= {"parallel": True} if target == "parallel" else {"target": target}
    written = "".join(f", {option}={value!r}" for option, value in own.items())
    return Generated(name, parameters, body, names, f"@jibe.jit(boundscheck=False{written})")


class Ufunc(Kernel, UfuncMethods):
    """A kernel on numbers that applies to each element of arrays, with the methods of a ufunc."""

    __module__ = "jibe"

    def _wrap(self, function: Any, decorator: str) -> None:
        super()._wrap(function, decorator)
        arguments = {"vectorize": lambda signatures=(), **options: (signatures, options)}
        signatures, self._options = eval(
            decorator[1:], arguments, {"inf": math.inf, "nan": math.nan}
        )
        self._declared = [signatures] if isinstance(signatures, str) else signatures
        self._identity = checked_identity(self._options.get("identity"))
        self._made: dict[object, tuple[Loops, list[Dtypes]]] = {}
        self._loop = functools.cache(self._new_loop)
        _core.redirect_calls(self, False)

    @property
    def nin(self) -> int:  # type: ignore[override]
        return self.py_func.__code__.co_argcount

    def _call(self, *args: Any, **kwargs: Any) -> Any:
        code = self.py_func.__code__
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        needs_numpy = (
            any(name in _NUMPY_OPTIONS and name not in parameters for name in kwargs)
            or isinstance(kwargs.get("out"), tuple)
            or any(map(_needs_numpy, (*args, kwargs.get("out"))))
        )
        if needs_numpy:
            return self._apply("__call__", args, kwargs)
        return _core.call_directly(self, *args, **kwargs)

    def __reduce__(self) -> str | tuple[Any, ...]:
        from .._pickling import reduce_kernel

        return reduce_kernel(self, Ufunc)

    def _new_loop(self, conversions: tuple[str, ...]) -> Operator:
        return element_loop(self.__name__, self, conversions, self._options)

    def _result_dtype(self, spellings: tuple[str, ...]) -> np.dtype[Any]:
        """It depends on globals, overloads and the target, all of which a fake call follows."""
        samples = [
            dtype_of(each).type(1).item()
            if each.is_python_scalar
            else _core.FakeArray((1,), dtype_of(each))
            for each in map(describe, spellings)
        ]
        if any(isinstance(each, _core.FakeArray) for each in samples):
            with contextlib.suppress(TypingError), no_dispatch():
                return from_dtype(_core.call_directly(self, *samples).dtype).dtype
        return dtype_of(Type(self.result_type(*spellings)))

    def _declared_dtypes(self) -> list[Dtypes]:
        return [
            (
                *map(dtype_of, args),
                self._result_dtype(tuple(map(str, args))) if result is None else dtype_of(result),
            )
            for args, result in map(read_signature, self._declared)
        ]

    def _loop_dtypes(self) -> Iterable[Dtypes]:
        if self._declared:
            return self._declared_dtypes()
        return (dtypes for _, rows in self._made.values() for dtypes in rows)

    def _loops_for(self, method: str, inputs: Sequence[Any], options: dict[str, Any]) -> Loops:
        if self._declared:
            if None not in self._made:
                self._add(None, self._declared_dtypes(), ("",) * self.nin)
            return self._made[None][0]
        if method in ("__call__", "outer", "at"):
            spellings = _input_spellings(loop_inputs(method, inputs), options)
            result = options.get("dtype")
            result = self._result_dtype(spellings) if result is None else np.dtype(result)
        else:
            result = options["dtype"] = self._fold_dtype(inputs[0], options)
            spellings = (str(from_dtype(result)),) * 2
        key = spellings, result
        if key not in self._made:
            described = list(map(describe, spellings))
            conversions = tuple(
                each.spelling if each.is_python_scalar else "" for each in described
            )
            self._add(key, [(*map(dtype_of, described), result)], conversions)
        return self._made[key][0]

    def _add(self, key: object, rows: list[Dtypes], conversions: tuple[str, ...]) -> None:
        loop = self._loop(conversions)
        self._made[key] = self._new_ufunc((dtypes, loop) for dtypes in rows), rows

    def _fold_dtype(self, array: Any, options: dict[str, Any]) -> np.dtype[Any]:
        if self.nin != 2:
            raise ValueError("only a ufunc of two inputs can reduce or accumulate")
        if options.get("dtype") is not None:
            return from_dtype(options["dtype"]).dtype
        for out in as_outputs(options.get("out")):
            return operand_dtype(out)
        return self._result_dtype((str(from_dtype(operand_dtype(array))),) * 2)


def _needs_numpy(operand: object) -> bool:
    if type(operand) is np.ndarray or is_jibes_own(operand):
        return False
    return isinstance(operand, list | np.ndarray) or has_override(operand)


def _input_spellings(inputs: Sequence[Any], options: dict[str, Any]) -> tuple[str, ...]:
    """As in NumPy, `dtype` sets the type that the work is done in."""
    if options.get("signature") is not None:
        raise TypeError("a ufunc with no signatures of its own takes `dtype`, not `signature`")
    if options.get("dtype") is not None:
        return (str(from_dtype(options["dtype"])),) * len(inputs)
    return tuple(_WEAK.get(type(each)) or str(from_dtype(operand_dtype(each))) for each in inputs)


@overload
def vectorize(
    signatures_or_function: _Signatures = None, **options: Any
) -> Callable[[Callable[..., Any]], Ufunc]: ...
@overload
def vectorize(signatures_or_function: Callable[..., Any], **options: Any) -> Ufunc: ...
def vectorize(signatures_or_function: Any = None, **options: Any) -> Any:
    """Makes a function of scalars a ufunc, which works element by element, with broadcasting.

    The options are those of `jit`, `identity` for `reduce`, and `target="parallel"`.
    """
    return _decorate("vectorize", signatures_or_function, options, Ufunc)

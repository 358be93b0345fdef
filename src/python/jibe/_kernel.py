"""Kernels made from Python functions."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from types import CellType, FunctionType
from typing import Any, overload

import numpy as np

from ._definition import Definition, default_global, defaults_of, definition_of
from ._globals import Globals, load_source
from ._operator import Operator, Source
from .types import Signature, Type, from_dtype


class Kernel(Operator):
    """A Python function that is compiled for each set of argument types, on first use."""

    __module__ = "jibe"
    __name__: str
    __qualname__: str
    _module: Source

    def __new__(cls, function: FunctionType, definition: Definition, decorator: str) -> Kernel:
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        cells |= {default_global(name): CellType(v) for name, v in defaults_of(function).items()}
        names = Globals(function.__globals__, kernel_of, cells)
        # The decorator goes just above the `def`. A first line of 0 would mean "the default".
        blank_lines = 1 if definition.line == 1 else 0
        source = load_source(
            "\n" * blank_lines + f"{decorator}\n{definition.text}",
            names,
            file=definition.file,
            first_line=definition.line - 1 - blank_lines,
            trusted=True,
            look_up_first=True,
        )
        return super().__new__(cls, source, definition.name)

    def __init__(self, function: FunctionType, definition: Definition, decorator: str) -> None:
        super().__init__(self._module, definition.name)
        functools.update_wrapper(self, function, updated=())
        self.py_func = function  # as Python would run it
        self._definition = definition
        self._decorator = decorator

    @property
    def target(self) -> str | None:
        """The target that the kernel is fixed to, or None if it is flexible."""
        return self._describe()[2]

    def __repr__(self) -> str:
        return f"<jibe kernel {self.__qualname__}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        from ._pickling import reduce_kernel  # It builds on this module, and few programs need it.

        return reduce_kernel(self)


# A kernel holds its function, so the function's id cannot be used again while the entry lasts.
_plain_kernels: weakref.WeakValueDictionary[int, Kernel] = weakref.WeakValueDictionary()


def kernel_of(function: FunctionType) -> Kernel:
    """The one kernel that stands for an undecorated function, wherever other kernels call it."""
    return _plain_kernels.get(id(function)) or _plain_kernels.setdefault(
        id(function), Kernel(function, definition_of(function), "")
    )


def _as_literal(value: Any) -> object:
    """An option's value, in a form that the parser reads."""
    if isinstance(value, Type | Signature):
        return str(value)
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        return str(from_dtype(value))
    if isinstance(value, dict):
        return {key: _as_literal(item) for key, item in value.items()}
    if isinstance(value, list | set | frozenset):
        return [_as_literal(item) for item in value]
    if isinstance(value, tuple):  # argument types, with the result left to inference
        return f"({''.join(f'{_as_literal(item)},' for item in value)})"
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, bool | int | str):
        return value
    raise TypeError(f"{value!r} is no value for an option or a signature")


def _decorate(name: str, first: Any, options: dict[str, Any]) -> Any:
    has_function = isinstance(first, FunctionType | Kernel)
    if not has_function and callable(first) and not isinstance(first, Type):
        raise TypeError(f"{name} takes a function written in Python, not {first!r}")
    written = [] if has_function or first is None else [repr(_as_literal(first))]
    written += (f"{option}={_as_literal(value)!r}" for option, value in options.items())
    decorator = f"@{name}({', '.join(written)})"

    def decorate(function: Any) -> Kernel:
        if isinstance(function, Kernel):
            return Kernel(function.py_func, function._definition, decorator)
        if not isinstance(function, FunctionType):
            raise TypeError(f"{name} takes a function written in Python, not {function!r}")
        plain = _plain_kernels.get(id(function))
        if plain and plain._module.overloads and decorator == "@jit()":
            return plain
        return Kernel(function, definition_of(function), decorator)

    return decorate(first) if has_function else decorate


_Signatures = str | Signature | tuple[Type, ...] | list[Any] | None
_Decorator = Callable[[Callable[..., Any]], Kernel]


@overload
def jit(signature_or_function: _Signatures = None, **options: Any) -> _Decorator: ...
@overload
def jit(signature_or_function: Callable[..., Any], **options: Any) -> Kernel: ...
def jit(signature_or_function: Any = None, **options: Any) -> Any:
    """Makes a function a kernel.

    The options are `target`, `fastmath`, `boundscheck`, `parallel`, `cache`, `nogil`, `nopython`,
    `inline`, `error_model` and `locals`. Signatures, if any, cast the arguments and the result.
    """
    return _decorate("jit", signature_or_function, options)


njit = jit


@overload
def vectorize(signatures_or_function: _Signatures = None, **options: Any) -> _Decorator: ...
@overload
def vectorize(signatures_or_function: Callable[..., Any], **options: Any) -> Kernel: ...
def vectorize(signatures_or_function: Any = None, **options: Any) -> Any:
    """Makes a function of scalars a kernel that works element by element, with broadcasting."""
    return _decorate("vectorize", signatures_or_function, options)


def prange(*bounds: int) -> range:
    """`range`, for a loop whose iterations are independent. See the option `parallel`."""
    return range(*bounds)

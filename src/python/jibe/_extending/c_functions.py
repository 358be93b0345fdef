"""C functions and LLVM text that kernels call, and kernels that C calls."""

from __future__ import annotations

import ctypes
import functools
import importlib
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from .. import _core, types
from .._kernel import Kernel, jit
from .._operator import Operator
from .._registry import OperatorLike, Registration, _as_operator
from ..types import Signature, Type
from .argument_types import Pointer, describe, dtype_of, read_signature
from .generated import Decorated, Generated


def _whole_signature(given: Any) -> Signature:
    parameters, result = read_signature(given)
    if result is None:
        raise TypeError(f"this signature needs a result type, as in 'float64(float64)': {given!r}")
    return Signature(result, parameters)


def _spell(signature: Signature) -> tuple[str, str]:
    return ", ".join(each.spelling for each in signature.args), signature.return_type.spelling


def to_foreign(declared: Type, source: str) -> str:
    """Source that converts a kernel's value to what foreign code takes."""
    if isinstance(declared, Pointer):
        return f"jibe.address_of({source}, {declared.target_source})"
    return f"np.{declared.dtype.name}({source})" if isinstance(declared, types.Scalar) else source


def from_foreign(declared: Type, source: str) -> str:
    if isinstance(declared, Pointer):
        return f"jibe.pointer({source}, {declared.target_source})"
    return source


def _converting(name: str, signature: Signature, raw: Operator) -> Operator:
    parameters = [f"a{i}" for i in range(len(signature.args))]
    call = f"__raw({', '.join(map(to_foreign, signature.args, parameters))})"
    body = [f"return {from_foreign(signature.return_type, call)}"]
    return Generated(name, parameters, body, {"__raw": raw})


def c_function(
    address: int, signature: Any, *, name: str = "c_function", pure: bool = False
) -> Operator:
    """An operator that calls the C function at an address, which must outlive its callers.

    `pure` promises that the function writes to no array.
    """
    if not isinstance(address, int | np.integer) or address <= 0:
        raise ValueError(f"a function's address is a positive integer, not {address!r}")
    declared, raw = _whole_signature(signature), Generated(name)
    _core.register_foreign(raw, None, *_spell(declared), int(address), None, None, pure)
    return _converting(name, declared, raw)


def register_llvm(
    operator: OperatorLike,
    signature: Any,
    text: str,
    name: str,
    *,
    target: str | None = None,
    pure: bool = False,
) -> Registration:
    """Makes the function `name` of a module in LLVM's text an overload, which callers inline."""
    spelled = _spell(_whole_signature(signature))
    return Registration(
        _core.register_foreign(_as_operator(operator), target, *spelled, 0, text, name, pure)
    )


def cython_function_address(module: str, name: str) -> int:
    """The address of a function that a Cython module exports, for `c_function` or `ctypes`."""
    capsule = getattr(importlib.import_module(module), "__pyx_capi__", {}).get(name)
    if capsule is None:
        raise ValueError(f"No function {name!r} found in __pyx_capi__ of {module!r}")
    get_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)
    get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    label = get_name(("PyCapsule_GetName", ctypes.pythonapi))(capsule)
    return int(get_pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, label))


def _as_ctype(declared: Type) -> Any:
    if isinstance(declared, Pointer):
        return ctypes.POINTER(_as_ctype(declared.target)) if declared.target else ctypes.c_void_p
    return None if declared == types.void else np.ctypeslib.as_ctypes_type(dtype_of(declared))


_C_NAMES = {"bool": "_Bool", "float32": "float", "float64": "double"}


def _as_c_text(declared: Type | None) -> str:
    if isinstance(declared, Pointer):
        return f"{_as_c_text(declared.target)} *"
    if declared is None or declared == types.void:
        return "void"
    return _C_NAMES.get(name := dtype_of(declared).name, f"{name}_t")


def _check_c_types(declared: Sequence[Type]) -> None:
    for each in declared:
        described = describe(each.spelling)
        if described.kind != "scalar" or dtype_of(described).kind == "c":
            raise TypeError(f"a C function takes and gives real scalars and pointers, not {each}")


class CFunction(Decorated):
    """A kernel that is compiled as a plain C function. The pointers last as long as this does."""

    __module__ = "jibe"
    address: int
    signature: Signature
    _code: _core.PlainFunction

    @classmethod
    def _make(  # type: ignore[override]
        cls, kernel: Kernel, signature: Signature, decorator: str = ""
    ) -> Self:
        result = signature.return_type
        _check_c_types([*signature.args, *[result] * (result != types.void)])
        parameters = [f"a{i}" for i in range(len(signature.args))]
        received = f"__kernel({', '.join(map(from_foreign, signature.args, parameters))})"
        body = [f"{'' if result == types.void else 'return '}{to_foreign(result, received)}"]
        entry = Generated(kernel.__name__, parameters, body, {"__kernel": kernel}, decorator)

        passed = f"__entry({', '.join(map(to_foreign, signature.args, parameters))})"
        body = [f"return {from_foreign(result, passed)}"]
        made = super()._make(kernel.__name__, parameters, body, {"__entry": entry}, decorator)
        made._wrap(kernel.py_func, kernel, signature, decorator)
        made.signature = signature
        made._code = _core.PlainFunction(entry, *_spell(signature), repr(made))
        made.address = made._code.address
        return made

    @functools.cached_property
    def ctypes(self) -> Any:
        declared = self.signature
        prototype = ctypes.CFUNCTYPE(*map(_as_ctype, (declared.return_type, *declared.args)))
        function = prototype(self.address)
        function._owner = self._code  # type: ignore[attr-defined]
        return function

    @functools.cached_property
    def cffi(self) -> Any:
        parameters = ", ".join(map(_as_c_text, self.signature.args)) or "void"
        prototype = f"{_as_c_text(self.signature.return_type)}(*)({parameters})"
        return importlib.import_module("cffi").FFI().cast(prototype, self.address)

    def __repr__(self) -> str:
        return f"<C function {self.py_func.__qualname__}>"


def cfunc(signature: Any, **options: Any) -> Callable[[Callable[..., Any]], CFunction]:
    """Compiles a function now, for the current target, as a callback for C. See `jit`'s options.

    An error in a call from C goes to `sys.unraisablehook`, and the call returns zero.
    """
    declared = _whole_signature(signature)
    shared = ", ".join(
        f"{name}={options[name]!r}" for name in ("cache", "target") if name in options
    )
    return lambda function: CFunction(jit(function, **options), declared, f"@jibe.jit({shared})")

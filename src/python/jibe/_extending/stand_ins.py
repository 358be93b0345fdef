"""The operators that stand in a kernel for functions of ctypes and cffi, and for others' ufuncs."""

from __future__ import annotations

import ctypes
import sys
from types import BuiltinFunctionType, MethodType
from typing import Any

import numpy as np

from .. import _core, types
from .._errors import TypingError
from .._operator import Operator
from ..types import Signature, Type
from .argument_types import ArgumentType, Pointer, dtype_of, voidptr
from .c_functions import c_function
from .choosers import add_chooser, by_types
from .generated import Generated, listed

# Each is held with what it stands for, since code may call that at any later time.
_known: dict[object, tuple[object, Operator]] = {}


def foreign_operator(value: Any) -> Operator | None:
    if isinstance(value, np.ufunc):
        if value not in _known:
            _known[value] = value, _for_ufunc(value)
        return _known[value][1]
    if isinstance(value, ctypes._CFuncPtr):  # type: ignore[attr-defined]
        return _for_address(value, *_describe_ctypes(value))
    backend = sys.modules.get("_cffi_backend")
    return _for_cffi(backend, value) if backend else None


def _for_address(value: object, address: int, signature: Signature) -> Operator:
    key = address, signature
    if key not in _known:
        name = getattr(value, "__name__", "c_function")
        try:
            _known[key] = value, c_function(address, signature, name=name)
        except ValueError as error:
            raise TypingError(f"a kernel cannot call {value!r}: {error}") from None
    return _known[key][1]


# ---- ctypes ----


def _from_ctype(declared: Any) -> Type:
    if declared is None:
        return types.void
    if isinstance(declared, type):
        if issubclass(declared, ctypes.c_void_p):  # with those of `np.ctypeslib.ndpointer`
            element = getattr(declared, "_dtype_", None)
            return voidptr if element is None else Pointer(types.from_dtype(element))
        if issubclass(declared, ctypes.c_char_p):
            return Pointer(types.uint8)
        if issubclass(declared, ctypes._CFuncPtr):  # type: ignore[attr-defined]
            return voidptr
        if issubclass(declared, ctypes._Pointer):
            target: Any = declared._type_
            is_opaque = issubclass(target, ctypes.Structure | ctypes.Union)
            return voidptr if is_opaque else Pointer(_from_ctype(target))
        if issubclass(declared, ctypes.c_char):
            return types.uint8
        if issubclass(declared, ctypes._SimpleCData) and declared._type_ in "?bBhHiIlLqQfd":  # type: ignore[attr-defined]
            return types.from_dtype(declared)
    raise TypingError(f"a kernel cannot pass {declared!r} to or from a C function")


def _describe_ctypes(function: Any) -> tuple[int, Signature]:
    if function.argtypes is None:
        raise TypingError(f"set the `argtypes` of {function!r}, so that a kernel can call it")
    if function.errcheck or function._flags_ & ctypes._FUNCFLAG_PYTHONAPI:  # type: ignore[attr-defined]
        raise TypingError(
            f"a kernel cannot call {function!r}, which has `errcheck` or needs the GIL"
        )
    signature = Signature(_from_ctype(function.restype), tuple(map(_from_ctype, function.argtypes)))
    return ctypes.cast(function, ctypes.c_void_p).value or 0, signature


# ---- cffi ----


def _is_of_cffi(value: object, *class_names: str) -> bool:
    cls = type(value)
    return cls.__name__ in class_names and cls.__module__ in ("_cffi_backend", "cffi.api")


def _from_cffi_type(backend: Any, declared: Any) -> Type:
    if declared.kind == "void":
        return types.void
    if declared.kind in ("pointer", "function"):
        is_typed = declared.kind == "pointer" and declared.item.kind in ("primitive", "pointer")
        return Pointer(_from_cffi_type(backend, declared.item)) if is_typed else voidptr
    named = {"float": types.float32, "double": types.float64, "_Bool": types.boolean}
    if declared.cname in named:
        return named[declared.cname]
    if (
        declared.kind not in ("primitive", "enum")
        or "double" in declared.cname
        or "omplex" in declared.cname
    ):
        raise TypingError(f"a kernel cannot pass `{declared.cname}` to or from a C function")
    letter = "i" if int(backend.cast(declared, -1)) < 0 else "u"
    return types.from_dtype(f"{letter}{backend.sizeof(declared)}")


def _for_cffi(backend: Any, value: Any) -> Operator | None:
    owner = value.__self__ if isinstance(value, MethodType | BuiltinFunctionType) else None
    if _is_of_cffi(owner, "FFI") and value.__name__ == "from_buffer":
        body = ["jibe.address_of(a)", "return a.ctypes"]  # The first checks the layout.
        return _known.setdefault("from_buffer", (None, Generated("from_buffer", ["a"], body)))[1]
    function = (
        backend.FFI().addressof(owner, value.__name__) if _is_of_cffi(owner, "Lib") else value
    )
    if not isinstance(function, backend._CDataBase) or backend.typeof(function).kind != "function":
        return None
    declared = backend.typeof(function)
    if declared.ellipsis:
        raise TypingError(f"a kernel cannot call {value!r}, which takes any number of arguments")
    result, *parameters = (_from_cffi_type(backend, t) for t in (declared.result, *declared.args))
    address = int(backend.cast(backend.new_primitive_type("uintptr_t"), function))
    return _for_address(value, address, Signature(result, tuple(parameters)))


# ---- Ufuncs of other libraries ----


def _for_ufunc(ufunc: np.ufunc) -> Operator:
    """It calls the ufunc's own loop for each element, and so gives the same results."""
    if ufunc.signature:
        raise TypingError(f"a kernel cannot call the generalized ufunc {ufunc.__name__}")
    name, parameters = ufunc.__name__, [f"a{i}" for i in range(ufunc.nin)]

    def choose(*given: ArgumentType) -> Operator:
        python = {"int": int, "float": float, "complex": complex}
        try:
            operands = [python.get(each.spelling) or dtype_of(each) for each in given]
            dtypes = ufunc.resolve_dtypes((*operands, *[None] * ufunc.nout))
            scalars = list(map(types.from_dtype, dtypes))
            index = [tuple(map(np.dtype, each.replace("->", ""))) for each in ufunc.types].index(
                dtypes
            )
        except (TypeError, ValueError) as error:
            raise TypingError(f"a kernel cannot call {name}{listed(given)}: {error}") from None
        inputs, outputs = scalars[: ufunc.nin], scalars[ufunc.nin :]
        raw, result = Generated(name), outputs[0] if len(outputs) == 1 else listed(outputs)
        _core.register_ufunc_loop(raw, ", ".join(map(str, inputs)), str(result), ufunc, index)
        casts = (f"np.{t.dtype.name}({each})" for t, each in zip(inputs, parameters, strict=True))
        return Generated(name, parameters, [f"return __raw({', '.join(casts)})"], {"__raw": raw})

    scalar = Generated(name)
    add_chooser(scalar, by_types(choose), "the ufunc's loops")
    if ufunc.nout != 1:
        return scalar
    body = [f"return __scalar({', '.join(parameters)})"]
    return Generated(name, parameters, body, {"__scalar": scalar}, "@jibe.vectorize")

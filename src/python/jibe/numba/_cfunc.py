"""`cfunc`, and the foreign functions that Numba itself provides."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from .. import _core
from .._extending.c_functions import CFunction, c_function, cython_function_address
from .._extending.generated import Generated
from .._extending.pointers import carray, farray
from .._operator import Operator
from ..types import Signature
from . import types
from ._spelling import normalize_signature
from ._typeof import as_dtype
from ._types_of_calls import to_jibe
from ._ufuncs import _kernel

__all__ = ["CFunc", "Lapack", "carray", "cfunc", "farray", "register_module"]


class CFunc(CFunction):
    """Calling it from Python runs the function as Python would."""

    _sig: types.Signature

    @property
    def _pyfunc(self) -> Any:
        return self.py_func

    @property
    def _numba_type_(self) -> types.Type:
        return types.FunctionType(self._sig)

    @property
    def native_name(self) -> str:
        return f"cfunc.{self.__module__}.{self.__qualname__}"

    def inspect_llvm(self) -> str:
        return self.llvm(", ".join(each.spelling for each in self.signature.args))

    def _call(self, *args: Any, **kwargs: Any) -> Any:
        return self.py_func(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<Numba C callback {self.__qualname__!r}>"


def cfunc(
    sig: Any, locals: Any = None, cache: bool = False, **options: Any
) -> Callable[..., CFunc]:
    """Compiles a function now, as a callback for C."""
    args, result = normalize_signature(sig)
    if result is None:
        raise TypeError("a C callback needs an explicit return type")
    declared = Signature(to_jibe(result), tuple(map(to_jibe, args)))

    def decorate(function: Any) -> CFunc:
        kernel = _kernel(function, options | {"locals": locals, "cache": cache})
        made = CFunc(kernel, declared, f"@jibe.jit(rules='numba', cache={bool(cache)})")
        made._sig = types.Signature(result, args)
        _core.redirect_calls(made, True)
        return made

    return decorate


def register_module(mod: object) -> None:
    """Kernels can call the functions of any module that cffi has built, registered or not."""


@functools.cache
def _solver(letter: str) -> Operator:
    address = cython_function_address("scipy.linalg.cython_lapack", f"{letter}gesv")
    solve = c_function(address, f"void({', '.join(['voidptr'] * 8)})", name="gesv")
    body = [
        "ints = np.array((n, nrhs, lda, ldb, 0), np.int32)",
        "__solve(ints, ints[1:], a, ints[2:], ipiv, b, ints[3:], ints[4:])",
        "return ints[4]",
    ]
    parameters = "kind n nrhs a lda ipiv b ldb".split()
    return Generated("numba_xgesv", parameters, body, {"__solve": solve})


class Lapack:
    """Of Numba's wrappers of SciPy's LAPACK, the one that solves a system in place."""

    @staticmethod
    def numba_xgesv(dtype: types.Type) -> Operator:
        return _solver({"f": "s", "d": "d", "F": "c", "D": "z"}[as_dtype(dtype).char])

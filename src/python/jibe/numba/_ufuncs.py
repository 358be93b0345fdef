"""`vectorize`, `guvectorize` and `stencil`, with Numba's rules."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from types import FunctionType
from typing import Any, Self

import numpy as np

from .. import _core
from .._definition import definition_of
from .._extending.argument_types import ArgumentType, dtype_of
from .._extending.choosers import add_chooser, by_types
from .._extending.generated import Decorated, Generated
from .._extending.gufuncs import GeneralizedUfunc, split_arguments
from .._extending.numpy_calls import (
    Dtypes,
    Loops,
    UfuncMethods,
    checked_identity,
    loop_inputs,
    operand_dtype,
)
from .._extending.stencils import OWN_OPTIONS, Stencil
from .._extending.ufuncs import element_loop
from .._kernel import Kernel
from .._operator import Operator
from ..types import Type
from . import types
from ._dispatcher import Dispatcher, _Declared, _make
from ._spelling import normalize_signature, spell
from ._typeof import as_dtype, from_dtype
from ._types_of_calls import to_jibe
from .errors import NumbaValueError, TypingError

_UFUNC_OPTIONS = ("identity", "target", "writable_args", "is_dynamic")


def _kernel(
    function: Any, options: dict[str, Any], declared: _Declared | None = None
) -> Dispatcher:
    """It is compiled even while the JIT is disabled, as Numba's ufuncs are."""
    if options.get("target", "cpu") not in ("cpu", "parallel"):
        raise ValueError(f"Unsupported target: {options['target']}")
    own = {name: value for name, value in options.items() if name not in _UFUNC_OPTIONS}
    if isinstance(function, Kernel):
        return _make(own, declared, function.py_func, function._current_definition())
    if not isinstance(function, FunctionType):
        raise TypeError(f"expected a function written in Python, not {function!r}")
    return _make(own, declared, function, definition_of(function))


def _loop_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ("cache", *_UFUNC_OPTIONS) if name in options}


class _ScalarLoops:
    """The signatures of an element-wise ufunc, each with the kernel that computes it."""

    def __init__(self, inferring: Dispatcher) -> None:
        self.inferring = inferring
        self.kernels: dict[Dtypes, Dispatcher] = {}  # by the types of the inputs and the output
        self.is_frozen = False

    def add(self, signatures: Iterable[Any]) -> None:
        declared: _Declared = {}
        for args, result in map(normalize_signature, signatures):
            declared.setdefault(args, result)
        kernel = self.inferring
        if any(declared.values()):
            kernel = _kernel(kernel, kernel.targetoptions, declared)
        kernel._freeze()
        for args, result in declared.items():
            output = (
                as_dtype(result)
                if result
                else dtype_of(Type(kernel.result_type(*map(spell, args))))
            )
            self.kernels.setdefault((*map(as_dtype, args), output), kernel)

    def infer(self, inputs: Dtypes) -> None:
        if all(dtypes[:-1] != inputs for dtypes in self.kernels):
            self.add([tuple(map(from_dtype, inputs))])

    def choose_for_kernel(self, *given: ArgumentType) -> Operator:
        inputs = tuple(map(dtype_of, given))
        if not self.is_frozen:
            self.infer(inputs)
        kinds = {each.kind for each in inputs}
        is_mixed = bool(kinds & set("iu") and kinds & set("fc"))

        def fits(have: np.dtype[Any], wanted: np.dtype[Any]) -> bool:
            if not self.is_frozen:
                return have == wanted
            return np.can_cast(have, wanted) or (
                is_mixed and have.kind in "iu" and wanted.kind in "fc"
            )

        name = self.inferring.__name__
        for dtypes, kernel in self.kernels.items():
            if all(map(fits, inputs, dtypes)):
                parameters = [f"a{i}" for i in range(len(inputs))]
                casts = (
                    f"np.{dtype.name}({a})" for a, dtype in zip(parameters, dtypes, strict=False)
                )
                body = [f"return __kernel({', '.join(casts)})"]
                return Generated(name, parameters, body, {"__kernel": kernel})
        raise TypingError(f"cannot call {name} with types ({', '.join(map(str, inputs))})")


class DUFunc(Decorated, UfuncMethods):
    """An element-wise ufunc, which gains a loop when none of its own takes a call."""

    __numba__ = "py_func"
    _scalar: _ScalarLoops
    _loop_of: Callable[[Operator], Operator]
    _built: tuple[int, Loops] | None
    _accepted: set[object]

    @classmethod
    def _make(  # type: ignore[override]
        cls, py_func: Any, options: dict[str, Any] | None = None, signatures: Sequence[Any] = ()
    ) -> Self:
        options = options or {}
        kernel = _kernel(py_func, {"error_model": "numpy", **options})
        name, count = kernel.__name__, kernel.py_func.__code__.co_argcount
        parameters, scalar, loops = (
            [f"a{i}" for i in range(count)],
            Generated(name),
            _ScalarLoops(kernel),
        )
        add_chooser(scalar, by_types(loops.choose_for_kernel), "the ufunc's loops")
        body = [f"return __scalar({', '.join(parameters)})"]
        made = super()._make(name, parameters, body, {"__scalar": scalar}, "@jibe.vectorize")
        made._wrap(kernel.py_func, kernel, options)
        made.nin, made._identity = count, checked_identity(options.get("identity"))
        made._scalar, made._built, made._accepted = loops, None, set()
        own = _loop_options(options)
        made._loop_of = functools.cache(lambda each: element_loop(name, each, [""] * count, own))
        if signatures:
            loops.add(signatures)
            loops.is_frozen = True
        _core.redirect_calls(made, True)
        return made

    @property
    def _dispatcher(self) -> Dispatcher:
        return self._scalar.inferring

    @property
    def _frozen(self) -> bool:
        return self._scalar.is_frozen

    @_frozen.setter
    def _frozen(self, value: bool) -> None:
        self._scalar.is_frozen, self._settled = value, None

    @property
    def ufunc(self) -> np.ufunc:
        return self._loops().ufunc

    def add(self, sig: Any) -> None:
        if self._frozen:
            raise RuntimeError(f"compilation disabled for {self}")
        self._scalar.add([sig])

    def _compile_for_argtys(self, argtys: Any, return_type: types.Type | None = None) -> None:
        self.add(types.Signature(return_type, argtys))

    def disable_compile(self) -> None:
        if not self._scalar.kernels:
            raise RuntimeError("nothing has been compiled for the calls to use")
        self._frozen = True

    def build_ufunc(self) -> Self:
        return self

    def _loop_dtypes(self) -> Iterable[Dtypes]:
        return self._scalar.kernels

    def _loops(self) -> Loops:
        kernels = self._scalar.kernels
        if self._built is None or self._built[0] != len(kernels):
            pairs = [(dtypes, self._loop_of(kernel)) for dtypes, kernel in kernels.items()]
            self._built = len(pairs), self._new_ufunc(pairs)
        return self._built[1]

    def _loops_for(self, method: str, inputs: Sequence[Any], options: dict[str, Any]) -> Loops:
        if self._scalar.is_frozen:
            self._settled = self._loops()
        else:
            operands = loop_inputs(method, inputs)
            key = tuple(
                type(each) if type(each) in (int, float, complex) else operand_dtype(each)
                for each in operands
            )
            if key not in self._accepted and len(key) == self.nin:
                try:
                    self._loops().ufunc.resolve_dtypes((*key, None))
                except TypeError:
                    self._scalar.infer(tuple(map(operand_dtype, operands)))
                self._accepted.add(key)
        return self._loops()

    def __reduce__(self) -> tuple[Any, ...]:
        reduced = super().__reduce__()
        if reduced[0] is not type(self):
            return reduced
        return *reduced, ([*self._scalar.kernels], self._frozen)

    def __setstate__(self, state: tuple[list[Dtypes], bool]) -> None:
        rows = (tuple(map(from_dtype, dtypes)) for dtypes in state[0])
        self._scalar.add([types.Signature(row[-1], row[:-1]) for row in rows])
        self._frozen = state[1]

    def __repr__(self) -> str:
        return f"<numba._DUFunc {self.__name__!r}>"


def vectorize(ftylist_or_function: Any = (), **options: Any) -> Any:
    """Makes a function of scalars a ufunc."""
    first = ftylist_or_function
    if isinstance(first, FunctionType | Kernel):
        return DUFunc(first, options)
    is_one = isinstance(first, str | types.Signature | types.FunctionType)
    return lambda function: DUFunc(function, options, [first] if is_one else list(first or ()))


class GUFunc(GeneralizedUfunc):
    __numba__ = "py_func"

    def _protected_inputs(self) -> int:
        return 0

    @property
    def is_dynamic(self) -> bool:
        return not self._core.declared

    @property
    def ufunc(self) -> np.ufunc | None:
        return None if self.is_dynamic else self._loops_for("__call__", (), {}).ufunc

    def __repr__(self) -> str:
        return f"<numba._GUFunc {self.__name__!r}>"


def guvectorize(*signatures_and_layout: Any, **options: Any) -> Callable[[Any], GUFunc]:
    """Makes a generalized ufunc of a function that writes its outputs to its last parameters."""
    signatures, layout = split_arguments(signatures_and_layout)
    parameters = []
    for args, result in map(normalize_signature, signatures):
        if result not in (None, types.void):
            raise TypeError(
                f"a guvectorized function cannot return a value, but this gives {result}"
            )
        parameters.append(tuple(map(to_jibe, args)))

    def decorate(function: Any) -> GUFunc:
        kernel = _kernel(function, {"error_model": "numpy", **options})
        if parameters:
            kernel._freeze()
        return GUFunc(kernel, parameters, layout, _loop_options(options))

    return decorate


def stencil(func_or_mode: Any = "constant", **options: Any) -> Any:
    """Makes a stencil of a function that indexes its arrays relative to the current element."""
    if unknown := options.keys() - set(OWN_OPTIONS):
        raise NumbaValueError(f"Unknown stencil option {min(unknown)}")
    if isinstance(func_or_mode, str) and func_or_mode != "constant":
        raise NumbaValueError(f"Unsupported mode style {func_or_mode}")

    def decorate(function: Any) -> Stencil:
        return Stencil(_kernel(function, {}), options | {"rules": "numba"})

    return decorate if isinstance(func_or_mode, str) else decorate(func_or_mode)

"""`jit`, and the kernels that it makes, with the methods of Numba's dispatchers."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable
from types import CellType, FunctionType, MethodType
from typing import IO, Any, Self

from .._definition import Definition, definition_of
from .._kernel import Kernel, write_decorator
from . import config, types
from ._frozen import FrozenGlobals
from ._spelling import ANYTHING, normalize_signature, read, read_list, spell, spell_signature

_Arguments = tuple[types.Type, ...]
_Declared = dict[_Arguments, types.Type | None]  # each with its result, if that was given

# These steer Numba's own compiler, and change no result.
_HINTS = {
    "_dbg_extend_lifetimes", "_dbg_optnone", "_nrt", "debug", "forceinline", "inline", "looplift",
    "no_cfunc_wrapper", "no_cpython_wrapper", "no_rewrites", "nogil", "nopython",
}  # fmt: skip
_OPTIONS = {"boundscheck", "cache", "error_model", "fastmath", "forceobj", "locals", "parallel"}


def jibe_options(options: dict[str, Any]) -> dict[str, Any]:
    """The options of `jibe.jit` for those of `numba.jit`."""
    if unknown := options.keys() - _HINTS - _OPTIONS:
        raise KeyError(f"Unrecognized options: {unknown}")
    kept = {name: options[name] for name in sorted(_OPTIONS) if options.get(name) is not None}
    if isinstance(flags := kept.get("fastmath"), dict):
        kept["fastmath"] = [name for name, is_on in flags.items() if is_on]
    if isinstance(kept.get("parallel"), dict):
        kept["parallel"] = kept["parallel"].get("prange", True)
    if declared := kept.pop("locals", None):
        kept["locals"] = {name: spell(each) for name, each in declared.items()}
    if config.BOUNDSCHECK:
        kept["boundscheck"] = True
    return kept | {"rules": "numba"}


def _write(declared: _Declared | None, options: dict[str, Any]) -> str:
    spelled = [spell_signature(*pair) for pair in (declared or {}).items()]
    return write_decorator("jit", spelled or None, jibe_options(options))


class CompileResult:
    """A dispatcher's code for one tuple of argument types."""

    objectmode = False

    def __init__(self, dispatcher: Dispatcher, args: _Arguments, result: types.Type | None):
        self._dispatcher, self._args, self._result = dispatcher, args, result

    @functools.cached_property
    def signature(self) -> types.Signature:
        result = self._result
        if result is None:
            result = types.unliteral(read(self._dispatcher.result_type(*map(spell, self._args))))
        return types.Signature(result, self._args)

    @functools.cached_property
    def entry_point(self) -> Dispatcher:
        """It converts its arguments to these types."""
        whole, declared = self._dispatcher, {self._args: self._result}
        return _make(whole.targetoptions, declared, whole.py_func, whole._current_definition())


class Dispatcher(Kernel):
    """A kernel with Numba's rules."""

    __module__ = "jibe.numba._dispatcher"
    __numba__ = "py_func"
    targetoptions: dict[str, Any]
    _declared: _Declared | None  # if no other types may be compiled for
    _requested: dict[_Arguments, CompileResult]

    @staticmethod
    def _names_seen_by(function: FunctionType, cells: dict[str, CellType]) -> FrozenGlobals:
        return FrozenGlobals(function, cells)

    @property
    def overloads(self) -> dict[_Arguments, CompileResult]:  # type: ignore[override]
        for spelled in self._compiled_types() if self._declared is None else ():
            args = tuple(map(types.unliteral, read_list(spelled)))
            self._requested.setdefault(args, CompileResult(self, args, None))
        return self._requested

    @property
    def signatures(self) -> list[_Arguments]:  # type: ignore[override]
        return list(self.overloads)

    @property
    def nopython_signatures(self) -> list[types.Signature]:
        return [each.signature for each in self.overloads.values()]

    @property
    def locals(self) -> dict[str, types.Type]:
        return dict(self.targetoptions.get("locals") or {})

    @property
    def __code__(self) -> Any:
        return self.py_func.__code__

    func_code = __code__

    @property
    def __defaults__(self) -> Any:
        return self.py_func.__defaults__

    @property
    def __signature__(self) -> inspect.Signature:
        return inspect.signature(self.py_func)

    def compile(self, sig: Any) -> Callable[..., Any]:
        """Checks the function for these types, and gives something to call with them."""
        args, result = normalize_signature(sig)
        if args not in self.overloads:
            if self._declared is not None:
                raise RuntimeError("compilation disabled")
            self._freeze()
            if not any(ANYTHING in spell(each) for each in args):
                self.result_type(", ".join(map(spell, args)))
            self._requested[args] = CompileResult(self, args, result)
        return self._requested[args].entry_point

    def get_overload(self, sig: Any) -> Callable[..., Any]:
        return self.overloads[normalize_signature(sig)[0]].entry_point

    def disable_compile(self, val: bool = True) -> None:
        """From now on, arguments are converted to the types that have been compiled for."""
        declared = {args: each._result for args, each in self.overloads.items()} if val else None
        if val and not declared:
            raise RuntimeError("nothing has been compiled for the calls to use")
        if declared != self._declared:
            self._declared = declared
            self.recompile()

    def recompile(self) -> None:
        """Takes on the present values of globals and of `targetoptions`."""
        self._requested = {
            args: CompileResult(self, args, each._result) for args, each in self.overloads.items()
        }
        self._decorator = _write(self._declared, self.targetoptions)
        self._reload()
        if self._requested:
            self._freeze()

    def enable_caching(self) -> None:
        self.targetoptions["cache"] = True
        self.recompile()

    def _freeze(self) -> None:
        if isinstance(self._body.names, FrozenGlobals):
            self._body.names.freeze(with_callees=True)

    def _inspect(self, show: Callable[..., str], signature: Any) -> Any:
        if signature is None:
            return {args: self._inspect(show, args) for args in self.signatures}
        return show(", ".join(map(spell, normalize_signature(signature)[0])))

    def inspect_llvm(self, signature: Any = None) -> Any:
        return self._inspect(self.llvm, signature)

    def inspect_asm(self, signature: Any = None) -> Any:
        return self._inspect(self.asm, signature)

    def inspect_types(self, file: IO[str] | None = None, signature: Any = None) -> None:
        """Prints the typed IR."""
        for args in [signature] if signature else self.signatures:
            print(self.__name__, args, file=file or sys.stdout)
            print(self._inspect(self.typed_ir, args), file=file or sys.stdout)

    def parallel_diagnostics(self, signature: Any = None, level: int = 1) -> None:
        """Prints what was done to each loop."""
        for args in [signature] if signature else self.signatures:
            print(self._inspect(self.explain, args))

    def __get__(self, instance: object, owner: type | None = None) -> Self | MethodType:
        return self if instance is None else MethodType(self, instance)

    def __repr__(self) -> str:
        return f"CPUDispatcher({self.py_func!r})"

    def __reduce__(self) -> str | tuple[Any, ...]:
        from .._pickling import reduce_kernel

        return reduce_kernel(self, functools.partial(_make, self.targetoptions, self._declared))


def _make(
    options: dict[str, Any],
    declared: _Declared | None,
    function: FunctionType,
    definition: Definition,
    decorator: str | None = None,
) -> Dispatcher:
    cls = Dispatcher
    if inspect.isgeneratorfunction(function):
        from ._generators import GeneratorDispatcher as cls  # It builds on this module.
    made = cls(function, definition, decorator or _write(declared, options))
    for name in vars(function).keys() - {"__wrapped__"}:
        vars(made).setdefault(name, vars(function)[name])
    made._give_plain_numbers()
    made.targetoptions, made._declared = dict(options), declared
    made._requested = {args: CompileResult(made, args, r) for args, r in (declared or {}).items()}
    if declared:  # Numba compiles here.
        made._freeze()
    return made


def jit(signature_or_function: Any = None, locals: Any = None, **options: Any) -> Any:
    """Makes a function a kernel with Numba's rules."""
    first = signature_or_function
    has_function = callable(first) and not isinstance(first, types.Type)
    declared = None
    if first is not None and not has_function:
        declared = dict(map(normalize_signature, first if isinstance(first, list) else [first]))
    options = {"nopython": True, "boundscheck": None, **options}
    options |= {"locals": locals} if locals else {}

    def decorate(function: Any) -> Any:
        if isinstance(function, Kernel):
            raise TypeError(f"{function} is compiled already; decorate its py_func")
        if not isinstance(function, FunctionType):
            raise TypeError(f"jit takes a function written in Python, not {function!r}")
        if config.DISABLE_JIT:
            return function
        if options.get("forceobj"):
            from ._objmode import ObjectFunction

            return ObjectFunction(function, options)
        return _make(options, declared or None, function, definition_of(function))

    return decorate(first) if has_function else decorate


njit = jit

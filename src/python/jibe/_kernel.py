"""Kernels made from Python functions."""

from __future__ import annotations

import functools
import re
import sys
import weakref
from collections.abc import Callable
from types import CellType, CodeType, FunctionType
from typing import Any, Self, overload

import numpy as np

from . import _classes, _core
from ._definition import Definition, default_global, defaults_of, definition_of, with_defaults
from ._errors import TypingError
from ._globals import ClassGlobals, Globals, load_source
from ._operator import Operator, RegisteredOverload, Source
from .types import Signature, Type, from_dtype


def _watch(function: FunctionType) -> tuple[_core.Binding, ...]:
    """Bindings that hold until the function's code or defaults change."""
    code, keyword_defaults = function.__code__, function.__kwdefaults__
    names = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
    entries = (
        [] if keyword_defaults is None else [_core.Binding(keyword_defaults, n) for n in names]
    )
    return _core.Binding(function, ""), *entries


def has_with_statement(definition: Definition) -> bool:
    return bool(re.search(r"\n[ \t]+with[ (]", definition.text))


def _load(
    cls: type[Kernel], function: FunctionType, definition: Definition, decorator: str
) -> Source:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    cells |= {default_global(name): CellType(v) for name, v in defaults_of(function).items()}
    if has_with_statement(definition):
        from ._extending.object_blocks import lift_object_blocks  # It builds on this module.

        definition, blocks = lift_object_blocks(function, definition)
        cells |= blocks
    # The decorator goes just above the `def`. A first line of 0 would mean "the default".
    blank_lines = 1 if definition.line == 1 else 0
    return load_source(
        "\n" * blank_lines + f"{decorator}\n{definition.text}",
        cls._names_seen_by(function, cells),
        file=definition.file,
        first_line=definition.line - 1 - blank_lines,
        trusted=True,
        look_up_first=True,
    )


def _load_refusal(code: CodeType, name: str, reason: str) -> Source:
    """A `def` that fails to compile, so that only the calls which reach it are refused."""

    def refuse(_: str) -> tuple[int, object]:
        raise TypingError(reason)

    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    parameters = "".join(f"{each}=None, " for each in names)
    text = f"def {name}({parameters}*__rest__): return __refused__"
    source = Source(text, refuse, code.co_filename, first_line=code.co_firstlineno)
    source.dependencies, source.overloads, source.chosen = {}, [], []
    return source


class Kernel(Operator):
    """A Python function that is compiled for each set of argument types, on first use."""

    __module__ = "jibe"
    __name__: str
    __qualname__: str
    _module: Source
    _body: Source
    _overloaded: Operator  # set by `overload`, to keep it alive

    def __new__(cls, function: FunctionType, definition: Definition, decorator: str) -> Self:
        return super().__new__(cls, _load(cls, function, definition, decorator), definition.name)

    def __init__(self, function: FunctionType, definition: Definition, decorator: str) -> None:
        super().__init__(self._module, definition.name)
        self._wrap(function, decorator)
        self._body.origin = _watch(function)
        self._written = function.__code__, definition
        _follow_autoreload()

    @staticmethod
    def _names_seen_by(function: FunctionType, cells: dict[str, CellType]) -> Globals:
        return Globals(function.__globals__, kernel_of, cells)

    def _wrap(self, function: FunctionType, decorator: str) -> None:
        functools.update_wrapper(self, function, updated=())
        self.py_func = function  # as Python would run it
        self._decorator = decorator

    def _current_definition(self) -> Definition:
        code, definition = self._written
        if code is not self.py_func.__code__:
            return definition_of(self.py_func, code)
        return with_defaults(definition, defaults_of(self.py_func))

    def _current_sources(self) -> tuple[Source, ...]:
        if not all(binding.holds() for binding in self._body.origin):
            self._reload()
        return self._module, self._body

    def _reload(self) -> None:
        """Takes on the function's present code and defaults, and stays the same operator."""
        function = self.py_func
        origin, code = _watch(function), function.__code__
        try:
            definition = self._current_definition()
            name, body = definition.name, _load(type(self), function, definition, self._decorator)
            self._written = code, definition
        except (TypeError, ValueError, SyntaxError) as error:
            name, body = self.name, _load_refusal(code, self.name, str(error))
        body.origin = origin
        replaced = self._body  # It must outlast its overloads, which are renewed below.
        self._redefine(body, name)
        replaced.origin = ()
        replaced.invalidate(replaced.dependencies)
        for registered in list(self._serves_as):
            registered.renew()
        self._follow_reloaded_function()

    def _follow_reloaded_function(self) -> None:
        # Autoreload gives an old function the very `__dict__` of its successor.
        attributes = vars(self.py_func)
        successor = attributes.get("__jibe_kernel__", self)
        if successor is not self and vars(successor.py_func) is attributes:
            self._take_overloads_of(successor)

    def _take_overloads_of(self, successor: Kernel) -> None:
        """Replaces the overloads from its own module, which has been run again."""
        for registered in list(self._module.overloads):
            kernel = registered.kernel
            if isinstance(kernel, Kernel) and kernel.__module__ == self.__module__:
                registered.release()
        kept = {(each.kernel, each.target) for each in self._module.overloads}
        for registered in successor._module.overloads:
            if (registered.kernel, registered.target) not in kept:
                RegisteredOverload(self, registered.kernel, registered.target)

    def _become(self, successor: Kernel) -> None:
        """Makes a kernel from before its module was reloaded act as the one from after."""
        if successor.py_func is self.py_func and successor._decorator == self._decorator:
            return
        taken_over = {(each.operator(), each.target) for each in successor._serves_as}
        for registered in list(self._serves_as):
            if (registered.operator(), registered.target) in taken_over:
                registered.release()
        self._wrap(successor.py_func, successor._decorator)
        self._written = successor._written
        self._reload()
        self._take_overloads_of(successor)

    @property
    def target(self) -> str | None:
        """The target that the kernel is fixed to, or None if it is flexible."""
        return self._describe()[2]

    def __repr__(self) -> str:
        return f"<jibe kernel {self.__qualname__}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        from ._pickling import reduce_kernel  # It builds on this module, and few programs need it.

        return reduce_kernel(self)


_AUTORELOAD_RULE = (
    lambda old, new: isinstance(old, Kernel) and isinstance(new, Kernel),
    Kernel._become,
)


def _follow_autoreload() -> None:
    """Has IPython update the kernels that were imported from a module, as it does functions."""
    rules = getattr(sys.modules.get("IPython.extensions.autoreload"), "UPDATE_RULES", None)
    if rules is not None and _AUTORELOAD_RULE not in rules:
        rules.append(_AUTORELOAD_RULE)


# A kernel holds its function, so the function's id cannot be used again while the entry lasts.
_plain_kernels: weakref.WeakValueDictionary[int, Kernel] = weakref.WeakValueDictionary()


def kernel_of(function: FunctionType) -> Kernel:
    """The one kernel that stands for an undecorated function, wherever other kernels call it."""
    if known := _plain_kernels.get(id(function)):
        return known
    made = Kernel(function, definition_of(function), "")
    made._follow_reloaded_function()
    return _plain_kernels.setdefault(id(function), made)


def _load_class(members: _classes.Members, name: str) -> Source:
    names = ClassGlobals(members, kernel_of)
    return load_source(members.source_text(), names, file="<class>", name=name, trusted=True)


_classes.loaders.append(_load_class)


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
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise TypeError(f"{value!r} is no value for an option or a signature")


def write_decorator(name: str, signatures: Any, options: dict[str, Any]) -> str:
    written = [] if signatures is None else [repr(_as_literal(signatures))]
    written += (f"{option}={_as_literal(value)!r}" for option, value in options.items())
    return f"@{name}({', '.join(written)})"


def _decorate(name: str, first: Any, options: dict[str, Any], cls: type[Kernel] = Kernel) -> Any:
    has_function = isinstance(first, FunctionType | Kernel)
    if not has_function and callable(first) and not isinstance(first, Type):
        raise TypeError(f"{name} takes a function written in Python, not {first!r}")
    decorator = write_decorator(name, None if has_function else first, options)

    def decorate(function: Any) -> Kernel:
        if isinstance(function, Kernel):
            return cls(function.py_func, function._current_definition(), decorator)
        if not isinstance(function, FunctionType):
            raise TypeError(f"{name} takes a function written in Python, not {function!r}")
        plain = _plain_kernels.get(id(function))
        if plain and plain._module.overloads and decorator == "@jit()":
            return plain
        return cls(function, definition_of(function), decorator)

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
    `inline`, `error_model`, `locals` and `rules`. Signatures cast the arguments and the result.
    """
    return _decorate("jit", signature_or_function, options)


njit = jit


def prange(*bounds: int) -> range:
    """`range`, for a loop whose iterations are independent. See the option `parallel`."""
    return range(*bounds)

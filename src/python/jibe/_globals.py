"""Answering the compiler's questions about a kernel's globals, and recording the answers."""

import builtins
import collections
import enum
import operator
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from . import _classes, _core
from ._errors import TypingError, describe_exception_class, shaping_methods
from ._instances import attributes_of, constant_stand_in
from ._interop import redefines, watch_memory
from ._operator import Dependency, Operator, Source
from ._ops import Namespace, Registry
from .types import Scalar

UNBOUND = object()

# The compiler knows these by name. Importing from one of their modules gives the same member.
_LIBRARY_ROOTS = (
    *("bisect", "builtins", "cmath", "collections", "copy", "dataclasses", "enum", "functools"),
    *("heapq", "itertools", "jibe", "math", "numba", "numpy", "operator", "random"),
)
_LIBRARY_MODULES = (
    *_LIBRARY_ROOTS,
    "numpy.fft",
    "jibe.numba",
    "numpy.linalg",
    "numpy.random",
    "numpy.lib.stride_tricks",
    "numpy.polynomial.polynomial",
    "numpy.polynomial.polyutils",
)
_FOREIGN_LIBRARIES = ("ctypes.CDLL", "cffi.api.FFI", "_cffi_backend.FFI", "_cffi_backend.Lib")
_CHANGING_COLLECTIONS = (
    *(dict, set, collections.deque),
    *(collections.Counter, collections.OrderedDict, collections.defaultdict),
)

# By its id, an object and what makes the operator that kernels call in its place.
stand_ins: dict[int, tuple[object, Callable[[], Operator]]] = {}


def operator_in_place_of(value: object) -> Operator | None:
    """The operator for an overloaded function, or for one of another library's."""
    if known := stand_ins.get(id(value)):
        return known[1]()
    if (
        not callable(value)
        or isinstance(value, FunctionType | Operator | type)
        or library_path(value)
    ):
        return None
    from ._extending.stand_ins import foreign_operator  # It builds on this module.

    return foreign_operator(value)


def _holds_foreign_functions(value: object) -> bool:
    classes = (f"{cls.__module__}.{cls.__name__}" for cls in type(value).__mro__)
    return any(each.startswith(_FOREIGN_LIBRARIES) for each in classes)


def library_path(value: object) -> str | None:
    """The dotted name of a value that belongs to a library that the compiler knows."""
    if isinstance(value, Registry | Namespace):
        return repr(value)
    if isinstance(value, Scalar):
        return f"numpy.{value.dtype.name}"
    name = getattr(value, "__name__", None)
    if not isinstance(name, str) or isinstance(value, Operator):
        return None
    if isinstance(value, ModuleType):
        return name if name.partition(".")[0] in _LIBRARY_ROOTS else None
    for module in _LIBRARY_MODULES:
        if module in sys.modules and vars(sys.modules[module]).get(name) is value:
            return f"{module}.{name}"
    return None


def _operators_in(value: object) -> Iterator[Operator]:
    if isinstance(value, Operator):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _operators_in(item)


def _describe_dtype(array: np.ndarray[Any, Any]) -> object:
    """A layout tells only plain data types apart. A record's fields can be renamed in place."""
    return array.dtype, array.dtype.names


def _identity(value: object) -> object:
    if type(value) is tuple:
        return tuple(map(_identity, value))
    # A layout is recorded anew each time.
    return value if type(value) in (bytes, int) else id(value)


class Globals:
    """The names that one piece of source can see."""

    _entered = threading.local()

    def __init__(
        self,
        variables: dict[str, Any],
        kernel_of: Callable[[FunctionType], Operator],
        cells: Mapping[str, CellType] | None = None,
    ) -> None:
        self._variables = variables
        self._cells = cells or {}
        self._kernel_of = kernel_of
        self.dependencies: dict[Any, Dependency] = {}

    def look_up(self, dotted_name: str) -> tuple[int, object]:
        first, *attributes = dotted_name.split(".")
        binding = _core.Binding(self._cells.get(first, self._variables), first)
        bindings = [binding]
        if binding.get(UNBOUND) is UNBOUND:
            if first in self._cells:
                raise NameError(f"the closure variable {first!r} has no value yet", name=first)
            binding = _core.Binding(vars(builtins), first)
            # Every call would pay to watch Python's own `range` and the like.
            if library_path(binding.get(None)) is None:
                bindings.append(binding)
        for attribute in attributes:
            owner = binding.get(UNBOUND)
            if owner is UNBOUND:
                break
            # A dict is the cheaper to watch, but a module may work an attribute out on demand.
            is_plain = isinstance(owner, ModuleType) and attribute in vars(owner)
            bindings.append(binding := _core.Binding(vars(owner) if is_plain else owner, attribute))

        return self._answer(dotted_name, binding.get(UNBOUND), bindings)

    def _answer(
        self, dotted_name: str, named: object, bindings: list[_core.Binding]
    ) -> tuple[int, object]:
        kind, value = self._classify(named, bindings)
        operators = tuple(_operators_in(value))
        # If something was rebound unnoticed, its older binding stays too, and gives that away.
        found = tuple(each.get(UNBOUND) for each in bindings)
        key = dotted_name, _identity(found)
        if (key, 0) not in self.dependencies:
            added = {(key, i): Dependency(each, operators) for i, each in enumerate(bindings)}
            self.dependencies.update(added)
            _core.note_new_dependency()
        return kind, value

    def _classify(self, value: object, bindings: list[_core.Binding]) -> tuple[int, object]:
        if value is UNBOUND:
            return _core.SYMBOL_MISSING, None
        if path := library_path(value):
            return _core.SYMBOL_LIBRARY, path
        if isinstance(value, int) and not -(2**63) <= value < 2**63:
            return _core.SYMBOL_INTEGER, str(int(value))
        if _classes.is_user_class(value):
            return _core.SYMBOL_VALUE, constant_stand_in(value)
        if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
            if redefines(value, ["__new__", "__init__"]):
                raise TypingError(
                    f"a kernel cannot make a {value.__name__}, which has a constructor of its own"
                )
            instance = tuple.__new__(value, [None] * len(value._fields))
            defaults = tuple(getattr(value, "_field_defaults", {}).values())
            if isinstance(value.__new__, FunctionType):  # It changes with the fields and defaults.
                bindings.append(_core.Binding(value.__new__, ""))
                defaults = value.__new__.__defaults__ or ()
            return _core.SYMBOL_TUPLE_CLASS, (instance, self._as_constant(defaults, bindings))
        if isinstance(value, type) and (names := describe_exception_class(value)):
            # The base of a class that needs its members may hold some of them.
            if shaping_methods(value) or isinstance(self, ClassGlobals):
                return _core.SYMBOL_EXCEPTION, (*names, _classes.operator_of_class(value))
            return _core.SYMBOL_EXCEPTION, names
        if id(value) not in stand_ins and (
            isinstance(value, ModuleType | type) or _holds_foreign_functions(value)
        ):
            return _core.SYMBOL_NAMESPACE, None
        return _core.SYMBOL_VALUE, self._as_constant(value, bindings)

    def _as_constant(self, value: Any, bindings: list[_core.Binding]) -> object:
        if replacement := operator_in_place_of(value):
            return replacement
        if isinstance(value, FunctionType):
            return self._kernel_of(value)
        if memory := watch_memory(value):
            bindings.append(memory)
        if isinstance(value, np.ndarray) and value.dtype not in _core.DTYPES:
            bindings.append(_core.Binding(value, "", _describe_dtype))
        if isinstance(value, _core.Container):
            raise TypingError(
                f"a jibe.{type(value).__name__} cannot be a global, as it may change unseen; "
                "pass it as an argument, or use a plain list, dict or set"
            )
        if type(value) is collections.defaultdict:
            bindings.append(_core.Binding(value, "", operator.attrgetter("default_factory")))
        if type(value) in _CHANGING_COLLECTIONS:
            bindings.append(_core.Binding(value, ""))
            members: Any = bindings[-1].get(())
            for member in members:
                self._as_constant(member, bindings)
        if (tagged := constant_stand_in(value)) is not None:
            return self._as_constant_instance(value, tagged, bindings)
        if type(value) is list:  # It is a constant, for as long as its items stay the same.
            bindings.append(_core.Binding(value, ""))
            items: Any = bindings[-1].get(None)
            return [self._as_constant(item, bindings) for item in items]
        if type(value) is tuple or (isinstance(value, tuple) and hasattr(value, "_make")):
            return tuple.__new__(type(value), (self._as_constant(item, bindings) for item in value))
        if isinstance(value, tuple):  # One of another class cannot be made again.
            for item in value:
                self._as_constant(item, bindings)
        return value

    def _as_constant_instance(
        self, value: object, tagged: tuple[Any, ...], bindings: list[_core.Binding]
    ) -> object:
        """It is a constant, for as long as its attributes stay the same."""
        if any(value is outer for outer in self._entered.__dict__.setdefault("instances", [])):
            raise TypingError(
                f"a kernel cannot use this {type(value).__name__}, which holds itself"
            )
        if not isinstance(value, type | tuple | enum.Enum):
            own = getattr(value, "__dict__", {})
            names = (name for name, _ in attributes_of(value))
            bindings += (_core.Binding(own if name in own else value, name) for name in names)
        self._entered.instances.append(value)
        try:
            return type(tagged)(self._as_constant(item, bindings) for item in tagged)
        finally:
            self._entered.instances.pop()


class ClassGlobals(Globals):
    """The names in the source that describes a class."""

    def __init__(
        self, members: _classes.Members, kernel_of: Callable[[FunctionType], Operator]
    ) -> None:
        super().__init__({}, kernel_of)
        self._members = members

    def look_up(self, dotted_name: str) -> tuple[int, object]:
        first, *attributes = dotted_name.split(".")
        found, bindings = self._members.find(first)
        for attribute in attributes:
            bindings.append(_core.Binding(found, attribute))
            found = bindings[-1].get(UNBOUND)
        # What an answer names is kept alive by its bindings.
        bindings = bindings or [_core.Binding(self._variables, first)]
        return self._answer(dotted_name, found, bindings)


def load_source(text: str, names: Globals | None, **options: Any) -> Source:
    """Loads kernel source that sees those names."""
    source = Source(text, names.look_up if names else None, **options)
    source.names = names
    source.dependencies = names.dependencies if names else {}
    source.overloads, source.chosen = [], []
    return source

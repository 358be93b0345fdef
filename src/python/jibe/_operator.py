"""Operators, and keeping their code in step with the Python names that it was compiled from."""

from __future__ import annotations

import ast
import inspect
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from . import _core
from .types import Type


class Dependency(NamedTuple):
    binding: _core.Binding
    operators: tuple[Operator, ...]  # those that the name stands for


class Overload(NamedTuple):
    """As it is pickled."""

    kernel: Operator
    target: str | None


class RegisteredOverload:
    """Keeps a kernel's current `def` registered as an overload. The operator owns it."""

    def __init__(self, operator: Operator, kernel: Operator, target: str | None) -> None:
        self.operator = weakref.ref(operator)
        self.kernel = kernel
        self.target = target
        kernel._current_sources()
        self._handle = _core.register_overload(operator, target, kernel)
        operator._registered_overloads().append(self)
        operator._note_registrations()
        kernel._serves_as.add(self)
        if operator._module is None:
            mark_globally_reachable(kernel)
        _core.note_new_dependency()

    def renew(self) -> None:
        if operator := self.operator():
            renewed = _core.register_overload(operator, self.target, self.kernel)
            replaced, self._handle = self._handle, renewed
            replaced.release()

    def release(self) -> None:
        self._handle.release()
        self.kernel._serves_as.discard(self)
        if (operator := self.operator()) and self in operator._registered_overloads():
            operator._registered_overloads().remove(self)
            operator._note_registrations()


class Source(_core.Module):
    """Loaded kernel source, with what its code depends on."""

    names: object = None  # what answers for its globals
    dependencies: dict[Any, Dependency]
    overloads: list[RegisteredOverload]  # of its operators
    chosen: list[Operator]  # what their choosers have picked
    entries: tuple[Operator, ...] = ()  # those of the registry that it defines
    origin: tuple[_core.Binding, ...] = ()  # the function that its text was written from

    def current_dependencies(self) -> list[Dependency]:
        """Drops the code if a name that it used has been rebound."""
        recorded = list(self.dependencies.values())
        if not all(dependency.binding.holds() for dependency in recorded):
            self.invalidate(self.dependencies)
        return recorded


# What a kernel can reach without naming it in Python: through the registry, or a retarget.
# Unlike a WeakSet, this can be listed while another thread adds to it.
_globally_reachable: weakref.WeakKeyDictionary[Source | Operator, None] = (
    weakref.WeakKeyDictionary()
)

operators_by_address: weakref.WeakValueDictionary[int, Operator] = weakref.WeakValueDictionary()

# The entries that own a registration's Python side, and so must last as long as it does.
_entries_in_use: set[Operator] = set()


def mark_globally_reachable(reachable: Source | Operator) -> None:
    _globally_reachable[reachable] = None
    _core.note_new_dependency()


class Operator(_core.Operator):
    """Something to call: a kernel, or an entry of the registry.

    The methods that show code take sample arguments, or types such as `"f64[::1], int"`, and go by
    the current target. With neither, they show each signature that is compiled for it.
    """

    __module__ = "jibe"

    def __init__(self, module: Source | None, name: str) -> None:
        operators_by_address[self._address] = self
        self._overloads: list[RegisteredOverload] = []  # unless its module has them
        self._serves_as: weakref.WeakSet[RegisteredOverload] = weakref.WeakSet()
        self._host_functions: list[Callable[..., Any]] = []
        self._fakes: list[Callable[..., Any]] = []

    def _registered_overloads(self) -> list[RegisteredOverload]:
        return self._module.overloads if self._module else self._overloads

    def _note_registrations(self) -> None:
        if self._module is None and (self._overloads or self._host_functions or self._fakes):
            _entries_in_use.add(self)
        else:
            _entries_in_use.discard(self)

    def _current_sources(self) -> tuple[Source, ...]:
        """The source behind it, brought up to date."""
        return (self._module,) if self._module else ()

    def _refresh(self) -> tuple[_core.Binding, ...]:
        """Drops stale code, and gives the bindings that a call must check from now on."""
        bindings: list[_core.Binding] = []
        seen: set[Source | Operator] = set()
        pending: list[Source | Operator | None] = [
            self,
            *(each() for each in _globally_reachable.keyrefs()),
        ]
        while pending:
            reached = pending.pop()
            if reached is None or reached in seen:
                continue
            seen.add(reached)
            if isinstance(reached, Operator):
                pending += reached._current_sources()
                continue
            bindings += reached.origin
            pending += (overload.kernel for overload in reached.overloads)
            pending += reached.chosen
            for dependency in reached.current_dependencies():
                pending += dependency.operators
                if reached.dependencies:
                    bindings.append(dependency.binding)
        return tuple(bindings)

    @property
    def signatures(self) -> list[str]:
        """The argument types of each specialisation that is compiled for the current target."""
        return self._compiled_types()

    def _compiled_types(self) -> list[str]:
        current = _core.current_target()
        return [types for target, types, _ in self._list_signatures() if target == current]

    @property
    def overloads(self) -> list[tuple[str, str]]:
        """The target and a description of each overload and host function."""
        self._refresh()
        return list(self._list_overloads())

    def ir(self) -> str:
        """The kernel and its overloads, before any types."""
        return self._show(_core.STAGE_IR, "", ())

    def result_type(self, *args: object) -> str:
        return self._show_stage(_core.STAGE_RESULT_TYPE, args).strip()

    def typed_ir(self, *args: object) -> str:
        return self._show_stage(_core.STAGE_TYPED, args)

    def explain(self, *args: object) -> str:
        """Which overload each call takes, and what was done to each loop."""
        return self._show_stage(_core.STAGE_EXPLAIN, args)

    def passes(self, *args: object) -> str:
        """The typed IR after each pass of the optimiser."""
        return self._show_stage(_core.STAGE_PASSES, args)

    def llvm(self, *args: object) -> str:
        return self._show_stage(_core.STAGE_LLVM, args)

    def asm(self, *args: object) -> str:
        return self._show_stage(_core.STAGE_ASM, args)

    def _show_stage(self, stage: int, args: tuple[object, ...]) -> str:
        if not args:
            compiled = self._compiled_types() or [""]
            return "\n".join(self._show(stage, types, ()) for types in compiled)
        if not any(isinstance(arg, str | Type) for arg in args):
            return self._show(stage, None, args)
        types = (str(arg) if isinstance(arg, str | Type) else _core.spell_type(arg) for arg in args)
        return self._show(stage, ", ".join(types), ())

    def __repr__(self) -> str:
        return f"<jibe operator {self.name}>"

    def __copy__(self) -> Operator:
        return self

    def __deepcopy__(self, memo: object) -> Operator:
        return self


class _Expression(str):
    """A default that is no literal, shown as it was written."""

    __repr__ = str.__str__


def _read_default(node: ast.expr | None) -> object:
    try:
        return ast.literal_eval(node) if node else inspect.Parameter.empty
    except ValueError:
        return _Expression(ast.unparse(node)) if node else None


def read_signature(parameters: str | None) -> inspect.Signature:
    """Reads a list of parameters, such as "(a, axis=None)", without evaluating it."""
    definition = ast.parse(f"def f{parameters or '(*args, **kwargs)'}: ...").body[0]
    assert isinstance(definition, ast.FunctionDef)
    written, kind = definition.args, inspect.Parameter
    positional = len(written.posonlyargs) + len(written.args)
    defaults = [None] * (positional - len(written.defaults)) + written.defaults
    defaults += [None] * bool(written.vararg) + written.kw_defaults + [None] * bool(written.kwarg)
    groups: list[tuple[Any, list[Any]]] = [
        (kind.POSITIONAL_ONLY, written.posonlyargs),
        (kind.POSITIONAL_OR_KEYWORD, written.args),
        (kind.VAR_POSITIONAL, [written.vararg]),
        (kind.KEYWORD_ONLY, written.kwonlyargs),
        (kind.VAR_KEYWORD, [written.kwarg]),
    ]
    named = [(each.arg, sort) for sort, group in groups for each in group if each]
    return inspect.Signature(
        [
            inspect.Parameter(name, sort, default=_read_default(default))
            for (name, sort), default in zip(named, defaults, strict=True)
        ]
    )

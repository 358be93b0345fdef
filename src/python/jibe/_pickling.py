"""Kernels travel as a name, or else as source with the globals that it uses; never as code."""

import dis
import importlib
import pkgutil
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from ._definition import Definition, global_names, nested_code
from ._globals import library_path
from ._kernel import Kernel, has_with_statement, kernel_of
from ._operator import Overload
from ._registry import register_overload

_Maker = Callable[[FunctionType, Definition, str], Kernel]


class _Call:
    """Unpickles as the result of a call."""

    def __init__(self, function: Any, *args: object) -> None:
        self._reduced = function, args

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


def _is_importable(named: Any) -> bool:
    found: object = sys.modules.get(named.__module__)
    for part in named.__qualname__.split("."):
        found = getattr(found, part, None)
    # Another process has its own main module, which `multiprocessing` may rename.
    return found is named and named.__module__ not in ("__main__", "__mp_main__")


def _import_with_submodules(name: str, submodules: list[str]) -> ModuleType:
    for submodule in submodules:
        importlib.import_module(submodule)
    return importlib.import_module(name)


def _portable(value: object, names_used: set[str]) -> object:
    if isinstance(value, ModuleType) and sys.modules.get(value.__name__) is value:
        prefix = value.__name__ + "."
        submodules = [
            name
            for name in list(sys.modules)
            if name.startswith(prefix) and names_used.issuperset(name[len(prefix) :].split("."))
        ]
        return _Call(_import_with_submodules, value.__name__, submodules)
    if path := library_path(value):
        return _Call(pkgutil.resolve_name, path)
    if isinstance(value, FunctionType) and not _is_importable(value):
        return kernel_of(value)
    return tuple(_portable(item, names_used) for item in value) if type(value) is tuple else value


def _variables_used(function: FunctionType) -> dict[str, object]:
    code = function.__code__
    variables = {
        instruction.argval: function.__globals__[instruction.argval]
        for part in (code, *nested_code(code))
        for instruction in dis.get_instructions(part)
        if instruction.opname == "LOAD_GLOBAL" and instruction.argval in function.__globals__
    }
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        variables[name] = cell.cell_contents
    return variables


def _rebuild(
    definition: Definition, decorator: str, attributes: dict[str, Any], make: _Maker = Kernel
) -> Kernel:
    module = compile("\n" * (definition.line - 1) + definition.text, definition.file, "exec")
    # Since Python 3.14, the code that works out annotations comes first.
    code = next(each for each in nested_code(module) if each.co_name == definition.name)
    function = FunctionType(code, {})
    for name, value in attributes.items():
        setattr(function, name, value)
    return make(function, definition, decorator)


def _restore(kernel: Kernel, state: tuple[dict[str, object], list[Overload]]) -> None:
    variables, overloads = state
    kernel.py_func.__globals__.update(variables)
    if has_with_statement(kernel._written[1]):  # Only now can its blocks be recognised.
        kernel._reload()
    for overload in overloads:
        register_overload(kernel, overload.kernel, overload.target)


def reduce_by_name(named: Any) -> tuple[Any, ...] | None:
    """None unless another process can import it."""
    path = f"{named.__module__}:{named.__qualname__}"
    return (pkgutil.resolve_name, (path,)) if _is_importable(named) else None


def reduce_kernel(kernel: Kernel, make: _Maker = Kernel) -> str | tuple[Any, ...]:
    if by_name := reduce_by_name(kernel):
        return by_name
    function = kernel.py_func
    names_used = global_names(function.__code__)

    def portable_values(values: dict[str, Any]) -> dict[str, object]:
        return {name: _portable(value, names_used) for name, value in values.items()}

    attributes = {
        name: getattr(function, name)
        for name in ("__name__", "__qualname__", "__module__", "__doc__")
    }
    attributes["__defaults__"] = _portable(function.__defaults__, names_used)
    attributes["__kwdefaults__"] = portable_values(function.__kwdefaults__ or {})
    # Globals and overloads come after the kernel itself, since they may lead back to it.
    overloads = [Overload(each.kernel, each.target) for each in kernel._module.overloads]
    state = portable_values(_variables_used(function)), overloads
    return (
        _rebuild,
        (kernel._current_definition(), kernel._decorator, attributes, make),
        state,
        None,
        None,
        _restore,
    )

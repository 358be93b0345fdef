"""Kernels made from source text."""

import inspect
import os
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from ._globals import Globals, load_source
from ._kernel import kernel_of
from ._operator import Operator, Source, mark_globally_reachable, read_signature
from ._ops import find_entry, forget_namespace
from ._parameters import check_definition_fits

# The registry reaches these, so they stay until they are unloaded.
_named_sources: dict[str, Source] = {}


class _SourceKernel(Operator):
    """A `def` of an unnamed module."""

    _module: Source

    def __init__(self, module: Source, name: str) -> None:
        super().__init__(module, name)
        self.__name__ = name
        self.__doc__ = self._describe()[1]

    @property
    def __signature__(self) -> inspect.Signature:
        return read_signature(self._describe()[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self._owner, self.__name__)

    _owner: "Module"


def _check_registrations(loaded: Source) -> None:
    try:
        for entry in loaded.entries:
            check_definition_fits(entry)
    except TypeError:
        loaded.unload_named()
        raise


class Module(ModuleType):
    """What `jibe.compile` gives. Its attributes are the kernels."""

    __module__ = "jibe"

    def __init__(self, source: str, name: str | None, options: dict[str, Any]) -> None:
        super().__init__(name or "<unnamed>")
        passed = dict(options)
        variables = passed.pop("globals")
        names = None if variables is None else Globals(variables, kernel_of)
        loaded = load_source(source, names, name=name, **passed)
        self.__jibe_source__ = loaded
        self.__jibe_arguments__ = source, name, options
        for kernel_name in dict.fromkeys(loaded.list_kernels()):
            if name is None:
                kernel = _SourceKernel(loaded, kernel_name)
                kernel._owner = self
                setattr(self, kernel_name, kernel)
            else:
                setattr(self, kernel_name, find_entry(f"{name}::{kernel_name}"))
        if name is not None:
            loaded.entries = tuple(getattr(self, each) for each in loaded.list_kernels())
            if name not in _named_sources:  # A replaced module could not be brought back.
                _check_registrations(loaded)
            _named_sources[name] = loaded
        # Its kernels may be reached through the registry, or as overloads of what is there.
        if names and (name is not None or options["trusted"]):
            mark_globally_reachable(loaded)

    def __repr__(self) -> str:
        return f"<jibe module {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        source, name, options = self.__jibe_arguments__
        return Module, (source, name, options | {"replace": name is not None})


def compile(
    source: str,
    name: str | None = None,
    *,
    file: str = "<source>",
    globals: dict[str, Any] | None = None,
    replace: bool = False,
    trusted: bool = False,
    import_path: Iterable[str | os.PathLike[str]] = (),
    memory_limit: int = 0,
) -> Module:
    """Loads the text of a kernel file. Nothing is compiled until it is called.

    With a `name`, each `def` is registered as `name::function` until `jibe.unload`; `replace` takes
    the name over from an earlier module. `globals` supplies names that the source does not bind.
    The source reads no file outside `import_path`, and turns bounds checks off only if `trusted`.
    `memory_limit` is the number of bytes that one call may hold, or 0 for no limit.
    """
    folders = [import_path] if isinstance(import_path, str | os.PathLike) else import_path
    options = {
        "file": file,
        "globals": globals,
        "replace": replace,
        "trusted": trusted,
        "import_path": ":".join(os.fspath(folder) for folder in folders),
        "memory_limit": memory_limit,
    }
    return Module(source, name, options)


def unload(module: Module) -> None:
    """Undoes a named module's registrations and frees its code."""
    source = module.__jibe_source__
    if module.__jibe_arguments__[1] is None:
        raise ValueError("an unnamed module is freed once nothing refers to it or to its kernels")
    if _named_sources.get(module.__name__) is source:
        del _named_sources[module.__name__]
        forget_namespace(module.__name__)
    source.unload_named()

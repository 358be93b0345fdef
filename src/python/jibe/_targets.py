"""Default targets, and registering and describing targets."""

import contextlib
import dataclasses
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._kernel import jit
from ._operator import Operator, mark_globally_reachable
from ._registry import Registration


def set_default_target(name: str | None, thread_only: bool = False) -> None:
    """Sets the target that is used outside any scope, by the process or by this thread alone.

    With `thread_only`, None makes the thread follow the process again.
    """
    _core.set_default_target(name, thread_only)


@contextlib.contextmanager
def default_target(name: str, thread_only: bool = False) -> Iterator[None]:
    """Like `set_default_target`, for a `with` block."""
    with Registration(_core.register_default_target(name, thread_only)):
        yield


def keep_replacements(callback: Callable[[Operator], Any]) -> Callable[[Operator], Operator]:
    """Wraps a retarget's callback. Each answer is kept for as long as its kernel exists."""
    if not callable(callback):
        raise TypeError(f"a retarget's callback is something to call, not {callback!r}")
    replacements: weakref.WeakKeyDictionary[Operator, list[Operator]] = weakref.WeakKeyDictionary()

    def replace(kernel: Operator) -> Operator:
        answer = callback(kernel)
        if not callable(answer):
            raise TypeError(f"a retarget's callback must return a kernel, not {answer!r}")
        replacement = answer if isinstance(answer, Operator) else jit(answer)
        if replacement is not kernel:
            # Threads that ask at once each get an answer, and the library may keep any of them.
            replacements.setdefault(kernel, []).append(replacement)
            mark_globally_reachable(replacement)
        return replacement

    return replace


class KernelInfo(NamedTuple):
    """What a target's hook is told of a kernel that is about to be compiled."""

    name: str
    argument_types: str
    file: str
    line: int
    fastmath: bool
    boundscheck: bool
    parallel: bool


def register_target(
    name: str,
    parent: str = "cpu",
    *,
    cpu: str | None = None,
    features: str | None = None,
    vector_bits: int | None = None,
    options: Mapping[str, object] | None = None,
    passes: str | None = None,
    version: str | None = None,
    refused_dtypes: Iterable[Any] = (),
    check_kernel: Callable[[KernelInfo], object] | None = None,
) -> Registration:
    """Adds a target, which inherits all that is not given.

    `vector_bits` of 0 keeps loops scalar. The options `fastmath`, `boundscheck`, `checked` and
    `cancellable` shape the code. `check_kernel` refuses a kernel by raising an exception.
    """

    def hook(kernel: str, types: str, file: bytes, line: int, *flags: int) -> None:
        assert check_kernel is not None
        check_kernel(KernelInfo(kernel, types, os.fsdecode(file), line, *map(bool, flags)))

    handle = _core.register_target(
        name,
        parent,
        cpu,
        features,
        _core.NO_VECTORS if vector_bits == 0 else vector_bits or 0,
        tuple(
            (option, str(value).lower() if isinstance(value, bool) else str(value))
            for option, value in (options or {}).items()
        ),
        passes,
        version,
        sum({1 << _core.DTYPES.index(np.dtype(dtype)) for dtype in refused_dtypes}),
        hook if check_kernel else None,
    )
    return Registration(handle, lambda: _core.default_retargets.pop(name, None))


@dataclasses.dataclass(frozen=True)
class TargetInfo:
    """A target's attributes, with inheritance applied."""

    name: str
    parent: str | None
    cpu: str | None
    features: str | None
    passes: str | None
    version: str | None
    vector_bits: int
    dtypes: tuple[np.dtype[Any], ...]
    options: dict[str, str]
    runs_here: bool

    def operators(self, inherited: bool = False) -> list[str]:
        """The operators that have an overload or a host function for this target."""
        return list(_core.list_target_ops(self.name, inherited))


def target_info(name: str | None = None) -> TargetInfo:
    """Describes a target, by default the current one."""
    fields = _core.target_info(_core.current_target() if name is None else name)
    taken = fields.pop("dtypes")
    dtypes = tuple(dtype for bit, dtype in enumerate(_core.DTYPES) if taken >> bit & 1)
    return TargetInfo(dtypes=dtypes, **fields)


def list_targets() -> list[str]:
    """The names of the targets, loaded or not."""
    return list(_core.list_targets())

"""Modes, which see every operator call that Python makes in a `with` block."""

import sys
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, ClassVar, NamedTuple, Self, final

from . import _core
from ._operator import Operator


class CallSite(NamedTuple):
    """Where one kernel calls another."""

    file: str
    line: int
    function: str


class _Block:
    """A context manager that changes the stack of modes."""

    def __init__(self, enter: Callable[..., None], *args: object) -> None:
        self._enter = enter
        self._args = args

    def __enter__(self) -> Any:
        self._enter(self, *self._args)
        return self._args[0] if self._args else None

    def __exit__(self, *exception: object) -> None:
        _core.leave_modes(self)


class Mode:
    """Subclass it, define `dispatch`, and use an instance in `with` to push it."""

    __module__ = "jibe"

    def dispatch(self, op: Operator, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Handles a call. Here the mode beneath is active, so calling `op` passes the call on."""
        return op(*args, **kwargs)

    def enter_nested(
        self, op: Operator, args: tuple[Any, ...], kwargs: dict[str, Any], where: CallSite
    ) -> None:
        """Define it to be told of each call that a kernel makes."""

    def leave_nested(self) -> None:
        """Follows each `enter_nested`, when that call ends."""

    @property
    def beneath(self) -> "Mode | type | None":
        """The mode under this one on the current stack."""
        return _core.mode_beneath(_handle_of(self))

    def reinstated(self) -> AbstractContextManager[Self]:
        """For use in `dispatch`: a block in which this mode sees the handler's own calls."""
        return _Block(_core.reinstate_mode, self, _handle_of(self))

    def __enter__(self) -> Self:
        _core.push_mode(self, self, _handle_of(self))
        return self

    def __exit__(self, *exception: object) -> None:
        _core.leave_modes(self)

    def _make_handle(self) -> _core.ModeHandle:
        return _core.python_mode(self, type(self).enter_nested is not Mode.enter_nested)


def _is_wrapped_array_class(cls: object) -> bool:
    return isinstance(cls, type) and hasattr(cls, "__jibe_dispatch__")


def check_mode_class(cls: type) -> None:
    if not (_is_wrapped_array_class(cls) or (isinstance(cls, type) and issubclass(cls, Mode))):
        raise TypeError(f"{cls!r} is neither a class of Mode nor one with __jibe_dispatch__")


# A handle points to its mode, so it is kept apart, where copying the mode cannot share it.
_handles: dict[int, _core.ModeHandle] = {}


def _handle_of(mode: Mode | type) -> _core.ModeHandle:
    if id(mode) not in _handles:
        if isinstance(mode, Mode):
            handle = mode._make_handle()
        elif _is_wrapped_array_class(mode):
            handle = _core.python_mode(mode, False)
        else:
            raise TypeError(f"{mode!r} is neither a Mode nor a class with __jibe_dispatch__")
        _handles.setdefault(id(mode), handle)
        weakref.finalize(mode, _handles.pop, id(mode), None).atexit = False
    return _handles[id(mode)]


def push_mode(mode: Mode | type) -> AbstractContextManager[Any]:
    """Like `with mode`, and also for a class of wrapped array."""
    return _Block(_core.push_mode, mode, _handle_of(mode))


def enable_mode(
    mode: Mode | type | None, *, replace: Mode | type | None = None, ignore_active: bool = False
) -> AbstractContextManager[Any]:
    """A block in which `mode` is the only one, or with None in which modes are off.

    If another is active, that is an error unless `replace` names it or `ignore_active` is set.
    """
    handles = (None if each is None else _handle_of(each) for each in (mode, replace))
    return _Block(_core.enable_mode, mode, *handles, ignore_active)


def no_dispatch() -> AbstractContextManager[None]:
    """A block in which modes and wrapped-array dispatch are off."""
    return _Block(_core.guard_modes)


def active_mode() -> Mode | type | None:
    """The mode that a call would go to now."""
    return _core.mode_beneath(None)


class _ShippedMode(Mode):
    """A mode that the library runs with no Python in between."""

    _kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if cls.__base__ is not _ShippedMode:
            raise TypeError("a shipped mode has no subclasses; subclass jibe.Mode")
        _core.shipped_mode(cls._kind, None, cls)  # Rules may be registered before any instance.

    def _make_handle(self) -> _core.ModeHandle:
        return _core.shipped_mode(self._kind, self, type(self))


@final
class PassThroughMode(_ShippedMode):
    """Passes each call on."""

    _kind = "passthrough"


@final
class FakeMode(_ShippedMode):
    """Runs calls that have no real array on shapes alone, so that factories make fake arrays."""

    _kind = "fake"


@final
class TraceMode(_ShippedMode):
    """Hands `write` a line for each call and nested call. By default it goes to standard error."""

    _kind = "trace"

    def __init__(self, write: Callable[[str], object] | None = None) -> None:
        self._write = write or (lambda line: print(line, file=sys.stderr))


@final
class ProfileMode(_ShippedMode):
    """Counts and times each call and nested call."""

    _kind = "profile"

    def table(self) -> str:
        return _handle_of(self).profile_table()

    def chrome_trace(self) -> str:
        """The calls so far, as JSON that Perfetto and Chrome's trace viewer read."""
        return _handle_of(self).profile_json()

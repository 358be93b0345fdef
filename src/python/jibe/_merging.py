"""Writing a kernel's changes back to a container that another thread may have changed too."""

import operator
import os
import threading
from collections.abc import Sequence
from typing import Any

from ._containers import write_back

_lock = threading.RLock()


def _renew_lock() -> None:
    global _lock  # noqa: PLW0603
    _lock = threading.RLock()


os.register_at_fork(after_in_child=_renew_lock)


def _is_same(old: object, new: object) -> bool:
    """An item that a kernel only moved comes back as an equal object."""
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(_is_same, old, new))
    return old is new or (
        isinstance(old, int | float | str | bytes) and type(old) is type(new) and old == new
    )


def _as_dict(items: Sequence[Any]) -> dict[Any, Any]:
    return dict(zip(items[::2], items[1::2], strict=True))


def _merge_dict(target: dict[Any, Any], before: dict[Any, Any], after: dict[Any, Any]) -> None:
    for key in before.keys() - after.keys():
        target.pop(key, None)
    target.update(
        {
            key: new
            for key, new in after.items()
            if key not in before or not _is_same(before[key], new)
        }
    )


def _merge_sequence(target: Any, before: Sequence[Any], after: list[Any], now: list[Any]) -> None:
    changed = [i for i, (old, new) in enumerate(zip(before, after, strict=False)) if old is not new]
    if not changed and len(after) >= len(before):
        target.extend(after[len(before) :])
    elif len(now) == len(before) == len(after) and all(now[i] is before[i] for i in changed):
        for i in changed:
            target[i] = after[i]
    else:
        raise RuntimeError(
            f"this {type(target).__name__} was changed elsewhere while a kernel changed its copy, "
            "and the two do not merge; hold a lock around the call, or share a jibe.List"
        )


def merge_back(target: Any, before: tuple[Any, ...], after: list[Any]) -> None:
    """Takes the items at the call's start and end: for a dict, each key and then its item."""
    with _lock:
        if isinstance(target, dict):
            copy = dict.copy(target)
            now = [None] * (2 * len(copy))
            now[::2], now[1::2] = copy, copy.values()
        else:
            now = list(target)
        if len(now) == len(before) and all(map(operator.is_, now, before)):
            write_back(target, after)
        elif isinstance(target, dict):
            _merge_dict(target, _as_dict(before), _as_dict(after))
        elif isinstance(target, set):
            target -= set(before).difference(after)
            target |= set(after).difference(before)
        else:
            _merge_sequence(target, before, after, now)

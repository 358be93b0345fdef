"""Containers that stay in Jibe's own form, and writing a kernel's changes back to Python's."""

import collections
import itertools
import operator
from collections.abc import Iterable, Iterator, MutableMapping, MutableSequence, MutableSet
from typing import Any, ClassVar, Self

import numpy as np

from . import _core
from ._errors import TypingError

_LIST, _DICT, _SET, _DEQUE = range(4)

# What looking up something raises if no container could hold it.
_UNFIT = (TypingError, OverflowError)


def _spell(written: object) -> str:
    if isinstance(written, type) and not hasattr(written, "__origin__"):
        return written.__name__
    return written.name if isinstance(written, np.dtype) else str(written)


def _rebuild(of_class: type["_Container"], spelling: str, items: list[Any], bound: int) -> Any:
    made = _core.Container.__new__(of_class, spelling)
    made._add_all(items)
    if bound >= 0:
        made._bound(bound)
    return made


class _Container(_core.Container):
    __slots__ = ()
    _class: ClassVar[int]
    _builtin: ClassVar[type]

    @classmethod
    def _make(cls, items: Iterable[Any], *types: object) -> Self:
        if all(each is None for each in types):
            return _core.Container.__new__(cls, cls._class, tuple(items))
        columns = ", ".join("?" if each is None else _spell(each) for each in types)
        return _rebuild(cls, f"{cls._builtin.__name__}[{columns}]", list(items), -1)  # type: ignore[no-any-return]

    def _add_all(self, items: list[Any]) -> None:
        self._splice(-1, 0, tuple(items))

    def _plain(self) -> Any:
        return self._builtin(self._items())

    def _like(self, items: list[Any]) -> Self:
        return _rebuild(type(self), self.spelling, items, self._bound())  # type: ignore[no-any-return]

    def _steps(self, may_resize: bool) -> Iterator[tuple[int, Any, Any]]:
        length = len(self)
        step = self._next(0)
        while step[0] >= 0:
            yield step
            if not may_resize and len(self) != length:
                raise RuntimeError(f"{type(self).__name__} changed size during iteration")
            step = self._next(step[0])

    @property
    def spelling(self) -> str:
        """Its type, such as `list[int]`."""
        return _core.spell_type(self)

    def copy(self) -> Self:
        return self._like(self._items())

    def __eq__(self, other: object) -> bool:
        return bool(self._plain() == (other._plain() if isinstance(other, _Container) else other))

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"jibe.{type(self).__name__}({self._plain()!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self), self.spelling, self._items(), self._bound())


class _Sequence(_Container, MutableSequence[Any]):
    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return (item for _, _, item in self._steps(may_resize=True))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._like([self._get(i) for i in range(len(self))[index]])
        return self._get(operator.index(index))

    def __setitem__(self, index: Any, item: Any) -> None:
        if not isinstance(index, slice):
            self._set(operator.index(index), item)
        elif (span := range(len(self))[index]).step == 1:
            self._splice(span.start, len(span), tuple(item))
        else:
            items = self._items()
            items[index] = item
            self._replace(items)

    def __delitem__(self, index: Any) -> None:
        if isinstance(index, slice):
            items = self._items()
            del items[index]
            self._replace(items)
        else:
            self._remove(operator.index(index))

    def _replace(self, items: Iterable[Any]) -> None:
        self._splice(0, len(self), tuple(items))

    def insert(self, index: int, item: Any) -> None:
        self._splice(range(len(self))[index:].start, 0, (item,))

    append = _core.Container._append

    def reverse(self) -> None:
        self._replace(reversed(self._items()))


class List(_Sequence):
    """A list whose items have one type: `item`, or else that of the first ones that it gets."""

    __slots__ = ()
    _class, _builtin = _LIST, list

    def __new__(cls, items: Iterable[Any] = (), *, item: object = None) -> Self:
        return cls._make(items, item)

    def extend(self, items: Iterable[Any]) -> None:
        self._add_all(list(items))

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        self._replace(sorted(self._items(), key=key, reverse=reverse))

    def __add__(self, other: object) -> Any:
        return self._like([*self, *other]) if isinstance(other, list | List) else NotImplemented

    def __radd__(self, other: object) -> Any:
        return other + self._items() if isinstance(other, list) else NotImplemented

    def __mul__(self, times: int) -> Self:
        return self._like(self._items() * times)

    __rmul__ = __mul__

    def __imul__(self, times: int) -> Self:
        self._replace(self._items() * times)
        return self

    def _order(self, compare: Any, other: object) -> Any:
        return (
            compare(self._items(), list(other))
            if isinstance(other, list | List)
            else NotImplemented
        )

    def __lt__(self, other: object) -> Any:
        return self._order(operator.lt, other)

    def __le__(self, other: object) -> Any:
        return self._order(operator.le, other)

    def __gt__(self, other: object) -> Any:
        return self._order(operator.gt, other)

    def __ge__(self, other: object) -> Any:
        return self._order(operator.ge, other)


class Deque(_Sequence):
    """A deque whose items have one type."""

    __slots__ = ()
    _class, _builtin = _DEQUE, collections.deque

    def __new__(
        cls, items: Iterable[Any] = (), maxlen: int | None = None, *, item: object = None
    ) -> Self:
        made = cls._make(collections.deque(items, maxlen), item)
        made._bound(-1 if maxlen is None else maxlen)
        return made

    @property
    def maxlen(self) -> int | None:
        return bound if (bound := self._bound()) >= 0 else None

    def appendleft(self, item: Any) -> None:
        if len(self) == self.maxlen:
            self._replace([item, *self][:-1])
        else:
            self.insert(0, item)

    def extendleft(self, items: Iterable[Any]) -> None:
        for item in list(items):
            self.appendleft(item)

    def popleft(self) -> Any:
        return self.pop(0)

    def rotate(self, steps: int = 1) -> None:
        rotated = self._plain()
        rotated.rotate(steps)
        self._replace(rotated)


class _Hashed(_Container):
    __slots__ = ()

    def __contains__(self, key: object) -> bool:
        hash(key)
        try:
            return self._contains(key)
        except _UNFIT:
            return False

    def _by_key(self, step: Any, key: object) -> Any:
        hash(key)
        try:
            return step(key)
        except (KeyError, *_UNFIT):
            raise KeyError(key) from None


class Dict(_Hashed, MutableMapping[Any, Any]):
    """A dict whose keys have one type, as do its values."""

    __slots__ = ()
    _class, _builtin = _DICT, dict

    def __new__(cls, items: Any = (), *, key: object = None, value: object = None) -> Self:
        return cls._make(itertools.chain.from_iterable(dict(items).items()), key, value)

    @classmethod
    def fromkeys(cls, keys: Iterable[Any], value: Any = None) -> Self:
        return cls(dict.fromkeys(keys, value))

    def _add_all(self, items: list[Any]) -> None:
        for key, item in _pairs(items):
            self._set(key, item)

    def _plain(self) -> dict[Any, Any]:
        return dict(_pairs(self._items()))

    def __iter__(self) -> Iterator[Any]:
        return (key for _, key, _ in self._steps(may_resize=False))

    def __reversed__(self) -> Iterator[Any]:
        return iter(self._items()[-2::-2])

    def __getitem__(self, key: Any) -> Any:
        return self._by_key(self._get, key)

    __setitem__ = _core.Container._set

    def __delitem__(self, key: Any) -> None:
        self._by_key(self._remove, key)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]  # A list goes in as a copy.

    def popitem(self) -> tuple[Any, Any]:
        for key in reversed(self):
            return key, self.pop(key)
        raise KeyError("popitem(): dictionary is empty")

    def __or__(self, other: Any) -> Self:
        return self.copy().__ior__(other)

    def __ror__(self, other: Any) -> Any:
        return other | self._plain()

    def __ior__(self, other: Any) -> Self:
        self.update(other)
        return self


def _on_plain(name: str, in_place: bool = False) -> Any:
    def method(self: "Set", *others: Iterable[Any]) -> Any:
        plain = self._plain()
        result = getattr(plain, name)(*others)
        if in_place:
            self |= plain
            self &= plain
        return Set(result) if isinstance(result, set) else result

    return method


class Set(_Hashed, MutableSet[Any]):
    """A set whose items have one type."""

    __slots__ = ()
    _class, _builtin = _SET, set

    def __new__(cls, items: Iterable[Any] = (), *, item: object = None) -> Self:
        return cls._make(items, item)

    def _add_all(self, items: Iterable[Any]) -> None:
        for item in items:
            self._append(item)

    def __iter__(self) -> Iterator[Any]:
        return (item for _, _, item in self._steps(may_resize=False))

    add = _core.Container._append

    def discard(self, item: Any) -> None:
        if item in self:
            self._remove(item)

    def update(self, *others: Iterable[Any]) -> None:
        self._add_all(itertools.chain(*others))

    union = _on_plain("union")
    intersection = _on_plain("intersection")
    difference = _on_plain("difference")
    symmetric_difference = _on_plain("symmetric_difference")
    issubset = _on_plain("issubset")
    issuperset = _on_plain("issuperset")
    intersection_update = _on_plain("intersection_update", in_place=True)
    difference_update = _on_plain("difference_update", in_place=True)
    symmetric_difference_update = _on_plain("symmetric_difference_update", in_place=True)


def _pairs(items: list[Any]) -> Iterator[tuple[Any, Any]]:
    return zip(items[::2], items[1::2], strict=True)


def container_class(of_class: int) -> type:
    return (List, Dict, Set, Deque)[of_class]


def keys_and_items(mapping: dict[Any, Any]) -> tuple[Any, ...]:
    return tuple(itertools.chain.from_iterable(mapping.items()))


def unfit(collection: object, reason: str) -> TypingError:
    return TypingError(f"a kernel cannot take this {type(collection).__name__}: {reason}")


def write_back(target: Any, items: list[Any]) -> None:
    """Gives a dict, a set or a deque the items that a kernel left, with its own keys."""
    if isinstance(target, dict):
        keys = items[::2]
        if not all(map(operator.is_, target, keys)) or len(keys) < len(target):
            own = dict(zip(target, target, strict=True))
            items[::2] = map(own.get, keys, keys)
            target.clear()
        for key, item in _pairs(items):  # A Counter's `update` would add.
            target[key] = item
    elif isinstance(target, set):
        target -= target.difference(items)
        target.update(items)
    elif isinstance(target, collections.deque):
        target.clear()
        target.extend(items)

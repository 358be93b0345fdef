"""Numba's typed containers, which are Jibe's own with Numba's constructors."""

from collections.abc import Iterable
from typing import Any, Self

from .. import _containers
from . import types
from ._internals import internals_of
from ._spelling import ANYTHING, read, spell

__all__ = ["Dict", "List"]
__path__: list[str] = []  # so that the names below it can be imported
__getattr__ = internals_of(globals())


def _column(given: types.Type) -> str | None:
    return None if ANYTHING in (spelled := spell(given)) else spelled


class List(_containers.List):
    __slots__ = ()

    def __new__(cls, iterable: Iterable[Any] = (), *, lsttype: Any = None) -> Self:
        return super().__new__(cls, iterable, item=lsttype and _column(lsttype.item_type))

    @classmethod
    def empty_list(cls, item_type: types.Type, allocated: int = 0) -> Self:
        return cls(lsttype=types.ListType(item_type))

    @property
    def _dtype(self) -> types.Type:
        return self._numba_type_.item_type  # type: ignore[no-any-return]

    @property
    def _numba_type_(self) -> Any:
        return read(self.spelling)


class Dict(_containers.Dict):
    __slots__ = ()

    def __new__(cls, items: Any = (), *, dcttype: Any = None) -> Self:
        if dcttype is None:
            return super().__new__(cls, items)
        key, value = _column(dcttype.key_type), _column(dcttype.value_type)
        return super().__new__(cls, items, key=key, value=value)

    @classmethod
    def empty(cls, key_type: types.Type, value_type: types.Type, n_keys: int = 0) -> Self:
        return cls(dcttype=types.DictType(key_type, value_type))

    @property
    def _numba_type_(self) -> types.Type:
        return read(self.spelling)

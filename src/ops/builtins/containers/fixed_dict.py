"""A dict with constant strings as keys and values of unlike types, which nothing changes.

It inherits a dict's other methods. When one asks for its `entries`, the compiler starts again with
a real dict, or refuses (jit/specialise/core/fixed_dict.h)."""

from jibe import primitives as p
from ops.builtins.containers.dict import _dict__new__, _dict__or__
from ops.builtins.containers.table import _is_dict, _is_fixed


def _fixeddict__len__(self):
    return len(self.names)


def _fixeddict__contains__(self, key):
    return key is not None and isinstance(key, str) and key in self.names


def _fixeddict__getitem__(self, key):
    p.merge_as_user()
    if isinstance(key, str):
        for name, item in zip(self.names, self.contents):  # noqa: B905
            if key == name:
                return item
    raise KeyError(key)


def _fixeddict__get(self, key, default=None, /):
    p.merge_as_user()
    return self[key] if key in self else default


def _fixeddict__iter__(self):
    return self.names


def _fixeddict__reversed__(self):
    return reversed(self.names)


def _fixeddict__copy(self):
    return _dict__new__(self)


def _fixeddict__or__(self, other):
    return {**self, **other} if _is_fixed(other) else _dict__or__(self, other)


def _fixeddict__eq__(self, other):
    if not _is_dict(other):
        return NotImplemented
    is_same = len(self) == len(other)
    for name, item in zip(self.names, self.contents):  # noqa: B905
        is_same = is_same and name in other and bool(item == other[name])
    return is_same

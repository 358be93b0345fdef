"""`defaultdict` and `OrderedDict`."""

from jibe import primitives as p
from ops.builtins.containers.dict import (
    _dict__entry__,
    _dict__eq__,
    _dict_of_keys,
    _empty_dict,
    _fill_dict,
    _pop_pair,
    _position_of_key,
    _put_hashed,
    _value_at,
)
from ops.builtins.containers.hashing import _hash_of
from ops.builtins.containers.table import _add_entry, _find_hashed, _first_position, _same_key


def _defaultdict__new__(factory=None, source=(), /):
    if factory is not None and p.kind(factory) not in ("other", "dtype"):
        if not p.supports(factory, "call"):
            p.refuse("defaultdict takes a function, not {}; write `lambda: value`", factory)
    return _fill_dict(p.object("defaultdict", entries=p.container(3), factory=factory), source)


def _defaultdict__get__default_factory(self):
    return self.factory


def _defaultdict__entry__(self, key):
    factory = self.factory
    if factory is None:
        return _dict__entry__(self, key)
    code = _hash_of(key, True)
    position = _find_hashed(self, key, code)
    if position < 0:
        if factory is int or factory is float or factory is list or factory is set:
            position = _add_entry(self, key, factory(), code)
        else:  # It may add the key itself.
            position = _put_hashed(self, key, factory(), code)
    return position, code, _value_at(self, position)


def _defaultdict__getitem__(self, key):
    return _defaultdict__entry__(self, key)[2]


def _OrderedDict__new__(source=(), /):
    return _fill_dict(_empty_dict("OrderedDict"), source)


def _OrderedDict_class_fromkeys(iterable, value=None):
    return _dict_of_keys("OrderedDict", iterable, value)


def _OrderedDict__move_to_end(self, key, last=True):
    to_end = bool(last)  # First, as a user's `__bool__` may change the dict.
    p.change_table("move", self.entries, _position_of_key(self, key), to_end)


def _OrderedDict__popitem(self, last=True):
    return _pop_pair(self, p.item_count(self.entries) - 1 if last else _first_position(self))


def _OrderedDict__eq__(self, other):
    if p.kind(other) != "OrderedDict":
        return _dict__eq__(self, other)
    return _dict__eq__(self, other) and all(
        _same_key(left, right) for left, right in zip(list(self), other, strict=False)
    )

"""Sets and frozensets, which share the methods of `anyset`. Each operation adds and removes keys in
the order that CPython's does, since that decides the order of the result."""

import numpy as np

from jibe import primitives as p
from ops.builtins.containers.hashing import _hash_of, _refuse_unhashable, _signed, _unsigned
from ops.builtins.containers.table import (
    _add_entry,
    _clear_table,
    _copy_entries,
    _find_hashed,
    _hash_at,
    _hashed_keys,
    _is_set,
    _key_at,
    _key_count,
    _position_to_pop,
    _positions,
    _remove_entry,
)


def _empty_set(class_name):
    return p.object(class_name, entries=p.container(2))


def _add_hashed(table, key, code):
    if _find_hashed(table, key, code) < 0:
        _add_entry(table, key, code)


def _add_each(table, source):
    if _is_set(source) or p.kind(source) == "dict":
        p.change_table("expect", table.entries, len(source))
    for key, code in _hashed_keys(source):
        _add_hashed(table, key, code)


def _set_from(class_name, source):
    made = _empty_set(class_name)
    if not (_is_set(source) and _copy_entries(made, source, False)):
        _add_each(made, source)
    return made


def _as_set(source):
    return source if _is_set(source) else _set_from("set", source)


def _set__new__(source=(), /):
    return _set_from("set", source)


def _frozenset__new__(source=(), /):
    return source if p.kind(source) == "frozenset" else _set_from("frozenset", source)


def _set_display(*items):
    made = _set_from("set", items)
    if len(items) > 2 and p.is_constant(items) and not isinstance(items[0], str):
        # CPython's compiler makes a frozenset of such literals twice over, and then copies it.
        return _set_from("set", _set_from("set", _anyset__iter__(made)))
    return made


# ---- Reading ----


def _anyset__len__(self):
    return _key_count(self)


def _anyset__iter__(self):
    for position in _positions(self):
        yield _key_at(self, position)


def _find_member(table, key):
    """A set is sought as the frozenset with its keys."""
    is_set = key is not None and p.kind(key) == "set"
    code = _frozenset__hash__(key) if p.is_constant(is_set) and is_set else _hash_of(key, True)
    return _find_hashed(table, key, code)


def _anyset__contains__(self, key):
    return _find_member(self, key) >= 0


def _set__hash__(self):
    _refuse_unhashable(self)


def _frozenset__hash__(self):
    mixed = np.uint64(0)
    for position in range(len(self)):
        code = _unsigned(_hash_at(self, position))
        mixed ^= (code ^ 89869747 ^ code << 16) * 3644798167
    mixed ^= _unsigned(len(self) + 1) * 1927868237
    code = _signed((mixed ^ mixed >> 11 ^ mixed >> 25) * 69069 + 907133923)
    return 590923713 if code == -1 else code


def _is_subset(small, large, fits):
    """`fits` says whether their lengths allow it."""
    if not fits or small is large:
        return fits
    return all(_find_hashed(large, key, code) >= 0 for key, code in _hashed_keys(small))


def _anyset__eq__(self, other):
    return _is_subset(self, other, len(self) == len(other)) if _is_set(other) else NotImplemented


def _anyset__le__(self, other):
    return _is_subset(self, other, len(self) <= len(other)) if _is_set(other) else NotImplemented


def _anyset__lt__(self, other):
    return _is_subset(self, other, len(self) < len(other)) if _is_set(other) else NotImplemented


def _anyset__issubset(self, other, /):
    return _anyset__le__(self, _as_set(other))


def _anyset__issuperset(self, other, /):
    return all(_find_hashed(self, key, code) >= 0 for key, code in _hashed_keys(other))


def _shares_none(searched, walked):
    return all(_find_hashed(searched, key, code) < 0 for key, code in _hashed_keys(walked))


def _anyset__isdisjoint(self, other, /):
    if _is_set(other) and len(other) > len(self):
        return _shares_none(other, self)
    return _shares_none(self, other)


# ---- Changing ----


def _set__add(self, key, /):
    _add_hashed(self, key, _hash_of(key, True))


def _remove_if_found(table, position):
    if position >= 0:
        _remove_entry(table, position)
    return position >= 0


def _set__discard(self, key, /):
    _remove_if_found(self, _find_member(self, key))


def _set__remove(self, key, /):
    if not _remove_if_found(self, _find_member(self, key)):
        raise KeyError(key)


def _set__pop(self):
    if len(self) == 0:
        raise KeyError("pop from an empty set")
    position = _position_to_pop(self)
    key = _key_at(self, position)
    _remove_entry(self, position)
    return key


def _set__clear(self):
    _clear_table(self)


def _update_with(table, source):
    if _is_set(source) and (source is table or len(source) == 0):
        return
    if not (_is_set(source) and len(table) == 0 and _copy_entries(table, source, False)):
        _add_each(table, source)


def _set__update(self, *others):
    for other in others:
        _update_with(self, other)


def _remove_each(table, source):
    if _is_set(source) and source is table:
        _clear_table(table)
    elif _is_set(source) and len(source) >> 3 > len(table):
        for key, code in _hashed_keys(_set_from("set", table)):
            if _find_hashed(source, key, code) >= 0:
                _remove_if_found(table, _find_hashed(table, key, code))
    else:
        for key, code in _hashed_keys(source):
            _remove_if_found(table, _find_hashed(table, key, code))
    p.change_table("purge", table.entries)


def _set__difference_update(self, *others):
    for other in others:
        _remove_each(self, other)


def _set__intersection_update(self, *others):
    common = _anyset__intersection(self, *others)
    _clear_table(self)
    if not _copy_entries(self, common, True):
        _add_each(self, common)


def _set__symmetric_difference_update(self, other, /):
    if _is_set(other) and other is self:
        _clear_table(self)
        return
    for key, code in _hashed_keys(other if p.kind(other) == "dict" else _as_set(other)):
        if not _remove_if_found(self, _find_hashed(self, key, code)):
            _add_entry(self, key, code)


# ---- New sets ----


def _anyset__copy(self):
    return self if p.kind(self) == "frozenset" else _set_from("set", self)


def _anyset__union(self, *others):
    made = _set_from(p.kind(self), self)
    for other in others:
        if not (_is_set(other) and other is self):
            _update_with(made, other)
    return made


def _add_selected(made, source, searched, wanted):
    """Adds the keys of a set that are in another table, or else those that are not."""
    for key, code in _hashed_keys(source):
        if (_find_hashed(searched, key, code) >= 0) == wanted:
            _add_entry(made, key, code)


def _common_keys(table, other):
    """They are always those of `table`, so that the result has its type."""
    made = _empty_set(p.kind(table))
    if _is_set(other) and other is table:
        _update_with(made, table)
    elif _is_set(other) and len(other) > len(table):
        _add_selected(made, table, other, True)
    else:
        for key, code in _hashed_keys(other):
            position = _find_hashed(table, key, code)
            if position >= 0:
                _add_hashed(made, _key_at(table, position), code)
    return made


def _anyset__intersection(self, *others):
    common = self if len(others) else _set_from(p.kind(self), self)
    for other in others:
        common = _common_keys(common, other)
    return common


def _anyset__difference(self, *others):
    has_table = len(others) > 0 and (_is_set(others[0]) or p.kind(others[0]) == "dict")
    if has_table and len(self) >> 2 <= len(others[0]):
        made = _empty_set(p.kind(self))
        _add_selected(made, self, others[0], False)
    else:
        made = _set_from(p.kind(self), self)
        _set__difference_update(made, *others[:1])
    _set__difference_update(made, *others[1:])
    return made


def _anyset__symmetric_difference(self, other, /):
    made = _set_from(p.kind(self), other)
    _set__symmetric_difference_update(made, self)
    return made


def _set_class_union(first, *others):
    return first.union(*others)


def _set_class_intersection(first, *others):
    return first.intersection(*others)


# ---- Operators ----


def _anyset__or__(self, other):
    return _anyset__union(self, other) if _is_set(other) else NotImplemented


def _anyset__and__(self, other):
    return _anyset__intersection(self, other) if _is_set(other) else NotImplemented


def _anyset__sub__(self, other):
    return _anyset__difference(self, other) if _is_set(other) else NotImplemented


def _anyset__xor__(self, other):
    return _anyset__symmetric_difference(self, other) if _is_set(other) else NotImplemented


def _in_place(table, change, other):
    if not _is_set(other):
        return NotImplemented
    change(table, other)
    return table


def _set__ior__(self, other):
    return _in_place(self, _set__update, other)


def _set__iand__(self, other):
    return _in_place(self, _set__intersection_update, other)


def _set__isub__(self, other):
    return _in_place(self, _set__difference_update, other)


def _set__ixor__(self, other):
    return _in_place(self, _set__symmetric_difference_update, other)

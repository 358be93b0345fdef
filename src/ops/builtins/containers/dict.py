"""Dicts and their views. The classes of counter.py and mappings.py inherit these methods."""

from jibe import primitives as p
from ops.builtins.containers.hashing import _hash_of, _refuse_unhashable
from ops.builtins.containers.table import (
    _add_entry,
    _clear_table,
    _copy_entries,
    _dict_positions,
    _family_of_item,
    _find_hashed,
    _find_key,
    _hash_at,
    _is_dict,
    _is_fixed,
    _is_position,
    _is_set,
    _key_at,
    _key_count,
    _looped,
    _positions,
    _remove_entry,
    _same_key,
)


def _empty_dict(class_name):
    return p.object(class_name, entries=p.container(3))


def _empty_like_dict(model):
    if p.kind(model) == "defaultdict":
        return p.object("defaultdict", entries=p.container(3), factory=model.factory)
    return _empty_dict("dict" if _is_fixed(model) else p.kind(model))


def _value_at(table, position):
    return p.load_item(table.entries, position, 1)


def _put_hashed(table, key, item, code):
    position = _find_hashed(table, key, code)
    if position < 0:
        return _add_entry(table, key, item, code)
    p.store_item(table.entries, position, item, 1)
    return position


def _fill_dict(made, source):
    """Updates a new dict."""
    if _is_fixed(source) or not (_is_dict(source) and _copy_entries(made, source, True)):
        _dict__update(made, source)
    return made


def _dict__new__(source=(), /):
    if _is_fixed(source):
        return p.dict_of_pairs(_fixed_part(source, "items"))
    return _fill_dict(_empty_dict("dict"), source)


def _check_values(pairs):
    sort = "none"
    for _, item in pairs:
        own = "list" if isinstance(item, list) else _family_of_item(item)
        if own != "none" and sort not in ("none", own):
            p.refuse(
                "a dict's values have one type, and {} is unlike those before it; they may differ "
                "if it never changes and has at most 64 keys, all constant strings",
                item,
            )
        sort = sort if own == "none" else own


def _dict_display(*pairs):
    _check_values(pairs)
    return _dict__new__(pairs)


def _dict_of_keys(class_name, keys, item):
    made = _empty_dict(class_name)
    shared = p.in_memory(item) if isinstance(item, list) else item
    for key in _looped(keys):
        made[key] = shared
    return made


def _dict_class_fromkeys(keys, item=None, /):
    return _dict_of_keys("dict", keys, item)


def _dict__len__(self):
    return _key_count(self)


def _dict__hash__(self):
    _refuse_unhashable(self)


def _dict__contains__(self, key):
    return _find_key(self, key) >= 0


def _position_of_key(table, key):
    position = _find_key(table, key)
    if position < 0:
        raise KeyError(key)
    return position


def _dict__getitem__(self, key):
    return _value_at(self, _position_of_key(self, key))


def _dict__setitem__(self, key, item):
    _put_hashed(self, key, item, _hash_of(key, True))


def _dict__entry__(self, key):
    """For `d[key] += x`: the position, the hash and the value."""
    code = _hash_of(key, True)
    position = _find_hashed(self, key, code)
    if position < 0:
        raise KeyError(key)
    return position, code, _value_at(self, position)


def _update_entry(table, key, item, position, code, is_undisturbed):
    """`is_undisturbed` says that nothing has changed the table since it gave the position."""
    if p.compares_plainly(table.entries, key) and (
        (is_undisturbed and (p.kind(table) != "Counter" or position >= 0))
        or (
            _is_position(table, position)
            and _hash_at(table, position) == code
            and _same_key(_key_at(table, position), key)
        )
    ):
        p.store_item(table.entries, position, item, 1)
    else:
        _put_hashed(table, key, item, code)


def _dict__delitem__(self, key):
    _remove_entry(self, _position_of_key(self, key))


def _value_or(entries, position, is_missing, default):
    p.merge_as_user()
    return default if is_missing else p.load_item(entries, position, 1)


def _dict__get(self, key, default=None, /):
    position = _find_key(self, key)
    return _value_or(self.entries, position, position < 0, default)


def _items_at_key(table, key):
    """`table.get(key, ())`, for a loop. The tuple need not merge with the values."""
    position = _find_key(table, key)
    if position >= 0:
        yield from _value_at(table, position)


def _dict__setdefault(self, key, default=None, /):
    code = _hash_of(key, True)
    position = _find_hashed(self, key, code)
    if position < 0:
        position = _add_entry(self, key, default, code)
    return _value_at(self, position)


def _dict__pop(self, key, default=..., /):
    if default is ...:
        position = _position_of_key(self, key)
        item = _value_at(self, position)
    else:
        position = _find_key(self, key)
        item = _value_or(self.entries, position, position < 0, default)
    if position >= 0:
        _remove_entry(self, position)
    return item


def _pop_pair(table, position):
    if p.item_count(table.entries) == 0:
        raise KeyError("popitem(): dictionary is empty")
    pair = _key_at(table, position), _value_at(table, position)
    _remove_entry(table, position)
    return pair


def _dict__popitem(self):
    return _pop_pair(self, p.item_count(self.entries) - 1)


def _dict__update(self, source=(), /):
    if _is_fixed(source):
        _dict__update(self, _fixed_part(source, "items"))
    elif _is_dict(source):
        for at in _positions(source):
            _put_hashed(self, _key_at(source, at), _value_at(source, at), _hash_at(source, at))
    else:
        for key, item in _looped(source):
            _dict__setitem__(self, key, item)


def _dict__clear(self):
    _clear_table(self)


def _dict__copy(self):
    return _fill_dict(_empty_like_dict(self), self)


def _dict__or__(self, other):
    if not _is_dict(other):
        return NotImplemented
    model = other if p.kind(self) in ("dict", "fixeddict") and p.kind(other) != "Counter" else self
    return _dict__ior__(_fill_dict(_empty_like_dict(model), self), other)


def _dict__ior__(self, other):
    _dict__update(self, other)
    return self


def _dict__eq__(self, other):
    if not _is_dict(other) or _is_fixed(other):
        return NotImplemented
    if len(self) != len(other):
        return False
    if self is other:  # Whatever NaNs it holds.
        return True
    for at in _positions(self):
        item = _value_at(self, at)
        position = _find_hashed(other, _key_at(self, at), _hash_at(self, at))
        if position < 0 or not item == _value_at(other, position):  # noqa: SIM201
            return False
    return True


# ---- Views ----


def _walk_dict(table, part, step):
    for position in _dict_positions(table, step):
        if part == "items":
            yield _key_at(table, position), _value_at(table, position)
        else:
            yield _key_at(table, position) if part == "keys" else _value_at(table, position)


def _fixed_part(table, part):
    if part == "items":
        return tuple(zip(table.names, table.contents))  # noqa: B905
    return table.names if part == "keys" else table.contents


def _dict__iter__(self):
    return _walk_dict(self, "keys", 1)


def _dict__reversed__(self):
    return _walk_dict(self, "keys", -1)


def _dict__keys(self):
    return p.object("dictview", part="keys", table=self)


def _dict__values(self):
    return p.object("dictview", part="values", table=self)


def _dict__items(self):
    return p.object("dictview", part="items", table=self)


def _dictview__len__(self):
    return len(self.table)


def _dictview__iter__(self):
    if _is_fixed(self.table):
        return _fixed_part(self.table, self.part)
    return _walk_dict(self.table, self.part, 1)


def _dictview__reversed__(self):
    if _is_fixed(self.table):
        return reversed(_fixed_part(self.table, self.part))
    return _walk_dict(self.table, self.part, -1)


def _dictview__contains__(self, sought):
    if self.part == "keys":
        return sought in self.table
    if self.part == "values":
        return any(item == sought for item in self)
    if not isinstance(sought, tuple) or len(sought) != 2:
        return False
    if _is_fixed(self.table):
        return sought[0] in self.table and bool(self.table[sought[0]] == sought[1])
    position = _find_key(self.table, sought[0])
    return position >= 0 and bool(_value_at(self.table, position) == sought[1])


def _is_set_like(tested):
    return _is_set(tested) or (p.kind(tested) == "dictview" and tested.part != "values")


def _set_of_view(operand):
    if p.kind(operand) == "dictview" and operand.part == "values":
        p.refuse("a dict's values are not a set; write set(d.values())")
    has_keys = p.kind(operand) == "dictview" and operand.part == "keys"
    return set(operand.table if has_keys else operand)


def _dictview__and__(self, other):
    return _set_of_view(self).intersection(other)


def _dictview__or__(self, other):
    made = _set_of_view(self)
    made.update(other)
    return made


def _dictview__sub__(self, other):
    made = _set_of_view(self)
    made.difference_update(other)
    return made


def _dictview__xor__(self, other):
    made = _set_of_view(self)
    made.symmetric_difference_update(other)
    return made


def _dictview__rand__(self, other):
    return _dictview__and__(self, other)


def _dictview__ror__(self, other):
    return _dictview__or__(other, self)


def _dictview__rsub__(self, other):
    return _dictview__sub__(other, self)


def _dictview__rxor__(self, other):
    return _dictview__xor__(other, self)


def _dictview__isdisjoint(self, other):
    return not any(item in self for item in other)


def _is_within(small, large, fits):
    """`fits` says whether their lengths allow it."""
    return fits and all(item in large for item in small)


def _are_set_like(left, right):
    return _is_set_like(left) and _is_set_like(right)


def _dictview__eq__(self, other):
    if not _are_set_like(self, other):
        return NotImplemented
    return _is_within(self, other, len(self) == len(other))


def _dictview__le__(self, other):
    if not _are_set_like(self, other):
        return NotImplemented
    return _is_within(self, other, len(self) <= len(other))


def _dictview__lt__(self, other):
    if not _are_set_like(self, other):
        return NotImplemented
    return _is_within(self, other, len(self) < len(other))


def _dictview__ge__(self, other):
    return _dictview__le__(other, self)


def _dictview__gt__(self, other):
    return _dictview__lt__(other, self)

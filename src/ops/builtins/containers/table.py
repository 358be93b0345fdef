"""What dicts and sets share. jit/runtime/containers/table.h describes their entries and index.

Only the first probe of a lookup is inlined. A position is good until the table next changes, which
a user's `__hash__` or `__eq__` may make it do."""

import numpy as np

from jibe import primitives as p
from ops.builtins.containers.hashing import _hash_of, _signed, _unsigned
from ops.builtins.containers.list import _list__new__

_HOLES, _MASK, _FIRST = 0, 1, 2  # The counters.
_REMOVED = -1


def _is_set(tested):
    return p.kind(tested) in ("set", "frozenset")


def _is_dict(tested):
    return p.kind(tested) in ("dict", "defaultdict", "Counter", "OrderedDict") or _is_fixed(tested)


def _is_fixed(tested):
    return p.kind(tested) == "fixeddict"


def _key_count(table):
    count = p.item_count(table.entries)
    return count if _is_set(table) else _signed(np.int64(count) - p.counter(table.entries, _HOLES))


def _key_at(table, position):
    return p.load_item(table.entries, position)


def _hash_at(table, position):
    return p.load_item(table.entries, position, 1 if _is_set(table) else 2)


def _same_key(left, right):
    """As `==`, but a NumPy scalar does not broadcast against a tuple."""
    if left is None or right is None:
        return left is None and right is None
    if p.kind(left) != "tuple" and p.kind(right) != "tuple":
        return bool(left == right)
    if p.kind(left) != p.kind(right) or len(left) != len(right):
        return False
    is_same = True
    for first, second in zip(left, right):  # noqa: B905
        is_same &= _same_key(first, second)
    return is_same


def _is_position(table, position):
    return _unsigned(position) < _unsigned(p.item_count(table.entries))


def _find_hashed(table, key, code):
    """The position of the key's entry, or -1."""
    entries = table.entries
    if p.item_count(entries) == 0:
        return -1
    if p.index_is_direct(entries, key):
        is_within = _unsigned(key) <= _unsigned(p.counter(entries, _MASK))
        position = _position_in_slot(table, _signed(key))
        return position if is_within else -1
    if _is_set(table):
        spread = _unsigned(code)
        probe = code & p.counter(entries, _MASK)
    else:
        spread = _unsigned(code) * p.index_multiplier(entries)
        probe = _signed((spread >> 32) * (_unsigned(p.counter(entries, _MASK)) + 1) >> 32)
    while True:
        mask = p.counter(entries, _MASK)
        slot = p.index_slot(entries, probe & mask)
        if slot == 0:
            return -1
        position = _signed((_unsigned(slot) ^ (spread & 0xFFFFFFFF & ~_unsigned(mask))) - 1)
        # Nested tests give plain jumps.
        if _is_position(table, position):  # noqa: SIM102
            if _hash_at(table, position) == code:  # noqa: SIM102
                if _same_key(_key_at(table, position), key):  # noqa: SIM102
                    if p.compares_plainly(entries, key) or (
                        _is_position(table, position) and _hash_at(table, position) == code
                    ):
                        return position
        probe = p.next_probe(entries, code, probe)
        if probe < 0:
            return -1


def _find_key(table, key):
    return _find_hashed(table, key, _hash_of(key, True))


def _add_entry(table, *columns):
    """For a key that is not there. Returns its position."""
    key, narrowed = columns[0], p.narrowed_item(table.entries, columns[0])
    if narrowed is not None and _same_key(key, key) and not _same_key(narrowed, key):
        raise ValueError("this key would change in the type of the keys here; convert it first")
    p.append_item(table.entries, *columns)
    p.change_table("link", table.entries, _is_set(table))
    return _signed(np.int64(p.item_count(table.entries)) - 1)


def _remove_entry(table, position):
    p.change_table("unlink", table.entries, position)


def _clear_table(table):
    p.change_table("unlink_all", table.entries)


def _copy_entries(table, source, is_exact):
    """Fills an empty table, if the types are the same, and tells whether they are."""
    if not p.copy_items(table.entries, source.entries, 0, 1, p.item_count(source.entries)):
        return False
    p.change_table("link_all", table.entries, source.entries, is_exact)
    return True


def _position_in_slot(table, slot):
    """Negative if the slot has no key. The table must have one."""
    mask = p.counter(table.entries, _MASK)
    return (p.index_slot(table.entries, slot & mask) & mask & 0xFFFFFFFF) - 1


def _first_position(table):
    """That of a dict's first entry."""
    return p.counter(table.entries, _FIRST)


def _position_to_pop(table):
    """That of a set's next key after the last one that was popped. The set must have one."""
    slot = p.counter(table.entries, _FIRST)
    while (position := _position_in_slot(table, slot)) < 0:
        slot += 1
    p.set_counter(table.entries, _FIRST, (slot & p.counter(table.entries, _MASK)) + 1)
    return position


def _set_positions(table):
    count = _key_count(table)
    slot = 0
    while count and slot <= p.counter(table.entries, _MASK):
        position = _position_in_slot(table, slot)
        slot += 1
        if position >= 0:
            yield position
            if _key_count(table) != count:
                raise RuntimeError("Set changed size during iteration")


def _dict_positions(table, step):
    entries = table.entries
    count, length = _key_count(table), p.item_count(entries)
    position = _first_position(table) if step > 0 else length - 1
    while 0 <= position < length:
        code = _hash_at(table, position)
        if code != _REMOVED:
            yield position
            if _key_count(table) != count:
                raise RuntimeError("dictionary changed size during iteration")
            if p.item_count(entries) != length or _hash_at(table, position) != code:
                raise RuntimeError("dictionary keys changed during iteration")
        position += step


def _positions(table):
    """Those of the entries, in Python's order."""
    return _set_positions(table) if _is_set(table) else _dict_positions(table, 1)


def _hashed_keys(source):
    """The keys of anything iterable, each with its hash."""
    if _is_set(source) or (_is_dict(source) and not _is_fixed(source)):
        return ((_key_at(source, at), _hash_at(source, at)) for at in _positions(source))
    return ((key, _hash_of(key, True)) for key in _looped(source))


def _looped(items):
    """A loop over a tuple is unrolled, which would inline a lookup for each item."""
    if p.kind(items) == "tuple" and len(items) > 2 and _are_alike(items):
        return _list__new__(items)
    return items


def _family_of_item(item):
    """Only items of one family fit one container."""
    if p.is_constant(item is None) and item is not None:
        return "str" if isinstance(item, str) else p.kind(item)
    return "none"


def _are_alike(items):
    for item in items:  # noqa: SIM110
        if _family_of_item(item) != _family_of_item(items[0]):
            return False
    return True

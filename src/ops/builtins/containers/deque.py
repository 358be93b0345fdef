"""`collections.deque`, as a ring. The container's length is the ring's size, which is zero or a
power of two, and the items that are not in use own nothing."""

import numpy as np

from jibe import primitives as p
from ops.builtins.containers.list import (
    _find_item,
    _first_difference,
    _list__array__,
    _list__count,
    _list__new__,
    _plain_number,
)

_HEAD, _COUNT, _BOUND = 0, 1, 2  # The counters. The last is `maxlen + 1`, or 0 for None.


def _deque__new__(iterable=(), maxlen=None):
    made = p.object("deque", items=p.container(1))
    if maxlen is not None:
        if maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        p.set_counter(made.items, _BOUND, maxlen + 1)
    for item in iterable:
        _deque__append(made, item)
    return made


def _deque__len__(self):
    return p.counter(self.items, _COUNT)


def _deque__get__maxlen(self):
    bound = p.counter(self.items, _BOUND)
    return bound - 1 if bound else None


def _ring_position(items, offset):
    return (np.int64(p.counter(items, _HEAD)) + offset) & (p.item_count(items) - 1)


def _add_to_count(items, change):
    p.set_counter(items, _COUNT, np.int64(p.counter(items, _COUNT)) + change)


def _make_ring_room(items):
    """The new room goes between the last item and the first."""
    size = p.item_count(items)
    if p.counter(items, _COUNT) == size:
        head, added = p.counter(items, _HEAD), max(size, 8)
        p.splice_items(items, head, 0, added)
        p.set_counter(items, _HEAD, np.int64(head) + size)


def _forget_end(items, is_left):
    position = _ring_position(items, 0 if is_left else np.int64(p.counter(items, _COUNT)) - 1)
    if p.items_own(items):
        p.splice_items(items, position, 1, 1)
    if is_left:
        p.set_counter(items, _HEAD, _ring_position(items, 1))
    _add_to_count(items, -1)


def _push(items, item, is_left):
    _make_ring_room(items)
    position = _ring_position(items, -1 if is_left else p.counter(items, _COUNT))
    p.store_item(items, position, item)
    if is_left:
        p.set_counter(items, _HEAD, position)
    _add_to_count(items, 1)
    if p.counter(items, _COUNT) == p.counter(items, _BOUND):
        _forget_end(items, not is_left)


def _deque__append(self, item, /):
    _push(self.items, item, False)


def _deque__appendleft(self, item, /):
    _push(self.items, item, True)


def _pop_end(items, is_left):
    count = p.counter(items, _COUNT)
    if count == 0:
        raise IndexError("pop from an empty deque")
    item = p.load_item(items, _ring_position(items, 0 if is_left else np.int64(count) - 1))
    _forget_end(items, is_left)
    return item


def _deque__pop(self):
    return _pop_end(self.items, False)


def _deque__popleft(self):
    return _pop_end(self.items, True)


def _push_each(items, iterable, is_left):
    """A deque is copied first, as it may be this one."""
    for item in _list__new__(iterable) if p.kind(iterable) == "deque" else iterable:
        _push(items, item, is_left)


def _deque__extend(self, iterable, /):
    _push_each(self.items, iterable, False)


def _deque__extendleft(self, iterable, /):
    _push_each(self.items, iterable, True)


def _deque__iadd__(self, other):
    _deque__extend(self, other)
    return self


def _deque__add__(self, other):
    return _deque__iadd__(self.copy(), other) if p.kind(other) == "deque" else NotImplemented


def _deque__clear(self):
    items = self.items
    p.splice_items(items, 0, p.item_count(items), 0)
    p.set_counter(items, _HEAD, 0)
    p.set_counter(items, _COUNT, 0)


def _deque__copy(self):
    return _deque__new__(self, _deque__get__maxlen(self))


def _swap_in_ring(items, first, second):
    p.swap_items(items, _ring_position(items, first), _ring_position(items, second))


def _deque__rotate(self, n=1, /):
    steps, items, count = range(n).stop, self.items, len(self)
    steps %= max(count, 1)
    if 2 * steps <= count:
        for _ in range(steps):
            _swap_in_ring(items, -1, count - 1)
            p.set_counter(items, _HEAD, _ring_position(items, -1))
    else:
        for _ in range(count - steps):
            _swap_in_ring(items, 0, count)
            p.set_counter(items, _HEAD, _ring_position(items, 1))


def _deque__reverse(self):
    for i in range(len(self) // 2):
        _swap_in_ring(self.items, i, len(self) - 1 - i)


def _offset_of_index(deque, index):
    if p.kind(index) == "slice":
        p.refuse("a deque cannot be sliced; write list(d)[start:stop]")
    return p.item_position(_plain_number(index), len(deque), "deque index out of range")


def _deque__getitem__(self, index):
    return p.load_item(self.items, _ring_position(self.items, _offset_of_index(self, index)))


def _deque__setitem__(self, index, item):
    p.store_item(self.items, _ring_position(self.items, _offset_of_index(self, index)), item)


def _deque__delitem__(self, index):
    offset, count = _offset_of_index(self, index), len(self)
    is_left = 2 * offset < count
    step = -1 if is_left else 1
    for i in range(offset, 0 if is_left else count - 1, step):
        _swap_in_ring(self.items, i, i + step)
    _forget_end(self.items, is_left)


def _deque__insert(self, index, item, /):
    index, items, count = _plain_number(index), self.items, len(self)
    if count + 1 == p.counter(items, _BOUND):
        raise IndexError("deque already at its maximum size")
    offset = p.slice_items(slice(index, None), count)[0]
    is_left = 2 * offset < count
    step = 1 if is_left else -1
    _push(items, item, is_left)
    for i in range(0 if is_left else count, offset, step):
        _swap_in_ring(items, i, i + step)


def _walk_ring(items, is_backwards):
    head, count = p.counter(items, _HEAD), p.counter(items, _COUNT)
    for i in range(count):
        yield p.load_item(items, _ring_position(items, count - 1 - i if is_backwards else i))
        has_changed = p.counter(items, _HEAD) != head or p.counter(items, _COUNT) != count
        if has_changed and (not is_backwards or i + 1 < count):
            raise RuntimeError("deque mutated during iteration")


def _deque__iter__(self):
    return _walk_ring(self.items, False)


def _deque__reversed__(self):
    return _walk_ring(self.items, True)


def _deque__contains__(self, sought):
    return _find_item(self, sought, 0, 2**62) >= 0


def _deque__count(self, sought, /):
    return _list__count(self, sought)


def _deque__index(self, sought, start=0, stop=None, /):
    first, _, count = p.slice_items(slice(start, stop), len(self))
    offset = _find_item(self, sought, first, first + count)
    if offset < 0:
        raise ValueError("the item is not in the deque")
    return offset


def _deque__remove(self, sought, /):
    del self[_deque__index(self, sought)]


def _deque__eq__(self, other):
    if p.kind(other) != "deque":
        return NotImplemented
    return len(self) == len(other) and _first_difference(self, other) == len(self)


def _deque__lt__(self, other):
    return _list__new__(self) < _list__new__(other) if p.kind(other) == "deque" else NotImplemented


def _deque__le__(self, other):
    return _list__new__(self) <= _list__new__(other) if p.kind(other) == "deque" else NotImplemented


def _deque__array__(self):
    return _list__array__(_list__new__(self))

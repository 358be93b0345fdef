"""Lists. One that has never changed is still a tuple to the compiler, so whatever takes another
list here only reads it by `len`, index or a loop."""

import numpy as np

from jibe import primitives as p
from ops.builtins.containers.sorting import _sort_in_place
from ops.numpy.encoded.making import _list_as_encoded


def _list_of(items):
    return p.object("list", items=items)


def _list__new__(iterable=()):
    made = _list_of(p.container(1))
    _list__extend(made, iterable)
    return made


def _list__len__(self):
    return p.item_count(self.items)


def _list__iter__(self):
    position = 0
    while position < p.item_count(self.items):
        yield p.load_item(self.items, position)
        position += 1


def _list__reversed__(self):
    position = p.item_count(self.items) - 1
    while 0 <= position < p.item_count(self.items):
        yield p.load_item(self.items, position)
        position -= 1


def _append_range(items, source, start, step, count):
    if not p.copy_items(items, source, start, step, count):
        p.reserve_items(items, p.item_count(items) + count)
        for i in range(count):
            p.append_item(items, p.load_item(source, start + i * step))


def _plain_number(number):
    """A user's `__index__` may change the container, so it has to run before the length is read."""
    if number is None:
        return None
    return number if p.kind(number) == "scalar" else range(number).stop


def _plain_index(index):
    if p.kind(index) == "slice":
        return slice(
            _plain_number(index.start), _plain_number(index.stop), _plain_number(index.step)
        )
    return range(index).stop if p.supports(index, "index") else index


def _list__getitem__(self, index):
    index = _plain_index(index)
    items = self.items
    if p.kind(index) == "slice":
        made = p.container(1)
        _append_range(made, items, *p.slice_items(index, p.item_count(items)))
        return _list_of(made)
    return p.load_item(
        items, p.item_position(index, p.item_count(items), "list index out of range")
    )


def _assign_slice(items, index, given):
    fresh = _list__new__(given).items
    added = p.item_count(fresh)
    start, step, count = p.slice_items(index, p.item_count(items))
    if step != 1 and added != count:
        p.fail(
            ValueError,
            "attempt to assign sequence of size {} to extended slice of size {}",
            added,
            count,
        )
    if step != 1:
        for i in range(count):
            p.store_item(items, start + i * step, p.load_item(fresh, i))
        return
    # The new items go to the end first, so that no failure leaves a gap.
    length = p.item_count(items)
    start = min(start, length)
    _append_range(items, fresh, 0, 1, added)
    if added > count:
        p.splice_items(items, start + count, 0, added - count)
    end = p.item_count(items) - added
    for i in range(added):
        p.swap_items(items, start + i, end + i)
    p.splice_items(items, end, added, 0)
    if added < count:
        p.splice_items(items, start + added, count - added, 0)


def _list__setitem__(self, index, item):
    index = _plain_index(index)
    items = self.items
    if p.kind(index) == "slice":
        _assign_slice(items, index, item)
    else:
        message = "list assignment index out of range"
        p.store_item(items, p.item_position(index, p.item_count(items), message), item)


def _list__delitem__(self, index):
    index = _plain_index(index)
    items = self.items
    length = p.item_count(items)
    if p.kind(index) != "slice":
        position = p.item_position(index, length, "list assignment index out of range")
        p.splice_items(items, position, 1, 0)
        return
    start, step, count = p.slice_items(index, length)
    if count == 0:
        return
    if step < 0:
        start, step = start + (count - 1) * step, -step
    if step == 1:
        p.splice_items(items, start, count, 0)
        return
    kept = start
    for i in range(start, length):
        if (i - start) % step or (i - start) // step >= count:
            p.swap_items(items, kept, i)
            kept += 1
    p.splice_items(items, kept, count, 0)


def _list__append(self, item):
    p.append_item(self.items, item)


def _list__extend(self, iterable):
    items = self.items
    if p.kind(iterable) == "list":
        _append_range(items, iterable.items, 0, 1, p.item_count(iterable.items))
        return
    if p.kind(iterable) in ("array", "range"):
        p.reserve_items(items, p.item_count(items) + len(iterable))
    if p.kind(iterable) == "tuple" and p.is_table(iterable):
        for i in range(len(iterable)):
            p.append_item(items, iterable[i])
    else:
        for item in iterable:
            p.append_item(items, item)


def _list__insert(self, index, item):
    index = _plain_number(index)
    items = self.items
    length = p.item_count(items)
    position = max(int(index) + length, 0) if index < 0 else min(int(index), length)
    p.append_item(items, item)
    if position < length:
        p.splice_items(items, position, 0, 1)
        p.swap_items(items, position, length + 1)
        p.splice_items(items, length + 1, 1, 0)


def _list__pop(self, index=None):
    index = _plain_number(index)
    items = self.items
    if p.item_count(items) == 0:
        raise IndexError("pop from empty list")
    if index is None:
        return p.pop_item(items)
    position = p.item_position(index, p.item_count(items), "pop index out of range")
    item = p.load_item(items, position)
    p.splice_items(items, position, 1, 0)
    return item


def _list__clear(self):
    p.splice_items(self.items, 0, p.item_count(self.items), 0)


def _list__copy(self):
    return _list__new__(self)


def _list__reverse(self):
    length = p.item_count(self.items)
    for i in range(length // 2):
        p.swap_items(self.items, i, length - 1 - i)


def _list__sort(self, *, key=None, reverse=False):
    _sort_in_place(self.items, key, reverse)


def _find_item(sequence, sought, start, stop):
    """The length is read at each step, as a user's `__eq__` may change it."""
    position = start
    while position < min(stop, len(sequence)):
        if sequence[position] == sought:
            return position
        position += 1
    return -1


def _list__contains__(self, sought):
    return _find_item(self, sought, 0, 2**62) >= 0


def _list__index(self, sought, start=0, stop=None):
    first, _, count = p.slice_items(slice(start, stop), len(self))
    position = _find_item(self, sought, first, first + count)
    if position < 0:
        raise ValueError("the item is not in the list")
    return position


def _list__remove(self, sought):
    position = _find_item(self, sought, 0, 2**62)
    if position < 0:
        raise ValueError("list.remove(x): x not in list")
    del self[position]


def _list__count(self, sought):
    count = 0
    for item in self:
        if item == sought:
            count += 1
    return count


def _tuple__count(self, sought):
    return _list__count(self, sought)


def _tuple__index(self, sought, start=0, stop=None):
    first, _, count = p.slice_items(slice(start, stop), len(self))
    for position, item in enumerate(self):
        if first <= position < first + count and item == sought:
            return position
    raise ValueError("the item is not in the sequence")


def _list__add__(self, other):
    if not isinstance(other, list):
        return NotImplemented
    made = _list_of(p.container(1))
    p.reserve_items(made.items, len(self) + len(other))
    _list__extend(made, self)
    _list__extend(made, other)
    return made


def _list__radd__(self, other):
    return _list__add__(other, self) if isinstance(other, list) else NotImplemented


def _list__iadd__(self, other):
    _list__extend(self, other)
    return self


def _list__imul__(self, times):
    times = _plain_number(times)
    items = self.items
    length = p.item_count(items)
    if times <= 0 or length == 0:
        _list__clear(self)
        return self
    if times > 2**48 // length:
        raise MemoryError("the repeated list is too long")
    total = length * int(times)
    p.reserve_items(items, total)
    while p.item_count(items) < total:
        held = p.item_count(items)
        p.copy_items(items, items, 0, 1, min(held, total - held))
    return self


def _list__mul__(self, times):
    if not isinstance(times, (int, np.integer)):
        return NotImplemented
    return _list__imul__(_list__new__(self), times)


def _list__rmul__(self, times):
    return _list__mul__(self, times)


def _first_difference(left, right):
    position = 0
    while position < min(len(left), len(right)) and left[position] == right[position]:
        position += 1
    return position


def _list__eq__(self, other):
    if not isinstance(other, list):
        return NotImplemented
    return len(self) == len(other) and _first_difference(self, other) == len(self)


def _compare_lists(left, right, operator):
    if not isinstance(right, list):
        return NotImplemented
    position = _first_difference(left, right)
    if position < min(len(left), len(right)):
        return p.operate_as_caller(operator, left[position], right[position])
    return p.operate_as_caller(operator, len(left), len(right))


def _list__lt__(self, other):
    return _compare_lists(self, other, "<")


def _list__le__(self, other):
    return _compare_lists(self, other, "<=")


def _list__gt__(self, other):
    return _compare_lists(self, other, ">")


def _list__ge__(self, other):
    return _compare_lists(self, other, ">=")


def _list__array__(self):
    items = self.items
    length = p.item_count(items)
    if not p.holds_items(items):
        return np.empty(0)
    sample = p.sample_item(items)
    if p.kind(sample) == "scalar":
        made = p.allocate((length,), np.asarray(sample).dtype)
        for i in range(length):
            made[i] = p.load_item(items, i)
        return made
    if p.kind(sample) == "encoded":
        return _list_as_encoded(self, sample)
    if length == 0:
        raise ValueError("an empty list of rows has no shape in a kernel; test for it first")
    first = np.asarray(p.load_item(items, 0))
    made = p.allocate((length, *first.shape), first.dtype)
    for i in range(length):
        row = np.asarray(p.load_item(items, i))
        if row.shape != first.shape:
            raise ValueError("the rows of this list differ in shape, so it is not an array")
        made[i] = row
    return made

"""Sorting by `<`, as Python does. Items that tie keep their order, also in reverse."""

import numpy as np

from jibe import jit
from jibe import primitives as p

_RUN = 8  # Runs of this length are sorted by insertion before they are merged.


def _precedes(keys, left, right):
    return p.load_item(keys, left) < p.load_item(keys, right)


@jit(boundscheck=False)
def _sort_positions(keys, order):
    """Sorts the positions in `order` by their keys, which no other code can reach."""
    count = len(order)
    for start in range(0, count, _RUN):
        for i in range(start + 1, min(start + _RUN, count)):
            moved, gap = order[i], i
            while gap > start and _precedes(keys, moved, order[gap - 1]):
                order[gap] = order[gap - 1]
                gap -= 1
            order[gap] = moved
    width = _RUN
    while width < count:
        waiting = p.allocate((width,), np.int64)
        for start in range(0, count - width, 2 * width):
            right, stop = start + width, min(start + 2 * width, count)
            for i in range(width):
                waiting[i] = order[start + i]
            left, filled = 0, start
            while left < width:
                takes_right = right < stop and bool(_precedes(keys, order[right], waiting[left]))
                order[filled] = order[right] if takes_right else waiting[left]
                left, right, filled = left + (not takes_right), right + takes_right, filled + 1
        width *= 2


def _is_real(item):
    is_real = isinstance(item, (int, float, np.integer, np.floating, np.bool_))
    return p.is_constant(is_real) and is_real  # An item that may be None is not.


def _leading_number(key):
    """The number that orders keys unless it ties, or None."""
    if p.is_constant(key is None) and isinstance(key, tuple) and len(key) > 0:
        return _leading_number(key[0])
    return key if _is_real(key) else None


@jit(boundscheck=False)
def _order_of_keys(keys, reverse):
    """Numbers are sorted as an array is, and only the keys that they leave tied are compared.

    Reversing before and after a stable sort gives a falling order with the ties as they were."""
    count = p.item_count(keys)
    sample = p.sample_item(keys)
    if _leading_number(sample) is None:
        order = p.allocate((count,), np.int64)
        for i in range(count):
            order[i] = count - 1 - i if reverse else i
        _sort_positions(keys, order)
    else:
        numbers = p.allocate((count,), np.asarray(_leading_number(sample)).dtype)
        for i in range(count):
            numbers[count - 1 - i if reverse else i] = _leading_number(p.load_item(keys, i))
        order = p.store(np.argsort(numbers))
        first_tied = 0
        for i in range(count):
            is_last = i + 1 == count or numbers[order[i]] != numbers[order[i + 1]]
            order[i] = count - 1 - order[i] if reverse else order[i]
            if isinstance(sample, tuple) and is_last:
                if i > first_tied:
                    _sort_positions(keys, order[first_tied : i + 1])
                first_tied = i + 1
    if reverse:
        for i in range(count // 2):
            order[i], order[count - 1 - i] = order[count - 1 - i], order[i]
    return order


@jit(boundscheck=False)
def _sort_integers(items, reverse):
    """Equal integers cannot be told apart, so the quicker sort that is not stable will do."""
    count = p.item_count(items)
    sample = p.sample_item(items)
    numbers = p.allocate((count,), np.asarray(sample).dtype)
    for i in range(count):
        numbers[i] = p.load_item(items, i)
    numbers = p.store(np.sort(numbers))
    for i in range(count):
        number = numbers[count - 1 - i if reverse else i]
        p.store_item(items, i, int(number) if p.is_weak(sample) else number)


def _sort_in_place(items, key, reverse):
    count = p.item_count(items)
    if count == 0:
        return
    sample = p.sample_item(items)
    is_integer = isinstance(sample, (int, np.integer)) and not isinstance(sample, bool)
    if key is None and is_integer:
        _sort_integers(items, reverse)
        return
    if key is None and _is_real(sample):
        keys = items
    else:
        keys = p.container(1)
        p.reserve_items(keys, count)
        for i in range(count):
            if p.item_count(items) == count:
                item = p.load_item(items, i)
                p.append_item(keys, item if key is None else key(item))
    order = _order_of_keys(keys, reverse)
    if p.item_count(items) != count or len(order) != count:
        raise ValueError("list modified during sort")
    p.permute_items(items, order)


def sorted(iterable, /, *, key=None, reverse=False):
    made = p.in_memory(list(iterable))
    made.sort(key=key, reverse=reverse)
    return made

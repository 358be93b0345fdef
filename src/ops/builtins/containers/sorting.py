"""Sorting by `<`, as Python does. Items that tie keep their order, also in reverse."""

import numpy as np

from jibe import jit
from jibe import primitives as p

_RUN = 8  # Runs of this length are sorted by insertion before they are merged.


@jit(boundscheck=False)
def _order_by_merging(keys, order):
    """The positions in `order` are sorted by their keys. No other code can reach those."""
    count = len(order)
    for start in range(0, count, _RUN):
        for i in range(start + 1, min(start + _RUN, count)):
            moved, gap = order[i], i
            while gap > start and p.load_item(keys, moved) < p.load_item(keys, order[gap - 1]):
                order[gap] = order[gap - 1]
                gap -= 1
            order[gap] = moved
    merged = p.allocate((count,), np.int64)
    width = _RUN
    while width < count:
        for start in range(0, count, 2 * width):
            middle, stop = min(start + width, count), min(start + 2 * width, count)
            left, right = start, middle
            for i in range(start, stop):
                if left == middle or (
                    right < stop
                    and p.load_item(keys, order[right]) < p.load_item(keys, order[left])
                ):
                    merged[i] = order[right]
                    right += 1
                else:
                    merged[i] = order[left]
                    left += 1
        order, merged = merged, order
        width *= 2
    return order


def _is_real(item):
    return p.kind(item) == "scalar" and not isinstance(item, (complex, np.complexfloating))


@jit(boundscheck=False)
def _order_of_keys(keys, reverse):
    """Reversing before and after a stable sort gives a falling order with the ties as they were."""
    count = p.item_count(keys)
    sample = p.sample_item(keys)
    if _is_real(sample):
        numbers = p.allocate((count,), np.asarray(sample).dtype)
        for i in range(count):
            numbers[count - 1 - i if reverse else i] = p.load_item(keys, i)
        order = p.store(np.argsort(numbers))
        if reverse:
            for i in range(count):
                order[i] = count - 1 - order[i]
    else:
        order = p.allocate((count,), np.int64)
        for i in range(count):
            order[i] = count - 1 - i if reverse else i
        order = _order_by_merging(keys, order)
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
    if key is None and isinstance(sample, (int, np.integer)) and not isinstance(sample, bool):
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

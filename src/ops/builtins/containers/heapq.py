"""`heapq`. The items move as CPython's do, since a heap is a list that users can look at."""

from jibe import primitives as p
from ops.builtins.iteration import _take_next


def _heap_items(heap):
    if not isinstance(heap, list):
        p.refuse("a heap is a list, not {}", heap)
    return p.in_memory(heap).items


def _comes_first(items, length, left, right):
    is_less = p.load_item(items, left) < p.load_item(items, right)
    if p.item_count(items) != length:
        raise RuntimeError("list changed size during iteration")
    return is_less


def _bubble_up(items, top, position):
    length = p.item_count(items)
    while position > top:
        parent = (position - 1) >> 1
        if not _comes_first(items, length, position, parent):
            break
        p.swap_items(items, position, parent)
        position = parent


def _sink(items, top):
    """Goes down to a leaf and then back up, which takes fewer comparisons than stopping early."""
    length = p.item_count(items)
    position = top
    while position < length >> 1:
        child = 2 * (position & (2**48 - 1)) + 1
        if child + 1 < length:
            child += not _comes_first(items, length, child, child + 1)
        p.swap_items(items, position, child)
        position = child
    _bubble_up(items, top, position)


def _heapq_heappush(heap, item):
    items = _heap_items(heap)
    p.append_item(items, item)
    _bubble_up(items, 0, p.item_count(items) - 1)


def _heapq_heappop(heap):
    items = _heap_items(heap)
    if p.item_count(items) == 0:
        raise IndexError("index out of range")
    p.swap_items(items, 0, p.item_count(items) - 1)
    smallest = p.pop_item(items)
    _sink(items, 0)
    return smallest


def _heapq_heapreplace(heap, item):
    items = _heap_items(heap)
    if p.item_count(items) == 0:
        raise IndexError("index out of range")
    smallest = p.load_item(items, 0)
    p.store_item(items, 0, item)
    _sink(items, 0)
    return smallest


def _heapq_heappushpop(heap, item):
    items = _heap_items(heap)
    if p.item_count(items) and p.load_item(items, 0) < item:
        return _heapq_heapreplace(heap, item)
    return item


def _heapq_heapify(heap):
    items = _heap_items(heap)
    for top in range(p.item_count(items) // 2 - 1, -1, -1):
        _sink(items, top)


def _heapq_nsmallest(n, iterable, key=None):
    return sorted(iterable, key=key)[: max(n, 0)]


def _heapq_nlargest(n, iterable, key=None):
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def _with_ranks(iterable, key):
    for item in iterable:
        yield item if key is None else key(item), item


def _merge_two(earlier, later, reverse):
    waiting = _take_next(later)
    for pair in earlier:
        while waiting is not None and (
            pair[0] < waiting[0][0] if reverse else waiting[0][0] < pair[0]
        ):
            yield waiting[0]
            waiting = _take_next(later)
        yield pair
    while waiting is not None:
        yield waiting[0]
        waiting = _take_next(later)


def _merge_ranked(iterables, key, reverse):
    last = _with_ranks(iterables[-1], key)
    if len(iterables) == 1:
        return last
    return _merge_two(_merge_ranked(iterables[:-1], key, reverse), last, reverse)


def _heapq_merge(*iterables, key=None, reverse=False):
    if iterables:
        for _, item in _merge_ranked(iterables, key, reverse):
            yield item

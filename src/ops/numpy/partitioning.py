"""Partial sorting: putting the elements of some ranks in their places."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.indexing import _integers
from ops.numpy.sorting import _as_rows, _order_key, _order_of_rows, _sort_along, _sorted_rows


def _ranks_spanning(kth, rows):
    """The start and stop of the ranks from the least of `kth` to the greatest."""
    ranks = np.atleast_1d(_integers(kth, "the ranks of a partition"))
    if ranks.ndim > 1 or ranks.dtype == np.bool_:
        p.refuse("kth must be an integer or a vector of integers, not {}", kth)
    length = rows.shape[-1]
    start, stop = length, 0
    for rank in ranks:
        if -length <= rank < length:
            place = int(rank) + length if rank < 0 else int(rank)
            start, stop = min(start, place), max(stop, place + 1)
        elif rows.size:
            p.fail(ValueError, "kth(={}) out of bounds ({})", rank, length)
    return start, stop


def _partitioned_rows(rows, kth):
    return _sorted_rows(rows, _ranks_spanning(kth, rows))


@jit(boundscheck=False)
def _order_around(order, numbers, pivot):
    """Writes each position at both ends of the gap between the lesser keys and the greater, so no
    branch can be mispredicted. Each step closes the gap by one at most."""
    front, back = np.int64(0), np.int64(len(numbers) - 1)
    for i, number in enumerate(numbers):
        key = _order_key(number)
        order[front] = order[back] = i
        front, back = front + (key < pivot), back - (key > pivot)
    for i, number in enumerate(numbers):
        if _order_key(number) == pivot:
            if front > back:  # Another thread has changed the numbers.
                break
            order[front] = i
            front += 1
            if front > back:
                break


def _partitioning_order(rows, kth):
    """The result's memory first holds the keys, as a second array would cost its page faults."""
    ranks = _ranks_spanning(kth, rows)
    if np.ndim(kth) > 0 or rows.dtype.kind == "c":
        return _order_of_rows(rows)
    numbers = _as_rows(np.ascontiguousarray(rows))
    placed = _sorted_rows(p.map(_order_key, numbers), ranks)
    order = p.view(placed, numbers.shape, None, 0, np.int64)
    for i, row in enumerate(numbers):
        _order_around(order[i], row, placed[i, ranks[0]])
    return p.view(order, rows.shape)


def _partition_along(function, a, kth, axis, kind):
    if kind != "introselect":
        p.refuse("the kind of a partition must be 'introselect'")
    return _sort_along(function, a, axis, None, kth)


def partition(a, kth, axis=-1, kind="introselect"):
    """A copy with element `kth` as if sorted, none greater before it and none less after it."""
    return _partition_along(_partitioned_rows, a, kth, axis, kind)


def _method_partition(a, kth, axis=-1, kind="introselect"):
    a[...] = partition(a, kth, int(axis), kind)


def argpartition(a, kth, axis=-1, kind="introselect"):
    """The indices that would partition `a` along an axis."""
    return _partition_along(_partitioning_order, np.atleast_1d(a), kth, axis, kind)

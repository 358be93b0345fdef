"""`sorted`, `min` and `max` with keys, `heapq`, `bisect` and `operator`."""

import bisect
import heapq
import operator
from operator import itemgetter

import numpy as np


def in_order(a, reverse):
    return np.array(sorted(a, reverse=reverse))


#: in_order(i16([3, -1, 2]), False) == i16([-1, 2, 3])
#: in_order(f64([0.0, 2, -0.0, -1]), True) == f64([2, 0.0, -0.0, -1])


def ties_keep_their_order(n, reverse):
    by_number = sorted(range(n), key=lambda i: i % 3, reverse=reverse)
    pairs = [((i % 3, 0.5), i) for i in range(n)]
    pairs.sort(key=itemgetter(0), reverse=reverse)
    return np.array(by_number[:4]), by_number == [i for _, i in pairs]


#: ties_keep_their_order(50, False) == (i64([0, 3, 6, 9]), True)
#: ties_keep_their_order(50, True) == (i64([2, 5, 8, 11]), True)


def lists_in_order(n):
    return np.array(sorted([[i * 7 % 5, i] for i in range(n)]))[:, 1]


#: lists_in_order(7) == i64([0, 5, 3, 1, 6, 4, 2])


def shrinks_while_sorting(n):
    a = list(range(n))
    a.sort(key=lambda x: a.pop())


#! shrinks_while_sorting(4) == raises(ValueError, "modified during sort")


def extremes(a):
    items = list(a)
    return (
        max(items, key=abs),
        min(items),
        min(3, -4, key=abs),
        max((x for x in a if x > 9), default=-1),
    )


#: extremes(i64([2, -5, 5, 10])) == (i64(10), i64(-5), 3, i64(10))
#: extremes(i64([])) == raises(ValueError, "empty")


def heaps(a):
    heap = [(x, i) for i, x in enumerate(a)]
    heapq.heapify(heap)
    heapq.heappush(heap, (a[0] + 1, 9))
    taken = (
        heapq.heappop(heap),
        heapq.heapreplace(heap, (a[1], 8)),
        heapq.heappushpop(heap, heap[-1]),
    )
    return (
        np.array([i for _, i in taken]),
        np.array([i for _, i in heap]),
        np.array(heapq.nlargest(2, a)),
    )


#: heaps(f64([5, 3, 8, 1, 9, 2])) == (i64([3, 5, 1]), i64([8, 0, 9, 2, 4, 2]), f64([9, 8]))


def bisected(a, x):
    items = []
    for each in a:
        bisect.insort(items, each)
    return bisect.bisect_left(items, x), bisect.bisect(items, x), bisect.bisect(a, x, 1, 2, key=abs)


#: bisected(i64([4, -2, 4, 9]), 4) == (1, 3, 2)


def operators(x):
    return operator.add(x, 1), operator.neg(x), operator.lt(x, 3), itemgetter(1, 0)((x, 0.5))


#: operators(2) == (3, -2, True, (0.5, 2))

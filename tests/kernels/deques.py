"""`collections.deque`."""

from collections import deque

import numpy as np


def both_ends(n):
    d = deque()
    for i in range(n):
        d.append(i)
        d.appendleft(-i)
    d.extend(d)
    d.extendleft([7, 8])
    d.rotate(-3)
    d[1] = 50
    return d.pop(), d.popleft(), d[0], d[-1], len(d), 7 in d, d == d.copy(), sum(reversed(d))


#: both_ends(6) == (-5, -4, 50, 7, 24, True, True, 77)


def window(a, size):
    d = deque(a, maxlen=size)
    d.appendleft(0.5)
    return np.array(d), d.maxlen


#: window(f64([1, 2, 3, 4]), 3) == (f64([0.5, 2, 3]), 3)
#: window(f64([1]), 0) == (f64([]), 0)
#: window(f64([1]), -1) == raises(ValueError, "maxlen")


def of_lists(n):
    d = deque([[i] for i in range(n)], 4)
    d[0].append(9)
    d.remove([n - 2])
    d.insert(1, [0])
    d.reverse()
    return repr(d)


#: of_lists(20) == "deque([[19], [17], [0], [16, 9]], maxlen=4)"


def at(n, index):
    return deque(range(n))[index]


#: at(2, 2) == raises(IndexError, "deque index")


def pops_nothing():
    return deque().pop()


#: pops_nothing() == raises(IndexError, "empty deque")


def grows_while_iterating():
    d = deque([1])
    for x in d:
        d.append(x)


#: grows_while_iterating() == raises(RuntimeError, "mutated")


class Clearing:
    """An index that empties what it indexes."""

    def __init__(self, items):
        self.items = items

    def __index__(self):
        self.items.clear()
        return 5


def cleared_by_index():
    items = deque(range(9))
    return items[Clearing(items)]


#: cleared_by_index() == raises(IndexError)

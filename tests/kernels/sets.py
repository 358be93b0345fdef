"""Sets and frozensets, which keep CPython's order."""
# ruff: noqa: E501

import numpy as np


def distinct(a):
    return np.array(list(set(a)))


#: distinct(i64([100, 8, 16, -1, 8, 3, 64])) == i64([64, 3, 100, 8, 16, -1])


def displays(n):
    return f"{ {n, 8, 16} } { {1, 9, 17, 25, 33, 2} } { {(i, n) for i in range(3)} }"


#: displays(0) == "{0, 8, 16} {1, 2, 33, 17, 9, 25} {(1, 0), (2, 0), (0, 0)}"


def operators(n):
    a, b = set(range(0, n, 2)), frozenset(range(0, n, 3))
    return f"{a | b} {b & a} {a - b} {a ^ b}", a <= a, a < a, a & b <= b, a >= b, a == set(a)


#: operators(10) == ("{0, 2, 3, 4, 6, 8, 9} frozenset({0, 6}) {8, 2, 4} {2, 3, 4, 8, 9}", True, False, True, False, True)


def changes(n):
    s = set()
    s.update(range(n), [20])
    s.discard(1.0)
    s.remove(2)
    s -= {3}
    s ^= {4, 30}
    s &= set(range(25))
    return s.pop(), len(s), s.isdisjoint((1, 2)), s.issubset(range(n)), s.issuperset([20])


#: changes(6) == (0, 2, True, False, True)
#: changes(2) == raises(KeyError, "2")


def frozen(n):
    seen = {frozenset((i % 2, i % 3)) for i in range(n)}
    return len(seen), {1, 0} in seen, hash(frozenset(range(n)))


#: frozen(6) == (5, True, 4891510782769406443)


def in_display(x):
    return x in {1, 2, 3}, x not in {0.1, 0.5}


#: in_display(2) == (True, True)
#: in_display(f32(0.1)) == (False, True)


def with_views(n):
    d = dict.fromkeys(range(n), 0)
    return len(d.keys() & {1, 9}), len({1, 9} - d.keys()), d.keys() == set(range(n))


#: with_views(3) == (1, 1, True)


def grows_while_iterating():
    s = {1}
    for x in s:
        s.add(x + 1)


#: grows_while_iterating() == raises(RuntimeError, "changed size")


def of_lists():
    return len({[1]})


#! of_lists() == raises(TypingError, "unhashable")


def same_hash(key):
    return 3 in set([key]) or 3 in {key: 0}, key in set(range(5))  # noqa: C405


#: same_hash(2305843009213693954) == (False, False)

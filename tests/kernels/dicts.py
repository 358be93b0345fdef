"""Dicts, `hash`, and the dicts of `collections`."""
# ruff: noqa: E501

from collections import Counter, OrderedDict, defaultdict

import numpy as np


def hashes(x):
    return hash(x), hash((x, 1)), hash(())


#: hashes(-1) == (-2, 9083154820904886697, 5740354900026072187)


def counts(a):
    seen = {}
    for x in a:
        seen[x] = seen.get(x, 0) + 1
    return np.array(list(seen)), np.array(list(seen.values()))


#: counts(i32([5, -1, 5, -2, 7, 5])) == (i32([5, -1, -2, 7]), i64([3, 1, 1, 1]))
#: counts(f64([0.0, -0.0, nan, nan, 1.5])) == (f64([0.0, nan, nan, 1.5]), i64([2, 1, 1, 1]))


def looks_up(key):
    d = {1: 10, 2: 20}
    return key in d, d.get(key), len(range(max(d)))


#: looks_up(1.0) == (True, 10, 2)
#: looks_up(True) == (True, 10, 2)
#: looks_up(i32(2)) == (True, 20, 2)
#: looks_up(2 + 0j) == (True, 20, 2)
#: looks_up(1.5) == (False, None, 2)
#: looks_up("1") == (False, None, 2)
#: looks_up(None) == (False, None, 2)
#: looks_up((1, 2)) == (False, None, 2)
#! looks_up(i64([1])) == raises(TypingError, "unhashable")


def at(key):
    return {"a": 1, "b": 2, "c": 3, "a long key": 4}[key]


#: at("c") == 3
#: at(7) == raises(KeyError, "7")


def methods(n):
    d = {i: i * i for i in range(n)}
    del d[1]
    popped = d.pop(2), d.pop(2, -1), d.popitem(), d.setdefault(0, 5), d.setdefault(1, 5)
    e = d.copy()
    e.update([(7, 8), (0, 9)])
    e |= {8: 1}
    same = d == dict(reversed(d.items())), d != e, (0, 0) in d.items(), 5 in d.values()
    both = d | {**e, 9: 9}
    d.clear()
    return popped, repr(both), same, len(d), bool(d), len(e.keys())


#: methods(5) == ((4, -1, (4, 16), 0, 5), "{0: 9, 3: 9, 1: 5, 7: 8, 8: 1, 9: 9}", (True, True, True, True), 0, False, 5)
#: methods(1) == raises(KeyError, "1")


def constructs(n):
    shared = dict.fromkeys(range(n), [])  # noqa: RUF024
    shared[0].append(4)
    named = dict({"a": 1}, b=2)
    named.update(c=3)
    return f"{shared} {named} {dict(zip('xy', range(n), strict=False))} {dict.fromkeys('ab')}"


#: constructs(2) == "{0: [4], 1: [4]} {'a': 1, 'b': 2, 'c': 3} {'x': 0, 'y': 1} {'a': None, 'b': None}"


def nests(n):
    rows = {}
    for i in range(n):
        rows.setdefault((i % 2, "k"), {})[i] = np.full(2, i)
    rows[0, "k"][0] += 7
    del rows[1, "k"]
    return rows[0, "k"][0], len(rows[0, "k"])


#: nests(40) == (i64([7, 7]), 20)


def changes_while_iterating(grows):
    d = {1: 1, 2: 2}
    for key in d:
        if grows:
            d[key + 10] = 0
        else:
            d[key] = 5
    return d[2]


#: changes_while_iterating(True) == raises(RuntimeError, "changed size")
#: changes_while_iterating(False) == 5


def catches(key):
    d = {1: 2}
    try:
        return d[key]
    except KeyError:
        return -1


#: catches(3) == -1


def never_filled():
    d = {}
    return len(d), 1 in d, d.get(1, 2), sum(d)


#: never_filled() == (0, False, 2, 0)


def fibonacci(n, known):
    if n not in known:
        known[n] = n if n < 2 else fibonacci(n - 1, known) + fibonacci(n - 2, known)
    return known[n]


def memoised(n):
    return fibonacci(n, {})


#: memoised(80) == 23416728348467685


def defaults(n):
    groups, totals = defaultdict(list), defaultdict(int)
    nested = defaultdict(lambda: defaultdict(float))
    sizes = defaultdict(lambda: n)
    for i in range(n):
        groups[i % 2].append(i)
        totals[i % 2] += i
        nested[i % 2][i // 2] += 0.5
    return f"{groups} {dict(totals)} {nested[1][0]} {sizes[3]} {isinstance(sizes, dict)}"


#: defaults(3) == "defaultdict(<class 'list'>, {0: [0, 2], 1: [1]}) {0: 2, 1: 1} 0.5 3 True"


def counters(text):
    c = Counter(text)
    c.update("aa")
    c["z"] -= 1
    other = Counter(a=2, r=5)
    return f"{c.most_common(2)} {c['?']} {c + other} {c - other} {''.join(other.elements())}"


#: counters("abracadabra") == "[('a', 7), ('b', 2)] 0 Counter({'a': 9, 'r': 7, 'b': 2, 'c': 1, 'd': 1}) Counter({'a': 5, 'b': 2, 'c': 1, 'd': 1}) aarrrrr"


def recently_used(keys, size):
    cache = OrderedDict()
    for key in keys:
        cache[int(key)] = None
        cache.move_to_end(key)
        if len(cache) > size:
            cache.popitem(last=False)
    cache.move_to_end(keys[-1], last=False)
    return np.array(list(cache)), cache == OrderedDict.fromkeys(sorted(cache))


#: recently_used(i64([1, 2, 3, 1, 4, 2]), 3) == (i64([2, 1, 4]), False)


def options():
    return {"method": "newton", "steps": 3}["steps"]


#: options() == 3


def wide_default(a):
    return {0: a[0]}.get(1, 255) + 1


#! wide_default(u8([3])) == i64(256)


def replaces_keys():
    d = {1: 1}
    for key in d:
        d[key + 1] = d.pop(key)


#: replaces_keys() == raises(RuntimeError, "keys changed")


def keyed_by_none(n):
    d = {None: 0}
    for i in range(n):
        key = i if i % 2 else None
        d[key] = d[key] if key in d else 0  # noqa: SIM401
        d[key] += 1
    return d[None], len(d)


#: keyed_by_none(5) == (3, 3)
#: at("z") == raises(KeyError, "'z'")


class Meddler:
    """A key whose comparison empties the table that it is sought in, and may fill it anew."""

    def __init__(self, table, refill):
        self.table, self.refill = table, refill

    def __hash__(self):
        return 5

    def __eq__(self, other):
        self.table.clear()
        for i in range(self.refill):
            self.table[100 + i] = [i]
        return True


def is_meddled_with(refill):
    d = {i: [i] for i in range(6)}
    return len(d.pop(Meddler(d, refill), [])), len(d)


#: is_meddled_with(0) == (0, 0)
#: is_meddled_with(50) == (0, 50)


class Node:
    def __init__(self, size):
        self.size = size


def by_identity(n):
    nodes = [Node(1) for _ in range(n)]
    ranks = {node: i for i, node in enumerate(nodes)}
    return ranks[nodes[-1]], Node(1) in ranks, len(set(nodes + nodes))


#: by_identity(20) == (19, False, 20)

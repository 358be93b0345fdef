"""Ways of writing that join several features: adapters, starred calls, and sums of objects."""

import copy
import functools
import heapq
import itertools
import operator
from dataclasses import dataclass

import numpy as np


class Unreadable(ValueError):
    pass


def describe_failure(key):
    try:
        if key == "own":
            raise Unreadable(f"bad {key}")
        return {"a": "fine"}[key]
    except Exception as e:
        return f"{type(e).__name__} {e!r}"


#: describe_failure("own") == "Unreadable Unreadable('bad own')"
#: describe_failure("b") == "KeyError KeyError('b')"


def compares_class(n):
    try:
        return 1 // n > 0
    except Exception as e:
        return type(e) is ZeroDivisionError


#! compares_class(0) == raises(TypingError, "use isinstance", "type(e) is")


def flattened(n):
    rows = [list(range(i)) for i in range(n)]
    sets = [{i, 9} for i in range(n)]
    return list(itertools.chain(*rows)), set().union(*sets), {0, 9}.intersection(*sets)


#: flattened(4) == ([0, 0, 1, 0, 1, 2], {0, 1, 2, 3, 9}, {9})
#: flattened(0) == ([], set(), {0, 9})


def sum_of_rows(a):
    return sum(row * 2 for row in a)


#: sum_of_rows(f64([[1, 2], [3, 4]])) == f64([8, 12])
#! sum_of_rows(zeros(f64, (0, 2))) == raises(TypeError, "give it a start")


@dataclass
class Money:
    cents: int

    def __add__(self, other):
        return Money(self.cents + other.cents)

    def __radd__(self, zero):
        return self


def sum_of_instances(n):
    return sum([Money(i) for i in range(n)]).cents


#: sum_of_instances(4) == 6


def runs(text):
    stale = [len(list(group)) for _, group in list(itertools.groupby(text))]
    return [(key, len(list(group))) for key, group in itertools.groupby(text, str.lower)], stale


#: runs("aAbaa") == ([("a", 2), ("b", 1), ("a", 2)], [0, 0, 0, 0])
#: runs("") == ([], [])


def merged(n):
    endless = heapq.merge(itertools.count(0, 2), itertools.count(1, 3))
    by_length = heapq.merge(["bb", "a"], ["ccc", "dd"], ["e"], key=len, reverse=True)
    return list(itertools.islice(endless, n)), list(by_length)


#: merged(6) == ([0, 1, 2, 4, 4, 6], ["ccc", "bb", "dd", "a", "e"])


def adapted(text):
    words = text.split()
    order = sorted(range(len(words)), key=words.__getitem__)
    at_least_one = functools.partial(max, 1)
    return [at_least_one(i) for i in order], list(map(operator.methodcaller("upper"), words))


#: adapted("c a b") == ([1, 2, 1], ["C", "A", "B"])


def missing_attribute(n):
    return operator.attrgetter("units")(str(n))


#! missing_attribute(1) == raises(TypingError, "no attribute `units`", "operator.attrgetter")


def copies(n, is_deep):
    rows = [[i] for i in range(n)]
    other = copy.deepcopy(rows) if is_deep == "deep" else copy.copy(rows)
    other.pop()
    other[0].append(5)
    return rows


#: copies(2, "shallow") == [[0, 5], [1]]
#! copies(2, "deep") == raises(TypingError, "row.copy()", "copy.deepcopy")


def long_constant_list(i):
    words = ["ab"] * 30000
    return len(",".join(words)), words[i], np.sum([0.5] * 5000)


#: long_constant_list(-1) == (89999, "ab", f64(2500))


def sum_of_values(a):
    return sum({i: row for i, row in enumerate(a)}.values())  # noqa: C416


#: sum_of_values(f64([[1, 2], [3, 4]])) == f64([4, 6])


class Task:
    def __init__(self, size):
        self.size = size


def first_task(priorities, step):
    """With a step of 0 the counters tie, so that the items after them are compared."""
    tasks, arrays, others = [], [], []
    for i, priority in enumerate(priorities):
        heapq.heappush(tasks, (priority, i * step, Task(i)))
        heapq.heappush(arrays, (priority, i, np.ones(i + 2)))
        others.append((priority, i, None if i else 5, {i: i}))
    return heapq.heappop(tasks)[2].size, len(heapq.heappop(arrays)[2]), sorted(others)[0][1]


#: first_task(i64([3, 1, 1, 2]), 1) == (1, 3, 1)
#: first_task(i64([3, 1, 1, 2]), 0) == raises(TypeError, "no order")


def columns(n):
    pairs = [(i, i) for i in range(n)]
    first, _ = zip(*pairs, strict=True)
    return first


#! columns(2) == raises(TypingError, "[r[0] for r in rows]", "zip(*pairs")


class Noisy:
    def __init__(self, log):
        self.log = log

    def __eq__(self, other):
        self.log.append(1)
        return True


def comparisons_made(n):
    log = []
    return Noisy(log) in (Noisy(log), Noisy(log)), (n, Noisy(log)) == (0, Noisy(log)), len(log)


#: comparisons_made(1) == (True, False, 1)
#: comparisons_made(0) == (True, True, 2)

"""Python that is outside the language: the file loads, and only reaching it is an error."""

import functools

import numpy as np

TABLE = {"a": 1}
counter = 0


class Thing:
    size = 1


def comprehension(n):
    return sum(i for i in range(n))


#! comprehension(3) == raises(TypingError, "write a `for` loop", "for i in")


def looks_up():
    return TABLE["a"]


#! looks_up() == raises(TypingError, "dicts and sets", "TABLE = ")


def makes_thing():
    return Thing().size


#! makes_thing() == raises(TypingError, "classes")


def catches(x):
    try:
        return 1 / x
    finally:
        x = 0.0


#! catches(1) == raises(TypingError, "`finally`", "finally:")


def counts():
    global counter
    counter += 1


#! counts() == raises(TypingError, "outer names")


def generates(n):
    if n > 0:
        return
    yield n


#! generates(1) == raises(TypingError, "generators", "yield n")


@functools.cache
def cached(x):
    return x


#! cached(1) == raises(TypingError, "decorator")


def refused_for_some_types(x):
    if x is None:
        return f"{x}"
    return x


#: refused_for_some_types(1) == 1
#! refused_for_some_types(None) == raises(TypingError, "f-string")


GRID = np.zeros(2)
SAME_GRID = GRID
GRID += 1


def changed_in_place():
    return GRID


#! changed_in_place() == raises(TypingError, "in place", "GRID += 1")

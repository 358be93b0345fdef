"""Python that is outside the language: the file loads, and only reaching it is an error."""

import functools

import numpy as np

counter = 0


class Thing(metaclass=type):
    size = 1


def makes_thing():
    return Thing().size


#! makes_thing() == raises(TypingError, "metaclass")


def counts():
    global counter
    counter += 1


#! counts() == raises(TypingError, "outer names")


def generates(n):
    if n > 0:
        return
    n = yield n


#! generates(1) == raises(TypingError, "statement of its own", "yield n")


@functools.cache
def cached(x):
    return x


#! cached(1) == raises(TypingError, "decorator")


def refused_for_some_types(x):
    if x is None:
        return "\N{BULLET}"
    return x


#: refused_for_some_types(1) == 1
#! refused_for_some_types(None) == raises(TypingError, "the character itself")


GRID = np.zeros(2)
SAME_GRID = GRID
GRID += 1


def changed_in_place():
    return GRID


#! changed_in_place() == raises(TypingError, "in place", "GRID += 1")

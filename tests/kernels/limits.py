"""Values that grow while a kernel compiles meet a limit, not the end of memory."""

import numpy as np

TABLE = np.array(tuple(range(0, 15000, 3)))


def long_table(i):
    return TABLE[i]


#: long_table(4999) == i64(14997)


def doubles(t):
    for _ in tuple(range(60)):
        t = (t, t)
    return t


#! doubles(1) == raises(TypingError, "items in all", "t = (t, t)")


def wrap(*items):
    return items


def deepens(t):
    for _ in tuple(range(1000)):
        t = wrap(t)
    return t


#! deepens(1) == raises(TypingError, "nest at most 64 deep")


def repeats(x):
    return ((x,) * 1000,) * 1000


#! repeats(1) == raises(TypingError, "items in all")


def lengthens():
    text = "a"
    for _ in tuple(range(60)):
        text += text
    return text


#! lengthens() == raises(TypingError, "65536 bytes")

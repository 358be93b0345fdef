"""A later constant may change an earlier one's array, whether or not a kernel names it."""

import numpy as np


def fill(table):
    for i in range(len(table)):
        table[i] += i + 1
    return 0


TABLE = np.zeros(3)
ALIAS = TABLE
_ = fill(TABLE)
UNUSED = {"outside": "the language"}


def read():
    return ALIAS[2], TABLE[0]


#: read() == (f64(3.0), f64(1.0))

"""The kernels that ahead_of_time.sh builds into libraries."""

import numpy as np

from jibe import jit, overload, prange

SQUARES = np.arange(10) ** 2
BACKWARDS = SQUARES[::-1]


def axpy(a, x, y):
    """Ends a comment */ opens one /* has a trigraph ??/
    #error and a line that is no directive \\
    """
    for i in range(len(x)):
        y[i] += a * x[i]


def at(a, i):
    return a[i]


def waves(n):
    return np.sin(np.arange(n) * 0.5)


def ends(a):
    return a[0], a[-1]


def turn(z):
    return z * 1j


def square(i):
    return SQUARES[i]


def backwards():
    return BACKWARDS


def spoil(i):
    BACKWARDS[i] = -1


@jit(parallel=True)
def total(n):
    s = 0
    for i in prange(n):
        s += i % 7
    return s


def solve(a, b):
    return np.linalg.solve(a, b)


def level():
    return 2


@overload(level, target="x86-64-v3")
def level_3():
    return 3


def vague():
    return 1


@overload(vague, target="x86-64-v3")
def vague_3():
    return 1.0


def größe(x):
    return x


def give_kernel():
    return level

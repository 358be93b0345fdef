"""A radix-2 transform, in place and by recursion."""

import cmath
import math

import numpy as np

from jibe import njit


@njit
def in_place(signal):
    a = signal.astype(np.complex128)
    n = a.size
    assert n & (n - 1) == 0, "the length must be a power of two"
    j = 0
    for i in range(1, n):
        bit = n >> 1
        while j & bit:
            j ^= bit
            bit >>= 1
        j |= bit
        if i < j:
            a[i], a[j] = a[j], a[i]
    half = 1
    while half < n:
        turn = cmath.exp(-1j * math.pi / half)
        for start in range(0, n, 2 * half):
            w = 1
            for k in range(start, start + half):
                a[k], a[k + half] = a[k] + w * a[k + half], a[k] - w * a[k + half]
                w *= turn
        half *= 2
    return a


@njit
def recursive(x):
    n = len(x)
    if n == 1:
        return x + 0j
    even = recursive(x[::2])
    odd = recursive(x[1::2]) * np.exp(-2j * np.pi * np.arange(n // 2) / n)
    return np.concatenate([even + odd, even - odd])


def main(rng):
    signal = rng.normal(size=128)
    return in_place(signal), recursive(signal)

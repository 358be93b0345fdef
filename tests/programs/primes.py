"""A sieve, a checksum and the queens puzzle: integers and bits."""

import numpy as np

from jibe import njit


@njit
def sieve(limit):
    is_prime = np.ones(limit + 1, dtype=np.bool_)
    is_prime[:2] = False
    for n in range(2, int(limit**0.5) + 1):
        if is_prime[n]:
            is_prime[n * n :: n] = False
    return np.nonzero(is_prime)[0]


@njit
def checksum(data):
    remainder = np.uint32(0xFFFFFFFF)
    for byte in data.view(np.uint8):
        remainder ^= byte
        for _ in range(8):
            remainder = (remainder >> 1) ^ (0xEDB88320 if remainder & 1 else 0)
    return int(remainder ^ 0xFFFFFFFF)


@njit
def queens(n, columns=0, rising=0, falling=0):
    full = (1 << n) - 1
    if columns == full:
        return 1
    count, free = 0, full & ~(columns | rising | falling)
    while free:
        bit = free & -free
        free -= bit
        count += queens(n, columns | bit, (rising | bit) << 1, (falling | bit) >> 1)
    return count


def main(rng):
    return sieve(500), checksum(sieve(100)), queens(6)

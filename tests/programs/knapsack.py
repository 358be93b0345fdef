"""Packing a knapsack, making change, and the longest rising subsequence."""

import numpy as np

from jibe import njit

MODULUS = 10**9 + 7


@njit("Tuple((int64, boolean[:]))(int64[:], int64[:], int64)")
def pack(weights, values, capacity):
    best = np.zeros((len(weights) + 1, capacity + 1), dtype=np.int64)
    for i in range(len(weights)):
        for room in range(capacity + 1):
            best[i + 1][room] = best[i][room]
            if weights[i] <= room:
                best[i + 1, room] = max(best[i, room], best[i, room - weights[i]] + values[i])
    taken = np.zeros(len(weights), np.bool_)
    for i in range(len(weights))[::-1]:
        if best[i + 1, capacity] != best[i, capacity]:
            taken[i] = True
            capacity -= weights[i]
    return best.max(), taken


@njit
def ways_to_pay(amount, coins=(1, 2, 5, 10, 20, 50)):
    ways = np.zeros(amount + 1, np.int64)
    ways[0] = 1
    for coin in coins:
        for total in range(coin, amount + 1):
            ways[total] = (ways[total] + ways[total - coin]) % MODULUS
    return ways[amount]


@njit
def longest_rise(a):
    tails, length = np.empty_like(a), 0
    for x in a:
        place = np.searchsorted(tails[:length], x)
        tails[place] = x
        length += place == length
    return length


def main(rng):
    return pack(*rng.integers(1, 30, (2, 15)), 90), ways_to_pay(3000), longest_rise(rng.random(99))
